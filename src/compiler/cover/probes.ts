/** The probes of one process, and the statements that set them. */
import { type CoverageProbe, type ProbePoint, probeName } from '../../values/probes.ts';
import type { Expression, Scope, Statement, Variable } from '../design/design.ts';
import { BIT, type Integral, vector } from '../design/types.ts';
import { assignment, binary, evaluation, integer, read } from '../elaborate/nodes.ts';
import type { Token } from '../sources/tokens.ts';

export const COUNTER = vector(48, false, false);
const RECORD = vector(32, false, false);

export interface Reached {
  readonly file: string;
  readonly point: ProbePoint;
}

export function coverProbe(kind: 'counter' | 'match', { file, line }: Token, innermost: Scope): CoverageProbe {
  let scope = innermost;
  while (!scope.definition && scope.parent) scope = scope.parent;
  const label = innermost.kind === 'block' ? innermost.name : '';
  return { kind, file: file.path, line, module: scope.definition ?? '', label };
}

const assigning = (variable: Variable, value: Expression): Statement => evaluation(assignment(read(variable), value));

export class Probes {
  readonly #scope: Scope;
  readonly #at: Token;
  /** Combinational logic has no memory, so its probes are flags, which the test watches. */
  readonly #isLogic: boolean;
  readonly #made: { variable: { -readonly [Key in keyof Variable]: Variable[Key] }; probe: CoverageProbe }[] = [];
  readonly #open = new Map<string, { variable: Variable; bits: ProbePoint[][] }>();

  constructor(scope: Scope, at: Token, isLogic: boolean) {
    this.#scope = scope;
    this.#at = at;
    this.#isLogic = isLogic;
  }

  #add(type: Integral, probe: CoverageProbe): Variable {
    const variable: Variable = { name: '', type, scope: this.#scope, at: this.#at, storage: 'static' };
    this.#made.push({ variable, probe });
    return variable;
  }

  mark(reached: readonly Reached[]): Statement[] {
    const at = this.#at;
    return [...new Set(reached.map(({ file }) => file))].map((file) => {
      const own = reached.filter((each) => each.file === file);
      const points = [...new Map(own.map(({ point }) => [point.join(), point])).values()];
      if (this.#isLogic) return assigning(this.#add(BIT, { kind: 'flag', file, bits: [points] }), integer(1, at, BIT));
      let word = this.#open.get(file);
      if (!word || word.bits.length === RECORD.width) {
        const bits: ProbePoint[][] = [];
        word = { variable: this.#add(RECORD, { kind: 'record', file, bits }), bits };
        this.#open.set(file, word);
      }
      const bit = integer(2 ** (word.bits.push(points) - 1), at, RECORD);
      return assigning(word.variable, binary('|', read(word.variable), bit));
    });
  }

  /** For a `cover` statement in that scope. */
  count(at: Token, scope: Scope): Statement {
    if (this.#isLogic) return assigning(this.#add(BIT, coverProbe('match', at, scope)), integer(1, at, BIT));
    const counter = this.#add(COUNTER, coverProbe('counter', at, scope));
    return assigning(counter, binary('+', read(counter), integer(1, at, COUNTER)));
  }

  /** Names the probes, once all their lines are known. Returns each one's variable, and a statement that clears it. */
  close(serial: () => number): { variable: Variable; clear: Statement }[] {
    return this.#made.map(({ variable, probe }) => {
      variable.name = probeName(probe, serial());
      return { variable, clear: assigning(variable, integer(0, this.#at, variable.type as Integral)) };
    });
  }
}
