import { ConnectionError, ReplyError } from './errors';
import { now, sleep } from './timers';

/**
 * What may help after an error that changed nothing:
 * - `wait`: the server is away or busy, and may be back.
 * - `reconnect`: this connection cannot serve the request, but a new one to the same address may.
 * - `redirect`: the cluster says where or when the request would run.
 * - `resend-script`: the server has lost a script that was sent by its hash.
 * - `none`: trying again gives the same answer.
 */
export type Recovery = 'wait' | 'reconnect' | 'redirect' | 'resend-script' | 'none';

const BY_CODE: ReadonlyMap<string, Recovery> = new Map([
  ['BUSY', 'wait'],
  ['MASTERDOWN', 'wait'],
  ['LOADING', 'reconnect'],
  ['READONLY', 'reconnect'],
  ['MOVED', 'redirect'],
  ['ASK', 'redirect'],
  ['TRYAGAIN', 'redirect'],
  ['CLUSTERDOWN', 'redirect'],
  ['NOSCRIPT', 'resend-script'],
]);

/** No connection was ever made, so a wrong address is likelier than an outage, and callers do not wait. */
export class NeverConnectedError extends ConnectionError {}
/** A connection broke while the call was on it. The call has not waited for the next connection. */
export class LostConnectionError extends ConnectionError {}
// Node prints an error under its class's name, and users know only the parent.
for (const kind of [NeverConnectedError, LostConnectionError])
  Object.defineProperty(kind, 'name', { value: 'ConnectionError' });

export function recoveryFor(error: unknown): Recovery {
  if (error instanceof ConnectionError) {
    return error.transient && !(error instanceof NeverConnectedError) ? 'wait' : 'none';
  }
  if (!(error instanceof ReplyError) || error.applied !== 'no') return 'none';
  if (isServerFull(error)) return 'wait';
  // Redis ends blocked calls like this when a primary becomes a replica.
  if (/^UNBLOCKED .*instance state changed/.test(error.message)) return 'reconnect';
  return BY_CODE.get(error.code) ?? 'none';
}

/** The server's own error, where `error` is one or was caused by one. */
export function replyErrorIn(error: unknown): ReplyError | undefined {
  if (error instanceof ReplyError) return error;
  return error instanceof Error ? replyErrorIn(error.cause) : undefined;
}

export const isLoading = (error: unknown): boolean => replyErrorIn(error)?.code === 'LOADING';

/** The server is at `maxmemory`. */
export const isOutOfMemory = (error: unknown): boolean =>
  error instanceof Error && ((error as ReplyError).code === 'OOM' || isOutOfMemory(error.cause));

/** The server is at `maxclients`. */
export const isServerFull = (error: unknown): boolean =>
  replyErrorIn(error)?.message.startsWith('ERR max number of clients') === true;

/** The first pause between attempts, and the longest, in milliseconds. */
export interface Pace {
  readonly first: number;
  readonly longest: number;
}

/** For a server that is away. */
const OUTAGE: Pace = { first: 50, longest: 500 };
/** For a race with other clients, or with a command that is still on its way. */
export const CONTENTION: Pace = { first: 2, longest: 32 };

/** Doubles with each failure, and is jittered so that rivals spread out. */
export function retryDelay(failures: number, { first, longest }: Pace = OUTAGE): number {
  return Math.min(longest, first * 2 ** Math.min(failures - 1, 32)) * (0.25 + 0.75 * Math.random());
}

export interface RetryPolicy {
  /** Milliseconds after which a failure is final. Default: never. */
  limit?: number;
  /** Cuts a pause short. The attempt after it is the last. */
  signal?: AbortSignal;
  pace?: Pace;
  /** Sees each failure. Default: retry whatever has a recovery. */
  shouldRetry?(error: unknown): boolean;
}

const hasRecovery = (error: unknown): boolean => recoveryFor(error) !== 'none';

/** Runs `step` until it succeeds, and otherwise rejects with its last failure. `attempt` counts from 1. */
export async function retry<T>(
  step: (attempt: number) => T | Promise<T>,
  { limit = Number.POSITIVE_INFINITY, signal, pace, shouldRetry = hasRecovery }: RetryPolicy = {},
): Promise<T> {
  const giveUpAt = now() + limit;
  for (let attempt = 1; ; attempt++) {
    try {
      return await step(attempt);
    } catch (error) {
      if (!shouldRetry(error) || signal?.aborted || now() >= giveUpAt) throw error;
      await sleep(retryDelay(attempt, pace), signal);
    }
  }
}
