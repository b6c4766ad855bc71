/**
 * Works out from Verilator's code what each variable is.
 *
 * Every variable is public for reading only, which keeps each in memory at little cost. But Verilator then joins a
 * port to its net, and keeps the port as a copy that nothing reads. Such a port is given its net's place, so that
 * writes and forces act, and the copying is dropped.
 */
import type { VerilatedVariable } from '../../runtime/model.ts';
import type { DeclaredNames, NameSurvey } from '../verilog/adapt.ts';
import { UNIT_MARKER } from '../verilog/markers.ts';
import { type CppFunction, isCoroutine, isReset, MEMBER, reachable, targetOf } from './code.ts';
import type { PublicName, VerilatedSymbols } from './symbols.ts';

interface Uses {
  /** Combinational logic writes it. */
  computed: boolean;
  initialised: boolean;
  /** Something writes it after power-up. */
  written: boolean;
  read: boolean;
  /** What it is always a plain copy of; `null` once it is seen not to be. */
  source: string | null | undefined;
  /** The variables that are plain copies of it. */
  readonly copies: Set<string>;
}

const COPY = /^(?:(vlSelf->\w+)((?:\[\d+U?\])*) = (vlSelf->\w+)\2|VL_ASSIGN_W\(\d+, ?vlSelf->\w+, (vlSelf->\w+)\));$/;

/** What Verilator puts between a port and an expression that it is connected to, unless it can do without. */
const CONNECTION = /__Vcell(inp|out)__/;

export class Roles {
  readonly #symbols: VerilatedSymbols;
  /** What the module of each instance declares, by the instance's scope. */
  readonly #instances = new Map<string, DeclaredNames>();
  readonly #uses = new Map<string, Uses>();
  readonly #byKey: ReadonlyMap<string, PublicName>;
  readonly #connections = new Map<string, PublicName>();
  readonly #needless = new Map<string, boolean>();

  constructor(routines: readonly CppFunction[], symbols: VerilatedSymbols, survey: NameSurvey) {
    this.#symbols = symbols;
    this.#instances.set('', survey.top);
    for (const { scope, leaf } of symbols.names)
      if (leaf.startsWith(UNIT_MARKER))
        this.#instances.set(scope, survey.units[Number(leaf.slice(UNIT_MARKER.length))]);
    this.#byKey = new Map(symbols.names.map((name) => [name.key, name]));
    const settling = reachable(routines, /root___eval_(settle|stl)$/, isCoroutine);
    const starting = reachable(routines, /root___eval_(static|initial)$|___ctor_var_reset$/, isCoroutine);
    for (const routine of routines) this.#scan(routine, settling.has(routine), starting.has(routine));
  }

