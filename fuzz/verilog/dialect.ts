/** Text that Icarus is given in place of ours, so that both have one answer. */

/** In Icarus, a net's change from x to its first value is an edge. */
export const AFTER_POWER_UP = '`AFTER_POWER_UP';

/** Icarus takes no computed select within a packed structure or array, so it is given variables that mean the same. */
export const forIcarus = (icarus: string, others: string): string =>
  `\`ifdef __ICARUS__\n${icarus}\n\`else\n${others}\n\`endif`;
