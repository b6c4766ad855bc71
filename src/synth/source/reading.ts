/** The compiler's hooks for synthesis, and what they learn: attributes, black boxes, and values that were cut. */
import { type Constant, type Expression, pathOf, type Scope, type Variable } from '../../compiler/design/design.ts';
import { type Type, vector } from '../../compiler/design/types.ts';
import { addVariable } from '../../compiler/elaborate/data.ts';
import type { Meaning, Names } from '../../compiler/elaborate/names.ts';
import { BLACK_BOX, isBlackBox } from '../../compiler/shells.ts';
import { SYSTEMVERILOG_KEYWORDS } from '../../compiler/sources/keywords.ts';
import type { SourceFile } from '../../compiler/sources/source-file.ts';
import type { Token } from '../../compiler/sources/tokens.ts';
import type { ParsedFile } from '../../compiler/syntax/parse.ts';
import type * as Syntax from '../../compiler/syntax/tree.ts';
import type { Synthesis } from '../../compiler/synthesis.ts';
import { instanceOf } from './walk.ts';

/** `simulation` leaves `SYNTHESIS` undefined; `formal` also defines `FORMAL`, and keeps assertions. */
export type SourceView = 'synthesis' | 'simulation' | 'formal';

/** An instance of a module of which synthesis takes only the ports. */
export interface Box {
  readonly module: string;
  /** Those that the design sets. */
  readonly parameters: ReadonlyMap<string, Constant>;
}

/** In a device these are hard blocks, even if the sources hold a model of them. */
const HARD_BLOCKS = ['altsyncram', 'altpll'];
const HEADER: readonly Syntax.Item['kind'][] = ['parameter', 'typedef', 'import', 'routine'];

/** What a prover chooses freely: at each step, or once. `initstate` is 1 in the first step only. */
export const FREE_VALUES = ['anyseq', 'anyconst', 'initstate'];

export const LOOK_AHEAD = 'pinbench_look_ahead';

function headerOf(definition: Syntax.Definition): Syntax.Definition {
  const items = definition.items.flatMap((item): Syntax.Item[] => {
    if (item.kind !== 'data') return HEADER.includes(item.kind) ? [item] : [];
    const declarators = item.declarators.map(({ name, dimensions }) => ({ name, dimensions }));
    return item.direction ? [{ ...item, declarators, netType: undefined }] : [];
  });
  return { ...definition, items, uses: new Set() };
}

/** Calls back with each node of a syntax tree. */
export function eachNode(root: object, visit: (node: { kind: string }) => void): void {
  const pending = [root];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ('kind' in node) visit(node as { kind: string });
    for (const [key, child] of Object.entries(node))
      if (typeof child === 'object' && child && key !== 'at') pending.push(child);
  }
}

export class SynthesisReading implements Synthesis {
  readonly hidesSimulation: boolean;
  readonly keepsAssertions: boolean;
  /** The files that stand in for modules that the sources lack, and those of them that are vendors' cells. */
  readonly models = new Set<SourceFile>();
  readonly cellFiles = new Set<SourceFile>();
  readonly trees = new Map<SourceFile, ParsedFile>();
  /** For each value that is cut to its target, the whole of it. */
  readonly wholes = new Map<Expression, Expression>();
  readonly parameters: { readonly name: Syntax.Identifier; readonly value: Expression }[] = [];
  readonly undeclaredNames: Syntax.Identifier[] = [];
  readonly unprovables: Token[] = [];
  readonly definitions = new Map<Scope, Syntax.Definition>();
  readonly boxes = new Map<Scope, Box>();
  readonly #attributes = new Map<Token, readonly Syntax.Attribute[]>();
  readonly #boxed = new Set<Syntax.Definition>();
  readonly #dialects = new Map<SourceFile, boolean>();
  #freeValues = 0;

  constructor(view: SourceView) {
    this.hidesSimulation = view === 'synthesis';
    this.keepsAssertions = view === 'formal';
  }

