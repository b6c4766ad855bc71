/** Reading and writing variables and their parts. */
import type { Expression, Position, Variable } from '../../../compiler/design/design.ts';
import { type Integral, isAggregate, type Type } from '../../../compiler/design/types.ts';
import {
  accessesOf,
  baseOf,
  isStaticSelect,
  operandsOf,
  rootOf,
  someExpression,
} from '../../../compiler/design/walk.ts';
import type { Token } from '../../../compiler/sources/tokens.ts';
import { defaultValue } from '../../../compiler/values/value.ts';
import type { Known } from '../../../compiler/values/vector.ts';
import type { CellLayout } from '../layout.ts';
import { widthOf } from '../places.ts';
import { type Cell, leavesOf } from '../runtime/cell.ts';
import type { ProcessMachine } from '../runtime/machine.ts';
import { hasEffects, integerOf, literal } from './operators.ts';
import type { CodeUnit, ExpressionCode } from './unit.ts';

type Of<Kind> = Extract<Expression, { kind: Kind }>;

export const isAlwaysKnown = (type: Type): boolean => type.kind !== 'integral' || !type.fourState;

export function defaultText(type: Type, unit: CodeUnit): string {
  const { fourState } = unit.around;
  if (isAggregate(type) || type.kind === 'event') return `defaultValue(${unit.fixed(type)},${fourState})`;
  const value = defaultValue(type, fourState);
  return value === null
    ? 'null'
    : value === ''
      ? '""'
      : typeof value === 'object'
        ? unit.fixed(value)
        : literal(value as Known);
}

/** A number, which is NaN if the index is unknown. */
export function positionText({ index, scale, bias }: Position, unit: CodeUnit): string {
  if (!index) return literal(bias);
  const { text, isKnown } = unit.emit(index);
  const type = index.type as Integral;
  let number = `toNumber(${text},${unit.fixed(type)})`;
  if (type.width <= 32) {
    const name = isKnown ? text : unit.temporary();
    number = isKnown ? integerOf(text, type) : `(typeof(${name}=${text})==="number"?${integerOf(name, type)}:NaN)`;
  }
  if (scale === 1) return bias === 0 ? number : `(${number}+${literal(bias)})`;
  return `(${literal(bias)}${scale < 0 ? '-' : '+'}${number}${Math.abs(scale) === 1 ? '' : `*${Math.abs(scale)}`})`;
}

/** Whether it is a static variable, or one or more of the elements of one that has a cell for each. */
function hasCells(node: Expression, layout: CellLayout): boolean {
  if (node.kind === 'variable') return node.variable.storage === 'static';
  const isElement = (node.kind === 'element' || node.kind === 'subarray') && node.base.type.kind === 'array';
  return isElement && hasCells(node.base, layout) && layout.isSplit(rootOf(node) as Variable);
}

const isManyCells = (node: Expression, layout: CellLayout): boolean =>
  node.type.kind === 'array' && layout.isSplit(rootOf(node) as Variable);

/** The positions of constant elements, or nothing if one varies. */
function pathOf(node: Expression): number[] | undefined {
  if (node.kind === 'variable') return [];
  const above = node.kind === 'element' && !node.position.index ? pathOf(node.base) : undefined;
  return above && [...above, (node as Of<'element'>).position.bias];
}

/** A `Cell`, or a list of them. Any but that of a whole variable may be undefined. */
export function cellsText(node: Expression, unit: CodeUnit): string | undefined {
  if (!hasCells(node, unit.around.layout)) return undefined;
  const [variable, path] = [rootOf(node) as Variable, pathOf(node)];
  if (path) return unit.link((machine) => machine.cellsAt(variable, path), path.length === 0 ? variable : node);
  const { base, position, type } = node as Of<'element' | 'subarray'>;
  const [items, at] = [cellsText(base, unit), positionText(position, unit)];
  return node.kind === 'subarray'
    ? `part(${items},${at},${unit.fixed(type)})`
    : `${items}${base.kind === 'variable' ? '' : '?.'}[${at}]`;
}

/** A call that fails the run. */
const nullText = (at: Token, message: string, mend: string, unit: CodeUnit): string =>
  `${unit.link((machine) => () => machine.fail(at, 'design-error', message, mend))}()`;

const objectText = ({ base, at }: Of<'property'>, unit: CodeUnit): string =>
  `(${unit.emit(base).text}??${nullText(at, 'this handle is null', 'construct the object with new first', unit)})`;

