import type { Call } from '../../commands/command';
import { batchFailure } from '../../connection/batch-results';
import { resultOf } from '../../connection/request';
import { EvictionPolicyError, PipewatchError, ReplyError, RolledBackError } from '../../errors';
import type { Argument, Reply } from '../../resp/types';
import { ALREADY_COMMITTED, type AlreadyCommitted } from '../options';
import type { Step } from './compile';
import { ENDING } from './instructions';

/** A transaction that was rolled back because a reply was not as expected. */
export interface Unmet {
  ok: false;
  /** The position of the command whose expectation was not met, from 0. */
  index: number;
  /** What that command replied. */
  reply: unknown;
  /** The replies of the commands before it. Undefined for one that had not run yet, as it was to run last. */
  earlier: unknown[];
}

/** How a commit step ended, unless it failed. */
export type StepOutcome = unknown[] | AlreadyCommitted | Unmet;

export const isUnmet = (outcome: StepOutcome): outcome is Unmet =>
  typeof outcome === 'object' && !Array.isArray(outcome);

/** What `exec` gives. An unmet expectation is thrown. */
export function repliesOf({ calls }: Step, outcome: StepOutcome): unknown[] | AlreadyCommitted {
  if (!isUnmet(outcome)) return outcome;
  const { index, reply } = outcome;
  throw new RolledBackError(
    `the reply of ${calls[index]?.command.name} at index ${index} was not as expected.`,
    index,
    { reply },
  );
}

function resultAt({ calls }: Step, replies: Reply[], index: number): unknown {
  const call = calls[index] as Call;
  const reply = replies[index] as Reply;
  const isDigits = typeof reply !== 'number' && call.command.undo?.largeIntegers === 'counter';
  return resultOf(call, isDigits ? BigInt(String(reply)) : reply);
}

/** Redis 6.2 puts the script's line before the errors that it finds before a command starts. */
const serverError = (detail: Reply | undefined): ReplyError =>
  new ReplyError(String(detail).replace(/^@?user_script: ?\d+: -?/, ''));

function failure(step: Step, ending: Reply | undefined, index: number, detail: Reply | undefined): Error {
  if (ending === ENDING.evicting) return new EvictionPolicyError(String(detail));
  const cause = serverError(detail);
  cause.command = step.calls[index]?.command.name;
  if (ending === ENDING.partly) {
    return new PipewatchError(
      `The transaction failed, and the server refused its rollback: ${cause.message}`,
      'partly',
      cause,
    );
  }
  if (index < 0) return cause;
  return new RolledBackError(`${cause.command} at index ${index} failed: ${cause.message}`, index, { cause });
}

/** False if the script failed in its preamble, which must run whole to stop an earlier send from committing. */
export const isFinal = (replies: Reply[]): boolean =>
  replies.at(-1) !== ENDING.failed || replies.at(-3) !== -1;

/** Reads the commit script's reply, and throws if it tells of a failure. */
export function outcomeOf(step: Step, replies: Reply[]): StepOutcome {
  const ending = replies.pop();
  if (ending === ENDING.committed) {
    const results: unknown[] = replies;
    for (let at = 0; at < results.length; at++) results[at] = resultAt(step, replies, at);
    const unreadable = batchFailure(step.calls, results);
    if (unreadable !== undefined) throw unreadable;
    return results;
  }
  if (ending === ENDING.alreadyCommitted) return ALREADY_COMMITTED;
  const detail = replies.pop();
  const index = Number(replies.pop());
  if (ending !== ENDING.unmet) throw failure(step, ending, index, detail);
  const earlier = replies.map((_, at) => {
    const result = step.deferred[at] === undefined || at === index ? resultAt(step, replies, at) : undefined;
    // The write was undone, so an error that says otherwise must not be handed on.
    return result instanceof Error ? replies[at] : result;
  });
  return { ok: false, index, reply: earlier.pop(), earlier };
}

function remedyFor(refusal: string, keys: readonly Argument[]): string | undefined {
  if (/'eval(sha)?' command/.test(refusal))
    return 'atomic(), once, locks, versioned records and sales run a script: allow +eval and +evalsha.';
  if (!/access (a key|one of the keys)/.test(refusal)) return undefined;
  const own = keys.findLast((key): key is string => typeof key === 'string' && key.includes('pipewatch:'));
  if (own === undefined) return undefined;
  return `The call uses keys of the client's own too: allow ~${own.slice(0, own.indexOf('pipewatch:'))}pipewatch:*`;
}

/** Adds the remedy to an ACL's refusal of the script itself, or of one of its `keys`. */
export function explainRefusal(error: unknown, keys: readonly Argument[]): unknown {
  if (!(error instanceof ReplyError) || error.code !== 'NOPERM') return error;
  const remedy = remedyFor(error.message, keys);
  if (remedy === undefined) return error;
  const explained = new ReplyError(`${error.message}. ${remedy}`, error);
  explained.applied = error.applied;
  explained.command = error.command;
  return explained;
}
