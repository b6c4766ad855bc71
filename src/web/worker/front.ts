/** Ties a panel's widgets to their parts: what the page is to draw, what it shows now, and what each input does. */
import { fault } from '../../diagnostics/diagnostic.ts';
import { suggestName } from '../../diagnostics/nearest.ts';
import { type Duration, parseDuration } from '../../values/time.ts';
import type { Point, Pressable, Widget, WidgetKinds } from '../panel/panel.ts';
import type { Kind, LampView, PanelInput, Shapes, WidgetState, WidgetStates, WidgetView } from '../protocol.ts';
import { DrivenDigits } from './driven-digits.ts';
import { Eye } from './eye.ts';
import type { Controls } from './inputs.ts';
import { bindTerminal } from './terminal.ts';

interface Control {
  readonly act: (index: number, value: number) => void;
  /** How long after this input the next must wait. */
  readonly hold?: Duration;
}

type Binding = {
  [K in Kind]: Partial<Control> & {
    readonly kind: K;
    readonly shape: Shapes[K];
    /** `still`: time has stopped. */
    readonly read?: (still: boolean) => (K extends keyof WidgetStates ? WidgetStates[K] : never) | undefined;
  };
}[Kind];

const HOLD = '80ms';
const TOUCH_HOLD = '150ms';

/** A property that the part, or else the widget, must have. Users' panels are not always type-checked. */
const NEEDS: Readonly<Record<keyof WidgetKinds, string>> = {
  ...{ row: 'of', column: 'of', lamps: 'lamps', readout: 'read', slider: 'set' },
  ...{ leds: 'part.lights', digits: 'part.commons', lcd: 'part.codes', screen: 'part.latest', speaker: 'part.pitch' },
  ...{ button: 'part.press', switch: 'part.on', keypad: 'part.keys', pegs: 'part.insert' },
  terminal: 'part.baud',
};

function check(widget: Widget): void {
  const kind = widget?.kind;
  if (!Object.hasOwn(NEEDS, kind ?? '')) {
    if (kind) throw fault('bad-panel', `there is no widget of the kind ${kind}`, suggestName(kind, Object.keys(NEEDS)));
    throw fault(
      'bad-panel',
      'the panel has a widget with no kind',
      "have build return one such as { kind: 'row', of: [] }",
    );
  }
  const [outer, inner] = NEEDS[kind].split('.');
  const value: unknown = Reflect.get(widget, outer);
  if (value && (!inner || inner in Object(value))) return;
  const mend = inner ? `give it what sim.add() returned for a part with \`${inner}\`` : 'see docs/play.md';
  throw fault('bad-panel', `the ${kind} widget${widget.label ? ` ${widget.label}` : ''} has no fit \`${outer}\``, mend);
}

const pressing = (target: (index: number) => Pressable, hold: Duration): Control => ({
  hold,
  act: (index, down) => (down ? target(index).press() : target(index).release()),
});

export class Front implements Controls {
  readonly eye = new Eye();
  readonly view: WidgetView;
  readonly #bindings: Binding[] = [];
  readonly #shown = new Map<number, unknown>();
  readonly #switches: Readonly<Record<string, boolean>>;
  readonly #now: () => bigint;

  constructor(widget: Widget, switches: Readonly<Record<string, boolean>>, now: () => bigint) {
    this.#now = now;
    this.#switches = switches;
    this.view = this.#place(widget);
  }

  apply({ id, index, value }: PanelInput): void {
    this.#bindings[id].act?.(index, value);
  }

