import Denque from 'denque';
import type { Connection, ConnectionOwner } from '../connection/connection';
import type { Request } from '../connection/request';
import { ClosedError, TimeoutError } from '../errors';
import { clearInterval, setInterval } from '../timers';
import type { Dialer } from './dialer';

const SWEEP_INTERVAL = 250;
const IDLE_LIFETIME = 30_000;

interface Waiter {
  resolve(connection: Connection): void;
  reject(error: Error): void;
  since: number;
  patience: number;
}

export interface PoolOptions {
  dialer: Dialer;
  max: number;
  /** Completes the message for a caller who waited in vain. */
  advice: string;
  owner: ConnectionOwner;
}

/** Connections that one user at a time has to itself. They are opened on demand and closed when long idle. */
export class LeasePool implements ConnectionOwner {
  readonly #options: PoolOptions;
  readonly #open = new Set<Connection>();
  #idle: { connection: Connection; since: number }[] = [];
  #waiters = new Denque<Waiter>();
  #dialing = 0;
  /** Advances with each sweep, so that a stalled event loop does not count as waiting. */
  #time = 0;
  #lastHandedOut = 0;
  #sweeper: NodeJS.Timeout | undefined;
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  get hasWaiters(): boolean {
    return !this.#waiters.isEmpty();
  }

  /** Fails only if nobody at all is served for `patience` ms: a long queue that moves is no fault. */
  acquire(patience: number): Connection | Promise<Connection> {
    const idle = this.#idle.pop();
    if (idle !== undefined) return idle.connection;
    if (this.#closed) return Promise.reject(new ClosedError());
    return new Promise((resolve, reject) => {
      this.#waiters.push({ resolve, reject, since: this.#time, patience });
      this.#sweeper ??= setInterval(() => this.#sweep(), SWEEP_INTERVAL).unref();
      this.#grow();
    });
  }

  /** The next user may have it while replies are still owed: they come in order. */
  release(connection: Connection): void {
    if (connection.failure !== undefined) return;
    this.#lastHandedOut = this.#time;
    const waiter = this.#waiters.shift();
    if (waiter === undefined) this.#idle.push({ connection, since: this.#time });
    else waiter.resolve(connection);
  }

  /** Turns away all who wait. */
  dismiss(error: Error): void {
    for (let waiter = this.#waiters.shift(); waiter; waiter = this.#waiters.shift()) waiter.reject(error);
  }

  close(): void {
    this.#closed = true;
    this.dismiss(new ClosedError());
    this.#stopSweeping();
  }

  answered(request: Request, connection: Connection): void {
    this.#options.owner.answered(request, connection);
    if (connection.failure !== undefined) this.#forgetIdle(connection);
  }

  closed(error: Error, unfinished: Request[], connection: Connection): void {
    this.#open.delete(connection);
    this.#forgetIdle(connection);
    this.#options.owner.closed(error, unfinished, connection);
    // What silenced one has likely silenced the idle ones, and each would take as long to find out.
    if (error.cause instanceof TimeoutError) this.#retireIdle(Number.POSITIVE_INFINITY, error);
    this.#grow();
  }

  #forgetIdle(connection: Connection): void {
    this.#idle = this.#idle.filter((idle) => idle.connection !== connection);
  }

  #retireIdle(before: number, reason: Error): void {
    const stale = this.#idle.filter(({ since }) => since < before);
    this.#idle = this.#idle.slice(stale.length);
    for (const { connection } of stale) connection.retire(reason);
  }

  #grow(): void {
    while (this.#dialing < this.#waiters.length && this.#open.size + this.#dialing < this.#options.max) {
      this.#dialing++;
      this.#options.dialer.dial().then(
        (connection) => {
          this.#dialing--;
          if (connection.failure !== undefined) return this.#grow();
          connection.owner = this;
          this.#open.add(connection);
          this.release(connection);
        },
        (error: Error) => {
          this.#dialing--;
          // Otherwise each waiter would wait for a failure of its own.
          if (this.#open.size === 0) this.dismiss(error);
          else if (this.#dialing < this.#waiters.length) this.#waiters.shift()?.reject(error);
        },
      );
    }
  }

  #sweep(): void {
    this.#time += SWEEP_INTERVAL;
    const time = this.#time;
    if (this.#idle.length > 0 && time - (this.#idle[0]?.since ?? time) > IDLE_LIFETIME) {
      this.#retireIdle(time - IDLE_LIFETIME, new TimeoutError('The connection was idle.'));
    }
    if (this.#dialing === 0 && time - this.#lastHandedOut > SWEEP_INTERVAL) this.#dropOverdueWaiters(time);
    this.#grow();
    if (this.#open.size + this.#dialing === 0) this.#stopSweeping();
  }

  #dropOverdueWaiters(time: number): void {
    const { max, advice } = this.#options;
    const waiters = this.#waiters.toArray();
    this.#waiters = new Denque();
    for (const waiter of waiters) {
      if (time - Math.max(waiter.since, this.#lastHandedOut) <= waiter.patience) this.#waiters.push(waiter);
      else
        waiter.reject(
          new TimeoutError(`All ${max} connections stayed busy for ${waiter.patience} ms. ${advice}`),
        );
    }
  }

  #stopSweeping(): void {
    clearInterval(this.#sweeper);
    this.#sweeper = undefined;
  }
}
