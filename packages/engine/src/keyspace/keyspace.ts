import type { Int64 } from '../values/int64';
import type { Clock } from './clock';
import { Database, type KeyObserver, type Shared } from './database';
import type { Journal } from './journal';
import type { Notifier } from './notifications';

export const DATABASE_COUNT = 16;

/** Keys that expire together are removed in rounds, so that clients are served in between. */
const EXPIRIES_PER_ROUND = 10_000;

export class Keyspace implements Shared {
  readonly databases: readonly Database[];
  readonly counters = {
    changes: 0,
    hits: 0,
    misses: 0,
    expiredKeys: 0,
    expiredFields: 0,
    evictedKeys: 0,
    accesses: 0,
  };
  /** Changed keys on which clients are blocked, in the order of their changes. */
  readonly ready = new Map<string, [Database, string]>();
  readonly observers = new Set<KeyObserver>();
  readonly startedAt: number;
  now: number;
  /** Seconds since the start: small enough for V8 to store in each entry without boxing. */
  second = 0;
  loading = false;
  paused = false;
  isReplica = false;
  reading = false;
  writing = false;
  touching = true;
  journal: Journal | undefined;
  #timerAt = Infinity;
  #cancelTimer: (() => void) | undefined;

  constructor(
    readonly clock: Clock,
    readonly notifier: Notifier,
  ) {
    this.startedAt = this.now = clock.now();
    this.databases = Array.from({ length: DATABASE_COUNT }, (_, index) => new Database(index, this));
  }

  /** Reads the clock, before each atomic step. */
  tick(): void {
    this.now = this.clock.now();
    this.second = ((this.now - this.startedAt) / 1000) | 0;
  }

  /** Whether setting this expiry time deletes at once. */
  hasPassed(time: Int64): boolean {
    return time <= this.now && !this.loading;
  }

  signalReady(db: Database, key: string): void {
    this.ready.set(`${db.index} ${key}`, [db, key]);
  }

  /**
   * Ends an atomic step: serves the clients blocked on changed keys, until none is ready, and commits the
   * journal.
   */
  serveBlockedClients(): void {
    for (const [name, [db, key]] of this.ready) {
      this.ready.delete(name);
      for (const waiter of db.waiters.valuesOf(key) ?? []) waiter.retry(key);
    }
    this.journal?.commit();
  }

  expireAfter(time: Int64): void {
    if (time >= this.#timerAt) return;
    this.stop();
    this.#timerAt = Number(time);
    this.#cancelTimer = this.clock.schedule(this.#timerAt + 1, () => this.#expireRound());
  }

  unpause(): void {
    this.paused = false;
    this.resumeExpiry();
  }

  resumeExpiry(): void {
    for (const { nextDue } of this.databases) if (nextDue) this.expireAfter(nextDue.dueAt as Int64);
  }

  stop(): void {
    this.#cancelTimer?.();
    this.#timerAt = Infinity;
  }

  #expireRound(): void {
    this.stop();
    if (this.paused || this.isReplica) return;
    this.tick();
    let budget = EXPIRIES_PER_ROUND;
    for (const db of this.databases) {
      for (let entry = db.nextDue; entry; entry = db.nextDue) {
        const dueAt = entry.dueAt as Int64;
        if (dueAt >= this.now || budget-- <= 0) {
          this.expireAfter(dueAt);
          break;
        }
        db.peek(entry.key);
      }
    }
    this.serveBlockedClients();
  }
}
