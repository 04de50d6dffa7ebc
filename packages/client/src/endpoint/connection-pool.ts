import Denque from 'denque';
import { type AbortListener, addAbortListener, removeAbortListener } from '../abort';
import type { Connection } from '../connection/connection';
import type { ConnectionOwner } from '../connection/owner';
import type { Request } from '../connection/request';
import { Deadline } from '../deadline';
import { ClosedError, TimeoutError } from '../errors';
import { isServerFull, retryDelay } from '../retry';
import { now } from '../timers';
import type { Dialer } from './dialer';
import { checkAfterRest, hasRested } from './idle-check';

const IDLE_LIFETIME = 30_000;
/** On a server at `maxclients`, an idle connection keeps another client out. */
const CROWDED_IDLE_LIFETIME = 100;

interface Waiter extends AbortListener {
  isSettled: boolean;
  settle(outcome: Connection | Error): void;
}

export interface PoolOptions {
  dialer: Dialer;
  max: number;
  /** Completes the message for a caller who waited in vain. */
  advice: string;
  owner: ConnectionOwner;
}

/** Connections that one user at a time has to itself. They are opened on demand and closed when long idle. */
export class ConnectionPool implements ConnectionOwner {
  readonly #options: PoolOptions;
  readonly #open = new Set<Connection>();
  /** The most recently used last. */
  #idle: { connection: Connection; expiry: Deadline<Connection> }[] = [];
  /**
   * A waiter that gave up is removed when it reaches the front, so the first waiter is always still waiting.
   */
  readonly #waiters = new Denque<Waiter>();
  #dialing = 0;
  /** Dials that failed since the last that did not. While there are any, the pool dials one at a time. */
  #failures = 0;
  #dialError: Error | undefined;
  /** Set during the pause after a failed dial. */
  #pause: Deadline | undefined;
  #servedAt = 0;
  /** How many open connections have timed out. */
  #timeouts = 0;
  #crowdedAt = Number.NEGATIVE_INFINITY;
  #owesSpare = false;
  #isClosed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  get hasWaiters(): boolean {
    return !this.#waiters.isEmpty();
  }

  /** Fails only if nobody at all is served for `patience` ms: a long queue that moves is no fault. */
  acquire(patience: number, signal?: AbortSignal): Connection | Promise<Connection> {
    if (this.#isClosed || signal?.aborted) return Promise.reject(new ClosedError());
    const idle = this.#idle.pop();
    if (idle === undefined) return this.#wait(patience, signal);
    const { connection, expiry } = idle;
    expiry.clear();
    if (connection.failure !== undefined) return this.acquire(patience, signal);
    if (!hasRested(connection)) return connection;
    return checkAfterRest(connection).then(() =>
      connection.failure ? this.acquire(patience, signal) : connection,
    );
  }

  /** The next user may have it while replies are still owed: they come in order. */
  release(connection: Connection): void {
    if (connection.failure !== undefined) return;
    this.#servedAt = now();
    if (this.#owesSpare && this.#open.size > 1) {
      this.#owesSpare = false;
      retireSpare(connection);
    } else if (this.hasWaiters) {
      this.#waiters.peekFront()?.settle(connection);
    } else {
      const isCrowded = this.#servedAt - this.#crowdedAt < IDLE_LIFETIME;
      const expiry = new Deadline(isCrowded ? CROWDED_IDLE_LIFETIME : IDLE_LIFETIME, retireSpare, connection);
      this.#idle.push({ connection, expiry });
    }
  }

  /** The server is at `maxclients`. Gives up the idle connections, or else the next that is released. */
  makeRoom(): void {
    this.#crowdedAt = now();
    this.#owesSpare = this.#idle.length === 0 && this.#open.size > 1;
    this.#retireIdle();
    this.#pauseDialing();
  }

  close(): void {
    this.#isClosed = true;
    this.#pause?.clear();
    this.#dismiss(new ClosedError());
  }

  answered(request: Request, connection: Connection): void {
    this.#options.owner.answered(request, connection);
  }

  closed(error: Error, unanswered: Request[], connection: Connection): void {
    this.#open.delete(connection);
    const at = this.#idle.findIndex((idle) => idle.connection === connection);
    if (at >= 0) this.#idle.splice(at, 1)[0]?.expiry.clear();
    this.#options.owner.closed(error, unanswered, connection);
    // After one connection has timed out, the idle ones are likely dead too, and each would take as long to
    // fail.
    if (error.cause instanceof TimeoutError) {
      this.#timeouts++;
      this.#retireIdle();
    }
    this.#grow();
  }

  #wait(patience: number, signal: AbortSignal | undefined): Promise<Connection> {
    return new Promise((resolve, reject) => {
      const check = (): void => {
        const left = this.#servedAt + patience - now();
        // A dial that is under way has its own limit, and its error says more.
        if (left > 0 || this.#dialing > 0) deadline = new Deadline(Math.max(left, retryDelay(1)), check);
        else waiter.settle(this.#exhausted(patience));
      };
      let deadline = new Deadline(patience, check);
      const waiter: Waiter = {
        isSettled: false,
        aborted: () => waiter.settle(new ClosedError()),
        settle: (outcome) => {
          waiter.isSettled = true;
          while (this.#waiters.peekFront()?.isSettled) this.#waiters.shift();
          deadline.clear();
          if (signal) removeAbortListener(signal, waiter);
          if (outcome instanceof Error) reject(outcome);
          else resolve(outcome);
        },
      };
      if (signal) addAbortListener(signal, waiter);
      this.#waiters.push(waiter);
      this.#grow();
    });
  }

  #exhausted(patience: number): Error {
    const { max, advice } = this.#options;
    if (this.#dialError !== undefined && this.#open.size < max) return this.#dialError;
    return new TimeoutError(`All ${max} connections stayed busy for ${patience} ms. ${advice}`);
  }

  #dismiss(error: Error): void {
    while (this.hasWaiters) this.#waiters.peekFront()?.settle(error);
  }

  #retireIdle(): void {
    for (const { connection, expiry } of this.#idle.splice(0)) {
      expiry.clear();
      retireSpare(connection);
    }
  }

  #grow(): void {
    if (this.#pause !== undefined) return;
    const { max, dialer } = this.#options;
    const wanted = Math.min(this.#waiters.length, max - this.#open.size, this.#failures > 0 ? 1 : max);
    const timeouts = this.#timeouts;
    for (; this.#dialing < wanted; this.#dialing++) {
      dialer.dial().then(
        (connection) => this.#dialed(connection),
        (error: Error) => this.#dialFailed(error, timeouts < this.#timeouts),
      );
    }
  }

  #dialed(connection: Connection): void {
    this.#dialing--;
    this.#dialError = undefined;
    if (now() - this.#crowdedAt > IDLE_LIFETIME) this.#failures = 0;
    if (connection.failure === undefined) {
      connection.handTo(this);
      this.#open.add(connection);
      this.release(connection);
    }
    this.#grow();
  }

  #dialFailed(error: Error, isOutdated: boolean): void {
    this.#dialing--;
    // A dial that began before a connection timed out may have died with it, and a new dial may still work.
    if (isOutdated) {
      this.#grow();
      return;
    }
    this.#failures++;
    this.#dialError = error;
    this.#pauseDialing();
    // While any connection is open or on its way, the waiters take turns at it.
    if (this.#open.size === 0 && !(isServerFull(error) && this.#dialing > 0)) this.#dismiss(error);
  }

  #pauseDialing(): void {
    if (this.#isClosed) return;
    this.#pause?.clear();
    this.#pause = new Deadline(retryDelay(Math.max(this.#failures, 1)), () => {
      this.#pause = undefined;
      this.#grow();
    });
  }
}

function retireSpare(connection: Connection): void {
  connection.retire(new TimeoutError('The connection was idle.'));
}
