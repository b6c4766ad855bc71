/**
 * A covergroup is a class (19.3, 19.10), and so is each of its coverpoints and crosses. They are written out as source,
 * so that handles, options, default and `ref` arguments all work as a class's do. In that source a name that begins
 * with `$` is an intrinsic, which gives an expression of the covergroup's own or a call of the engine.
 */
import type { Expression, Variable } from '../design/design.ts';
import { INT, REAL, type Type, VOID } from '../design/types.ts';
import { declareClass } from '../elaborate/classes.ts';
import { check } from '../elaborate/data.ts';
import { unpacked } from '../elaborate/data-types.ts';
import { hoisted, type Meaning, type Names } from '../elaborate/names.ts';
import { builtin, evaluation, temporary } from '../elaborate/nodes.ts';
import { bindTiming } from '../elaborate/timing.ts';
import { illegal, notImplemented } from '../faults.ts';
import { SourceFile } from '../sources/source-file.ts';
import { type Token, tokenise } from '../sources/tokens.ts';
import { parse } from '../syntax/parse.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { Covergroup, CoverOption } from '../syntax/verification-tree.ts';
import { type CovergroupCall, OPTIONS, TYPE_OPTIONS } from './plan.ts';
import { type NamedItem, namedItems, Planner } from './planner.ts';

const MEMBERS = ['option', 'type_option', 'sample', 'start', 'stop', 'new'];
const OWNER = '$owner';

const struct = (members: Readonly<Record<string, string>>): string =>
  `struct { ${Object.values(members).join('; ')}; }`;

/** What a covergroup, a coverpoint and a cross all have. `item` is what follows the names of its intrinsics. */
const commonMembers = (item: string): string => `
  ${struct(OPTIONS)} option;
  static ${struct(TYPE_OPTIONS)} type_option;
  static int \\$spare ;
  function void start(); \\$start${item} (this); endfunction
  function void stop(); \\$stop${item} (this); endfunction
  function real get_inst_coverage(output int covered = \\$spare , output int total = \\$spare );
    covered = \\$covered${item} (this); total = \\$total${item} (this); return \\$percent${item} (this);
  endfunction
  static function real get_coverage(output int covered = \\$spare , output int total = \\$spare );
    covered = \\$covered${item} (); total = \\$total${item} (); return \\$percent${item} ();
  endfunction`;

const CALLS: Readonly<Record<string, Type>> = { start: VOID, stop: VOID, covered: INT, total: INT, percent: REAL };

function classesIn(text: string, { at, name }: Covergroup): Syntax.Class[] {
  const place = { file: at.file, line: at.line, column: at.column };
  const tokens = Array.from(tokenise(new SourceFile('', '', text)), (token): Token => ({ ...token, ...place }));
  return parse(tokens, { firstOrder: name.order }).items as Syntax.Class[];
}

const namesIn = (formals: readonly Syntax.DataDeclaration[]): Syntax.Identifier[] =>
  formals.map(({ declarators }) => declarators[0].name);

class GroupWriter {
  readonly #syntax: Covergroup;
  readonly #outer: Names;
  /** The scope in which the generated classes and their built-in functions are defined. */
  readonly #home: Names;
  readonly #items: readonly NamedItem[];
  readonly #group: CovergroupCall['group'];
  readonly #isEmbedded: boolean;
  #serial = 0;

