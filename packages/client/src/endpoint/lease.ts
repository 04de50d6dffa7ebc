import type { Connection } from '../connection/connection';
import type { Request } from '../connection/request';
import type { LeasePool } from './lease-pool';

/** A connection that one transaction has to itself. Nothing sent on it is ever sent again. */
export interface Lease {
  /** Set once the connection is lost, or the server has said that the work belongs elsewhere. */
  readonly failure: Error | undefined;
  send(request: Request): void;
  /** Ends the connection, so that no later user meets the state it was left in. */
  spoil(reason: Error): void;
  /** A lease on the same connection for the next user, in place of `release`; undefined if others wait for it. */
  handOver(): Lease | undefined;
  release(): void;
}

export class PooledLease implements Lease {
  readonly #connection: Connection;
  readonly #pool: LeasePool;

  constructor(connection: Connection, pool: LeasePool) {
    this.#connection = connection;
    this.#pool = pool;
  }

  get failure(): Error | undefined {
    return this.#connection.failure;
  }

  send(request: Request): void {
    this.#connection.send(request);
  }

  spoil(reason: Error): void {
    this.#connection.retire(reason);
  }

  handOver(): Lease | undefined {
    return this.#pool.hasWaiters ? undefined : this;
  }

  release(): void {
    this.#pool.release(this.#connection);
  }
}
