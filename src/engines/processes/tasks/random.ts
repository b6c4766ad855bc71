/**
 * Random numbers. `$random` and the `$dist_` functions give the sequences that Annex N defines, as other simulators do.
 * `$urandom` and `shuffle` draw from the running thread's own stream, which follows the simulation's seed (18.14).
 */

import type { Builtin } from '../../../compiler/design/design.ts';
import { INT } from '../../../compiler/design/types.ts';
import { type BuiltinTable, implement } from '../../../compiler/values/builtin-table.ts';
import { convert, type Reference, roundHalfAway, toNumber, type Value } from '../../../compiler/values/value.ts';
import type { ProcessMachine } from '../runtime/machine.ts';

const [LEAST, MOST] = [-(2 ** 31), 2 ** 31 - 1];

class Generator {
  seed: number;

  constructor(seed: number) {
    this.seed = seed;
  }

  /** A congruential step, whose top 23 bits are taken as the fraction of a float from 1 to 2. */
  between(low: number, high: number): number {
    this.seed = (Math.imul(69069, this.seed || 259341593) + 1) | 0;
    const float = 1 + (this.seed >>> 9) * 2 ** -23;
    return (high - low) * (float + float * 2 ** -23 - 1) + low;
  }

  uniform(low: number, high: number): number {
    if (low >= high) return low;
    const floor = (real: number): number => Math.trunc(real >= 0 ? real : real - 1);
    if (high !== MOST) return Math.max(low, Math.min(high, floor(this.between(low, high + 1))));
    if (low !== LEAST) return Math.max(low, Math.min(high, floor(this.between(low - 1, high) + 1)));
    return floor(((this.between(low, high) + 2 ** 31) / (2 ** 32 - 1)) * 2 ** 32 - 2 ** 31) | 0;
  }

  normal(mean: number, deviation: number): number {
    for (;;) {
      const [a, b] = [this.between(-1, 1), this.between(-1, 1)];
      const square = a * a + b * b;
      if (square < 1 && square !== 0) return a * Math.sqrt((-2 * Math.log(square)) / square) * deviation + mean;
    }
  }

  exponential(mean: number): number {
    const draw = this.between(0, 1);
    return draw === 0 ? 0 : -Math.log(draw) * mean;
  }

  poisson(mean: number): number {
    let count = 0;
    for (let product = this.between(0, 1); Math.exp(-mean) < product; product *= this.between(0, 1)) count++;
    return count;
  }

  chiSquare(freedom: number): number {
    let sum = freedom % 2 ? this.normal(0, 1) ** 2 : 0;
    for (let pair = 2; pair <= freedom; pair += 2) sum += 2 * this.exponential(1);
    return sum;
  }

  student(freedom: number): number {
    const root = Math.sqrt(this.chiSquare(freedom) / freedom);
    return this.normal(0, 1) / root;
  }

  erlang(stages: number, mean: number): number {
    let product = 1;
    for (let stage = 0; stage < stages; stage++) product *= this.between(0, 1);
    return (-mean * Math.log(product)) / stages;
  }
}

/** Draws with the seed that a variable holds, and leaves the next seed there. */
function withSeed({ args }: Builtin, seed: Reference, draw: (generator: Generator) => number): number {
  const generator = new Generator(convert(seed.get(), args[0].type, INT) as number);
  const value = draw(generator);
  seed.set(convert(generator.seed, INT, args[0].type));
  return roundHalfAway(value) | 0;
}

const distribution =
  (
    draw: (generator: Generator, a: number, b: number) => number,
    needsPositive = true,
  ): BuiltinTable<ProcessMachine>[string] =>
  (call, machine) =>
    implement((seed: Reference, a: number, b: number) => {
      if (needsPositive && a <= 0)
        machine.fail(call.at, 'design-error', `${call.name} needs a second argument above 0, and is given ${a}`);
      return withSeed(call, seed, (generator) => draw(generator, a, b));
    });

const anyInteger = (generator: Generator): number => generator.uniform(LEAST, MOST);

export const RANDOM_TASKS: BuiltinTable<ProcessMachine> = {
  $random: (call, machine) => {
    const own = machine.shared(Generator, () => new Generator(0));
    return implement((seed?: Reference | number) =>
      typeof seed === 'object' ? withSeed(call, seed, anyInteger) : anyInteger(own),
    );
  },
  $urandom: (call, { threads }) =>
    implement((seed?: Reference | number) =>
      typeof seed === 'object' ? withSeed(call, seed, anyInteger) ^ LEAST : threads.stream.next(),
    ),
  $urandom_range: (_, { threads }) =>
    implement((a: number, b = 0) => threads.stream.int(Math.min(a >>> 0, b >>> 0), Math.max(a >>> 0, b >>> 0)) | 0),
  $dist_uniform: distribution((generator, low, high) => generator.uniform(low, high), false),
  $dist_normal: distribution((generator, mean, deviation) => generator.normal(mean, deviation), false),
  $dist_exponential: distribution((generator, mean) => generator.exponential(mean)),
  $dist_poisson: distribution((generator, mean) => generator.poisson(mean)),
  $dist_chi_square: distribution((generator, freedom) => generator.chiSquare(freedom)),
  $dist_t: distribution((generator, freedom) => generator.student(freedom)),
  $dist_erlang: distribution((generator, stages, mean) => generator.erlang(stages, mean)),
  /** 18.16: a weight is unsigned. */
  'random.pick': (call, machine) => {
    const types = call.args.map(({ type }) => ({ ...type, signed: false }));
    return implement((...weights: Value[]) => {
      const at = machine.threads.stream.weighted(weights.map((weight, index) => toNumber(weight, types[index]) || 0));
      if (at < 0) machine.warn(call, 'all the weights are 0, so nothing is chosen');
      return at;
    });
  },
  /** 18.17.5: a bias of 0 favours the shortest sequences, and one of 1 the longest. */
  'random.interleave': (_, { threads }) =>
    implement((bias: number, ...lengths: number[]) =>
      threads.stream.weighted(lengths.map((length) => length && length ** (2 * bias - 1))),
    ),
  'array.shuffle': (_, { threads }) =>
    implement((list: Reference) => list.set(threads.stream.shuffle(list.get() as Value[]))),
};
