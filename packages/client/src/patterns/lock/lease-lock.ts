import type { Client } from '../../client/client';
import type { Format } from '../../commands/public-types';
import { AbortError, TimeoutError, UsageError } from '../../errors';
import { anInteger, aSignal, checkOptions, oneOf, refuseSurplus } from '../../options-check';
import { retryDelay } from '../../retry';
import { MAX_DELAY, now, sleep } from '../../timers';
import type { Eviction } from '../../transactions/options';
import { checkClient } from '../check-client';
import { LeaseLostError, type LockLease, RenewingLease } from './lease';
import { Contender, type Grant } from './store';
import { LockWaiters } from './waiters';

const DEFAULT_TTL = 30_000;
const DEFAULT_WAIT = 60_000;
const MAX_POLL = 50;
/** A contender that has waited this long asks to be next. */
const PATIENCE = 200;

export interface LockOptions {
  /** Milliseconds that a lease lasts unless renewed: how long a dead holder blocks others. Default 30,000. */
  ttl?: number | undefined;
  /** `'accept'` allows a server that may evict any key, and with it the lock. Default `'refuse'`. */
  eviction?: Eviction | undefined;
}

export interface AcquireOptions {
  /** Milliseconds to wait for the lock. Default 60,000. */
  wait?: number | undefined;
  /** Ends the wait. It has no effect once the lock is held. */
  signal?: AbortSignal | undefined;
}

/** A lock that one holder has at a time, across processes. It is not reentrant. */
export interface LeaseLock {
  /** Waits for the lock. Rejects with `TimeoutError` if it stays taken. */
  acquire(options?: AcquireOptions): Promise<LockLease>;
  /** Takes the lock if it is free, and gives null if not. */
  tryAcquire(): Promise<LockLease | null>;
  /** Runs `work` under the lock. Rejects with `LeaseLostError` if the lease did not last until its end. */
  run<T>(work: (lease: LockLease) => T | Promise<T>, options?: AcquireOptions): Promise<T>;
}

const waitersByClient = new WeakMap<object, LockWaiters>();

/** The lock called `name`. Nothing is sent until it is acquired. */
export function leaseLock<F extends Format>(
  client: Client<F>,
  name: string,
  options: LockOptions = {},
  ...surplus: []
): LeaseLock {
  checkClient(client, "leaseLock(redis, 'report')");
  refuseSurplus('leaseLock(client, name, options)', surplus);
  if (typeof name !== 'string' || name === '') throw new UsageError('leaseLock() takes a client and a name.');
  checkOptions('leaseLock()', options, {
    ttl: anInteger(100, MAX_DELAY),
    eviction: oneOf('refuse', 'accept'),
  });
  const { ttl = DEFAULT_TTL, eviction = 'refuse' } = options;
  const redis = (client as Client).with({ binary: false, bigint: false, cache: false, readFrom: 'primary' });
  const waiters = waitersByClient.get(redis.root) ?? new LockWaiters();
  waitersByClient.set(redis.root, waiters);
  const id = JSON.stringify([redis.callOptions.keyPrefix, name]);

  async function obtain(wait: number, signal?: AbortSignal): Promise<LockLease | null> {
    const giveUpAt = now() + wait;
    const endTurn = await waiters.turn(id, wait, signal);
    if (endTurn === undefined) return null;
    const contender = new Contender(redis, name, ttl, eviction);
    const withdraw = async (): Promise<void> => {
      // If this fails too, what it wrote runs out by itself.
      await contender.withdraw().catch(() => {});
    };
    try {
      const grant = await contend(contender, giveUpAt, signal);
      if (grant !== undefined) return new RenewingLease(contender, grant, endTurn);
      await withdraw();
      endTurn();
      return null;
    } catch (error) {
      void withdraw();
      endTurn();
      throw error;
    }
  }

  async function acquire(options: AcquireOptions = {}, ...more: []): Promise<LockLease> {
    refuseSurplus('acquire(options)', more);
    checkOptions('acquire()', options, { wait: anInteger(0, MAX_DELAY), signal: aSignal });
    const { wait = DEFAULT_WAIT, signal } = options;
    const lease = await obtain(wait, signal);
    if (lease !== null) return lease;
    if (signal?.aborted) throw new AbortError(signal.reason);
    throw new TimeoutError(
      `The lock "${name}" was not obtained within ${wait} ms. It is not reentrant: its own holder waits too.`,
    );
  }

  return {
    acquire,
    async tryAcquire(...more: []) {
      refuseSurplus('tryAcquire()', more, ' To wait, use acquire().');
      return await obtain(0);
    },
    async run(work, options, ...more: []) {
      refuseSurplus('run(work, options)', more);
      if (typeof work !== 'function') throw new UsageError('run() takes a function: (lease) => result.');
      const lease = await acquire(options);
      try {
        const result = await work(lease);
        const loss: unknown = lease.signal.reason;
        if (await lease.release()) return result;
        throw new LeaseLostError(name, 'its lease ended before the work did', loss);
      } finally {
        await lease.release();
      }
    },
  };
}

async function contend(
  contender: Contender,
  giveUpAt: number,
  signal?: AbortSignal,
): Promise<Grant | undefined> {
  const reserveAt = now() + PATIENCE;
  let slowGrants = 0;
  for (let tries = 1; ; tries++) {
    const grant = await contender.take(now() >= reserveAt, signal);
    // Settling a lost reply can use up the lease. Taking it again starts a new one.
    if (grant !== undefined && now() - grant.since < contender.ttl / 2) return grant;
    if (grant !== undefined && ++slowGrants === 1) continue;
    const left = giveUpAt - now();
    if (left <= 0) return undefined;
    await sleep(Math.min(left, retryDelay(tries, { first: 2, longest: MAX_POLL })), signal);
  }
}
