import { UsageError } from '../errors';
import {
  aBoolean,
  anInteger,
  anObject,
  checkOptions,
  milliseconds,
  oneOf,
  type Rules,
} from '../options-check';

/** How safe a commit must be before it is reported as a success. */
export interface Durability {
  /** How many replicas must have it. */
  replicas?: number | undefined;
  /** It must be on disk: on the primary, and on the replicas asked for. Needs Redis 7.2 and `appendonly yes`. */
  fsync?: boolean | undefined;
  /** Milliseconds to wait for that. Default 5,000. */
  timeout?: number | undefined;
}

/** What to do on a server whose `allkeys-*` policy and memory limit let it evict any key. */
export type Eviction = 'refuse' | 'accept';

export interface CommitOptions {
  /**
   * Makes the transaction commit at most once, and settles a lost reply in place of `OutcomeUnknownError`.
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
  /** Milliseconds to keep retrying, and to wait behind a call that makes no progress. Default 5,000. */
  deadline?: number | undefined;
}

/** The result when an earlier attempt or call with the same `once` had committed. Its replies are gone. */
export type AlreadyCommitted = 'already-committed';
export const ALREADY_COMMITTED: AlreadyCommitted = 'already-committed';

const DURABILITY_RULES: Rules<Durability> = {
  replicas: anInteger(0),
  fsync: aBoolean,
  timeout: milliseconds,
};

const COMMIT_RULES: Rules<CommitOptions> = {
  once: [(value) => value === true || (typeof value === 'string' && value !== ''), 'an id string, or true'],
  onceTtl: anInteger(1000),
  eviction: oneOf('refuse', 'accept'),
  durable: [anObject[0], 'an object such as { replicas: 1 } or { fsync: true }'],
};

const WATCH_RULES: Rules<WatchOptions> = { ...COMMIT_RULES, retries: anInteger(0), deadline: milliseconds };

function checkDurability(durable: Durability | undefined): void {
  if (durable === undefined) return;
  checkOptions('durable', durable, DURABILITY_RULES);
  if (!durable.replicas && !durable.fsync) {
    throw new UsageError('The durable option asks for nothing: give it replicas, fsync or both.');
  }
}

export function checkCommitOptions(options: CommitOptions): void {
  checkOptions('exec()', options, COMMIT_RULES);
  checkDurability(options.durable);
}

export function checkWatchOptions(options: WatchOptions): void {
  checkOptions('watch()', options, WATCH_RULES, { timeout: 'Use with({ timeout }), or deadline.' });
  checkDurability(options.durable);
}
