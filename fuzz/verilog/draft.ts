/** A module that is being generated: what it holds so far, and what new logic may read. */
import type { Dice } from '../dice.ts';
import type { Code } from './code.ts';
import { Expressions, type Scope } from './expressions.ts';
import type { Bus } from './nets.ts';
import { literal, randomVariable, unknownLiteral, type Variable } from './variables.ts';

export interface Submodule {
  readonly name: string;
  readonly inputs: readonly Variable[];
  /** What its parameter `W` is unless an instance sets it. */
  readonly usualW: number;
  readonly outputs: number;
  /** Its `inout` port, which it drives while its input `drive` is high. */
  readonly bus?: Bus;
}

export interface Setting {
  readonly inputs: readonly Variable[];
  readonly clocks: readonly string[];
  readonly submodules: readonly Submodule[];
  /** What starts each line that it prints. Only the top has one, and only the top makes clocks. */
  readonly label?: string;
  /** Mostly counters, and logic that waits for them. */
  readonly idle: boolean;
  readonly systemVerilog: boolean;
  /** Values may be `x` or `z`, and some registers and memories start so. */
  readonly fourState?: boolean;
}

export class ModuleDraft {
  /** Every net and variable, but no memory. */
  readonly variables: Variable[] = [];
  readonly memories: Variable[] = [];
  /** Those whose forcing, or writing, means the same in a synthesiser's view of the design as in a simulator's. */
  readonly forcible: Variable[] = [];
  readonly writable: Variable[] = [];
  readonly scope: Scope;
  /** What must stand before the module. */
  package: Code = '';
  readonly dice: Dice;
  readonly setting: Setting;
  readonly #widths: readonly number[];
  readonly declarations: Code[] = [];
  readonly items: Code[] = [];
  /** Registers, which logic that a register sets off may read. */
  readonly stored: Variable[] = [];
  /** Conditions that a counter makes true now and then. */
  readonly events: string[] = [];
  /** Register bits that never glitch. */
  readonly strobes: string[] = [];
  /** From 0 to 1: how much it has of derived clocks and of registers that set others. */
  readonly oddity: number;
  /** It has its one `$display`. */
  printed = false;
  #names = 0;

  constructor(dice: Dice, setting: Setting) {
    this.dice = dice;
    this.setting = setting;
    const { systemVerilog, fourState, label } = setting;
    this.scope = { systemVerilog, fourState, functions: [], tasks: [], constants: [], casts: label ? [] : ['(W + 1)'] };
    this.#widths = dice.several(2, 4, () => dice.width());
    this.oddity = setting.label ? dice.pick([0, 0.5, 1]) : 0;
  }

  name(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  depth(): number {
    return this.dice.pick([0, 1, 1, 1, 2]);
  }

  width(): number {
    return this.dice.chance(0.8) ? this.dice.pick(this.#widths) : this.dice.width();
  }

  variable(prefix: string): Variable {
    const parameter = !this.setting.label && this.dice.chance(0.4) ? 'W' : undefined;
    return randomVariable(this.dice, this.name(prefix), this.width(), parameter);
  }

  declare(kind: 'reg' | 'wire', variable: Variable, initial?: string): Variable {
    const keyword = this.scope.systemVerilog && this.dice.chance(0.7) ? 'logic' : kind;
    this.declarations.push(`${keyword} ${variable.type} ${variable.name}${initial ? ` = ${initial}` : ''};`);
    this.variables.push(variable);
    return variable;
  }

  constant({ width }: Variable): string {
    if (this.setting.fourState && this.dice.chance(0.15)) return unknownLiteral(this.dice, width);
    return literal(width, this.dice.value(width));
  }

  anything(): Expressions {
    return new Expressions(this.dice, [...this.setting.inputs, ...this.variables, ...this.memories], this.scope);
  }

  onlyStored(): Expressions {
    return new Expressions(this.dice, [...this.setting.inputs, ...this.stored, ...this.memories], this.scope);
  }

  event(from: Expressions): Code {
    return this.events.length > 0 && this.dice.chance(0.7) ? this.dice.pick(this.events) : from.bits(1);
  }
}
