import { setImmediate, setTimeout } from 'node:timers/promises';
import { type Client, defineScript } from '@pipewatch/client';
import { seededRandom } from './seeded-random';

/** The clients' `silenceTimeout`, and so the documented bound on staleness. */
export const MAX_STALENESS = 300;
const TTL = 20;

const setByScript = defineScript("return redis.call('SET', ARGV[1], ARGV[2])");

type Road = [keepsItsPlace: boolean, write: (redis: Client, key: string, value: string) => Promise<unknown>];
const DECLARED_ROADS: Road[] = [
  [true, (redis, key, value) => redis.set(key, value)],
  [true, (redis, key, value) => redis.pipeline().set(key, value).exec()],
  [true, (redis, key, value) => redis.multi().set(key, value).exec()],
  [true, (redis, key, value) => redis.atomic().set(key, value).exec()],
  [true, (redis, key, value) => redis.run(setByScript, [key], [key, value])],
  [false, (redis, key, value) => redis.watch(key, (tx) => tx.multi().set(key, value))],
  [false, (redis, key, value) => redis.update(key, () => value)],
];
/** Not for a slot that is moving: a script that writes an undeclared key can then leave it on both nodes. */
const ROADS: Road[] = [
  ...DECLARED_ROADS,
  [true, (redis, key, value) => redis.run(setByScript, [`${key}:other`], [key, value])],
];

/** One value of a key. A key has one write at a time, so its versions are in order. */
interface Version {
  value: string | null;
  /** For each client, the time from which its cached reads must give this version or a later one. */
  dueAt: number[];
}

export interface CacheModelSetup {
  clients: Client[];
  seed: number;
  writes: number;
  /** Each is run now and then, while reads and writes go on. */
  faults: (() => unknown)[];
  faultsMoveSlots?: boolean;
  /** Flushes through a client that no fault reaches. */
  flush(): Promise<unknown>;
}

/** Writes by every road while each client reads through its cache. Gives the reads that were staler than allowed. */
export async function runCacheModel(setup: CacheModelSetup) {
  const { clients, seed, writes, faults, faultsMoveSlots, flush } = setup;
  const random = seededRandom(seed);
  const pick = <T>(items: readonly T[]): T => items[Math.floor(random() * items.length)] as T;
  const keys = ['a', 'b', 'c', 'd'].map((tag) => `{${tag}}:${seed}`);
  const history = new Map<string, Version[]>(keys.map((key) => [key, [{ value: null, dueAt: [] }]]));
  const reads: { client: number; key: string; at: number; value: string | null; versions: number }[] = [];

  function addVersion(key: string, value: string | null): Version {
    const version = { value, dueAt: clients.map(() => Number.POSITIVE_INFINITY) };
    history.get(key)?.push(version);
    return version;
  }

  async function read(client: number, key: string): Promise<void> {
    const cached = (clients[client] as Client).with({ cache: true });
    const asked = random() < 0.3 ? [key, pick(keys)] : [key];
    const at = performance.now();
    const reply = asked.length > 1 ? cached.mget(asked) : cached.get(key).then((value) => [value]);
    for (const [index, value] of (await reply.catch(() => [])).entries()) {
      const name = asked[index] as string;
      reads.push({ client, key: name, at, value, versions: history.get(name)?.length ?? 0 });
    }
  }

  /** Others must see a write within the bound, and at once after a round trip of their own. */
  async function written(key: string, version: Version): Promise<void> {
    const bound = performance.now() + MAX_STALENESS;
    version.dueAt = version.dueAt.map((due) => Math.min(due, bound));
    const client = Math.floor(random() * clients.length);
    if ((await clients[client]?.exists(key).catch(() => undefined)) === undefined) return;
    version.dueAt[client] = Math.min(version.dueAt[client] as number, performance.now());
    await read(client, key);
  }

  async function write(key: string, value: string, slotMove: unknown): Promise<void> {
    const client = Math.floor(random() * clients.length);
    const redis = clients[client] as Client;
    const expires = random() < 0.1;
    const version = addVersion(key, value);
    const expiry = expires ? addVersion(key, null) : undefined;
    for (let isDone = false; !isDone; ) {
      const [keepsItsPlace, send]: Road = expires
        ? [true, () => redis.set(key, value, 'PX', TTL)]
        : pick(slotMove === undefined ? ROADS : DECLARED_ROADS);
      const calledAt = performance.now();
      const [outcome] = await Promise.allSettled([send(redis, key, value), read(client, key)]);
      isDone = outcome.status === 'fulfilled';
      if (isDone) version.dueAt[client] = keepsItsPlace ? calledAt : performance.now();
    }
    // MIGRATE sends the time that a key has left, so the key gains the time that it is on its way.
    if (expires) await slotMove;
    const expiresBy = performance.now() + TTL + 2;
    await Promise.all([read(client, key), written(key, version)]);
    if (expiry === undefined) return;
    // A client that has not yet heard of the write may still give the version before it.
    expiry.dueAt = version.dueAt.map((due) => Math.max(due, expiresBy));
    await setTimeout(expiresBy - performance.now() + 2);
    await read(client, key);
  }

  let isWriting = true;
  const readers = clients.map(async (_, client) => {
    for (; isWriting; await setImmediate()) await read(client, pick(keys));
  });
  for (let count = 0; count < writes; ) {
    const fault = random() < 0.3 ? pick(faults)() : undefined;
    const slotMove = faultsMoveSlots ? fault : undefined;
    const writers = keys.map(async (key) => {
      for (let turn = 0; turn < 3; turn++) await write(key, `${++count}`, slotMove);
    });
    await Promise.all([...writers, fault]);
    if (random() > 0.15) continue;
    const flushed = keys.map((key) => addVersion(key, null));
    await flush();
    await Promise.all(keys.map((key, index) => written(key, flushed[index] as Version)));
  }
  isWriting = false;
  await Promise.all(readers);

  const stale = reads.filter(({ client, key, at, value, versions }) => {
    const known = (history.get(key) as Version[]).slice(0, versions);
    const oldestAllowed = known.findLastIndex(({ dueAt }) => (dueAt[client] ?? 0) <= at);
    return !known.slice(oldestAllowed).some((version) => version.value === value);
  });
  const hits = clients.reduce((sum, { cacheStats }) => sum + cacheStats.hits, 0);
  return { stale, reads: reads.length, hits };
}
