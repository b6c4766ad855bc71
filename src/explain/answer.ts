/** A cause as the user sees it: names, values and lines, and a tree of them as text. */
import { datumOf } from '../compiler/design/shapes.ts';
import { placeOf } from '../compiler/sources/tokens.ts';
import { type Vector, xOf } from '../compiler/values/vector.ts';
import type { SourcePlace } from '../diagnostics/diagnostic.ts';
import { textOf } from '../values/shapes.ts';
import { formatTime } from '../values/time.ts';
import type { Cause, Causes } from './causes.ts';
import { originOf, type UnknownOrigin } from './origin.ts';
import { type Budget, Unknowable } from './past.ts';
import { describePlace } from './places.ts';
import { type ExpressionTrace, type Reading, readingsIn } from './trace.ts';
import type { Why, WhyKind } from './why.ts';

const USUAL_DEPTH = 3;
const MOST_LISTED = 16;
const MOST_NAMED = 6;
const LONGEST_VALUE = 160;
/** Past this many lines, only values are given. */
const MOST_LINES = 120;

/** What a question and all that follow from it share. */
export interface Inquiry {
  readonly causes: Causes;
  /** The work allowed. With `isRenewed`, each further question of the user's gets the whole of it again. */
  readonly budget: Budget;
  isRenewed: boolean;
}

export class Answer implements Why {
  readonly name: string;
  readonly text: string;
  readonly time: bigint;
  readonly #inquiry: Inquiry;
  readonly #reading: Reading;
  readonly #found = new Map<string, unknown>();

  constructor(inquiry: Inquiry, reading: Reading, cause?: Cause) {
    const { design, fourState } = inquiry.causes.subject;
    const { place, value, moment } = reading;
    const { name, shape } = describePlace(place, design);
    const type = place.type.kind === 'integral' ? { ...place.type, width: place.width } : place.type;
    this.name = name;
    this.text = value === undefined ? '?' : textOf(shape, datumOf(value, type, fourState));
    this.time = moment.time;
    this.#inquiry = inquiry;
    this.#reading = reading;
    if (cause) this.#found.set('cause', cause);
  }

  #once<T>(key: string, find: () => T): T {
    if (!this.#found.has(key)) this.#found.set(key, this.#timed(find));
    return this.#found.get(key) as T;
  }

