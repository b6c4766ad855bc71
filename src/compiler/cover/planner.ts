/** Binds the coverpoints, crosses and bins of a covergroup (19.5, 19.6). */
import { suggestName } from '../../diagnostics/nearest.ts';
import type { Expression, Variable } from '../design/design.ts';
import { describeType, INT, type Integral, isList, type Type } from '../design/types.ts';
import type { Names } from '../elaborate/names.ts';
import { converted, read, temporary } from '../elaborate/nodes.ts';
import { spellPath } from '../elaborate/paths.ts';
import { asCondition, assignedTo, integralValue, selfDetermined } from '../elaborate/sizing.ts';
import { valueFor } from '../elaborate/targets.ts';
import { errorAt, illegal, notImplemented } from '../faults.ts';
import type * as Syntax from '../syntax/tree.ts';
import type { BinsDeclaration, CoverItem, CrossSelection } from '../syntax/verification-tree.ts';
import type { BinsPlan, BinValues, CrossPlan, OperandIndex, PointPlan, Selector } from './plan.ts';

export type NamedItem = CoverItem & { readonly name: string };

const ROLES: Readonly<Record<string, BinsPlan['role']>> = {
  bins: 'goal',
  ignore_bins: 'ignored',
  illegal_bins: 'illegal',
};

/** Coverpoints and then crosses. A cross of a variable that has no coverpoint makes one (19.6). */
export function namedItems(items: readonly CoverItem[]): NamedItem[] {
  const names = new Set<string>();
  const named = (item: CoverItem, index: number): NamedItem => {
    const { label, values, isCross } = item;
    if (label && names.has(label.text)) throw illegal(label.at, `${label.text} is declared twice`, 'rename one');
    const isPlain = values.every(({ kind }) => kind === 'name' || kind === 'member');
    const spelt = isPlain ? values.map(spellPath).join(' x ') : '';
    const isTaken = names.has(spelt) || items.some((other) => other.label?.text === spelt);
    const name = label?.text ?? (spelt && !isTaken ? spelt : `${isCross ? 'cross' : 'coverpoint'} ${index + 1}`);
    names.add(name);
    return { ...item, name };
  };
  const all = items.map(named);
  const crosses = all.filter(({ isCross }) => isCross);
  for (const value of crosses.flatMap(({ values }) => values))
    if (!names.has(spellPath(value)))
      all.push(named({ at: value.at, isCross: false, values: [value], options: [], bins: [] }, all.length));
  return [...all.filter(({ isCross }) => !isCross), ...crosses];
}

export class Planner {
  readonly operands: Expression[] = [];
  readonly points: PointPlan[] = [];
  readonly crosses: CrossPlan[] = [];
  /** A scope that has the covergroup's arguments. `#sampling` adds those of `sample`. */
  readonly #names: Names;
  readonly #sampling: Names;
  readonly #sampled: readonly Variable[];

  constructor(items: readonly NamedItem[], names: Names, sampled: readonly Variable[]) {
    this.#names = names;
    this.#sampling = names.child();
    this.#sampled = sampled;
    for (const variable of sampled)
      this.#sampling.define(
        { text: variable.name, at: variable.at, order: 0 },
        { kind: 'value', value: read(variable) },
      );
    for (const item of items) {
      if (item.isCross) this.crosses.push(this.#cross(item));
      else this.points.push(this.#point(item));
    }
  }

  #operand(body: Expression, parameters: readonly Variable[] = []): OperandIndex {
    return this.operands.push({ kind: 'lambda', type: body.type, at: body.at, parameters, body }) - 1;
  }

