import type { Connection } from '../connection/connection';
import type { Request } from '../connection/request';
import { ConnectionError, OutcomeUnknownError } from '../errors';
import type { ConnectionPool } from './connection-pool';

/** A connection that one transaction has to itself. Nothing sent on it is ever sent again. */
export interface ReservedConnection {
  /** Set once the connection is lost, or the server has said that the work belongs elsewhere. */
  readonly failure: Error | undefined;
  send(request: Request): void;
  /** Ends the connection, so that no later user meets the state it was left in. */
  discard(reason: Error): void;
  /** The same connection for the next user, in place of `release`; undefined if others wait for it. */
  handOver(): ReservedConnection | undefined;
  release(): void;
}

export class PooledConnection implements ReservedConnection {
  readonly #connection: Connection;
  readonly #pool: ConnectionPool;

  constructor(connection: Connection, pool: ConnectionPool) {
    this.#connection = connection;
    this.#pool = pool;
  }

  get failure(): Error | undefined {
    return this.#connection.failure;
  }

  get localAddress(): string {
    return this.#connection.localAddress;
  }

  send(request: Request): void {
    if (request.kind !== 'command' || request.calls[0]?.command.access === 'write')
      request.observe(this.#settled);
    this.#connection.send(request);
  }

  discard(reason: Error): void {
    this.#connection.retire(reason);
  }

  handOver(): ReservedConnection | undefined {
    return this.#pool.hasWaiters ? undefined : this;
  }

  release(): void {
    this.#pool.release(this.#connection);
  }

  /** The caller's next write goes on another connection, and a write that it gave up on must not run after that. */
  readonly #settled = (error: Error | undefined): void => {
    if (!(error instanceof OutcomeUnknownError)) return;
    this.#connection.destroy(new ConnectionError(`A write to ${this.#connection.address} was given up on.`));
  };
}