  holdOf({ id }: PanelInput): bigint {
    return parseDuration(this.#bindings[id].hold ?? 0n);
  }

  /** The state of each widget that looks different since this was last called. */
  changes(still: boolean): Map<number, WidgetState> {
    const states = new Map<number, WidgetState>();
    for (const [id, { read }] of this.#bindings.entries()) {
      const state = read?.(still);
      const look = state && 'rgba' in state ? state.rgba : JSON.stringify(state);
      if (state && look !== this.#shown.get(id)) states.set(id, state);
      this.#shown.set(id, look);
    }
    return states;
  }

  #place(widget: Widget): WidgetView {
    check(widget);
    const binding = this.#bind(widget);
    const id = this.#bindings.push(binding) - 1;
    return { ...binding.shape, kind: binding.kind, id, label: widget.label } as WidgetView;
  }

  #bind(widget: Widget): Binding {
    switch (widget.kind) {
      case 'row':
      case 'column':
        return { kind: widget.kind, shape: { of: widget.of.map((inner) => this.#place(inner)), board: widget.board } };
      case 'leds':
        return this.#grid(widget);
      case 'lamps': {
        const lamps = widget.lamps.map(({ lights, ...rest }) => ({ ...rest, colours: Object.keys(lights) }));
        const duties = this.eye.add(widget.lamps.flatMap(({ lights }) => Object.values(lights)));
        return { kind: 'lamps', shape: { lamps, lines: widget.lines }, read: () => ({ duties: duties() }) };
      }
      case 'digits': {
        const { part, colour } = widget;
        const duties = this.eye.add(part.lights);
        const driven = new DrivenDigits(part, this.#now);
        const read = (still: boolean): WidgetStates['digits'] =>
          still ? { duties: driven.duties, text: driven.text } : { duties: duties(), text: part.text };
        return { kind: 'digits', shape: { count: part.commons.length, colour }, read };
      }
      case 'lcd': {
        const { part } = widget;
        const read = (): WidgetStates['lcd'] => ({
          codes: part.codes,
          glyphs: part.glyphs,
          cursor: part.cursor,
          text: part.text,
        });
        return { kind: 'lcd', shape: { columns: part.columns, rows: part.rows }, read };
      }
      case 'screen': {
        const read = (): WidgetStates['screen'] | undefined => {
          const frame = widget.part.latest;
          return frame && { width: frame.width, height: frame.height, rgba: frame.rgba };
        };
        return { kind: 'screen', shape: {}, read };
      }
      case 'speaker':
        return { kind: 'speaker', shape: {}, read: () => ({ hertz: Math.round(widget.part.pitch ?? 0) }) };
      case 'terminal':
        return bindTerminal(widget.part);
      case 'readout':
        return { kind: 'readout', shape: {}, read: () => ({ text: String(widget.read()) }) };
      case 'button': {
        const { part, key, colour, hold = HOLD } = widget;
        return { kind: 'button', shape: { key, colour }, ...pressing(() => part, hold) };
      }
      case 'switch': {
        const { part, key, label = '' } = widget;
        const act = (_: number, on: number): void => {
          part.on = on === 1;
        };
        if (Object.hasOwn(this.#switches, label)) part.on = this.#switches[label];
        return { kind: 'switch', shape: { key }, act, read: () => ({ on: part.on }) };
      }
      case 'keypad': {
        const { part, legends = {}, keys = {}, hold = HOLD } = widget;
        const rows = part.keys.map((row) =>
          row.map((label) => ({ label, legend: legends[label], key: keys[label] ?? label })),
        );
        const targets = part.keys
          .flat()
          .map((key) => ({ press: () => part.press(key), release: () => part.release(key) }));
        return { kind: 'keypad', shape: { rows }, ...pressing((index) => targets[index], hold) };
      }
      case 'pegs': {
        const { part } = widget;
        const columns = part.columns.length;
        const act = (hole: number, put: number): void =>
          part[put ? 'insert' : 'remove'](Math.floor(hole / columns), hole % columns);
        return { kind: 'pegs', shape: { rows: part.rows.length, columns }, act, read: () => ({ text: part.text }) };
      }
      case 'slider': {
        const { value = 0 } = widget;
        widget.set(value);
        return { kind: 'slider', shape: { value }, act: (_, to) => widget.set(to) };
      }
    }
  }

  #grid({
    part,
    colours = ['red'],
    labels = [],
    reversed,
    touch,
    hold = TOUCH_HOLD,
    ...rest
  }: WidgetKinds['leds']): Binding {
    const places = part.lights.length / colours.length;
    if (!Number.isInteger(places)) {
      throw fault(
        'bad-panel',
        `${part.lights.length} LEDs cannot be of ${colours.length} colours`,
        "give the part's own colours",
      );
    }
    const { columns = places } = rest;
    const lamps = Array.from({ length: places }, (_, place): LampView => {
      const at: Point = [reversed ? columns - 1 - (place % columns) : place % columns, Math.floor(place / columns)];
      return { at, colours, label: labels[place] };
    });
    const duties = this.eye.add(
      lamps.flatMap((_, place) => colours.map((_, layer) => part.lights[layer * places + place])),
    );
    const shape = { lamps, touch: touch !== undefined };
    return { kind: 'lamps', shape, read: () => ({ duties: duties() }), ...(touch && pressing(touch, hold)) };
  }
}
