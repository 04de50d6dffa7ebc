import type { Client } from '../../client/client';
import { now } from '../../timers';
import type { Eviction } from '../../transactions/options';
import { assertFormat } from '../stored-format';

const FORMAT = 'pipewatch-lock/1';
const KEY_PREFIX = 'pipewatch:lock:';
/** Every holder and its lock, scored by when its first lease ends. No lock has an empty name. */
const HOLDERS = KEY_PREFIX;
/** The last token outlives its lease by this long, so that tokens rise even if the server's clock is set back. */
const TOKEN_MEMORY = 60 * 60 * 1000;
/** How long a waiter's claim to be next lasts, unless it asks again. */
const RESERVATION = 1000;
const FIELDS = ['format', 'token', 'holder', 'until', 'next', 'nextUntil'];

const ignore = (): void => {};

/** The lock was taken. */
export interface Grant {
  token: number;
  /** A moment on the local clock that is no later than the start of the lease on the server's. */
  since: number;
}

interface State {
  hash: Record<string, string>;
  /** The server's clock, in milliseconds and in microseconds. */
  time: number;
  micros: number;
  /** Undefined once the lease has run out. Likewise `next`, once the claim to be next has. */
  holder: string | undefined;
  next: string | undefined;
}

async function readLock(redis: Client, key: string, eviction?: Eviction): Promise<State> {
  const [hash, { seconds, microseconds }] = await redis.atomic().hgetall(key).time().exec({ eviction });
  assertFormat(key, hash, FORMAT);
  const micros = seconds * 1e6 + microseconds;
  const time = Math.floor(micros / 1000);
  const holder = Number(hash.until) >= time ? hash.holder : undefined;
  return { hash, time, micros, holder, next: Number(hash.nextUntil) >= time ? hash.next : undefined };
}

/** Starts a transaction that commits only if these fields are still as they were read. */
function ifUnchanged(redis: Client, key: string, { hash }: State, fields = FIELDS) {
  return redis
    .atomic()
    .hmget(key, fields)
    .expect(fields.map((field) => hash[field] ?? null));
}

/**
 * A held lock's key has no expiry, so that no `volatile-*` policy evicts it. This sets one on the keys of a
 * few holders that died, which nobody might ever ask for again.
 */
async function expireAbandoned(redis: Client, time: number): Promise<void> {
  for (const member of await redis.zrangebyscore(HOLDERS, 0, `(${time}`, 'LIMIT', 0, 8)) {
    const gap = member.indexOf(' ');
    const key = KEY_PREFIX + member.slice(gap + 1);
    const state = await readLock(redis, key).catch((error) => {
      // Something else has the key now.
      if (error.name !== 'UsageError' && error.cause?.code !== 'WRONGTYPE') throw error;
    });
    if (state?.holder === member.slice(0, gap)) {
      await redis.zadd(HOLDERS, 'XX', state.hash.until as `${number}`, member);
      continue;
    }
    if (state !== undefined && state.holder === undefined) {
      await ifUnchanged(redis, key, state, ['until']).pexpire(key, TOKEN_MEMORY).tryExec();
    }
    await redis.zrem(HOLDERS, member);
  }
}

/** A request that was aborted must still free its lock. A closing client takes calls only through the view given. */
function withoutSignals(redis: Client): Client {
  const { signals, ...options } = redis.callOptions;
  return signals === undefined || redis.status === 'closing'
    ? redis
    : (redis.root.with(options) as unknown as Client);
}

/** One contender's transactions on a lock's key. All of a lock is in that one hash, and so in one slot. */
export class Contender {
  readonly #id = crypto.randomUUID();
  readonly #key: string;
  readonly #eviction: Eviction;
  #mayHold = false;
  #mayBeNext = false;

  constructor(
    readonly redis: Client,
    readonly name: string,
    readonly ttl: number,
    eviction: Eviction,
  ) {
    this.#key = KEY_PREFIX + name;
    this.#eviction = eviction;
  }

  /** Takes the lock if it is free. Otherwise, with `reserve`, asks to be next, so that others cannot starve it. */
  async take(reserve: boolean, signal: AbortSignal | undefined): Promise<Grant | undefined> {
    const [key, id] = [this.#key, this.#id];
    const redis = signal === undefined ? this.redis : this.redis.with({ signal });
    for (;;) {
      const since = now();
      const state = await readLock(redis, key, this.#eviction);
      const { hash, time, holder, next = id } = state;
      if (holder === undefined ? next !== id : holder !== id) {
        if (!reserve || next !== id || Number(hash.nextUntil) > time + RESERVATION / 2) return undefined;
        this.#mayBeNext = true;
        const reservation = { next: id, nextUntil: time + RESERVATION };
        await ifUnchanged(redis, key, state).hset(key, reservation).tryExec({ once: true });
        return undefined;
      }
      // The clock keeps tokens rising when the key has expired or was lost.
      const token = Math.max(Number(hash.token ?? 0) + 1, state.micros);
      const until = time + this.ttl;
      this.#mayHold = true;
      this.redis.zadd(HOLDERS, until, `${id} ${this.name}`).catch(ignore);
      expireAbandoned(this.redis, time).catch(ignore);
      const { ok } = await ifUnchanged(redis, key, state)
        .hset(key, { format: FORMAT, holder: id, token, until })
        .hdel(key, 'next', 'nextUntil')
        .persist(key)
        .tryExec({ once: true });
      if (!ok) continue;
      this.#mayBeNext = false;
      return { token, since };
    }
  }

  /** Starts the lease afresh, and gives a time as in `Grant`. Undefined if the lock is not this contender's. */
  async renew(): Promise<number | undefined> {
    const key = this.#key;
    for (;;) {
      const since = now();
      const state = await readLock(this.redis, key);
      if (state.holder !== this.#id) return undefined;
      // No once: a renewal counts only when it is confirmed. PERSIST goes first, as a full server allows it.
      const { ok } = await ifUnchanged(this.redis, key, state, ['holder', 'until'])
        .persist(key)
        .hset(key, 'until', state.time + this.ttl)
        .tryExec();
      if (ok) return since;
    }
  }

  /** Gives up the lock or the claim to be next, and nobody else's. True if it held the lock. */
  async withdraw(): Promise<boolean> {
    const [key, id] = [this.#key, this.#id];
    // After `ttl` the lease has run out anyway, so waiting longer is of no use.
    const redis = withoutSignals(this.redis).with({ timeout: this.ttl });
    const ifOwn = (field: string) => redis.atomic().hget(key, field).expect(id);
    const [freed] = await Promise.all([
      this.#mayHold &&
        ifOwn('holder').hdel(key, 'holder', 'until').pexpire(key, TOKEN_MEMORY).tryExec({ once: true }),
      this.#mayBeNext && ifOwn('next').hdel(key, 'next', 'nextUntil').tryExec({ once: true }),
    ]);
    if (this.#mayHold) redis.zrem(HOLDERS, `${id} ${this.name}`).catch(ignore);
    return freed !== false && freed.ok;
  }
}
