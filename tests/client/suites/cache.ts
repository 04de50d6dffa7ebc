import { type Client, defineScript } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, times } from '../../support/clients';

const setUndeclared = defineScript("return redis.call('SET', ARGV[1], ARGV[2])");

type Write = (redis: Client, key: string, other: string) => Promise<unknown>;

/** They keep their place among the client's calls, so they need not be awaited. */
const ORDERED_WRITES: Record<string, Write> = {
  command: (redis, key) => redis.set(key, 'new'),
  'key given as bytes': (redis, key) => redis.call('SET', Buffer.from(key), 'new'),
  pipeline: (redis, key) => redis.pipeline().set(key, 'new').exec(),
  multi: (redis, key) => redis.multi().set(key, 'new').exec(),
  'multi with once': (redis, key) => redis.multi().set(key, 'new').exec({ once: key }),
  atomic: (redis, key) => redis.atomic().set(key, 'new').exec(),
  'script that does not declare the key': (redis, key, other) =>
    redis.run(setUndeclared, [other], [key, 'new']),
};

const OTHER_WRITES: Record<string, Write> = {
  watch: (redis, key) => redis.watch(key, (tx) => tx.multi().set(key, 'new')),
  'watch with a script': (redis, key, other) =>
    redis.watch(other, (tx) => tx.multi().run(setUndeclared, [other], [key, 'new'])),
  update: (redis, key) => redis.update(key, () => 'new'),
};

