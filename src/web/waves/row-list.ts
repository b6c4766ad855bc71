import { keepsItsEnd, labelsOf, ROW_HEIGHT, type WaveRow } from '../../waves/draw.ts';
import { keyOf } from '../../waves/find.ts';
import { formatBits, formatValue, RADIXES, type Radix } from '../../waves/format.ts';
import type { WaveSignal, Waves } from '../../waves/waves.ts';
import type { Columns } from './columns.ts';
import { button, element } from './dom.ts';

export interface ShownRow extends WaveRow {
  readonly element: HTMLElement;
  readonly label: HTMLElement;
  readonly value: HTMLElement;
}

/** A press that moves less than this many pixels is a click. */
const LONGEST_CLICK = 4;
const USUAL_TEXT = 12;

/** How many characters the row's values may have. */
function roomFor({ signal: { kind, width, labels }, radix }: WaveRow): number {
  if (labels && radix === 'name') return 1 + Math.max(...Object.values(labels).map((label) => `${label}`.length));
  if (kind !== 'bits') return kind === 'event' ? 0 : USUAL_TEXT;
  return formatBits('1'.repeat(Math.min(width, 512)), radix === 'signed' ? 'dec' : radix).length + 1;
}

/** The names and values beside the waves, which can be selected, dragged into order and removed. */
export class RowList {
  readonly element: HTMLElement;
  selected: ShownRow | undefined;
  readonly #body = element('div', { className: 'body' });
  readonly #valueHeading = element('span');
  readonly #onChange: (rowsChanged: boolean) => void;
  #rows: readonly ShownRow[] = [];
  #keys = new Set<string>();

