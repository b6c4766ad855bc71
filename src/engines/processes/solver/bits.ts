/** Terms as circuits of single bits, which a decision diagram and a SAT solver both build. */
import type { SolverTerm } from './terms.ts';

/** A bit is a number: 0 and 1 are the constants, and the lowest bit of any number inverts it. */
export interface Gates {
  choose(test: number, whenTrue: number, whenFalse: number): number;
}

/** Least significant first. */
type Bits = readonly number[];

const inverted = (bits: Bits): Bits => bits.map((bit) => bit ^ 1);

export class BitBlaster {
  readonly #gates: Gates;
  readonly #bits: Map<SolverTerm, Bits>;

  /** `inputs` has the bits of each variable. */
  constructor(gates: Gates, inputs: ReadonlyMap<SolverTerm, Bits>) {
    this.#gates = gates;
    this.#bits = new Map(inputs);
  }

  bitsOf(term: SolverTerm): Bits {
    let bits = this.#bits.get(term);
    if (!bits) {
      bits = this.#build(term, ...term.operands.map((operand) => this.bitsOf(operand)));
      this.#bits.set(term, bits);
    }
    return bits;
  }

  #xor(a: number, b: number): number {
    return this.#gates.choose(a, b ^ 1, b);
  }

  #choose(test: number, a: Bits, b: Bits): Bits {
    return a.map((bit, at) => this.#gates.choose(test, bit, b[at]));
  }

  #add(a: Bits, b: Bits, first: number): Bits {
    let carry = first;
    return a.map((bit, at) => {
      const differs = this.#xor(bit, b[at]);
      const sum = this.#xor(differs, carry);
      if (at + 1 < a.length) carry = this.#gates.choose(differs, carry, bit);
      return sum;
    });
  }

  #less(a: Bits, b: Bits): number {
    return a.reduce((below, bit, at) => this.#gates.choose(this.#xor(bit, b[at]), b[at], below), 0);
  }

  #any(a: Bits): number {
    return a.reduce((found, bit) => this.#gates.choose(bit, 1, found), 0);
  }

  #negatedIf(test: number, a: Bits): Bits {
    const flipped = a.map((bit) => this.#xor(test, bit));
    return this.#add(flipped, new Array(a.length).fill(0), test);
  }

  #multiply(a: Bits, b: Bits): Bits {
    let sum: Bits = new Array(a.length).fill(0);
    for (const [shift, bit] of b.entries()) {
      if (bit === 0) continue;
      const row = a.map((_, at) => (at < shift ? 0 : this.#gates.choose(bit, a[at - shift], 0)));
      sum = this.#add(sum, row, 0);
    }
    return sum;
  }

  /** Restoring division, on only as many bits as the divisor can have. */
  #divide(a: Bits, b: Bits, wantsRemainder: boolean): Bits {
    const divisor = [...b.slice(0, b.findLastIndex((bit) => bit !== 0) + 1), 0];
    const quotient: number[] = [];
    let rest: Bits = divisor.map(() => 0);
    for (let at = a.length - 1; at >= 0; at--) {
      rest = [a[at], ...rest.slice(0, -1)];
      const fits = this.#less(rest, divisor) ^ 1;
      rest = this.#choose(fits, this.#add(rest, inverted(divisor), 1), rest);
      quotient.unshift(fits);
    }
    const isSound = this.#any(b);
    return a.map((_, at) => this.#gates.choose(isSound, (wantsRemainder ? rest : quotient)[at] ?? 0, 0));
  }

  #shift(a: Bits, amount: Bits, direction: number, fill: number): Bits {
    return amount.reduce((bits: Bits, bit, power) => {
      const moved = bits.map((_, at) => bits[at + direction * 2 ** power] ?? fill);
      return this.#choose(bit, moved, bits);
    }, a);
  }

  #build({ operator, width, index, value }: SolverTerm, a: Bits = [], b: Bits = [], c: Bits = []): Bits {
    const gates = this.#gates;
    const [signOfA, signOfB] = [a[a.length - 1], b[b.length - 1]];
    switch (operator) {
      case 'constant':
      case 'variable':
        return Array.from((value as bigint).toString(2).padStart(width, '0'), Number).reverse();
      case 'not':
        return inverted(a);
      case 'and':
        return a.map((bit, at) => gates.choose(bit, b[at], 0));
      case 'or':
        return a.map((bit, at) => gates.choose(bit, 1, b[at]));
      case 'xor':
        return a.map((bit, at) => this.#xor(bit, b[at]));
      case 'choose':
        return this.#choose(a[0], b, c);
      case 'add':
        return this.#add(a, b, 0);
      case 'subtract':
        return this.#add(a, inverted(b), 1);
      case 'multiply':
        return this.#multiply(a, b);
      case 'divide':
      case 'remainder':
        return this.#divide(a, b, operator === 'remainder');
      case 'signedDivide':
      case 'signedRemainder': {
        const isRemainder = operator === 'signedRemainder';
        const size = this.#divide(this.#negatedIf(signOfA, a), this.#negatedIf(signOfB, b), isRemainder);
        return this.#negatedIf(isRemainder ? signOfA : this.#xor(signOfA, signOfB), size);
      }
      case 'shiftLeft':
        return this.#shift(a, b, -1, 0);
      case 'shiftRight':
      case 'signedShiftRight':
        return this.#shift(a, b, 1, operator === 'shiftRight' ? 0 : signOfA);
      case 'equal':
        return [this.#any(a.map((bit, at) => this.#xor(bit, b[at]))) ^ 1];
      case 'less':
        return [this.#less(a, b)];
      case 'signedLess':
        return [this.#less(a.with(-1, signOfA ^ 1), b.with(-1, signOfB ^ 1))];
      case 'join':
        return [...b, ...a];
      case 'extract':
        return a.slice(index, index + width);
      case 'signExtend':
        return Array.from({ length: width }, (_, at) => a[at] ?? signOfA);
    }
  }
}