  /** Those of a variable, an instance, a module or a statement, by the token that it stands at. */
  attributesAt(at: Token | undefined): readonly Syntax.Attribute[] {
    return (at && this.#attributes.get(at)) ?? [];
  }

  /** By its name, or by what it holds: many `.v` files are SystemVerilog. */
  isSystemVerilog(file: SourceFile): boolean {
    const tokens = this.trees.get(file)?.tokens ?? [];
    const isNew = ({ text }: Token, at: number): boolean =>
      SYSTEMVERILOG_KEYWORDS.has(text) ||
      /^('[01xz{(]?|::|\+\+|--|([-+*/%&|^]|<<<?|>>>?)=)$/i.test(text) ||
      (text === '.' && /^[(,]$/.test(tokens[at - 1]?.text) && tokens[at + 2]?.text !== '(');
    if (!this.#dialects.has(file)) this.#dialects.set(file, /\.svh?$/i.test(file.path) || tokens.some(isNew));
    return this.#dialects.get(file) as boolean;
  }

  itemsOf(tree: ParsedFile, file: SourceFile): readonly Syntax.Item[] {
    const { items, attributes = new Map() } = tree;
    this.trees.set(file, tree);
    for (const [at, given] of attributes) this.#attributes.set(at, given);
    if (attributes.size > 0 || this.keepsAssertions) this.#spreadAttributes(items);
    return items.map((item) => {
      if (item.kind !== 'definition' || item.keyword !== 'module' || !this.#isBox(item, file, tree)) return item;
      const header = headerOf(item);
      this.#boxed.add(header);
      return header;
    });
  }

  /** An attribute of a declaration is one of each name that it declares (5.12). Provers take `rand` as one too. */
  #spreadAttributes(items: readonly Syntax.Item[]): void {
    eachNode(items, (node) => {
      const item = node as Syntax.Item;
      const isFree = item.kind === 'data' && item.qualifiers.includes('rand');
      const given = isFree
        ? [{ name: item.qualifiers.includes('const') ? 'anyconst' : 'anyseq' }]
        : this.#attributes.get(item.at);
      if (!given) return;
      if (item.kind === 'data') for (const { name } of item.declarators) this.#attributes.set(name.at, given);
      if (item.kind === 'instantiation') for (const { at } of item.instances) this.#attributes.set(at, given);
    });
  }

  #isBox(definition: Syntax.Definition, file: SourceFile, tree: ParsedFile): boolean {
    return (
      this.cellFiles.has(file) ||
      HARD_BLOCKS.includes(definition.name.text) ||
      this.attributesAt(definition.at).some(({ name }) => BLACK_BOX.test(name)) ||
      isBlackBox({ definition, source: { ...tree, file, isLibrary: false } })
    );
  }

  systemCall(
    { name, args, at }: Extract<Syntax.Expression, { kind: 'system' }>,
    names: Names,
    wanted?: Type,
  ): Expression | undefined {
    const kind = name.slice(1);
    if (!this.keepsAssertions || !FREE_VALUES.includes(kind)) return undefined;
    const size = args[0]?.value?.kind === 'number' ? Number(args[0].value.digits) : undefined;
    // With no size, it is as wide as what it is assigned to.
    const width = kind === 'initstate' ? 1 : (size ?? (wanted?.kind === 'integral' ? wanted.width : 64));
    return addVariable(this.freeValue(kind, width, instanceOf(names.scope), at), names);
  }

  freeValue(kind: string, width: number, scope: Scope, place: Token): Variable {
    const at = { ...place };
    this.#attributes.set(at, [{ name: kind }]);
    return { name: `$${kind}$${this.#freeValues++}`, type: vector(width), scope, at, storage: 'static' };
  }

  lookAhead(at: Token, names: Names): Expression {
    return addVariable(this.freeValue(LOOK_AHEAD, 1, instanceOf(names.scope), at), names);
  }

  unprovable(at: Token): void {
    this.unprovables.push(at);
  }

  undeclared(name: Syntax.Identifier, names: Names): Meaning | undefined {
    let home: Names | undefined = names;
    while (home && home.scope.kind !== 'instance') home = home.outer;
    if (!home || names.netType === 'none') return undefined;
    const { text, at } = name;
    const net = { name: text, type: vector(1), scope: home.scope, at, netType: 'wire', isImplicit: true };
    const meaning = { kind: 'value', value: addVariable({ ...net, storage: 'static' }, home) } as const;
    home.define(name, meaning);
    this.undeclaredNames.push(name);
    return meaning;
  }

  narrowed(result: Expression, whole: Expression): void {
    this.wholes.set(result, whole);
  }

  parameter(name: Syntax.Identifier, value: Expression): void {
    if (this.wholes.has(value)) this.parameters.push({ name, value });
  }

  elaborated(instances: readonly Names[]): void {
    for (const names of instances) {
      const { scope, definition } = names;
      if (!definition) continue;
      this.definitions.set(scope, definition);
      if (this.#boxed.has(definition))
        this.boxes.set(scope, { module: definition.name.text, parameters: given(names) });
    }
  }
}

/** A string stays one, whatever the type of its parameter: the vendors' tools tell the two apart. */
function given(names: Names): Map<string, Constant> {
  const parameters = new Map<string, Constant>();
  for (const name of names.settable) {
    const override = names.elaboration.defparams.get(`${pathOf(names.scope)}.${name}`) ?? names.overrides?.get(name);
    const meaning = override && names.member(name);
    if (!override || meaning?.kind !== 'value' || meaning.value.kind !== 'constant') continue;
    const written = override.names().bind(override.value);
    parameters.set(name, written.kind === 'constant' && written.text !== undefined ? written : meaning.value);
  }
  return parameters;
}
