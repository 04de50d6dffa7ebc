import type { Client } from '../../client/client';
import { now } from '../../timers';
import type { Tx } from '../../transactions/tx';
import { assertFormat } from '../stored-format';

const FORMAT = 'pipewatch-lock/1';
/** The last token outlives its lease by this long, so that tokens rise even if the server's clock is set back. */
const TOKEN_MEMORY = 60 * 60 * 1000;
/** How long a waiter's place at the front lasts, unless it asks again. */
const RESERVATION = 1000;

/** The lock was taken. */
export interface Grant {
  token: number;
  /** A moment on the local clock that is no later than the start of the lease on the server's. */
  since: number;
}

interface State {
  /** The server's clock, in milliseconds and in microseconds. */
  time: number;
  micros: number;
  token: number;
  /** Undefined once its time has run out, as is `next`. */
  holder: string | undefined;
  next: string | undefined;
  nextUntil: number;
}

/** One contender's transactions on a lock's key. All of a lock is in that one hash, and so in one slot. */
export class Contender {
  readonly #id = crypto.randomUUID();
  readonly #key: string;
  /** The key may name this contender, as its holder or as next in line. */
  mayHaveWritten = false;

  constructor(
    readonly redis: Client,
    readonly name: string,
    readonly ttl: number,
  ) {
    this.#key = `pipewatch:lock:${name}`;
  }

  /** Takes the lock if it is free. Otherwise, with `reserve`, asks to be next, so that others cannot starve it. */
  async take(reserve: boolean, signal: AbortSignal | undefined): Promise<Grant | undefined> {
    const key = this.#key;
    const id = this.#id;
    let grant: Grant | undefined;
    const decide = async (tx: Tx) => {
      grant = undefined;
      const since = now();
      const { time, micros, token, holder, next = id, nextUntil } = await this.#read(tx);
      if (holder === undefined ? next === id : holder === id) {
        // The clock keeps tokens rising when the key has expired or was lost.
        grant = { token: Math.max(token + 1, micros), since };
        this.mayHaveWritten = true;
        return this.#extend(tx, time)
          .hset(key, { format: FORMAT, holder: id, token: grant.token })
          .hdel(key, 'next', 'nextUntil');
      }
      if (!reserve || next !== id || nextUntil > time + RESERVATION / 2) return undefined;
      this.mayHaveWritten = true;
      return tx.multi().hset(key, { next: id, nextUntil: time + RESERVATION });
    };
    await this.redis.with({ signal }).watch(key, decide, { once: true });
    return grant;
  }

  /** Starts the lease afresh, and gives a time as in `Grant`. Undefined if the lock is not this contender's. */
  renew(): Promise<number | undefined> {
    let since: number;
    // No once: a renewal counts only when it is confirmed, and making it twice does no harm.
    return this.redis
      .watch(this.#key, async (tx) => {
        since = now();
        const { time, holder } = await this.#read(tx);
        return holder === this.#id ? this.#extend(tx, time) : undefined;
      })
      .then((replies) => replies && since);
  }

  /** Gives up the lock or the place in line, and nobody else's. True if it held the lock. */
  async withdraw(): Promise<boolean> {
    const key = this.#key;
    let wasHolder = false;
    const decide = async (tx: Tx) => {
      const { holder, next } = await this.#read(tx);
      wasHolder = holder === this.#id;
      if (wasHolder) return tx.multi().hdel(key, 'holder', 'until').pexpire(key, TOKEN_MEMORY);
      return next === this.#id ? tx.multi().hdel(key, 'next', 'nextUntil') : undefined;
    };
    await this.redis.watch(key, decide, { once: true });
    return wasHolder;
  }

  #extend(tx: Tx, time: number) {
    return tx
      .multi()
      .hset(this.#key, 'until', time + this.ttl)
      .pexpire(this.#key, this.ttl + TOKEN_MEMORY);
  }

  async #read(tx: Tx): Promise<State> {
    const [hash, { seconds, microseconds }] = await Promise.all([tx.hgetall(this.#key), tx.time()]);
    assertFormat(this.#key, hash, FORMAT);
    const micros = seconds * 1e6 + microseconds;
    const time = Math.floor(micros / 1000);
    const nextUntil = Number(hash.nextUntil ?? 0);
    return {
      time,
      micros,
      token: Number(hash.token ?? 0),
      holder: Number(hash.until) >= time ? hash.holder : undefined,
      next: nextUntil >= time ? hash.next : undefined,
      nextUntil,
    };
  }
}
