import { randomUUID } from 'node:crypto';
import { setTimeout } from 'node:timers/promises';
import { describe, expect, vi } from 'vitest';
import { MAX_STALENESS, runCacheModel } from '../support/cache-model';
import { freshKeys, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

describe.runIf(hasRedis)('the cache', () => {
  test('serves nothing from a connection that is lost', async ({ redis, proxy, direct }) => {
    const [key] = freshKeys();
    const cached = redis.with({ cache: true });
    await direct.set(key, 'old');
    await cached.get(key);
    proxy.hold('toClient');
    await direct.set(key, 'new');
    await Promise.all([nextEvent(redis, 'disconnect'), proxy.cutAll()]);
    expect(await cached.get(key)).toBe('new');
  });

  test('stops serving from a connection that is silent', async ({ connect, proxy, direct }) => {
    const [key] = freshKeys();
    const cached = connect(proxy.url, { silenceTimeout: MAX_STALENESS }).with({ cache: true });
    await direct.set(key, 'old');
    await cached.get(key);
    proxy.hold('toClient');
    await direct.set(key, 'new');
    const bound = performance.now() + MAX_STALENESS;
    while (performance.now() < bound) await cached.get(key);
    expect(await cached.get(key)).toBe('new');
  });

  test('keeps serving from a connection that is only quiet', async ({ redis, proxy, direct }) => {
    const [key] = freshKeys();
    const cached = redis.with({ cache: true });
    await direct.set(key, 'value');
    await cached.get(key);
    const traffic = proxy.record();
    // By the second ping, the read itself is too old to vouch for the entry. PING is answered after that ping.
    await vi.waitFor(() => expect(traffic.names().slice(0, 2)).toEqual(['PTTL', 'PTTL']), 10_000);
    await redis.ping();
    await cached.get(key);
    expect(cached.cacheStats).toMatchObject({ hits: 1, misses: 1 });
  });

  test('sees a commit that was under way when the cache was first used', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.set(key, 'old');
    const [shared] = proxy.links;
    await redis.watch(key, (tx) => tx.get(key));
    const held = proxy.holdAtCommand('MULTI');
    const commit = redis.watch(key, (tx) => tx.multi().set(key, 'new'));
    const reserved = await held;
    const cached = redis.with({ cache: true });
    expect(await cached.get(key)).toBe('old');
    shared.hold('toClient');
    reserved.release();
    await commit;
    const read = cached.get(key);
    shared.release();
    expect(await read).toBe('new');
  });

  test.for(['nothing', 'a write', 'a script'])(
    'does not share a read whose key has expired since it was answered, with %s behind it',
    async (behind, { redis, proxy, direct }) => {
      const [key, other] = freshKeys();
      const cached = redis.with({ cache: true });
      await cached.get(other);
      await direct.set(key, 'value', 'PX', 150);
      proxy.hold('toClient');
      const early = cached.get(key);
      await expect.poll(() => direct.exists(key), { timeout: 10_000 }).toBe(0);
      const late = cached.get(key);
      const writes = {
        'a write': () => redis.set(key, 'later'),
        'a script': () => redis.call('EVAL', "redis.call('SET', ARGV[1], 'later')", 0, key),
      };
      const written = writes[behind]?.();
      proxy.release();
      await Promise.all([early, written]);
      expect(await late).toBeNull();
    },
  );

  test('asks for the keys that an MGET lacks in one command', async ({ redis, proxy }) => {
    const [key, other, third] = freshKeys();
    const cached = redis.with({ cache: true });
    await redis.set(key, 'a');
    await cached.get(key);
    const traffic = proxy.record();
    expect(await cached.mget(other, key, third)).toEqual([null, 'a', null]);
    expect(await cached.get(third)).toBeNull();
    const reads = traffic.commands.map(({ args }) => args).filter(([name]) => name.endsWith('GET'));
    expect(reads).toEqual([['MGET', other, third]]);
  });

  test.for(['changes', 'expires'])(
    'gives an MGET one state when a key that it had %s',
    async (what, { redis, proxy, direct }) => {
      const [key, other] = freshKeys();
      const cached = redis.with({ cache: true });
      await cached.get(`${key}:warm-up`);
      await direct.set(key, 'old', 'PX', what === 'expires' ? 150 : 60_000);
      await cached.get(key);
      proxy.hold('toServer');
      const reads = Promise.all(times(2, () => cached.mget(key, other)));
      if (what === 'changes') await direct.set(key, 'new');
      else await expect.poll(() => direct.exists(key), { timeout: 10_000 }).toBe(0);
      await direct.set(other, 'new');
      proxy.release();
      expect(await reads).toEqual(times(2, () => [what === 'changes' ? 'new' : null, 'new']));
    },
  );

  test.for(['update', 'watch'])(
    'sends the second read of an MGET ahead of a later %s',
    async (how, { redis, proxy, direct }) => {
      const [key, other] = freshKeys();
      const cached = redis.with({ cache: true });
      await direct.set(key, 'old');
      await cached.get(key);
      const firstRead = proxy.holdAtCommand('MGET');
      const read = cached.mget(key, other);
      const write =
        how === 'update'
          ? redis.update(key, () => 'later')
          : redis.watch([key], async (tx) => tx.multi().set(key, 'later'));
      await firstRead;
      await direct.set(key, 'new');
      proxy.release();
      // A second read that is sent only from here on reaches the server after the write.
      void proxy.holdAtCommand('MGET');
      await write;
      proxy.release();
      expect(await read).toEqual(['new', null]);
    },
  );

  test.for(['its own', 'a shared'])(
    'waits as long as a timeout allows for %s read',
    async (whose, { connect, proxy }) => {
      const [key] = freshKeys();
      const cached = connect(proxy.url, { silenceTimeout: 100 }).with({ cache: true });
      await cached.connect();
      const traffic = proxy.record();
      proxy.hold('toClient');
      const first = whose === 'a shared' ? cached.get(key) : null;
      const reads = Promise.all([first, cached.with({ timeout: 60_000 }).get(key)]);
      await setTimeout(400);
      const links = proxy.links.size;
      proxy.release();
      expect(await reads).toEqual([null, null]);
      expect([links, traffic.names().filter((name) => name === 'GET')]).toEqual([1, ['GET']]);
    },
  );

  test('refuses CLIENT TRACKING from when the client caches', async ({ redis, direct }) => {
    const [key] = freshKeys();
    expect(await redis.call('CLIENT', 'TRACKING', 'OFF')).toBe('OK');
    const cached = redis.with({ cache: true });
    await cached.get(key);
    for (const send of [
      () => redis.call('client', Buffer.from('tracking'), 'off'),
      () => redis.call('CLIENT TRACKING', 'ON', 'OPTIN', 'NOLOOP'),
      () => redis.pipeline().incr(key).call('CLIENT', 'TRACKING', 'OFF').exec(),
      () => redis.multi().incr(key).call('CLIENT', 'TRACKING', 'OFF').exec(),
      () => redis.watch(key, (tx) => tx.multi().incr(key).call('CLIENT', 'TRACKING', 'OFF')),
    ])
      await expect(send()).rejects.toThrow(/cache relies on/);
    expect(await direct.incr(key)).toBe(1);
    await redis.ping();
    expect(await cached.get(key)).toBe('1');
  });

  test('hears of a key that was cut in the middle of an emoji', async ({ redis, direct }) => {
    const key = `${freshKeys()[0]}😀`.slice(0, -1);
    const cached = redis.with({ cache: true });
    await cached.get(key);
    await direct.set(key, 'new');
    await redis.ping();
    expect(await cached.get(key)).toBe('new');
  });

  test('is cleared by its own SWAPDB, which the server does not report', async ({ connect, server }) => {
    const [key] = freshKeys();
    const cached = connect(server.url, { db: 5 }).with({ cache: true });
    await cached.set(key, 'value');
    await cached.get(key);
    await cached.call('SWAPDB', 5, 6);
    await cached.get(`${key}:other`);
    expect(await cached.get(key)).toBeNull();
  });

  test('names the permission that an ACL withholds', async ({ connect, server, direct }) => {
    const username = randomUUID();
    await direct.call('ACL', 'SETUSER', username, 'on', 'nopass', '~*', '+@read');
    const redis = connect(server.url, { username });
    await expect(redis.with({ cache: true }).get('key')).rejects.toThrow(/NOPERM.*\+client\|tracking/);
    expect(await redis.get('key')).toBeNull();
  });

  test('gives no read staler than documented, under cuts, silence, expiries and flushes', async ({
    connect,
    proxy,
    direct,
  }) => {
    const { stale, hits } = await runCacheModel({
      clients: times(3, () => connect(proxy.url, { silenceTimeout: MAX_STALENESS })),
      seed: Number(process.env.CACHE_SEED ?? 1),
      writes: Number(process.env.CACHE_WRITES ?? 300),
      faults: [
        () => proxy.cutAll(),
        async () => {
          proxy.hold('toClient');
          await setTimeout(1.5 * MAX_STALENESS);
          proxy.release();
        },
      ],
      flush: () => direct.flushall(),
    });
    expect(stale).toEqual([]);
    expect(hits).toBeGreaterThan(100);
  }, 600_000);
});
