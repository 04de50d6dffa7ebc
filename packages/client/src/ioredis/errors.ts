import {
  ClosedError,
  ConnectionError,
  OutcomeUnknownError,
  ReplyError,
  TimeoutError,
  UsageError,
} from '../index';
import { replyErrorIn } from '../internals';

/** Libraries compare the messages in this file with those of ioredis. */
const CLOSED = 'Connection is closed.';
const TIMED_OUT = 'Command timed out';

const NATIVE_SCAN = 'use scanIterator()';
const OWN_SCAN = "scan each of nodes('master'), or use native.scanIterator()";

/** A command waited through `maxRetriesPerRequest` attempts to reconnect. It changed nothing. */
export class MaxRetriesPerRequestError extends ConnectionError {
  override name = 'MaxRetriesPerRequestError';

  constructor(limit: number, cause?: unknown) {
    super(`Reached the max retries per request limit (${limit}), which maxRetriesPerRequest sets.`, {
      cause,
    });
  }
}

/** A transaction was not sent, because the WATCH before it had failed. */
export class WatchError extends ConnectionError {
  override name = 'WatchError';

  constructor(cause?: unknown) {
    super('The transaction was not sent, because its WATCH failed. Start again from watch().', { cause });
  }
}

/** No node of a cluster gave the map of its slots. */
export class ClusterAllFailedError extends ConnectionError {
  override name = 'ClusterAllFailedError';
  readonly lastNodeError: Error;

  constructor(cause: Error) {
    super('Failed to refresh slots cache.', { cause });
    this.lastNodeError = rootCause(cause);
  }
}

export const closedError = (): Error => Object.assign(new ClosedError(), { message: CLOSED });

/** Gives the core's error the message that programs written for ioredis look for. Its class and `applied` stay. */
export function reworded(error: Error): Error {
  if (error instanceof ClosedError) return closedError();
  if (error instanceof TimeoutError) return new TimeoutError(TIMED_OUT, 'no', error);
  if (error instanceof ConnectionError && error.cause instanceof ReplyError) return error.cause;
  if (error instanceof UsageError) error.message = error.message.replace(NATIVE_SCAN, OWN_SCAN);
  if (error instanceof OutcomeUnknownError) {
    if (error.cause instanceof ClosedError) error.message = CLOSED;
    else if (error.cause instanceof TimeoutError) error.message = TIMED_OUT;
  }
  return error;
}

/** Listeners test an `error` event for Node's own `code`, such as ECONNREFUSED, or for the server's reply. */
export function rootCause(error: Error): Error {
  if (error instanceof ClusterAllFailedError) return error;
  const cause = replyErrorIn(error) ?? (error.cause as Error | undefined);
  if (cause instanceof TimeoutError) return Object.assign(error, { code: 'ETIMEDOUT' });
  return cause && 'code' in cause && cause.message !== '' ? cause : Object.assign(error, codeOf(cause));
}

const codeOf = (cause: Error | undefined): object => (cause && 'code' in cause ? { code: cause.code } : {});
