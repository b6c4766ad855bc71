/** Pause, step, speed, reset and sound, and the clock. */
import { formatTime } from '../../values/time.ts';
import type { Manifest, PanelFrame, PlaySpeed } from '../protocol.ts';
import { html, setText } from './dom.ts';

export interface ToolbarActions {
  /** The pace or the sound has changed. */
  change(): void;
  step(span: string): void;
  restart(): void;
}

const SPEEDS = {
  ...{ '1/1,000,000': 1e-6, '1/1000': 1e-3, '1/100': 0.01, '1/10': 0.1 },
  ...{ 'real time': 1, '×10': 10, 'flat out': Number.POSITIVE_INFINITY },
} as Readonly<Record<string, number>>;
const STEPS = ['20 ns', '1 us', '1 ms', '100 ms', '1 s'];

function menu(label: string, entries: readonly string[], chosen: string, onChange: () => void): HTMLSelectElement {
  const select = html('select', { 'aria-label': label }, ...entries.map((entry) => html('option', {}, entry)));
  select.selectedIndex = Math.max(0, entries.indexOf(chosen));
  select.addEventListener('change', onChange);
  return select;
}

function action(label: string, onClick: () => void): HTMLButtonElement {
  const button = html('button', {}, label);
  button.addEventListener('click', onClick);
  return button;
}

const ratio = (achieved: number): string =>
  achieved >= 0.1
    ? `${achieved.toFixed(achieved < 10 ? 2 : 0)} ×`
    : `1/${Number((1 / achieved).toPrecision(2)).toLocaleString('en-US')} of`;

export class Toolbar {
  readonly element: HTMLElement;
  /** The panel's own menus. */
  readonly choices = html('div', { class: 'choices' });
  muted = false;
  #paused = false;
  #menus = new Map<string, HTMLSelectElement>();
  readonly #actions: ToolbarActions;
  readonly #pause = action('Pause', () => this.#setPaused(!this.#paused));
  readonly #speed: HTMLSelectElement;
  readonly #time = html('span', { class: 'time', title: 'Simulated time' });
  readonly #achieved = html('span', { class: 'achieved', title: 'Achieved speed' });

  constructor(actions: ToolbarActions) {
    this.#actions = actions;
    this.#speed = menu('Speed', Object.keys(SPEEDS), 'real time', actions.change);
    const span = menu('Length of a step', STEPS, '1 ms', () => {});
    const step = action('Step', () => {
      if (!this.#paused) this.#setPaused(true);
      actions.step(span.value);
    });
    const mute = action('Mute', () => {
      this.muted = !this.muted;
      mute.setAttribute('aria-pressed', `${this.muted}`);
      actions.change();
    });
    mute.className = 'mute';
    this.#pause.className = 'pause';
    const [stepping, clock] = [
      html('span', { class: 'joined' }, step, span),
      html('span', { class: 'clock' }, this.#time, this.#achieved),
    ];
    this.element = html(
      'div',
      { class: 'toolbar' },
      this.#pause,
      stepping,
      this.#speed,
      action('Restart', actions.restart),
      mute,
      clock,
    );
  }

  get pace(): PlaySpeed {
    return { speed: SPEEDS[this.#speed.value], paused: this.#paused };
  }

  get chosen(): Record<string, string> {
    return Object.fromEntries([...this.#menus].map(([name, { value }]) => [name, value]));
  }

  offer(choices: Manifest['choices']): void {
    const { chosen } = this;
    const menus = Object.entries(choices).map(
      ([name, entries]) => [name, menu(name, entries, chosen[name], this.#actions.restart)] as const,
    );
    this.#menus = new Map(menus);
    this.choices.replaceChildren(...menus.map(([name, select]) => html('label', {}, name, select)));
  }

  show({ now, paused, achieved }: PanelFrame): void {
    const { speed } = this.pace;
    // Tenths of a second would seem to stand still on a board that is far behind.
    const digits = speed < 1 || (achieved ?? speed) < 0.1 ? 3 : 1;
    setText(this.#time, paused || speed < 0.01 ? formatTime(now) : `${(Number(now) / 1e12).toFixed(digits)} s`);
    setText(this.#achieved, paused ? 'paused' : achieved ? `${ratio(achieved)} real time` : '');
    this.#achieved.classList.toggle('behind', Number.isFinite(speed) && (achieved ?? speed) < 0.9 * speed);
  }

  showStopped(): void {
    setText(this.#achieved, 'stopped');
    this.#achieved.classList.add('behind');
  }

  #setPaused(paused: boolean): void {
    this.#paused = paused;
    setText(this.#pause, paused ? 'Run' : 'Pause');
    this.#actions.change();
  }
}
