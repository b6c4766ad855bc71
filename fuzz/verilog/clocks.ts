/** The clocks and resets of a block, and registers that serve as such. */
import { type Code, code } from './code.ts';
import { AFTER_POWER_UP } from './dialect.ts';
import type { ModuleDraft } from './draft.ts';
import type { Expressions } from './expressions.ts';
import { block } from './statements.ts';
import { plainVariable, type Variable } from './variables.ts';

interface Domain {
  readonly edge: string;
  readonly derived: boolean;
}

/** `strobes` are the bits that it may take its clock from. */
function randomDomain(draft: ModuleDraft, strobes: readonly string[]): Domain {
  const [dice, odd] = [draft.dice, draft.oddity];
  const { clocks } = draft.setting;
  const edge = dice.chance(0.1 + odd / 4) ? 'negedge' : 'posedge';
  const made = (driver: string): Domain => {
    const name = draft.name('clock');
    draft.declarations.push(`wire ${name};`);
    draft.items.push(`assign ${name} = ${driver};`);
    return { edge: `${edge} ${name}`, derived: false };
  };
  const gated = (): Domain => {
    const [clock, enable] = [dice.pick(clocks), draft.name('enable')];
    draft.declarations.push(`reg ${enable} = 0;`);
    draft.items.push(code`always @(negedge ${clock}) ${AFTER_POWER_UP} ${enable} <= ${draft.anything().condition()};`);
    return made(`${clock} & ${enable}`);
  };
  return dice.weighted<Domain>(
    [3, () => ({ edge: `${edge} ${dice.chance(0.6) ? clocks[0] : dice.pick(clocks)}`, derived: false })],
    [odd / 2, () => made(`~${dice.pick(clocks)}`)],
    [odd, () => made(`${dice.pick(clocks)} ${dice.pick(['&', '|', '^'])} gate`)],
    [odd, gated],
    [strobes.length > 0 ? 3 * odd : 0, () => ({ edge: `${edge} ${dice.pick(strobes)}`, derived: true })],
  );
}

/** A block with any kind of reset, or none. */
export function clockedBlock(
  draft: ModuleDraft,
  strobes: readonly string[],
  resets: readonly Variable[],
  body: (from: Expressions) => Code,
): Code {
  const { dice } = draft;
  const { edge, derived } = randomDomain(draft, strobes);
  const main = body(derived ? draft.onlyStored() : draft.anything());
  const reset = (): Code => block(resets.map((each) => `${each.name} <= ${draft.constant(each)};`));
  const keyword = draft.scope.systemVerilog ? dice.pick(['always', 'always_ff']) : 'always';
  const always = (edges: string, inner: Code): Code => code`${keyword} @(${edges}) ${AFTER_POWER_UP} ${inner}`;
  const setter = dice.pick(['open', ...strobes.filter((bit) => bit.startsWith('s') && !edge.endsWith(bit))]);
  return dice.weighted(
    [3, () => always(edge, main)],
    [1, () => always(edge, code`if (reset) ${reset()} else ${main}`)],
    [1, () => always(`${edge} or posedge reset`, code`if (reset) ${reset()} else ${main}`)],
    [
      1,
      () =>
        always(
          `${edge}, negedge reset_n`,
          code`if (${dice.pick(['!reset_n', '~reset_n', 'reset_n == 0'])}) ${reset()} else ${main}`,
        ),
    ],
    [
      draft.oddity,
      () =>
        always(
          `${edge}, posedge reset, posedge ${setter}`,
          code`if (reset) ${reset()} else if (${setter}) ${reset()} else ${main}`,
        ),
    ],
  );
}

export function addStrobe(draft: ModuleDraft): () => Code {
  const strobe = draft.declare('reg', plainVariable(draft.name('s'), 1), '0');
  const earlier = [...draft.strobes];
  draft.stored.push(strobe);
  draft.strobes.push(`${strobe.name}[0]`);
  // No reset, so that it is never active at power-up.
  return () => {
    const { edge, derived } = randomDomain(draft, earlier);
    const from = derived ? draft.onlyStored() : draft.anything();
    const next = draft.dice.chance(0.4) ? code`${strobe.name} ^ ${draft.event(from)}` : from.condition();
    return code`always @(${edge}) ${AFTER_POWER_UP} ${strobe.name} <= ${next};`;
  };
}
