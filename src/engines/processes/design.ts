import { netWarnings } from '../../compiler/checks/nets.ts';
import type { ElaboratedDesign } from '../../compiler/design/design.ts';
import { withinNestingLimit } from '../../compiler/limits.ts';
import type { Diagnostic } from '../../diagnostics/diagnostic.ts';
import type { Design } from '../../kernel/logic.ts';
import type { FileSystem } from '../files/open-files.ts';
import { ProcessLogic } from './logic.ts';
import { Profile } from './profile.ts';
import { ProcessProgram } from './program.ts';

export interface ProcessDesign extends Design {
  readonly warnings: readonly Diagnostic[];
  /** Measures the runs that begin from now on. */
  startProfile(): Profile;
}

/** An elaborated design as one that runs as processes, by the standard's scheduler. */
export function processDesign(design: ElaboratedDesign, fourState: boolean, disk: FileSystem): ProcessDesign {
  let profile: Profile | undefined;
  const program = withinNestingLimit(() => new ProcessProgram(design, fourState));
  return {
    name: design.roots[0].name,
    ports: program.ports,
    names: design.names,
    warnings: [...design.warnings, ...netWarnings(design), ...program.warnings],
    instantiate: (host) => new ProcessLogic(program, host, disk, profile),
    startProfile() {
      profile = new Profile();
      return profile;
    },
  };
}