const unboundText = ({ at }: Of<'choice'>, unit: CodeUnit): string =>
  nullText(at, 'this virtual interface is null', 'assign an instance to it first', unit);

/** An expression for the option that is chosen. */
export function choiceText(node: Of<'choice'>, write: (option: Expression) => string, unit: CodeUnit): string {
  const handle = unit.temporary();
  const start = `${handle}=${unit.emit(node.handle).text}`;
  const texts = unit.inTurn(node.options.map((option) => () => write(option)));
  const search = (low: number, end: number): string => {
    const middle = (low + end) >>> 1;
    return middle === low
      ? `(${texts[low] ?? 0})`
      : `(${handle}<${middle}?${search(low, middle)}:${search(middle, end)})`;
  };
  return `((${start})===null?${unboundText(node, unit)}:${search(0, texts.length)})`;
}

/** A statement for the option that is chosen. */
export function switchText(node: Of<'choice'>, write: (option: Expression) => string, unit: CodeUnit): string {
  const cases = node.options.map((option, at) => `case ${at}:{${unit.briefly(() => write(option))}break}`);
  return `switch(${unit.emit(node.handle).text}){${cases.join('')}default:${unboundText(node, unit)}}`;
}

/** A variable, an element, an entry, a member or a property. */
export function readText(node: Expression, unit: CodeUnit): ExpressionCode {
  const { type } = node;
  const { fourState, layout } = unit.around;
  const code = (text: string): ExpressionCode => ({ text, isKnown: isAlwaysKnown(type) });
  const cells = cellsText(node, unit);
  if (cells && isManyCells(node, layout)) return code(`gather(${cells},${unit.fixed(type)},${fourState})`);
  if (cells) return code(node.kind === 'variable' ? `${cells}.value` : `(${cells}?.value??${defaultText(type, unit)})`);
  if (node.kind === 'variable')
    return code(unit.local(node.variable) + (node.variable.storage === 'reference' ? '.get()' : ''));
  if (node.kind === 'property') return code(`${objectText(node, unit)}.properties[${node.property.slot}]`);
  const words = foreignWordsText(node, unit);
  if (words && node.kind === 'element')
    return code(`(${words}.get(${positionText(node.position, unit)})??${defaultText(type, unit)})`);
  return code(partText(node, unit.emit(baseOf(node) as Expression).text, unit));
}

/** For a word of a memory of the netlist: its `ForeignWords`, which are much quicker than the list that its cell shows. */
function foreignWordsText(node: Expression, unit: CodeUnit): string | undefined {
  if (node.kind !== 'element' || node.base.kind !== 'variable' || node.type.kind !== 'integral') return undefined;
  const { variable } = node.base;
  if (!unit.around.layout.partner?.memories?.has(variable)) return undefined;
  return unit.link((machine) => machine.accelerator?.wordsOf?.(variable), node.base);
}

function partText(node: Expression, whole: string, unit: CodeUnit): string {
  const { fourState } = unit.around;
  switch (node.kind) {
    case 'member':
      return `${whole}[${node.index}]`;
    case 'entry':
      return `itemAt(${whole},${unit.emit(node.key).text},${unit.fixed(node.type)},${fourState})`;
    case 'subarray': {
      const { element } = node.type as Type & { element: Type };
      return `part(${whole},${positionText(node.position, unit)},${unit.fixed(node.type)}).map((item)=>item??${defaultText(element, unit)})`;
    }
    default: {
      const { base, position, type } = node as Of<'element'>;
      const at = positionText(position, unit);
      return base.type.kind === 'string' ? `itemAt(${whole},${at})` : `(${whole}[${at}]??${defaultText(type, unit)})`;
    }
  }
}