  #timed<T>(work: () => T): T {
    const inquiry = this.#inquiry;
    if (!inquiry.isRenewed) return work();
    inquiry.budget.renew();
    inquiry.isRenewed = false;
    try {
      return work();
    } finally {
      inquiry.isRenewed = true;
    }
  }

  get #cause(): Cause {
    return this.#once('cause', () => this.#inquiry.causes.of(this.#reading));
  }

  get kind(): WhyKind {
    return this.#cause.kind;
  }

  get place(): SourcePlace | undefined {
    return this.#cause.at && placeOf(this.#cause.at);
  }

  get assignedAt(): bigint | undefined {
    return this.#cause.time;
  }

  get note(): string | undefined {
    return this.#cause.note;
  }

  #answers(key: string, traces: readonly ExpressionTrace[] = []): Answer[] {
    return this.#once(key, () => readingsIn(traces).map((reading) => new Answer(this.#inquiry, reading)));
  }

  get reads(): Answer[] {
    const { write } = this.#cause;
    return this.#answers('reads', write && [write.source, ...write.indices]);
  }

  get conditions(): Answer[] {
    return this.#answers('conditions', this.#cause.write?.guards);
  }

  get heldBy(): Answer[] {
    return this.#answers('heldBy', this.#cause.held?.tests);
  }

  get parts(): Answer[] {
    return this.#once('parts', () =>
      (this.#cause.parts ?? [])
        .map((reading) => new Answer(this.#inquiry, reading))
        .flatMap((part) => (part.#isInPieces && this.#isInPieces ? part.parts : [part])),
    );
  }

  get #isInPieces(): boolean {
    return this.#cause.parts?.every(({ place }) => place.width < this.#reading.place.width) ?? false;
  }

  get earlier(): Answer | undefined {
    return this.#once('earlier', () => {
      const { causes } = this.#inquiry;
      const { place, moment, writes = [] } = this.#reading;
      const { write, time } = this.#cause;
      if (this.kind === 'connected' && this.reads.length === 1) return this.reads[0].earlier;
      if (!write || time === undefined || writes.length > 0) return undefined;
      try {
        const change = causes.past.lastChange([place], moment);
        if (!change || change.time >= time) return undefined;
        const earlier = new Answer(this.#inquiry, causes.reading(place, change));
        return earlier.kind === 'unknown' ? undefined : earlier;
      } catch (error) {
        if (error instanceof Unknowable) return undefined;
        throw error;
      }
    });
  }

  get #origin(): (UnknownOrigin & { answer: Answer }) | undefined {
    return this.#once('origin', () => {
      const origin = originOf(this.#inquiry.causes, this.#reading);
      return origin && { ...origin, answer: new Answer(this.#inquiry, origin.reading, origin.cause) };
    });
  }

  get origin(): Answer | undefined {
    return this.#origin?.answer;
  }

  get when(): string {
    return formatTime(this.time);
  }

  get equation(): string {
    const { name, text } = this;
    return `${name} = ${text.length > LONGEST_VALUE ? `${text.slice(0, LONGEST_VALUE)}…` : text}`;
  }

  /** This answer's own lines of text, without those of its children. */
  get lines(): string[] {
    const { kind, note, place, assignedAt } = this;
    const when = assignedAt === undefined ? '' : ` at ${formatTime(assignedAt)}`;
    return [
      ...(place ? [`${place.file}:${place.line}${when}: ${place.text?.trim() ?? ''}`] : []),
      ...(note ? [kind === 'unknown' ? `cannot tell: ${note}` : note] : []),
    ];
  }

  /** The child answers, each with the words that introduce it. */
  get leads(): [string, Answer][] {
    const held = `not assigned at ${formatTime(this.#cause.held?.time ?? 0n)}, with `;
    const groups = [
      ['', this.parts],
      ['', this.reads],
      ['if ', this.conditions],
      [held, this.heldBy],
    ] as const;
    return groups.flatMap(([words, answers]) => answers.map((answer): [string, Answer] => [words, answer]));
  }

  #tree(
    head: string,
    depth: number,
    indent: string,
    out: string[],
    told: Set<string>,
    above: readonly string[] = [],
  ): void {
    // A register that is given its own value again would go on so to the last step.
    if (depth <= 0 || above.includes(this.equation) || out.length > MOST_LINES) {
      out.push(indent + head);
      return;
    }
    const { lines, leads, place } = this;
    const identity = `${this.equation} ${lines} ${leads.map(([, lead]) => lead.equation)}`;
    if (told.has(identity) && leads.length > 0) out.push(`${indent}${head}, as above`);
    else if (!place && leads.length === 0) out.push(`${indent}${head}: ${lines}`);
    else {
      told.add(identity);
      out.push(indent + head, ...lines.map((line) => `${indent}  ${line}`));
      const isFree = this.kind === 'connected' || this.#isInPieces;
      for (const [words, lead] of leads.slice(0, MOST_LISTED))
        lead.#tree(words + lead.equation, isFree ? depth : depth - 1, `${indent}  `, out, told, [
          ...above,
          this.equation,
        ]);
      if (leads.length > MOST_LISTED) out.push(`${indent}  and ${leads.length - MOST_LISTED} more`);
    }
  }

  /** The words that introduce `origin`, unless that is this very value and nothing more is to be said of it. */
  get originHeading(): string | undefined {
    const origin = this.#origin;
    if (!origin || (origin.through.length === 0 && `${origin.answer.lines}` === `${this.lines}`)) return undefined;
    const { design } = this.#inquiry.causes.subject;
    const all = origin.through.filter(({ place }) => place.variable.name !== '').slice(0, -1);
    const names = [...new Set(all.map(({ place }) => describePlace(place, design).name))];
    const listed = names.length > MOST_NAMED ? [...names.slice(0, MOST_NAMED - 1), '…', ...names.slice(-1)] : names;
    const start = origin.cause.kind === 'unknown' ? 'was followed back to' : 'began in';
    const through = names.length > 0 ? `, and came through ${listed.join(', ')}` : '';
    const { name } = origin.answer;
    const level = xOf(this.#reading.value as Vector) === 0n ? 'z' : 'x';
    return name === this.name
      ? `the ${level} ${start} ${name} itself`
      : `the ${level} in ${this.name} ${start} ${name}${through}`;
  }

  #told(depth: number, indent: string): string[] {
    const out: string[] = [];
    this.#tree(`${this.equation} at ${this.when}`, depth, indent, out, new Set());
    return out;
  }

  /** Where its x began, and no more. */
  get originLines(): string[] {
    const { originHeading, origin = this } = this;
    return [`${originHeading ?? `the x began in ${this.name} itself`}:`, ...origin.#told(1, '  ')];
  }

  toString(depth?: number): string {
    return this.#timed(() => {
      const { earlier, originHeading } = this;
      if (originHeading) return [...this.#told(depth ?? 1, ''), ...this.originLines].join('\n');
      const steps = depth ?? USUAL_DEPTH;
      const first = earlier
        ? [`it has had this value since ${earlier.when}:`, ...earlier.#told(Math.max(1, steps - 1), '  ')]
        : [];
      return [...this.#told(steps, ''), ...first].join('\n');
    });
  }

  toJSON(): string {
    return this.toString();
  }

  [Symbol.for('nodejs.util.inspect.custom')](): string {
    return this.toString();
  }
}