export function cacheSuite(connect: Connect): void {
  function scene(options?: Parameters<Connect>[0]) {
    const redis = connect(options);
    const [key, other, third] = freshKeys();
    return { redis, cached: redis.with({ cache: true }), key, other, third };
  }

  test('a repeated read is a hit, and concurrent misses share one read', async () => {
    const { redis, cached, key } = scene();
    await redis.set(key, 'value');
    expect(await Promise.all(times(50, () => cached.get(key)))).toEqual(times(50, () => 'value'));
    expect(await cached.get(key)).toBe('value');
    expect(redis.cacheStats).toMatchObject({ hits: 50, misses: 1, entries: 1 });
  });

  test.for(Object.entries(ORDERED_WRITES))('an unawaited %s is read at once', async ([, write]) => {
    const { redis, cached, key, other } = scene();
    await redis.set(key, 'old');
    await cached.get(key);
    const [before, , after] = await Promise.all([cached.get(key), write(redis, key, other), cached.get(key)]);
    expect([before, after, await cached.get(key)]).toEqual(['old', 'new', 'new']);
  });

  test.for(Object.entries(ORDERED_WRITES))(
    'a miss from before a %s is not shared after it',
    async ([, write]) => {
      const { redis, cached, key, other } = scene();
      await redis.set(key, 'old');
      const [before, , after] = await Promise.all([
        cached.get(key),
        write(redis, key, other),
        cached.get(key),
      ]);
      expect([before, after, await cached.get(key)]).toEqual(['old', 'new', 'new']);
    },
  );

  test.for(Object.entries(OTHER_WRITES))(
    'the write of a %s is read as soon as it is answered',
    async ([, write]) => {
      const { redis, cached, key, other } = scene();
      for (let round = 0; round < 20; round++) {
        await redis.set(key, 'old');
        await cached.get(key);
        await write(redis, key, other);
        expect(await cached.get(key)).toBe('new');
      }
    },
  );

  test("another client's write is seen, even by a loop that does nothing but hit", async () => {
    const { redis, cached, key } = scene({ keyPrefix: 'app:' });
    await redis.set(key, 'old');
    await cached.get(key);
    void connect().set(`app:${key}`, 'new');
    while ((await cached.get(key)) === 'old');
    expect(redis.cacheStats.misses).toBe(2);
  });

  test('an entry ends with its key', async () => {
    const { redis, cached, key } = scene();
    await redis.set(key, 'value', 'PX', 80);
    const expired = performance.now() + 82;
    for (let value: unknown = 'value'; value !== null; ) {
      const isLate = performance.now() > expired;
      value = await cached.get(key);
      if (isLate) expect(value).toBeNull();
    }
  });

  test.for(['hget', 'hgetall', 'hvals'] as const)(
    'an entry of %s ends with a field',
    async (method, { skip }) => {
      const { redis, cached, key } = scene();
      await redis.hset(key, { brief: 'soon gone', lasting: 'x' });
      await redis.hpexpire(key, 80, 'FIELDS', ['brief']).catch(() => skip());
      const expired = performance.now() + 82;
      const read = () => (method === 'hget' ? cached.hget(key, 'brief') : cached[method](key));
      for (let hasField = true; hasField; ) {
        const isLate = performance.now() > expired;
        const { hits } = redis.cacheStats;
        hasField = JSON.stringify(await read()).includes('soon gone');
        if (isLate && redis.cacheStats.hits > hits) expect(hasField).toBe(false);
      }
    },
  );

  test('a caller cannot spoil an entry', async () => {
    const { redis, cached, key, other, third } = scene();
    await redis.multi().rpush(key, ['a', 'b']).hset(other, { a: 1 }).set(third, 'abc').exec();
    const bytes = cached.with({ binary: true });
    for (let round = 0; round < 3; round++) {
      const replies = await Promise.all([cached.lrange(key, 0, -1), cached.hgetall(other), bytes.get(third)]);
      expect(replies).toEqual([['a', 'b'], { a: '1' }, Buffer.from('abc')]);
      replies[0].pop();
      replies[1].a = 'spoilt';
      replies[2]?.fill(0);
    }
    expect(await cached.get(third)).toBe('abc');
    expect(await cached.with({ bigint: true }).llen(key)).toBe(2n);
    expect(await cached.llen(key)).toBe(2);
    expect(redis.cacheStats).toMatchObject({ hits: 7, misses: 5 });
  });

  test('MGET fetches only the keys that it lacks, and gives null for another type', async () => {
    const { redis, cached, key, other, third } = scene();
    await redis.multi().set(key, 'a').set(other, 'b').rpush(third, 'c').exec();
    await cached.get(key);
    expect(await cached.mget([key, other, third])).toEqual(['a', 'b', null]);
    expect(redis.cacheStats).toMatchObject({ hits: 1, misses: 3, entries: 2 });
    await expect(cached.get(third)).rejects.toMatchObject({ code: 'WRONGTYPE' });
  });

  test('MGET shares its entries with GET, and its read with the same MGET', async () => {
    const { redis, cached, key, other, third } = scene();
    await redis.mset({ [key]: 'a', [other]: 'b', [third]: 'c' });
    const replies = await Promise.all(times(3, () => cached.mget(key, other)));
    expect(replies).toEqual(times(3, () => ['a', 'b']));
    expect([await cached.get(other), await cached.get(third)]).toEqual(['b', 'c']);
    expect(await cached.mget(third, key, key)).toEqual(['c', 'a', 'a']);
    expect(redis.cacheStats).toMatchObject({ hits: 8, misses: 3, entries: 3 });
  });

  test.for(Object.entries(ORDERED_WRITES))(
    'an MGET that hits in part does not see a later %s',
    async ([, write]) => {
      const { redis, cached, key, other } = scene();
      await redis.mset({ [key]: 'old', [other]: 'b' });
      await cached.get(key);
      const read = () => cached.mget(key, other);
      const [before, , after] = await Promise.all([read(), write(redis, key, other), read()]);
      expect([...before, ...after]).toEqual(['old', 'b', 'new', 'b']);
    },
  );

  test('an MGET of more keys than the cache holds leaves the cache as it is', async () => {
    const { redis, cached, key } = scene({ maxCacheBytes: 10_000 });
    const keys = times(100, (index) => `${index}:${key.replace(/[{}]/g, '')}`);
    await Promise.all([key, ...keys].map((name) => redis.set(name, name)));
    await cached.get(key);
    expect(await cached.mget(keys)).toEqual(keys);
    expect(redis.cacheStats).toMatchObject({ misses: 101, entries: 1 });
  });

  test('a read of several keys ends with any of them', async () => {
    const { redis, cached, key, other } = scene();
    await redis.multi().sadd(key, ['a', 'b']).sadd(other, 'a').exec();
    expect(await cached.sinter([key, other])).toEqual(['a']);
    await redis.srem(other, 'a');
    expect(await cached.sinter([key, other])).toEqual([]);
  });

  test('tx, and reads that depend on time or chance, go to the server', async () => {
    const { redis, cached, key } = scene();
    await redis.sadd(key, ['a', 'b']);
    await Promise.all([
      cached.ttl(key),
      cached.srandmember(key),
      cached.watch(key, (tx) => tx.smembers(key)),
    ]);
    expect(redis.cacheStats).toMatchObject({ hits: 0, misses: 0 });
  });

  test("one caller's signal does not end a read that others share", async () => {
    const { redis, cached, key } = scene();
    await redis.set(key, 'value');
    const controller = new AbortController();
    const hasty = cached.with({ signal: controller.signal });
    const [aborted, patient] = [failureOf(hasty.get(key)), cached.get(key)];
    controller.abort();
    expect([(await aborted).name, await patient]).toEqual(['AbortError', 'value']);
    await expect(hasty.get(key)).rejects.toMatchObject({ name: 'AbortError' });
  });

  test('it keeps to its size, and drops what was used least lately', async () => {
    const { redis, cached, key } = scene({ maxCacheBytes: 50_000 });
    const keys = times(100, (index) => `${key}:${index}`);
    await redis.mset(Object.fromEntries(keys.map((name) => [name, 'x'.repeat(2000)])));
    for (const name of keys) await Promise.all([cached.get(name), cached.get(keys[0] as string)]);
    const { bytes, entries, misses } = redis.cacheStats;
    expect(bytes).toBeLessThanOrEqual(50_000);
    expect(entries).toBeGreaterThan(10);
    expect(misses).toBe(100);
    await redis.set(key, 'x'.repeat(60_000));
    expect(await cached.get(key)).toHaveLength(60_000);
    expect(redis.cacheStats.entries).toBe(entries);
  });

  test('a closed client serves nothing from it', async () => {
    const { redis, cached, key } = scene();
    await redis.set(key, 'value');
    await cached.get(key);
    await redis.close();
    await expect(cached.get(key)).rejects.toMatchObject({ name: 'ClosedError' });
    await expect.poll(() => redis.cacheStats.entries).toBe(0);
  });

  test('with protocol 2, a cached read says what it needs', async () => {
    const { cached, key } = scene({ protocol: 2 });
    await expect(cached.get(key)).rejects.toMatchObject({
      name: 'UsageError',
      message: expect.stringContaining('RESP3'),
    });
  });
}