/** The target with each index, key and handle replaced by a name, and the value that each name must be given. */
export function pin(
  target: Expression,
  unit: CodeUnit,
  name = (): string => unit.fresh('p'),
): { target: Expression; values: [string, string][] } {
  const values: [string, string][] = [];
  // The options of a choice share their indices.
  const pinned = new Map<Expression, Expression>();
  const held = (value: Expression): Expression => {
    if (pinned.has(value)) return pinned.get(value) as Expression;
    const variable: Variable = {
      name: '',
      type: value.type,
      scope: unit.around.design.roots[0],
      at: value.at,
      storage: 'automatic',
    };
    const { text } = unit.emit(value);
    values.push([unit.alias(variable, name()), text]);
    pinned.set(value, { kind: 'variable', type: value.type, at: value.at, variable });
    return held(value);
  };
  const position = (given: Position): Position => (given.index ? { ...given, index: held(given.index) } : given);
  const fix = (node: Expression): Expression => {
    switch (node.kind) {
      case 'slice':
        return { ...node, base: fix(node.base), offset: position(node.offset) };
      case 'element':
      case 'subarray':
        return { ...node, base: fix(node.base), position: position(node.position) };
      case 'entry':
        return { ...node, base: fix(node.base), key: held(node.key) };
      case 'member':
        return { ...node, base: fix(node.base) };
      case 'property':
        return { ...node, base: held(node.base) };
      case 'choice':
        return { ...node, handle: held(node.handle), options: node.options.map(fix) };
      case 'concat':
        return { ...node, parts: node.parts.map(fix) };
      case 'aggregate':
        return { ...node, items: node.items.map(fix) };
      default:
        return node;
    }
  };
  return { target: fix(target), values };
}

/** A slice of a slice as one, where that keeps what falls outside the inner one from being written. */
export function flattened(node: Of<'slice'>): Of<'slice'> {
  const { base, offset } = node;
  const isInside = !offset.index && offset.bias >= 0 && offset.bias + widthOf(node) <= widthOf(base);
  if (base.kind !== 'slice' || !isInside) return node;
  return flattened({ ...node, base: base.base, offset: { ...base.offset, bias: base.offset.bias + offset.bias } });
}

/** The parts of a concatenation or a pattern that is assigned to, each with its share of `value`, which is a name. */
export function sharesOf(target: Of<'concat' | 'aggregate'>, value: string, unit: CodeUnit): [Expression, string][] {
  if (target.kind === 'aggregate') return target.items.map((item, at) => [item, `${value}[${at}]`]);
  const variable: Variable = {
    name: '',
    type: { ...(target.type as Integral), fourState: true },
    scope: unit.around.design.roots[0],
    at: target.at,
    storage: 'automatic',
  };
  const base: Expression = { kind: 'variable', type: variable.type, at: target.at, variable };
  unit.alias(variable, value);
  let bias = widthOf(target);
  return target.parts.map((part) => {
    bias -= widthOf(part);
    return [part, unit.emit({ kind: 'slice', type: part.type, at: part.at, base, offset: { scale: 1, bias } }).text];
  });
}

/** An expression that assigns `value`, which is worked out once, before any index. */
export function storeText(target: Expression, value: string, unit: CodeUnit): string {
  if (
    target.kind === 'variable' ||
    (target.kind === 'slice' &&
      isStaticSelect(target) &&
      rootOf(target.base) &&
      flattened(target).base.kind === 'variable' &&
      rootOf(target)?.storage === 'static')
  )
    return store(target, value, unit);
  const held = unit.temporary();
  const needsPinning = target.kind === 'concat' || (target.kind !== 'property' && operandsOf(target).some(hasEffects));
  const pinned = needsPinning ? pin(target, unit, () => unit.temporary()) : { target, values: [] };
  return `(${held}=${value},${pinned.values.map(([name, text]) => `${name}=${text},`).join('')}${store(pinned.target, held, unit)})`;
}

const propertyLink = (property: Variable, unit: CodeUnit): string =>
  unit.link((machine) => machine.propertyCell(property), property);

/** `inPlace`: the value may be the one that is there, with some part changed. */
export function store(target: Expression, value: string, unit: CodeUnit, inPlace = false): string {
  const cells = cellsText(target, unit);
  if (cells && isManyCells(target, unit.around.layout)) return `scatter(${cells},${value})`;
  if (cells)
    return `${cells}${target.kind === 'variable' ? '' : '?'}.${inPlace && isAggregate(target.type) ? 'replace' : 'set'}(${value})`;
  switch (target.kind) {
    case 'variable': {
      const name = unit.local(target.variable);
      if (target.variable.storage === 'reference') return `${name}.set(${value})`;
      return unit.watched.has(target.variable) ? `(${name}=${value},M.automatics.touch())` : `(${name}=${value})`;
    }
    case 'property':
      return `(${objectText(target, unit)}.properties[${target.property.slot}]=${value},${propertyLink(target.property, unit)}.touch())`;
    case 'choice':
      return choiceText(target, (option) => store(option, value, unit, inPlace), unit);
    case 'concat':
    case 'aggregate':
      return `(${sharesOf(target, value, unit)
        .map(([part, share]) => storeText(part, share, unit))
        .join()})`;
    case 'slice': {
      const { base, offset } = flattened(target);
      const cell = cellsText(base, unit);
      const bits = `${widthOf(base)},${positionText(offset, unit)},${value},${widthOf(target)}`;
      if (cell) return `${cell}${base.kind === 'variable' ? '' : '?'}.setBits(${bits})`;
      return storeText(base, `insert(${unit.emit(base).text},${bits})`, unit);
    }
    default:
      return storePart(
        target as Of<'element' | 'subarray' | 'entry' | 'member'>,
        value,
        unit,
        inPlace && isAggregate(target.type),
      );
  }
}