  #scan(routine: CppFunction, settling: boolean, starting: boolean): void {
    const blocks: string[] = [];
    const resets = isReset(routine);
    for (const statement of routine.statements) {
      if (statement[0] === '}') blocks.pop();
      if (statement.endsWith('{')) blocks.push(statement);
      if (resets && /_RESET_|= 0;$/.test(statement)) continue;
      const target = targetOf(statement);
      const key = target && this.keyOf(routine, target);
      const copy = COPY.exec(statement);
      const source = copy ? this.keyOf(routine, copy[3] ?? copy[4]) : null;
      if (key) {
        const uses = this.#usesOf(key);
        const sometimes = settling && blocks.some((block) => block !== '{' && !/__Vstl/.test(block));
        uses.source = sometimes || (uses.source !== undefined && uses.source !== source) ? null : source;
        uses.computed ||= settling;
        uses[starting ? 'initialised' : 'written'] = true;
      }
      if (key && source) this.#usesOf(source).copies.add(key);
      else
        for (const [member] of statement.replace(target ?? '', '').matchAll(MEMBER))
          this.#usesOf(this.keyOf(routine, member)).read = true;
    }
  }

  /** The key of a member, from its text in a function. */
  keyOf({ self }: CppFunction, text: string): string {
    const [, instance, member] = /^(?:vlSelf->|vlSymsp->(\w+)\.)(\w+)/.exec(text) as RegExpExecArray;
    return `${instance ? this.#symbols.classes.get(instance) : self}.${member}`;
  }

  #usesOf(key: string): Uses {
    let uses = this.#uses.get(key);
    if (!uses) {
      uses = { computed: false, initialised: false, written: false, read: false, source: undefined, copies: new Set() };
      this.#uses.set(key, uses);
    }
    return uses;
  }

  #isPort({ scope, leaf }: PublicName): boolean {
    return this.#instances.get(scope)?.ports.has(leaf) ?? false;
  }

  /** A scope that is no instance is a block inside one. */
  #isNet(scope: string, leaf: string): boolean {
    const outer = scope.lastIndexOf('.');
    return this.#instances.get(scope)?.nets.has(leaf) ?? (outer > 0 && this.#isNet(scope.slice(0, outer), leaf));
  }

  /** The net that a port is joined to, in the module above. */
  #joinedTo(name: PublicName): PublicName | undefined {
    const { source, computed } = this.#usesOf(name.key);
    if (!source || !computed || name.instance !== 'TOP') return undefined;
    if (CONNECTION.test(source) && this.#isPort(name) && source.endsWith(`__${name.member.split('__DOT__').at(-1)}`))
      return this.#connection(source, name);
    const net = this.#byKey.get(source);
    if (!net || net.width !== name.width || net.words?.depth !== name.words?.depth) return undefined;
    const isPort = this.#isPort(name) || name.leaf.startsWith('pinbench_');
    return isPort && name.scope !== '' && (net.scope === '' || name.scope.startsWith(`${net.scope}.`))
      ? net
      : undefined;
  }

  #connection(key: string, port: PublicName): PublicName {
    const known = this.#connections.get(key) ?? { ...port, key, member: key.slice(key.indexOf('.') + 1) };
    this.#connections.set(key, known);
    return known;
  }

  /** The variable that holds this one's value. */
  holderOf(name: PublicName): PublicName {
    const net = CONNECTION.test(name.key) ? undefined : this.#joinedTo(name);
    return net ? this.holderOf(net) : name;
  }

  /** Whether anything gives it a value after power-up. */
  changes({ key, direction }: PublicName): boolean {
    return direction === 'input' || this.#usesOf(key).written;
  }

  canBeForced(key: string): boolean {
    return this.#byKey.has(key) || CONNECTION.test(key);
  }

  /** Whether writing it serves nothing. */
  isNeedless(key: string): boolean {
    if (!this.#needless.has(key)) {
      const name = this.#byKey.get(key);
      const { read, copies } = this.#usesOf(key);
      this.#needless.set(key, false);
      if (name && !read && this.#joinedTo(name))
        this.#needless.set(
          key,
          [...copies].every((copy) => this.isNeedless(copy)),
        );
    }
    return this.#needless.get(key) as boolean;
  }

  /** What kind of variable one that `holderOf` gave is. `top` is the scope of the top module. */
  describe(holder: PublicName, top: string): Pick<VerilatedVariable, 'kind' | 'unset'> {
    const { key, scope, leaf, direction } = holder;
    const { computed, initialised, written, read, copies } = this.#usesOf(key);
    if (direction === 'input') return { kind: 'input' };
    if (!computed && (written || !this.#isNet(scope, leaf)))
      return { kind: 'stored', unset: !initialised || undefined };
    const used = read || [...copies].some((copy) => !this.isNeedless(copy));
    const innerPort = scope.startsWith(`${top}.`) && this.#isPort(holder);
    if (!used && (computed ? innerPort : initialised && !direction)) return { kind: 'bypassed' };
    return { kind: computed ? 'computed' : 'constant' };
  }
}
