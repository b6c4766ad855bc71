/** The state of one running design: what the generated code and the system tasks work on. */

import type { Builtin, ElaboratedDesign, Expression, Variable } from '../../../compiler/design/design.ts';
import { sizeOf, type Type } from '../../../compiler/design/types.ts';
import { diagnosticAt, errorAt } from '../../../compiler/faults.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import type { BuiltinContext } from '../../../compiler/values/builtin-table.ts';
import type { TimeFormat } from '../../../compiler/values/format.ts';
import { defaultValue, type EventObject } from '../../../compiler/values/value.ts';
import type { LogicHost } from '../../../kernel/logic.ts';
import { formatTime } from '../../../values/time.ts';
import { type FileSystem, OpenFiles } from '../../files/open-files.ts';
import type { Accelerator } from '../accelerator.ts';
import type { CellBits, CellLayout } from '../layout.ts';
import { Cell, type Cells } from './cell.ts';
import { EventState } from './event.ts';
import type { Span } from './holds.ts';
import { type NetBit, type ResolvedNet, Resolver } from './nets.ts';
import { Scheduler } from './scheduler.ts';
import { describeLevel } from './strengths.ts';
import { HALT, Threads } from './threads.ts';

/** What is the same for every run of a design. */
export interface Setting {
  readonly design: ElaboratedDesign;
  readonly layout: CellLayout;
  readonly fourState: boolean;
  /** The length of a tick, as a power of ten of a second. */
  readonly tick: number;
}

export class ProcessMachine implements BuiltinContext {
  readonly setting: Setting;
  readonly fourState: boolean;
  readonly host: LogicHost;
  readonly disk: FileSystem;
  readonly files: OpenFiles;
  readonly scheduler: Scheduler = new Scheduler((at) => this.stuck(at));
  readonly threads: Threads;
  readonly resolver: Resolver;
  readonly nets = new Map<Cell, ResolvedNet>();
  /** Changes whenever an automatic variable does that another thread may be waiting on. */
  readonly automatics: Cell = new Cell(0, this.scheduler);
  timeFormat: TimeFormat;
  accelerator: Accelerator | undefined = undefined;
  /** `$finish` has been called. */
  isFinished = false;
  /** The host must see the end of this time step. */
  needsHost = false;
  /** What has been printed and not yet passed on, one character a byte. */
  printed = '';
  readonly #cells = new Map<Variable, Cells>();
  readonly #shared = new Map<object, unknown>();
  readonly #forcedBits = new Map<ResolvedNet, bigint>();
  readonly #warned = new Set<string>();
  readonly #decoder = new TextDecoder();

  constructor(setting: Setting, host: LogicHost, disk: FileSystem) {
    this.setting = setting;
    this.fourState = setting.fourState;
    this.host = host;
    this.threads = new Threads(this.scheduler, host.random.fork('blocks').int(0, 2 ** 32 - 1));
    this.disk = disk;
    this.files = new OpenFiles(disk);
    this.resolver = new Resolver(this.scheduler, setting.fourState);
    this.timeFormat = { unit: setting.design.precision, digits: 0, suffix: '', width: 20 };
  }

