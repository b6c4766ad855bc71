/**
 * Hardware with derived clocks under a testbench, free of races.
 *
 * Clocks toggle at multiples of 10. Whatever acts on an edge assigns with `<=` and reads only registers, and each thread
 * does all else in a slot of its own, late in the ten.
 */
import { Dice } from '../dice.ts';
import { type Code, code, lines } from '../verilog/code.ts';
import { forIcarus } from '../verilog/dialect.ts';
import { unknownLiteral } from '../verilog/variables.ts';

const FIRST_SLOT = 6;
const THREADS = 4;
export const END = 6009;

class Generator {
  readonly declarations: Code[] = ['reg started = 0, rst = 0, pick = 0;', 'reg [7:0] mem [0:99];', 'integer i;'];
  readonly hardware: Code[] = [];
  readonly bench: Code[] = [];
  readonly #dice: Dice;
  readonly #delays: 'none' | 'all' | 'some';
  readonly #clocks: string[] = [];
  /** Edges, of the clocks and of what is made from them. */
  readonly #edges: string[] = [];
  readonly #registers: string[];
  readonly #inputs = Array.from({ length: THREADS }, (_, at) => `in${at}`);
  readonly #wires: string[] = [];
  readonly #fourState: boolean;
  #names = 0;

  constructor(dice: Dice, fourState: boolean) {
    this.#fourState = fourState;
    this.#dice = dice;
    this.#delays = dice.pick(['none', 'none', 'none', 'all', 'some']);
    this.#registers = dice.several(3, 6, (at) => `r${at}`);
    for (const name of [...this.#registers, ...this.#inputs])
      this.declarations.push(`reg [${dice.pick([2, 7, 7, 31, 39])}:0] ${name} = ${dice.int(0, 7)};`);
    dice.several(1, dice.pick([1, 1, 2, 3]), (at) => this.#oscillator(`clk${at}`));
    dice.several(0, 2, () => this.#derivedClock());
    for (const [at, name] of this.#registers.entries()) this.#block(name, at);
    // Two `<=` to one register can make a pulse of no width, which Icarus shows and two states do not. This has none.
    this.declarations.push('reg [7:0] steady = 0;');
    this.hardware.push(
      `always @(${dice.pick(this.#edges)}) if (started) steady ${this.#arrow()} r0 >> ${dice.int(0, 5)};`,
    );
    dice.several(0, 2, () => this.#wire());
    if (dice.chance(0.3)) this.#latch();
    if (dice.chance(0.2)) this.#clearedCounter();
    if (dice.chance(0.3)) this.#synchronisedReset();
    dice.several(1, THREADS, (at) => this.#thread(at));
    if (dice.chance(0.2)) this.bench.push(code`always @(steady) if (started) ${this.#print('change', 'steady')}`);
    const first = fourState ? dice.int(0, 1) : 0;
    this.bench.push(`initial begin for (i = ${first}; i < 100; i = i + 1) mem[i] = i; #5 started = 1; end`);
    this.bench.push(code`initial begin #${END} ${this.#print('end', ...this.#registers)} $finish(0); end`);
  }

  #name(prefix: string): string {
    return `${prefix}${this.#names++}`;
  }

  #byte(): string {
    const dice = this.#dice;
    return this.#fourState && dice.chance(0.15) ? unknownLiteral(dice, 8) : `${dice.int(0, 200)}`;
  }

  #oscillator(name: string): void {
    const dice = this.#dice;
    const [low, high] = dice.several(2, 2, () => 10 * dice.pick([1, 1, 1, 2, 3, 7]));
    this.declarations.push(`reg ${name} = 0;`);
    this.bench.push(
      dice.pick([
        `always #${low} ${name} = ~${name};`,
        `always #${low} ${name} <= !${name};`,
        `initial begin #${10 * dice.int(0, 9)}; forever #${low} ${name} = (${name} === 1'b0); end`,
        `always begin #${low} ${name} = 1; #${high} ${name} = 0; end`,
        `always begin ${name} = 0; #${low}; ${name} = 1; #${high}; end`,
        `always #(pick ? ${low} : ${high}) ${name} = ~${name};`,
        `initial repeat (${dice.int(50, 900)}) #${low} ${name} = ~${name};`,
      ]),
    );
    this.#clocks.push(name);
    this.#edges.push(`posedge ${name}`, `posedge ${name}`, `${dice.pick(['posedge', 'posedge', 'negedge'])} ${name}`);
  }

  #arrow(): string {
    return this.#delays === 'all' || (this.#delays === 'some' && this.#dice.chance(0.6)) ? '<= #1' : '<=';
  }

  #derivedClock(): void {
    const dice = this.#dice;
    const [name, clock] = [this.#name('made'), dice.pick(this.#clocks)];
    const kind = dice.pick(['divided', 'divided', 'counted', 'gated', 'gated', 'chosen', 'copied']);
    this.declarations.push(kind === 'divided' ? `reg ${name} = 0;` : `wire ${name};`, `reg [3:0] ${name}_n = 0;`);
    const counter = `always @(posedge ${clock}) if (started) ${name}_n ${this.#arrow()} ${name}_n + 1;`;
    const made: Record<string, Code> = {
      divided: code`always @(${dice.pick(this.#edges)}) if (started && ${this.#test(1)}) ${name} ${this.#arrow()} ~${name};`,
      counted: `${counter} assign ${name} = ${name}_n[${dice.int(0, 3)}];`,
      gated: `always_latch if (!${clock}) ${name}_n = r0[1]; assign ${name} = ${clock} & ${name}_n[0];`,
      chosen: `${counter} assign ${name} = pick ? ${clock} : ${name}_n[1];`,
      copied: `assign ${name} = ${clock};`,
    };
    this.hardware.push(made[kind]);
    this.#edges.push(`posedge ${name}`, `${dice.pick(['posedge', 'negedge'])} ${name}`);
  }

  #operand(): string {
    const dice = this.#dice;
    return dice.chance(0.1)
      ? `mem[${dice.pick(this.#registers)}[2:0]]`
      : dice.pick([...this.#registers, ...this.#registers, ...this.#inputs]);
  }

  #value(): string {
    return `${this.#operand()} ${this.#dice.pick(['+', '+', '^', '-'])} ${this.#operand()} + ${this.#dice.int(0, 3)}`;
  }

  /** It holds about once in `2 ** bits`. */
  #test(bits: number): string {
    return `((${this.#dice.pick(this.#registers)} + r0) % ${2 ** bits} == ${this.#dice.int(0, 2 ** bits - 1)})`;
  }

  #print(speaker: string, ...values: string[]): Code {
    return `$display("${speaker} %0d${' %0d'.repeat(values.length)}", $time, ${values.join(', ')});`;
  }

  #block(name: string, index: number): void {
    const dice = this.#dice;
    const arrow = this.#arrow();
    const rarely = (): string => `if ${this.#test(dice.int(2, 7))}`;
    const statements = dice.several(0, 2, () =>
      dice.weighted<Code>(
        [2, () => `if ${this.#test(2)} ${name} ${arrow} ${this.#value()};`],
        [2, () => code`${rarely()} ${this.#print(name, this.#operand(), name)}`],
        [0.5, () => `${rarely()} ${name} ${arrow} $time;`],
        [
          0.5,
          () =>
            code`${rarely()} begin #${dice.pick([4, 14, 44])} ${name} ${arrow} ${this.#value()}; ${this.#print(name, name)} end`,
        ],
        [
          index === 1 ? 3 : 0,
          () => `if ${this.#test(1)} mem[${dice.pick(this.#registers)}[2:0]] ${arrow} ${this.#value()};`,
        ],
      ),
    );
    const update = index === 0 ? `r0 + ${dice.pick([1, 1, 3])}` : this.#value();
    const body = code`if (started) begin ${name} ${arrow} ${update};\n${lines(statements)}end`;
    const edge = index === 0 ? `posedge ${this.#clocks[0]}` : dice.pick(this.#edges);
    this.hardware.push(
      dice.chance(0.3)
        ? code`always @(${edge} or posedge rst) if (rst) ${name} ${arrow} 1; else ${body}`
        : code`always @(${edge}) ${body}`,
    );
  }

  #wire(): void {
    const name = this.#name('w');
    const isBlock = this.#dice.chance(0.3);
    const value = `${this.#dice.pick(this.#registers)} ^ ${this.#dice.pick(this.#inputs)}`;
    this.declarations.push(`${isBlock ? 'reg' : 'wire'} [7:0] ${name};`);
    this.hardware.push(isBlock ? `always_comb ${name} = ${value};` : `assign ${name} = ${value};`);
    this.#wires.push(name);
  }

