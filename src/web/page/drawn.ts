import type { Kind, ViewOf, WidgetStates } from '../protocol.ts';
import type { Keyboard } from './keyboard.ts';
import type { Sound } from './sound.ts';

/** What a widget on the page can reach. */
export interface WidgetContext {
  readonly keyboard: Keyboard;
  readonly sound: Sound;
  send(index: number, value: number): void;
}

export interface Drawn<K extends Kind> {
  readonly element: Element;
  show?(state: K extends keyof WidgetStates ? WidgetStates[K] : never): void;
}

export type Draw<K extends Kind> = (view: ViewOf<K>, surroundings: WidgetContext) => Drawn<K>;