  /** One thing for each key, made when it is first wanted. */
  shared<T>(key: object, make: () => T): T {
    if (!this.#shared.has(key)) this.#shared.set(key, make());
    return this.#shared.get(key) as T;
  }

  cellsOf(name: Variable): Cells {
    const variable = this.setting.layout.aliases.get(name) ?? name;
    let cells = this.#cells.get(variable);
    if (!cells) {
      const isSplit = this.setting.layout.isSplit(variable);
      const make = (type: Type): Cells =>
        isSplit && type.kind === 'array'
          ? Array.from({ length: sizeOf(type.range) }, () => make(type.element))
          : new Cell(defaultValue(type, this.fourState), this.scheduler);
      cells = make(variable.type);
      this.#cells.set(variable, cells);
    }
    return cells;
  }

  /** It is touched whenever the property changes, in any object. */
  propertyCell(property: Variable): Cell {
    return this.shared(property, () => new Cell(0, this.scheduler));
  }

  /** Nothing, for an element outside the array. */
  cellsAt(variable: Variable, path: readonly number[]): Cells | undefined {
    return path.reduce(
      (cells: Cells | undefined, position) => (cells instanceof Cell ? undefined : cells?.[position]),
      this.cellsOf(variable),
    );
  }

  spansOf(places: readonly CellBits[]): Span[] {
    return places.flatMap((place): Span[] => {
      const { variable } = place;
      const cell = this.cellsAt(variable, place.path);
      if (!(cell instanceof Cell)) return [];
      const net = this.nets.get(cell);
      const onForce: Span['onForce'] =
        net &&
        ((mask, value) => {
          const before = this.#forcedBits.get(net) ?? 0n;
          this.#forcedBits.set(net, mask);
          this.resolver.force(net, before, mask, value);
        });
      return [
        {
          ...place,
          cell,
          onForce,
          isDriven: variable.netType !== undefined || this.setting.layout.driven.has(variable),
        },
      ];
    });
  }

  /** By bit of the expression, for those of its bits that are resolved. */
  bitsOf(node: Expression): NetBit['bits'] {
    const bits: NetBit['bits'] = [];
    for (const { cell, offset, width, from } of this.spansOf(this.setting.layout.placesOf(node) ?? [])) {
      const net = this.nets.get(cell);
      for (let bit = 0; net && bit < width; bit++) bits[from + bit] = { net, bit: offset + bit };
    }
    return bits;
  }

  nodesOf(node: Expression): (NetBit | undefined)[] {
    return Array.from(this.bitsOf(node), (each) => each?.net.nodes[each.bit]);
  }

  strengthOf(expression: Expression): string | undefined {
    const nodes = this.nodesOf(expression);
    return nodes.length > 0 && nodes.every(Boolean)
      ? nodes
          .reverse()
          .map((node) => describeLevel((node as NetBit).level))
          .join('_')
      : undefined;
  }

  /** Nothing ever triggers the state that a null event gets. */
  eventState(event: EventObject | null): EventState {
    if (event === null) return new EventState(this.scheduler);
    event.state ??= new EventState(this.scheduler);
    return event.state as EventState;
  }

  get picoseconds(): bigint {
    return BigInt(this.scheduler.now) / 10n ** BigInt(-12 - this.setting.tick);
  }

  /** The end of a message. */
  get whereAndWhen(): string {
    return `(in ${this.host.name} at ${formatTime(this.picoseconds)})`;
  }

  flushPrinted(): void {
    const bytes = this.printed;
    if (bytes === '') return;
    this.printed = '';
    this.host.print(
      /[\x80-\xff]/.test(bytes)
        ? this.#decoder.decode(
            Uint8Array.from(bytes, (byte) => byte.charCodeAt(0)),
            { stream: true },
          )
        : bytes,
    );
  }

  /** Once for each place. */
  warn({ at }: Pick<Builtin, 'at'>, message: string, code = 'design-warning', mend?: string): void {
    const key = `${at.file.name}:${at.line} ${code}`;
    if (this.#warned.has(key)) return;
    this.#warned.add(key);
    this.report(at, code, message, mend);
  }

  report(at: Token, code: string, message: string, mend?: string): void {
    this.flushPrinted();
    this.host.warn(diagnosticAt('warning', at, code, `${message} ${this.whereAndWhen}`, mend));
  }

  fail(at: Token, code: string, message: string, mend?: string): never {
    throw errorAt(at, code, `${message} ${this.whereAndWhen}`, mend);
  }

  stuck(at: Token | undefined): never {
    const message = `${this.host.name} never settles at ${formatTime(this.picoseconds)}: this runs on and on, and no time passes`;
    throw errorAt(at as Token, 'never-settles', message, 'give the loop a delay, an event to wait for or a way out');
  }

  /** As in Icarus, the time step of a `$finish` runs to its end, but each process stops at its next system task. */
  stopIfFinished(): void {
    if (this.isFinished) throw HALT;
  }
}