  #guard(syntax: Syntax.Expression | undefined): OperandIndex | undefined {
    return syntax && this.#operand(asCondition(this.#sampling.bind(syntax)), this.#sampled);
  }

  #count(syntax: Syntax.Expression): OperandIndex {
    return this.#operand(converted(valueFor(syntax, INT, this.#names), INT));
  }

  #choices(values: readonly Syntax.Expression[], type: Integral): BinValues[] {
    const operand = (syntax: Syntax.Expression): OperandIndex | undefined => {
      if (syntax.kind === 'name' && syntax.name.text === '$') return undefined;
      const value = this.#names.bind(syntax, syntax.kind === 'pattern' ? type : undefined);
      if (value.kind === 'constant' && value.fills) return this.#operand(assignedTo(value, type, this.#names));
      const isSet = isList(value.type) && value.type.element.kind === 'integral';
      return this.#operand(isSet ? value : integralValue(value, 'the value of a bin'));
    };
    return values.map((syntax) => {
      if (syntax.kind === 'interval') return { low: operand(syntax.low), high: operand(syntax.high) };
      const value = operand(syntax);
      if (value === undefined) throw illegal(syntax.at, '$ stands only at an end of a range', 'write [low:$]');
      return { value };
    });
  }

  /** A test that takes a value for each of these names. */
  #test(syntax: Syntax.Expression, given: readonly { name: string; type: Type }[]): OperandIndex {
    const inner = this.#names.child();
    const parameters = given.map(({ name, type }) => {
      const variable = temporary(type, syntax.at, inner);
      inner.define({ text: name, at: syntax.at, order: 0 }, { kind: 'value', value: read(variable) });
      return variable;
    });
    return this.#operand(asCondition(inner.bind(syntax)), parameters);
  }

  #bins(all: readonly BinsDeclaration[], contentsOf: (bins: BinsDeclaration) => BinsPlan['contents']): BinsPlan[] {
    return all.map((bins, index) => {
      const { name, keyword, isWildcard, size, iff } = bins;
      if (all.findIndex((other) => other.name.text === name.text) < index)
        throw illegal(name.at, `${name.text} is declared twice`, 'rename one');
      const common = { at: name.at, name: name.text, role: ROLES[keyword], isWildcard, iff: this.#guard(iff) };
      return { ...common, size: size === 'each' ? size : size && this.#count(size), contents: contentsOf(bins) };
    });
  }

  #point({ at, name, type: declared, values: [syntax], iff, bins }: NamedItem): PointPlan {
    const names = this.#sampling;
    const wanted = declared && names.typeOf(declared);
    const value = wanted ? converted(valueFor(syntax, wanted, names), wanted) : selfDetermined(names.bind(syntax));
    const { type } = value;
    if (type.kind === 'real') throw notImplemented(at, 'a coverpoint of a real');
    if (type.kind !== 'integral')
      throw illegal(syntax.at, `a coverpoint must be a vector, and this is ${describeType(type)}`, 'cover its parts');
    const contentsOf = ({ contents, filter }: BinsDeclaration): BinsPlan['contents'] => {
      if (contents.kind === 'default') return { kind: 'default', isSequence: contents.isSequence };
      if (contents.kind === 'transitions') {
        const lists = contents.lists.map((steps) =>
          steps.map(({ values, repetition }) => {
            const [least, most = least] = repetition?.bounds.map((bound) => this.#count(bound)) ?? [];
            return {
              values: this.#choices(values, type),
              repetition: repetition && { operator: repetition.operator, least, most },
            };
          }),
        );
        return { kind: 'transitions', lists };
      }
      const listed = contents.kind === 'values' ? contents.values : contents.kind === 'set' ? [contents.value] : [];
      const isWhole = contents.kind === 'set' && contents.value.kind === 'name' && contents.value.name.text === name;
      const values = isWhole ? [{}] : this.#choices(listed, type);
      return { kind: 'values', values, filter: filter && this.#test(filter, [{ name: 'item', type }]) };
    };
    return {
      at,
      name,
      type,
      value: this.#operand(value, this.#sampled),
      iff: this.#guard(iff),
      bins: this.#bins(bins, contentsOf),
    };
  }

  #cross({ at, name, values, iff, bins }: NamedItem): CrossPlan {
    const members = values.map((value) => this.points.findIndex((point) => point.name === spellPath(value)));
    if (members.includes(-1)) throw notImplemented(at, 'a cross of a cross');
    if (members.length < 2) throw illegal(at, 'a cross takes two coverpoints or more', 'add another');
    const points = members.map((member) => this.points[member]);
    const named = <Thing extends { name: string }>(
      { text, at: where }: Syntax.Identifier,
      things: readonly Thing[],
      what: string,
    ): number => {
      const index = things.findIndex((thing) => thing.name === text);
      if (index >= 0) return index;
      throw errorAt(
        where,
        'undeclared-name',
        `${text} is not ${what}`,
        suggestName(
          text,
          things.map((thing) => thing.name),
        ),
      );
    };
    const selector = (selection: CrossSelection): Selector => {
      switch (selection.kind) {
        case 'binsof': {
          const { point, bin, values: set } = selection;
          const member = named(point, points, 'in this cross');
          if (bin && bin.text !== 'auto') named(bin, points[member].bins, `a bin of ${point.text}`);
          return { kind: 'binsof', member, bin: bin?.text, values: set && this.#choices(set, points[member].type) };
        }
        case 'with': {
          const { operand, test, matches } = selection;
          const isAll = matches?.kind === 'name' && matches.name.text === '$';
          return {
            kind: 'with',
            operand: selector(operand),
            test: this.#test(test, points),
            matches: !matches ? 'one' : isAll ? undefined : this.#count(matches),
          };
        }
        case 'set':
          if (spellPath(selection.value) === name && selection.value.kind === 'name') return { kind: 'all' };
          throw notImplemented(selection.at, 'a bin of a cross that is given as a queue');
        default:
          return { kind: selection.kind, operands: selection.operands.map(selector) };
      }
    };
    const contentsOf = ({ contents }: BinsDeclaration): BinsPlan['contents'] => ({
      kind: 'selection',
      selector: selector((contents as Extract<BinsDeclaration['contents'], { kind: 'selection' }>).selection),
    });
    return { at, name, members, iff: this.#guard(iff), bins: this.#bins(bins, contentsOf) };
  }
}
