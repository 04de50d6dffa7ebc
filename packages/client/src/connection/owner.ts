import type { Decoding, Reply } from '../resp/types';
import type { Connection } from './connection';
import type { Request } from './request';

/** Decides what becomes of a connection's requests. */
export interface ConnectionOwner {
  /** A request has all its replies. The owner completes it, or sends it elsewhere. */
  answered(request: Request, connection: Connection): void;
  /** Called once. The owner fails or resends the `unanswered` requests, which are in order. */
  closed(error: Error, unanswered: Request[], connection: Connection): void;
  /** The connection was congested, and takes requests again. */
  writable?(): void;
  /** The server was silent for too long. The owner suspends or destroys the connection. Default: destroy. */
  silent?(error: Error, connection: Connection): void;
}

/** For connections on which nothing is ever sent again. */
export const NO_RESENDS: ConnectionOwner = {
  answered: (request) => request.complete(),
  closed(error, unanswered) {
    for (const request of unanswered) request.fail(error);
  },
};

/** Follows a connection for its whole life, whoever owns it. */
export interface Supervisor {
  /** A reply is overdue, though not yet by enough to give up. */
  slow(): void;
  /** Whether a large request is still arriving at the server; or else how many more milliseconds to allow. */
  checkUpload(connection: Connection, bytes: number): Promise<'arriving' | number>;
  closed(connection: Connection, hasWritesInDoubt: boolean): void;
}

/** Takes what the server sends unasked: pub/sub messages and cache invalidations. */
export interface PushSink {
  readonly decoding: Decoding;
  /** True if the connection is for subscriptions alone. Any array on it may then be a message. */
  readonly isSubscriber: boolean;
  /** False if the array is not a message, but answers a command. */
  take(push: Reply[]): boolean;
  /** The same for a string, which is how MONITOR reports a command. */
  takeLine?(line: string): boolean;
}