  constructor(columns: Columns, onChange: (rowsChanged: boolean) => void) {
    this.#onChange = onChange;
    const headings = element(
      'div',
      { className: 'headings' },
      element('div', {}, element('span', {}, 'Signal'), columns.edge('nameWidth', 'Width of the names')),
      element('div', {}, this.#valueHeading, columns.edge('valueWidth', 'Width of the values')),
    );
    this.element = element('div', { className: 'rows' }, headings, this.#body);
  }

  get rows(): readonly ShownRow[] {
    return this.#rows;
  }

  has(signal: WaveSignal): boolean {
    return this.#keys.has(keyOf(signal));
  }

  replace(rows: readonly WaveRow[]): void {
    const selected = this.selected && keyOf(this.selected.signal);
    const shown = rows.map((row) => this.#show(row));
    this.selected = shown.find(({ signal }) => keyOf(signal) === selected);
    this.#set(shown);
  }

  /** Below the others. One that is there already stays where it is. */
  add(rows: readonly WaveRow[]): void {
    const fresh = new Map(rows.filter(({ signal }) => !this.has(signal)).map((row) => [keyOf(row.signal), row]));
    this.#set([...this.#rows, ...[...fresh.values()].map((row) => this.#show(row))]);
  }

  remove(signals: readonly WaveSignal[]): void {
    const keys = new Set(signals.map(keyOf));
    this.#set(this.#rows.filter(({ signal }) => !keys.has(keyOf(signal))));
  }

  moveSelection(by: 1 | -1, withRow: boolean): void {
    const at = this.selected ? this.#rows.indexOf(this.selected) : -1;
    if (!this.#rows[at + by]) return;
    if (withRow && this.selected) this.#move(this.selected, at + by);
    else this.selected = this.#rows[at + by];
    this.selected?.element.scrollIntoView({ block: 'nearest' });
  }

  showValues(waves: Waves, time: number, heading: string): void {
    if (this.#valueHeading.title !== heading)
      Object.assign(this.#valueHeading, { textContent: heading, title: heading });
    for (const row of this.#rows) {
      const trace = row.signal.trace();
      const text = waves.isRecorded(trace, time) ? formatValue(row.signal, trace.valueAt(time), row.radix) : '–';
      if (row.value.title !== text) Object.assign(row.value, { textContent: text, title: text });
      row.element.ariaCurrent = String(row === this.selected);
    }
  }

  /** The row's own element stays in the page, and so keeps hold of a pointer that drags it. */
  #move(row: ShownRow, to: number): void {
    this.#rows = this.#rows.filter((other) => other !== row).toSpliced(to, 0, row);
    row.element.before(...this.#rows.slice(0, to).map(({ element }) => element));
    row.element.after(...this.#rows.slice(to + 1).map(({ element }) => element));
    this.#onChange(true);
  }

  #set(rows: readonly ShownRow[]): void {
    this.#rows = rows;
    this.#keys = new Set(rows.map(({ signal }) => keyOf(signal)));
    if (this.selected && !rows.includes(this.selected)) this.selected = undefined;
    for (const [i, text] of labelsOf(rows.map(({ signal }) => signal)).entries()) rows[i].label.textContent = text;
    this.#body.replaceChildren(...rows.map((row) => row.element));
    this.#fit();
  }

  #fit(): void {
    const most = (count: (row: ShownRow) => number): string => `${Math.max(0, ...this.#rows.map(count))}ch`;
    const { style } = this.element;
    style.setProperty(
      '--longestName',
      most(({ label }) => label.textContent.length),
    );
    style.setProperty('--longestValue', most(roomFor));
    for (const row of this.#rows) (row.value.parentElement as HTMLElement).dir = keepsItsEnd(row) ? 'rtl' : 'ltr';
    this.#onChange(true);
  }

  #show({ signal, radix }: WaveRow): ShownRow {
    const [label, value] = [element('bdi', { dir: 'ltr', title: keyOf(signal) }), element('bdi', { dir: 'ltr' })];
    const select = element(
      'select',
      {
        ariaLabel: `Radix of ${signal.path}`,
        disabled: signal.kind !== 'bits' || (signal.width === 1 && !signal.labels),
      },
      ...RADIXES.filter((name) => name !== 'name' || signal.labels || radix === name).map((name) =>
        element('option', { selected: name === radix }, name),
      ),
    );
    const line = element(
      'div',
      { className: 'row' },
      element('span', { className: 'grip', title: 'Drag to move the row' }),
      // Right to left, so that it is the outer scopes that are cut off.
      element('span', { className: 'name', dir: 'rtl' }, label),
      element('span', { className: 'value' }, value),
      select,
      button('×', `Remove ${signal.path}`, () => this.remove([signal])),
    );
    const row: ShownRow = { signal, radix, label, value, element: line };
    select.onchange = () => {
      row.radix = select.value as Radix;
      this.#fit();
    };
    line.onclick = () => {
      if (this.#rows.includes(row)) this.selected = row;
      this.#onChange(false);
    };
    this.#makeDraggable(row);
    return row;
  }

  /** A finger drags by the grip alone: elsewhere the browser takes it for a scroll. */
  #makeDraggable(row: ShownRow): void {
    const line = row.element;
    line.onpointerdown = (down) => {
      if (down.button !== 0 || (down.target as Element).closest('button, select, .value')) return;
      line.setPointerCapture(down.pointerId);
      line.onpointermove = ({ clientY }) => {
        if (Math.abs(clientY - down.clientY) < LONGEST_CLICK && !line.classList.contains('dragged')) return;
        line.classList.add('dragged');
        this.selected = row;
        const place = Math.floor((clientY - this.#body.getBoundingClientRect().top) / ROW_HEIGHT);
        const to = Math.max(0, Math.min(this.#rows.length - 1, place));
        if (this.#rows[to] === row) return;
        this.#move(row, to);
        line.scrollIntoView({ block: 'nearest' });
      };
    };
    line.addEventListener('lostpointercapture', ({ target }) => {
      if (target !== line) return;
      line.onpointermove = null;
      line.classList.remove('dragged');
    });
  }
}
