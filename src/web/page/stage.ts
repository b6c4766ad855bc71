/** Draws a board's widgets, and keeps them up to date. */
import type { PanelInput, Pending, WidgetState, WidgetView } from '../protocol.ts';
import { drawButton, drawKeypad, drawPegs, drawSlider, drawSwitch } from './controls.ts';
import { drawLcd, drawReadout, drawScreen, drawSpeaker } from './displays.ts';
import { html, styled } from './dom.ts';
import type { WidgetContext } from './drawn.ts';
import { Keyboard } from './keyboard.ts';
import { drawDigits, drawLamps } from './lights.ts';
import { Sound } from './sound.ts';
import { drawTerminal } from './terminal.ts';

const DRAW = {
  ...{ lamps: drawLamps, digits: drawDigits, lcd: drawLcd, screen: drawScreen, speaker: drawSpeaker },
  ...{ readout: drawReadout, button: drawButton, switch: drawSwitch, keypad: drawKeypad, pegs: drawPegs },
  slider: drawSlider,
  terminal: drawTerminal,
};

type AnyDraw = (view: WidgetView, surroundings: WidgetContext) => { element: Element; show?(state: WidgetState): void };

/** The first line of a label is its name, and the rest says what it is for. */
function caption(label: string, key: string | undefined): HTMLElement {
  const [name, ...use] = label.split('\n');
  const hint = key === undefined ? undefined : html('kbd', {}, key === ' ' ? 'Space' : key);
  return html('figcaption', { 'aria-hidden': 'true' }, name, ...use.map((line) => html('b', {}, line)), hint);
}

export class Stage {
  readonly element = html('div', { class: 'stage' });
  readonly sound = new Sound();
  /** Switches stay where the user put them when the board starts afresh. */
  readonly switches: Record<string, boolean> = {};
  readonly #keyboard = new Keyboard();
  readonly #shows = new Map<number, ((state: WidgetState) => void) | undefined>();
  readonly #drawn = new Map<number, Element>();
  readonly #send: (input: PanelInput) => void;
  #held: Element | undefined;

  constructor(send: (input: PanelInput) => void) {
    this.#send = send;
  }

  draw(view: WidgetView): void {
    this.#keyboard.clear();
    this.#shows.clear();
    this.#drawn.clear();
    this.element.replaceChildren(this.#draw(view));
  }

  show(states: ReadonlyMap<number, WidgetState>): void {
    for (const [id, state] of states) this.#shows.get(id)?.(state);
  }

  /** Marks the key that is down though the player has let go of it. */
  showHeld(held: Pending['held']): void {
    const widget = held && this.#drawn.get(held.id);
    const key = held && (widget?.querySelectorAll('button')[held.index] ?? widget);
    if (key === this.#held) return;
    this.#held?.classList.remove('held');
    key?.classList.add('held');
    this.#held = key;
  }

  #draw(view: WidgetView): Element {
    const { id, label } = view;
    if (view.kind === 'row' || view.kind === 'column') {
      const { of, board } = view;
      const nests =
        board || of.some((inner) => inner.kind === 'row' || ('board' in inner && inner.board) || inner.kind === 'pegs');
      const group = html(
        'div',
        { class: `${view.kind}${nests ? ' loose' : ''}` },
        ...of.map((inner) => this.#draw(inner)),
      );
      if (!board && !label) return group;
      const heading = label === undefined ? undefined : html('h2', {}, label);
      return styled(html('section', { class: board ? 'board' : 'group', 'aria-label': label }, heading, group), {
        board,
      });
    }
    const send = (index: number, value: number): void => {
      if (view.kind === 'switch' && label) this.switches[label] = value === 1;
      this.#send({ id, index, value });
    };
    const { element, show } = (DRAW[view.kind] as AnyDraw)(view, { keyboard: this.#keyboard, sound: this.sound, send });
    this.#shows.set(id, show);
    this.#drawn.set(id, element);
    return html(
      'figure',
      { class: `for-${view.kind}` },
      element,
      label && caption(label, 'key' in view ? view.key : undefined),
    );
  }
}
