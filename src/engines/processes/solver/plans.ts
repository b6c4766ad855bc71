/** How to draw from a list of conditions, worked out once and kept. */
import type { Stream } from '../runtime/stream.ts';
import { SolutionSampler } from './sampler.ts';
import { addConjuncts, evaluate, independent, type Solution, type SolverTerm, Terms, variablesOf } from './terms.ts';

/** Past either of these all is forgotten, so that a long run with ever new constraints keeps to its memory. */
const MOST_TERMS = 300_000;
const MOST_SAMPLERS = 4096;
const WIDEST_LISTED = 16;

export const anyValue = ({ width }: SolverTerm, stream: Stream): bigint =>
  BigInt.asUintN(width, BigInt(stream.bits(width)));

/** The variable that a term is, perhaps extended. */
function extended(term: SolverTerm): SolverTerm | undefined {
  const { operator, operands } = term;
  if (operator === 'signExtend' || (operator === 'join' && operands[0].value === 0n))
    return extended(operands[operands.length - 1]);
  return operator === 'variable' ? term : undefined;
}

export class SolverPlan {
  readonly #samplers: SolutionSampler[];
  /** Variables that an equation gives in terms of others, which takes nothing from the evenness of a draw. */
  readonly #defined: [variable: SolverTerm, value: SolverTerm][];
  readonly #free: SolverTerm[];
  readonly #isContradiction: boolean;
  #values: readonly bigint[] | undefined | null = null;

  constructor(conditions: readonly SolverTerm[], wanted: readonly SolverTerm[] | undefined, plans: Plans) {
    const { terms } = plans;
    const definitions = new Map<SolverTerm, SolverTerm>();
    for (const condition of conditions) {
      const { operator, operands } =
        condition.operator === 'equal' ? terms.substitute(condition, definitions) : condition;
      for (const [side, other] of operator === 'equal' ? [operands, operands.toReversed()] : []) {
        const variable = extended(side);
        if (!variable || wanted?.includes(variable) || other.variables.includes(variable)) continue;
        definitions.set(variable, terms.extract(other, 0, variable.width));
        break;
      }
    }
    const done = new Map<SolverTerm, SolverTerm>();
    this.#defined = Array.from(definitions.keys(), (variable) => [
      variable,
      terms.substitute(variable, definitions, done),
    ]);
    const rest = [
      ...new Set(conditions.flatMap((each) => addConjuncts(terms.substitute(each, definitions, done), []))),
    ];
    this.#isContradiction = rest.includes(terms.no);
    this.#samplers = independent(this.#isContradiction ? [] : rest, ({ variables }) => variables).flatMap((group) => {
      const own = wanted && variablesOf(group).filter((variable) => wanted.includes(variable));
      return own?.length === 0 ? [] : plans.samplerFor(group, own);
    });
    const bound = new Set([...variablesOf(rest), ...definitions.keys()]);
    this.#free = (wanted ?? variablesOf(conditions)).filter((variable) => !bound.has(variable));
    if (wanted) this.#defined = [];
  }

  get isSatisfiable(): boolean {
    return !this.#isContradiction && this.#samplers.every(({ isSatisfiable }) => isSatisfiable);
  }

  draw(stream: Stream, solution: Solution): boolean {
    if (this.#isContradiction) return false;
    for (const sampler of this.#samplers) if (!sampler.draw(stream, solution)) return false;
    for (const variable of this.#free) solution[variable.index] = anyValue(variable, stream);
    const known = this.#defined.length > 0 ? new Map<SolverTerm, bigint>() : undefined;
    for (const [{ index }, value] of this.#defined) solution[index] = evaluate(value, solution, known);
    return true;
  }

  /** Every value that the one wanted variable can take, if they are few enough to list. The list is cached. */
  get values(): readonly bigint[] | undefined {
    if (this.#values !== null) return this.#values;
    const width = this.#free[0]?.width;
    const all = width <= WIDEST_LISTED ? Array.from({ length: 2 ** width }, (_, value) => BigInt(value)) : undefined;
    this.#values = all ?? this.#samplers[0]?.listValues();
    return this.#values;
  }
}

function keyOf(conditions: readonly SolverTerm[], wanted: readonly SolverTerm[] | undefined): string {
  let key = '';
  for (const { id } of conditions) key += `${id},`;
  if (wanted) for (const { id } of wanted) key += `/${id}`;
  return key;
}

export class Plans {
  readonly terms = new Terms();
  readonly #plans = new Map<string, SolverPlan>();
  readonly #samplers = new Map<string, SolutionSampler>();

  get isFull(): boolean {
    return this.terms.count + this.#plans.size > MOST_TERMS || this.#samplers.size > MOST_SAMPLERS;
  }

  /** With `wanted`, only those variables are drawn, and the conditions are taken to have a solution. */
  planFor(conditions: readonly SolverTerm[], wanted?: readonly SolverTerm[]): SolverPlan {
    const key = keyOf(conditions, wanted);
    let plan = this.#plans.get(key);
    if (!plan) {
      plan = new SolverPlan(conditions, wanted, this);
      this.#plans.set(key, plan);
    }
    return plan;
  }

  samplerFor(conditions: readonly SolverTerm[], wanted: readonly SolverTerm[] | undefined): SolutionSampler {
    const key = keyOf(conditions, wanted);
    const sampler = this.#samplers.get(key) ?? new SolutionSampler(conditions, wanted);
    this.#samplers.set(key, sampler);
    return sampler;
  }
}
