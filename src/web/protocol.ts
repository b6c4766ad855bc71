/** What the command, the page and the worker tell each other. All of it is plain data. */
import type { Hd44780 } from '../parts/hd44780.ts';
import type { Labels } from '../values/shapes.ts';
import type { Point } from './panel/panel.ts';

/** board.json. */
export interface Manifest {
  readonly title: string;
  readonly rules: readonly string[];
  readonly choices: Readonly<Record<string, readonly string[]>>;
  /** The file of each design, by its name in the panel. */
  readonly designs: Readonly<Record<string, string>>;
  /** The same for their sources, which only the command serves. */
  readonly sources?: Readonly<Record<string, string>>;
  readonly warnings: readonly string[];
  /** Why there is nothing to run. */
  readonly error?: string;
  /** The command is serving it, and will tell of changes. */
  readonly live: boolean;
  /** Of the site's other files, so that the manifest changes whenever they do. */
  readonly digest: string;
}

export interface LampView {
  readonly at: Point;
  readonly colours: readonly string[];
  readonly label?: string;
  readonly size?: number;
}

export interface KeyView {
  readonly label: string;
  readonly legend?: string;
  readonly key: string;
}

/** What the page needs in order to draw each kind of widget. */
export interface Shapes {
  row: { readonly of: readonly WidgetView[]; readonly board?: string };
  column: Shapes['row'];
  lamps: {
    readonly lamps: readonly LampView[];
    readonly lines?: readonly (readonly Point[])[];
    readonly touch?: boolean;
  };
  digits: { readonly count: number; readonly colour?: string };
  lcd: { readonly columns: number; readonly rows: number };
  screen: object;
  speaker: object;
  readout: object;
  terminal: { readonly rates: readonly number[] };
  button: { readonly key?: string; readonly colour?: string };
  switch: { readonly key?: string };
  keypad: { readonly rows: readonly (readonly KeyView[])[] };
  pegs: { readonly rows: number; readonly columns: number };
  slider: { readonly value: number };
}

export type Kind = keyof Shapes;
export type ViewOf<K extends Kind> = Shapes[K] & { readonly kind: K; readonly id: number; readonly label?: string };
export type WidgetView = { [K in Kind]: ViewOf<K> }[Kind];

/** What changes, for each kind of widget that shows something. */
export interface WidgetStates {
  /** The share of the time for which each LED is on. */
  lamps: { readonly duties: readonly number[] };
  digits: { readonly duties: readonly number[]; readonly text: string };
  lcd: Pick<Hd44780, 'codes' | 'glyphs' | 'cursor' | 'text'>;
  screen: { readonly width: number; readonly height: number; readonly rgba: Uint8ClampedArray };
  speaker: { readonly hertz: number };
  readout: { readonly text: string };
  terminal: { readonly text: string; readonly baud: number };
  switch: { readonly on: boolean };
  pegs: { readonly text: string };
}

export type WidgetState = WidgetStates[keyof WidgetStates];

/** A key, a place or a hole goes to a value: 1 for down, on or in, and 0 for the reverse. */
export interface PanelInput {
  readonly id: number;
  readonly index: number;
  readonly value: number;
}

export interface PlaySpeed {
  /** Simulated seconds in a second. It may be `Infinity`. */
  readonly speed: number;
  readonly paused: boolean;
}

export interface Start {
  readonly designs: Manifest['designs'];
  readonly sources?: Manifest['sources'];
  readonly chosen: Readonly<Record<string, string>>;
  readonly seed: number;
  readonly pace: PlaySpeed;
  /** The labels of the switches that are to be up or down from power-up. */
  readonly switches: Readonly<Record<string, boolean>>;
}

/** A signal that the waveform can show. */
export interface Recordable {
  readonly name: string;
  readonly width: number | 'real';
  readonly range?: { readonly left: number; readonly right: number };
  readonly labels?: Labels;
}

/** Why a signal had its value at a time, or why one of the leads of an earlier answer did. */
export type Question = { readonly signal: string; readonly time: bigint } | { readonly lead: number };

export interface Explained {
  readonly title?: string;
  readonly lines: readonly string[];
  readonly leads: readonly { readonly text: string; readonly lead: number }[];
}

/** The names to record. Nothing stops the recording. */
export type Wanted = readonly string[] | 'usual' | undefined;

export type Command =
  | ({ readonly type: 'start' } & Start)
  | ({ readonly type: 'pace' } & PlaySpeed)
  | ({ readonly type: 'input' } & PanelInput)
  | { readonly type: 'step'; readonly span: string }
  | { readonly type: 'record'; readonly wanted: Wanted }
  | { readonly type: 'why'; readonly id: number; readonly question: Question }
  | { readonly type: 'read'; readonly count: number };

/** Inputs that wait for simulated time to pass. */
export interface Pending {
  /** A key that the player has let go of, and that is still down. */
  readonly held: Pick<PanelInput, 'id' | 'index'> | undefined;
  readonly waiting: number;
}

export interface PanelFrame {
  /** Picoseconds. */
  readonly now: bigint;
  /** The page may have asked for a pause since. */
  readonly paused: boolean;
  /** Simulated seconds in a second, lately. */
  readonly achieved: number | undefined;
  /** Only where time passes so slowly that the player would notice. */
  readonly pending: Pending | undefined;
  /** Those that changed, by the widget's id. */
  readonly states: ReadonlyMap<number, WidgetState>;
}

export type Report =
  | { readonly type: 'built'; readonly view: WidgetView }
  | ({ readonly type: 'frame' } & PanelFrame)
  | { readonly type: 'signals'; readonly signals: readonly Recordable[]; readonly usual: readonly string[] | undefined }
  | { readonly type: 'recording' }
  | { readonly type: 'why'; readonly id: number; readonly answer: Explained }
  | { readonly type: 'waves'; readonly bytes: Uint8Array }
  | { readonly type: 'printed' | 'warning' | 'error' | 'finished'; readonly text: string };

/** The most of what a design prints that is kept. */
export const MOST_PRINTED = 20_000;