  /** A thread may close it with a `<=` at the edge that changes its data. */
  #latch(): void {
    const name = this.#name('held');
    const enable = `${this.#dice.pick(this.#inputs)}[0]`;
    this.declarations.push(`reg [7:0] ${name} = 0;`);
    this.hardware.push(`always_latch if (started && ${enable}) ${name} = r0;`);
    this.#wires.push(name);
  }

  /** Its asynchronous reset is one gate of a register and an input, so it has no glitch. */
  #clearedCounter(): void {
    const [name, arrow] = [this.#name('count'), this.#arrow()];
    const clear = `${name}_clear`;
    // A thread's `<=` can land with a clock that is made with `<=`, and the gate would then race the block.
    const isClockLate = this.bench.some((line) => String(line).includes('clk0 <='));
    const input = isClockLate ? 'pick' : `${this.#dice.pick(this.#inputs)}[1]`;
    this.declarations.push(`reg [7:0] ${name} = 0;`, `reg ${clear};`);
    this.hardware.push(
      `always_comb ${clear} = started && r0[2] && ${input};`,
      `always @(posedge ${this.#clocks[0]} or posedge ${clear}) if (${clear}) ${name} ${arrow} 0; else if (started) ${name} ${arrow} ${name} + 1;`,
    );
    this.#wires.push(name);
  }

  /** A register resets another, which threads look at as the reset comes and as it lands. */
  #synchronisedReset(): void {
    const dice = this.#dice;
    const [name, arrow, clock] = [this.#name('timer'), this.#arrow(), this.#clocks[0]];
    const [reset, isLow] = [`${name}_reset`, dice.chance(0.5)];
    const [edge, not] = isLow ? ['negedge', '!'] : ['posedge', ''];
    this.declarations.push(`reg [7:0] ${name} = 0;`, `reg ${reset} = ${Number(isLow)};`);
    this.hardware.push(
      `always @(posedge ${clock}) if (started) ${reset} ${arrow} ${not}(r0[${dice.int(1, 2)}:0] == 1);`,
      `always @(posedge ${clock} or ${edge} ${reset}) if (${not}${reset}) ${name} ${arrow} 9; else if (started) ${name} ${arrow} ${name} + 1;`,
    );
    const look = this.#print(name, name);
    if (dice.chance(0.7))
      this.bench.push(code`initial #9 repeat (${dice.int(1, 9)}) begin @(${edge} ${reset}) ${look} #3 ${look} end`);
    this.#wires.push(name);
  }

  #thread(index: number): void {
    const dice = this.#dice;
    const [speaker, input] = [`thread${index}`, this.#inputs[index]];
    const toSlot = `#(10 - $time % 10 + ${FIRST_SLOT + index});`;
    const look = (...more: string[]): Code => this.#print(speaker, ...this.#registers, this.#operand(), ...more);
    const wait = (edge: string, test: string): Code =>
      dice.pick([
        `repeat (${dice.magnitude(60)}) @(${edge});`,
        `@(${edge});`,
        `wait ${test};`,
        `while (!${test}) @(${edge});`,
        `do @(${edge}); while (!${test});`,
        `\n${forIcarus(`do @(${edge}); while (${test} !== 1);`, `@(${edge} iff ${test});`)}\n`,
        '@(steady);',
        `#${10 * dice.magnitude(100)};`,
      ]);
    const atEdge = (): Code =>
      dice.pick([
        look(),
        look(),
        `${input} <= ${this.#value()};`,
        code`@(posedge ${this.#clocks[0]}) #${dice.int(1, 3)} ${look()}`,
      ]);
    const inSlot = (): Code =>
      dice.weighted<Code>(
        [3, () => look(...this.#wires)],
        [3, () => code`${input} = ${this.#byte()}; #0 #10 ${look(...this.#wires)}`],
        [1, () => `${dice.pick(this.#registers)} = ${this.#byte()};`],
        [1, () => `mem[${dice.int(0, 7)}] = ${this.#byte()};`],
        [index === 0 ? 1 : 0, () => `rst = 1; #${10 * dice.magnitude(5)} rst = 0;`],
        [index === 0 ? 1 : 0, () => 'pick = !pick;'],
        [0.1, () => `force r2 = ${dice.int(0, 7)}; #30 release r2;`],
      );
    const steps = dice.several(1, 5, () => {
      const after = dice.several(0, 2, () => code`${toSlot} ${inSlot()}`);
      const action = atEdge();
      const waiting = wait(dice.pick(this.#edges), this.#test(dice.int(2, 6)));
      return code`${toSlot} ${waiting} ${typeof action === 'object' ? toSlot : ''} ${action}\n${lines(after)}`;
    });
    this.bench.push(code`initial repeat (${dice.int(1, 6)}) begin\n${lines(steps)}end`);
  }
}

export function randomMixedDesign(seed: number, fourState = false): Code {
  const { declarations, hardware, bench } = new Generator(new Dice(`mixed ${seed}`), fourState);
  return code`module bench;\n${lines(declarations)}${lines(hardware)}${lines(bench)}endmodule\n`;
}
