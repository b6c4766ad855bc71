/** The words for what a compiled program can do wrong. Whoever throws them adds the time and the function. */
import { fault, type PinbenchError } from '../../diagnostics/diagnostic.ts';
import { notModelled } from '../faults.ts';
import { hex } from '../program/image.ts';
import type { AvrMachine, Fault } from './machine.ts';

function whatLiesAt({ program }: AvrMachine, address: number): string {
  if (address < program.memory.ramStart) return 'the I/O registers';
  if (address >= program.dataEnd) return 'the heap';
  const variable = program.symbols.variableAt(address);
  return variable ? `the variable ${variable.name}` : 'its data';
}

export function explain(machine: AvrMachine, owner: string): PinbenchError {
  const { program } = machine;
  const cause = machine.fault as Fault;
  switch (cause.kind) {
    case 'spm':
      return notModelled('writing the flash with spm');
    case 'illegal': {
      const word = program.word(cause.pc);
      const what =
        word === 0xffff
          ? `erased flash at ${hex(2 * cause.pc)}, going there`
          : `${hex(word)}, which is no instruction of the ${program.chip.name},`;
      const mend = 'look for a bad function pointer or a damaged return address, and check which chip it is built for';
      return fault('illegal-instruction', `${owner} executes ${what}`, mend);
    }
    case 'overflow': {
      const message = `the stack of ${owner} runs into ${whatLiesAt(machine, cause.address)} (${hex(cause.address)})`;
      return fault('stack-overflow', message, 'use less recursion, smaller local arrays or less static data');
    }
    case 'stack': {
      const mend = 'set SP before the first call, and pop no more than was pushed';
      return fault('bad-stack', `the stack of ${owner} reaches ${hex(cause.address)}, outside the RAM,`, mend);
    }
    case 'address': {
      const message = `${owner} uses the address ${hex(cause.address)}, past the end of its RAM,`;
      return fault('bad-address', message, 'check the pointer or the index');
    }
  }
}