/** Changes the list that holds the part, and then tells whatever holds the outermost list. */
function storePart(
  target: Of<'element' | 'subarray' | 'entry' | 'member'>,
  value: string,
  unit: CodeUnit,
  inPlace: boolean,
): string {
  const { base } = target;
  const { layout, fourState } = unit.around;
  if (base.type.kind === 'string' && target.kind === 'element')
    return storeText(
      base,
      `withCharacter(${unit.emit(base).text},${positionText(target.position, unit)},${value})`,
      unit,
    );
  const words = foreignWordsText(target, unit);
  if (words && target.kind === 'element')
    return `(${words}.put(${positionText(target.position, unit)},${value})&&${cellsText(base, unit)}.touch())`;
  let holder = base;
  for (let above = baseOf(holder); above && !hasCells(holder, layout); above = baseOf(holder)) holder = above;
  const outermost = unit.temporary();
  const listOf = (node: Expression): string => {
    if (node === holder) return outermost;
    const whole = listOf(baseOf(node) as Expression);
    return node.kind === 'entry'
      ? `entryToWrite(${whole},${unit.emit(node.key).text},${unit.fixed(node.base.type)},${fourState})`
      : partText(node, whole, unit);
  };
  const items = listOf(base);
  const at =
    target.kind === 'member'
      ? `${target.index}`
      : target.kind === 'entry'
        ? unit.emit(target.key).text
        : positionText(target.position, unit);
  let put =
    base.type.kind === 'queue' || target.kind === 'entry'
      ? `putItem(${items},${at},${value},${unit.fixed(base.type)})`
      : `putWord(${items},${at},${value})`;
  if (target.kind === 'subarray') put = `${value}.filter((item,at)=>putWord(${items},${at}+at,item)).length`;
  return `(${outermost}=${unit.emit(holder).text},${put}${inPlace ? ',' : '&&'}${store(holder, outermost, unit, true)})`;
}

/** The cells that a change of these static selects would touch. */
export function cellsIn(reads: readonly Expression[], machine: ProcessMachine): Cell[] {
  const { layout } = machine.setting;
  const found = new Set<Cell>();
  for (const read of reads) {
    let node = read;
    for (let base = baseOf(node); base && !(hasCells(node, layout) && pathOf(node)); base = baseOf(node)) node = base;
    const variable = rootOf(node);
    if (variable?.storage === 'static')
      for (const cell of leavesOf(machine.cellsAt(variable, pathOf(node) ?? []))) found.add(cell);
  }
  return [...found];
}

/** A list of all the cells whose change could change these values. */
export function dependenciesText(values: readonly Expression[], unit: CodeUnit): string {
  const { reads, properties } = accessesOf(values, true);
  const variables = [...new Set(accessesOf(values).reads.map(rootOf))] as Variable[];
  const extra = variables
    .filter(({ storage }) => storage === 'reference')
    .map((variable) => `...${unit.local(variable)}.cells`);
  if (variables.some((variable) => unit.watched.has(variable))) extra.push('M.automatics');
  for (const value of values) {
    const events = value.type.kind === 'event' ? [value] : [];
    someExpression(
      value,
      (node) => node.kind === 'builtin' && node.name === 'event.triggered' && !events.push(node.args[0]),
    );
    extra.push(...events.map((event) => `M.eventState(${unit.emit(event).text}).cell`));
  }
  const fixed = unit.link((machine) => [
    ...cellsIn(reads, machine),
    ...Array.from(properties, (property) => machine.propertyCell(property)),
  ]);
  return extra.length > 0 ? `[...${fixed},${extra.join()}]` : fixed;
}
