import type { Argument } from '../../resp/types';
import type { Step } from './compile';
import type { Instructions } from './expectation';
import { COMMIT_SCRIPT } from './script.lua';

/** Instructions that go before a transaction's own, with the keys that they name. */
export interface Preamble extends Instructions {
  readonly keys: readonly Argument[];
}

export const NO_PREAMBLE: Preamble = { codes: '', args: [], keys: [] };

/** The arguments of the EVAL that runs `step`. The user's keys come first, as proxies route by the first key. */
export function stepArguments(step: Step, preamble: Preamble): Argument[] {
  const args: Argument[] = [COMMIT_SCRIPT, `${step.keys.length + preamble.keys.length}`];
  for (const key of step.keys) args.push(key);
  for (const key of preamble.keys) args.push(key);
  args.push(preamble.codes + step.codes);
  for (const arg of preamble.args) args.push(arg);
  for (const arg of step.args) args.push(arg);
  return args;
}
