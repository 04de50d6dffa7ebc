import { checkDurability, type Durability } from '../durable-option';
import { UsageError } from '../errors';
import { anInteger, anObject, checkOptions, milliseconds, oneOf, type Rules } from '../options-check';

export type { Durability };

/** What to do on a server whose `allkeys-*` policy and memory limit let it evict any key. */
export type Eviction = 'refuse' | 'accept';

export interface CommitOptions {
  /**
   * Makes the transaction commit whole and at most once, and settles a lost reply in place of `OutcomeUnknownError`.
   * A string is an id that holds across calls and processes; `true` covers this call only.
   */
  once?: string | true | undefined;
  /** Milliseconds for which a `once` id is remembered. Default one day. */
  onceTtl?: number | undefined;
  /** Waits for replicas or the disk. A commit that falls short is a `DurabilityError`. */
  durable?: Durability | undefined;
  /** `'refuse'` gives `EvictionPolicyError` where any key may be evicted. The default with a `once` id. */
  eviction?: Eviction | undefined;
}

export interface WatchOptions extends CommitOptions {
  /** How often to run the callback again after a conflict. Default: until the deadline. */
  retries?: number | undefined;
  /** Milliseconds to keep retrying, for one run of the callback, and behind a call that is stuck. Default 5,000. */
  deadline?: number | undefined;
}

/** The options of a transaction that several callers share. An id could stand for only one of them. */
export interface GroupOptions extends Omit<WatchOptions, 'once' | 'onceTtl'> {
  /** Settles a lost reply, in place of `OutcomeUnknownError`. */
  once?: true | undefined;
}

export interface UpdateOptions extends GroupOptions {
  /** Makes the key expire this many **milliseconds** after the update. Default: it keeps the expiry it has. */
  ttl?: number | undefined;
}

/** The result when an earlier attempt or call with the same `once` had committed. Its replies are gone. */
export type AlreadyCommitted = 'already-committed';
export const ALREADY_COMMITTED: AlreadyCommitted = 'already-committed';

const COMMIT_RULES: Rules<CommitOptions> = {
  once: [(value) => value === true || (typeof value === 'string' && value !== ''), 'an id string, or true'],
  onceTtl: anInteger(1000),
  eviction: oneOf('refuse', 'accept'),
  durable: [anObject[0], 'an object such as { replicas: 1 } or { fsync: true }'],
};

const WATCH_RULES: Rules<WatchOptions> = { ...COMMIT_RULES, retries: anInteger(0), deadline: milliseconds };

const { onceTtl: _, ...SHARED_RULES } = WATCH_RULES;
const GROUP_RULES: Rules<GroupOptions> = {
  ...SHARED_RULES,
  once: [(value) => value === true, 'true, not an id: callers share the transaction'],
};
const UPDATE_RULES: Rules<UpdateOptions> = {
  ...GROUP_RULES,
  ttl: [anInteger(1)[0], 'a whole number of milliseconds above 0'],
};
const HINTS = { timeout: 'Use with({ timeout }).', signal: 'Use with({ signal }).' };

function checker<Options extends CommitOptions>(
  owner: string,
  rules: Rules<Options>,
): (options: Options) => void {
  return (options) => {
    checkOptions(owner, options, rules, HINTS);
    const { durable, once, onceTtl } = options;
    if (onceTtl !== undefined && typeof once !== 'string') {
      throw new UsageError('onceTtl is how long a once id is remembered, so it needs an id in once.');
    }
    checkDurability(durable);
  };
}

export const checkCommitOptions = checker('exec()', COMMIT_RULES);
export const checkWatchOptions = checker('watch()', WATCH_RULES);
export const checkGroupOptions = checker('groupCommit()', GROUP_RULES);
export const checkUpdateOptions = checker('update()', UPDATE_RULES);

/** True for options that plain MULTI and EXEC cannot honour. */
export const needsCommitStep = ({ once, eviction }: CommitOptions): boolean =>
  once !== undefined || eviction === 'refuse';