  constructor(syntax: Covergroup, outer: Names) {
    let holder = outer.scope;
    while (!holder.definition && holder.kind !== 'class' && holder.parent) holder = holder.parent;
    this.#syntax = syntax;
    this.#outer = outer;
    this.#home = outer.child();
    this.#items = namedItems(syntax.items);
    this.#group = {
      name: [holder.definition ?? holder.name, syntax.name.text.split(' ')[0]].filter(Boolean).join('.'),
    };
    this.#isEmbedded = outer.scope.kind === 'class';
  }

  /** Defines a built-in function for the generated source to call, and returns the name to call it by. */
  #intrinsic(name: string, use: (args: Expression[], names: Names) => Expression): string {
    this.#home.define(
      { text: `$${name}`, at: this.#syntax.at, order: 0 },
      {
        kind: 'intrinsic',
        use: (args, _, names) =>
          use(
            args.map(({ value }) => names.bind(value as Syntax.Expression)),
            names,
          ),
      },
    );
    return `\\$${name} `;
  }

  #call(
    name: string,
    args: readonly Expression[],
    type: Type,
    names: Names,
    more: Partial<CovergroupCall> = {},
  ): Expression {
    return {
      ...builtin(`covergroup.${name}`, args, type, this.#syntax.at, names),
      group: this.#group,
      ...more,
    } as CovergroupCall;
  }

  /** The scope that the covergroup's expressions are written in, from inside its constructor. */
  #inside(constructing: Names): Names {
    const names = this.#outer.child();
    const meaningOf = (name: Syntax.Identifier): Meaning => constructing.lookup(name) as Meaning;
    const { at, formals } = this.#syntax;
    for (const name of namesIn(formals)) names.define(name, meaningOf(name));
    if (this.#isEmbedded) names.define({ text: 'this', at, order: 0 }, meaningOf({ text: OWNER, at, order: 0 }));
    return names;
  }

  #value(syntax: Syntax.Expression): string {
    return this.#intrinsic(`value${this.#serial++}`, (_, names) => this.#inside(names).bind(syntax));
  }

  #settings(prefix: string, options: readonly CoverOption[]): string {
    const setting = ({ isOfType, name, value }: CoverOption): string => {
      const kind = isOfType ? 'type_option' : 'option';
      if (!Object.hasOwn(isOfType ? TYPE_OPTIONS : OPTIONS, name.text))
        throw illegal(name.at, `a covergroup has no ${kind} ${name.text}`, 'check its name');
      return `${prefix}${kind}.${name.text} = ${this.#value(value)};`;
    };
    return options.map(setting).join('\n');
  }

  /** An event that is the same for every instance has one process for them all. */
  #sampler(): string {
    const { event, formals, at } = this.#syntax;
    if (event?.kind !== 'event') return '';
    const outer = this.#outer;
    if (!this.#isEmbedded && formals.length === 0 && outer.scope.kind !== 'package' && outer.scope.kind !== 'unit') {
      outer.work.push(() => {
        const body = evaluation(this.#call('tick', [], VOID, outer));
        const timed = { kind: 'timed', at, timing: bindTiming(event, outer), body } as const;
        if (!outer.isModel)
          outer.elaboration.processes.push({ kind: 'always', body: timed, scope: outer.scope, at, isChecker: true });
      });
      return '';
    }
    const terms = event.terms.map(
      ({ edge = '', value, iff }) => `${edge} ${this.#value(value)}${iff ? `iff ${this.#value(iff)}` : ''}`,
    );
    const tick = this.#intrinsic('tick', (args, names) => this.#call('tick', args, VOID, names));
    const disown = this.#intrinsic('disown', (_, names) => this.#call('disown', [], VOID, names));
    return `fork forever @(${terms.join(' or ')}) ${tick}(this); join_none ${disown}();`;
  }

  #construct(objects: readonly Expression[], constructing: Names): Expression {
    const names = this.#inside(constructing);
    const { sampled, refusal, at } = this.#syntax;
    if (refusal) throw notImplemented(refusal.at, refusal.construct);
    const formals = sampled.map(
      ({ type, declarators: [{ name, dimensions }] }): Variable => ({
        ...temporary(unpacked(names.typeOf(type), dimensions, names), name.at, names),
        name: name.text,
      }),
    );
    const { points, crosses, operands } = new Planner(this.#items, names, formals);
    const count = this.#items.length + 1;
    const later = objects
      .slice(count)
      .map((body): Expression => ({ kind: 'lambda', type: body.type, at, parameters: [], body }));
    return this.#call('new', [...objects.slice(0, count), ...later, ...operands], VOID, names, { points, crosses });
  }

  #source(): string {
    const { options, sampled } = this.#syntax;
    for (const item of [undefined, ...this.#items.keys()])
      for (const [name, type] of Object.entries(CALLS))
        this.#intrinsic(`${name}${item ?? ''}`, (args, names) => this.#call(name, args, type, names, { item }));
    const members = this.#items.map(({ name }, at) =>
      /^[\w$]+$/.test(name) && !MEMBERS.includes(name) ? `\\${name} ` : `\\$member${at} `,
    );
    const starts = this.#items.map(
      (item, at) => `this.${members[at]} = new;
        ${['at_least', 'auto_bin_max', 'cross_retain_auto_bins', 'detect_overlap'].map((name) => `this.${members[at]}.option.${name} = this.option.${name};`).join(' ')}
        ${this.#settings(`this.${members[at]}.`, item.options)}`,
    );
    const objects = ['this', ...members.map((member) => `this.${member}`)];
    const construct = this.#intrinsic('construct', (args, names) => this.#construct(args, names));
    const sample = this.#intrinsic('sample', (args, names) => this.#call('sample', args, VOID, names));
    return `${this.#items.map((_, at) => `class \\$item${at} ; ${commonMembers(`${at}`)} endclass`).join('\n')}
      class \\$group ;
        ${commonMembers('')}
        ${members.map((member, at) => `\\$item${at}  ${member};`).join('\n')}
        function new(${this.#isEmbedded ? `input \\$holder  \\${OWNER} ` : ''});
          ${this.#settings('this.', options)}
          ${starts.join('\n')}
          ${construct}(${[...objects, ...objects.map((object) => `${object}.type_option`)].join()});
          ${this.#sampler()}
        endfunction
        function void sample(); ${sample}(${['this', ...namesIn(sampled).map(({ text }) => `\\${text} `)].join()}); endfunction
        function void set_inst_name(string name); option.name = name; endfunction
      endclass`;
  }

  declare(): Meaning {
    const { at, name, formals, sampled } = this.#syntax;
    const home = this.#home.child();
    if (this.#isEmbedded) {
      const holder = this.#outer.member(this.#outer.scope.name) as Meaning;
      home.define({ text: '$holder', at, order: 0 }, holder);
      home.implicitArguments = [
        { at, name: { text: OWNER, at, order: 0 }, value: { kind: 'name', at, name: { text: 'this', at, order: 0 } } },
      ];
    }
    const classes = classesIn(this.#source(), this.#syntax);
    const group = classes.pop() as Syntax.Class;
    // The user's own tokens come after those of the source above, by which they must still be seen.
    const early = (data: Syntax.DataDeclaration): Syntax.DataDeclaration => ({
      ...data,
      declarators: data.declarators.map((each) => ({ ...each, name: hoisted(each.name) })),
    });
    const items = group.items.map((item) => {
      const own = item.kind === 'routine' ? { new: formals, sample: sampled }[item.name.text] : undefined;
      return item.kind === 'routine' && own
        ? { ...item, declarations: [...own.map(early), ...item.declarations] }
        : item;
    });
    for (const each of classes) declareClass(each, this.#home, []);
    declareClass({ ...group, name, items, isCovergroup: true }, home, []);
    for (const names of [this.#home, home]) this.#outer.work.push(() => names.flush());
    return home.member(name.text) as Meaning;
  }
}

export function declareCovergroup(syntax: Covergroup, names: Names): void {
  const meaning = names.declare(syntax.name, () => new GroupWriter(syntax, names).declare());
  if (!names.elaboration.synthesis) check(names, meaning);
}
