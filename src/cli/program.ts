/**
 * One file a subcommand. Each only declares its arguments here, and imports its work when it is chosen, so that no
 * command pays for another's start-up.
 */
import { Command } from 'commander';
import manifest from '../../package.json' with { type: 'json' };
import { addBuild } from './build.ts';
import { addInit } from './init.ts';
import { addPlay } from './play.ts';
import { reportFailure } from './report.ts';
import { addRun } from './run.ts';
import { addSynth } from './synth.ts';
import { addTypes } from './types.ts';
import { addWaves } from './waves.ts';

export function createProgram(): Command {
  const program = new Command('pinbench')
    .description(manifest.description)
    .version(manifest.version)
    .showHelpAfterError('(add --help for the options)')
    .exitOverride();
  addRun(program);
  addSynth(program);
  addWaves(program);
  addPlay(program);
  addTypes(program);
  addInit(program);
  addBuild(program);
  return program;
}

export async function main(): Promise<void> {
  // `pinbench run ... | head` is no fault.
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') process.exitCode = reportFailure(error);
  });
  try {
    await createProgram().parseAsync();
  } catch (error) {
    process.exitCode = reportFailure(error);
  }
}
