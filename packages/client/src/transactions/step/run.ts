import type { CallSettings } from '../../commands/command';
import { ignore } from '../../connection/internal-commands';
import type { Argument, Reply } from '../../resp/types';
import { now } from '../../timers';
import type { Once } from '../once/once';
import { ALREADY_COMMITTED, type CommitOptions } from '../options';
import { compile, type Step } from './compile';
import type { Instructions } from './expectation';
import { encode, OP } from './instructions';
import { isFinal, outcomeOf, type StepOutcome } from './outcome';
import type { StepSource } from './request';

/** Instructions that go before a transaction's own, with the keys that they name. */
export interface Preamble extends Instructions {
  readonly keys: readonly Argument[];
}

const NO_PREAMBLE: Preamble = { codes: '', args: [], keys: [] };
/** Milliseconds for which a safe eviction policy is trusted. Asking costs the server more than a commit does. */
const POLICY_TRUST = 1000;

/** A step that only asks whether the id of `once` is used. */
export const QUESTION: Step = compile({ calls: [] });

/** What a client knows of its server's eviction policy. */
export interface EvictionPolicy {
  safeUntil: number;
}

/** The arguments of the EVAL that runs `step`. The user's keys come first, as proxies route by the first key. */
export function scriptArguments(
  step: Step,
  preamble: Preamble,
  checksPolicy = false,
  guardKey?: Argument,
): Argument[] {
  const args: Argument[] = [step.script, ''];
  for (const key of step.keys) args.push(key);
  for (const key of preamble.keys) args.push(key);
  if (guardKey !== undefined) args.push(guardKey);
  args[1] = `${args.length - 2}`;
  args.push(preamble.codes + (checksPolicy ? encode(OP.requireNoEviction, 0) : '') + step.codes);
  for (const arg of preamble.args) args.push(arg);
  for (const arg of step.args) args.push(arg);
  return args;
}

/** One call's run of a step under its options, from the script's arguments to the outcome. */
export class StepRun implements StepSource {
  readonly onLost: (() => void) | undefined;
  /** Set if this run asks the server for its policy. */
  readonly #policy: EvictionPolicy | undefined;

  constructor(
    readonly step: Step,
    readonly settings: CallSettings,
    options: CommitOptions,
    readonly once: Once | undefined,
    policy: EvictionPolicy,
    /** From `migrationGuard`. */
    readonly guardKey: Argument | undefined,
  ) {
    const { eviction = typeof options.once === 'string' ? 'refuse' : 'accept' } = options;
    if (eviction === 'refuse' && !once?.isInDoubt && now() >= policy.safeUntil) this.#policy = policy;
    if (step !== QUESTION && options.once !== undefined) this.onLost = () => once?.noteLost();
    else if (step.calls.every(({ command }) => command.access !== 'write')) this.onLost = ignore;
  }

  /** The transaction's keys, and that of its `once` id. */
  get keys(): readonly Argument[] {
    return this.once === undefined ? this.step.keys : [...this.step.keys, this.once.keys.set];
  }

  scriptArguments(): Argument[] {
    const preamble = this.step === QUESTION ? this.once?.forQuestion() : this.once?.forCommit();
    return scriptArguments(this.step, preamble ?? NO_PREAMBLE, this.#policy !== undefined, this.guardKey);
  }

  /** Reads the script's reply, and throws if it tells of a failure. */
  conclude(replies: Reply[]): StepOutcome {
    if (isFinal(replies)) this.once?.noteAnswered();
    const outcome = outcomeOf(this.step, replies);
    if (this.#policy !== undefined && outcome !== ALREADY_COMMITTED)
      this.#policy.safeUntil = now() + POLICY_TRUST;
    return outcome;
  }
}
