/** Where each static variable lives: in which instance, and as a memory or as a net for each of its vectors. */
import type { Scope, Variable } from '../design/design.ts';
import { type Integral, leafCount, leafOf, sizeOf, type Type } from '../design/types.ts';
import type { Survey, Writers } from './survey.ts';

/** One instance of a module or an interface. Packages belong to the top. */
export class InstanceSite {
  readonly scope: Scope;
  readonly parent: InstanceSite | undefined;
  /** Among the children of its parent. */
  readonly index: number;
  readonly children: InstanceSite[] = [];
  readonly slots: Slot[] = [];
  netCount = 0;
  memoryCount = 0;

  constructor(scope: Scope, parent?: InstanceSite) {
    this.scope = scope;
    this.parent = parent;
    this.index = parent ? parent.children.push(this) - 1 : 0;
  }
}

export interface Slot {
  readonly variable: Variable;
  readonly site: InstanceSite;
  readonly isMemory: boolean;
  /** Of its memory, or of the first of its nets, in its module. */
  readonly index: number;
  /** For one that is no memory: which bits of each net have a procedural driver, in any module. */
  readonly claimed: bigint[];
  /** Code in another module uses it, other than through a port. */
  isAliased: boolean;
}

/** Past this many words, registers are too slow to compile. */
const LARGEST_REGISTER_FILE = 1024;
const MOST_NETS = 65_536;

/** How many vectors make up a value of a type, or NaN if anything else does. They count from the left. */
export function vectorCount(type: Type): number {
  if (type.kind === 'integral') return 1;
  if (type.kind === 'array') return sizeOf(type.range) * vectorCount(type.element);
  return type.kind === 'struct' ? type.members.reduce((sum, member) => sum + vectorCount(member.type), 0) : Number.NaN;
}

/** The type of one of them, and what follows the variable's name in its own. */
export function vectorAt(type: Type, leaf: number): { readonly type: Integral; readonly suffix: string } {
  if (type.kind === 'integral') return { type, suffix: '' };
  if (type.kind === 'array' && type.element.kind === 'array' && leafOf(type).kind === 'integral')
    return { type: leafOf(type) as Integral, suffix: `[${leaf}]` };
  const within = (step: string, inner: Type, rest: number): ReturnType<typeof vectorAt> => {
    const found = vectorAt(inner, rest);
    return { type: found.type, suffix: step + found.suffix };
  };
  if (type.kind === 'array') {
    const { left, right } = type.range;
    const stride = vectorCount(type.element);
    const position = Math.floor(leaf / stride);
    return within(`[${left <= right ? left + position : left - position}]`, type.element, leaf % stride);
  }
  let rest = leaf;
  for (const member of type.kind === 'struct' ? type.members : []) {
    if (rest < vectorCount(member.type)) return within(`.${member.name}`, member.type, rest);
    rest -= vectorCount(member.type);
  }
  throw new Error(`a ${type.kind} has no vector ${leaf}`);
}

/** The number of the vector at these positions of elements and members. */
export function leafAt(type: Type, [position, ...rest]: readonly number[]): number {
  if (type.kind === 'array') return position * vectorCount(type.element) + leafAt(type.element, rest);
  if (type.kind !== 'struct') return 0;
  const before = type.members.slice(0, position).reduce((sum, member) => sum + vectorCount(member.type), 0);
  return before + leafAt(type.members[position].type, rest);
}

export const hasMemberDefaults = (type: Type): boolean =>
  type.kind === 'array'
    ? hasMemberDefaults(type.element)
    : type.kind === 'struct' && type.members.some((member) => member.initial || hasMemberDefaults(member.type));

/** Word 0 of a memory with one dimension is at its lowest index. One with several counts from the left. */
export const runsBackwards = (type: Type): boolean =>
  type.kind === 'array' && type.element.kind !== 'array' && type.range.left > type.range.right;

export function isInRoutine(scope: Scope | undefined): boolean {
  return scope?.kind === 'routine' || (scope?.kind === 'block' && isInRoutine(scope.parent));
}

const instanceOf = (scope: Scope | undefined): Scope | undefined =>
  !scope || scope.kind === 'instance' ? scope : instanceOf(scope.parent);

/** Nothing leaves the choice to the storage. */
type IsMemory = (array: Variable, writers: Readonly<Writers>) => boolean | undefined;

export class StoragePlan {
  readonly top: InstanceSite;
  /** The arrays that can be no memory, and have too many words to be nets. */
  readonly tooLarge: Variable[] = [];
  readonly #sites = new Map<Scope, InstanceSite>();
  readonly #slots = new Map<Variable, Slot>();
  readonly #survey: Survey;
  readonly #isMemory: IsMemory | undefined;

  constructor(root: Scope, variables: readonly Variable[], survey: Survey, isMemory?: IsMemory) {
    this.#isMemory = isMemory;
    this.top = new InstanceSite(root);
    this.#sites.set(root, this.top);
    this.#survey = survey;
    // Elaboration makes things as they are first needed. In the order of the source, equal instances come out equal.
    const instances = new Set(variables.map(({ scope }) => instanceOf(scope)));
    for (const scope of [...instances].sort((a, b) => (a?.at?.line ?? 0) - (b?.at?.line ?? 0))) this.siteOf(scope);
    for (const variable of variables.toSorted((a, b) => a.at.line - b.at.line || a.at.column - b.at.column)) {
      if (this.isLocal(variable) || Number.isNaN(vectorCount(variable.type))) continue;
      const site = this.siteOf(variable.scope);
      const isMemory = this.#suitsMemory(variable);
      if (!isMemory && vectorCount(variable.type) > MOST_NETS) {
        this.tooLarge.push(variable);
        continue;
      }
      const index = isMemory ? site.memoryCount++ : site.netCount;
      if (!isMemory) site.netCount += vectorCount(variable.type);
      const slot = { variable, site, isMemory, index, claimed: [], isAliased: false };
      this.#slots.set(variable, slot);
      site.slots.push(slot);
    }
  }

  /** Whether it is made afresh for each call or each entry of its block, and so is no part of the state. */
  isLocal(variable: Variable): boolean {
    return variable.storage !== 'static' || (isInRoutine(variable.scope) && !this.#survey.lasting.has(variable));
  }

  slotOf(variable: Variable): Slot | undefined {
    return this.#slots.get(variable);
  }

  siteOf(scope: Scope | undefined): InstanceSite {
    if (!scope) return this.top;
    if (scope.kind !== 'instance') return this.siteOf(scope.parent);
    const site = this.#sites.get(scope) ?? new InstanceSite(scope, this.siteOf(scope.parent));
    this.#sites.set(scope, site);
    return site;
  }

  /** Separate registers are quicker where every index is constant, and the engine indexes a row of them well. */
  #suitsMemory(variable: Variable): boolean {
    const { type, netType, direction } = variable;
    if (type.kind !== 'array' || leafOf(type).kind !== 'integral' || netType || direction) return false;
    const { clocked, continuously, indexed, floats } = this.#survey.writersOf(variable);
    if (continuously) return false;
    const chosen = clocked.size > 0 ? this.#isMemory?.(variable, this.#survey.writersOf(variable)) : undefined;
    if (chosen !== undefined) return chosen;
    if (clocked.size === 0 || leafCount(type) > LARGEST_REGISTER_FILE) return true;
    return indexed && (clocked.size > 1 || (!floats && [...clocked][0].terms.length === 1));
  }
}
