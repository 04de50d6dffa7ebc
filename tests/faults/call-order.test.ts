import { setTimeout as sleep } from 'node:timers/promises';
import { defineScript } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

describe.runIf(hasRedis)('calls of one client run in order', () => {
  test.for([
    ['update', (redis, key) => redis.update(key, (old) => `${old}`)],
    ['watch', (redis, key) => redis.watch(key, (tx) => tx.get(key))],
    [
      'a blocking call',
      async (redis, key) => await redis.blmove(`${key}:list`, `${key}:list`, 'LEFT', 'LEFT', 1),
    ],
  ])('%s sees a write that is still on its way', async ([, read], { redis, proxy }) => {
    const [key] = freshKeys();
    await redis.multi().set(key, 'old').lpush(`${key}:list`, 'old').exec();
    proxy.hold('toServer');
    const writes = [redis.set(key, 'new'), redis.lpush(`${key}:list`, 'new')];
    const seen = read(redis, key);
    // Time for the read to overtake, if it is going to.
    await Promise.race([seen, sleep(100)]);
    proxy.release();
    await Promise.all(writes);
    expect(await seen).toBe('new');
  });

  test.for([
    ['FLUSHDB', (redis) => redis.flushdb()],
    ['a script without keys', (redis, key) => redis.eval("return redis.call('DEL', ARGV[1])", 0, key)],
    ['a commit with once', (redis, key) => redis.atomic().del(key).exec({ once: true })],
  ])(
    'a read whose reply was lost never sees a later write: %s',
    async ([, write], { redis, proxy, direct }) => {
      const [key] = freshKeys();
      await redis.atomic().set(key, 'old').exec({ once: true });
      proxy.hold('toClient');
      const outcomes = Promise.allSettled([redis.get(key), write(redis, key)]);
      await expect.poll(() => direct.get(key), { timeout: 10_000 }).toBeNull();
      proxy.cutAll();
      expect((await outcomes)[0]).toMatchObject({ reason: { applied: 'no' } });
    },
  );

  test.for([
    ['SCRIPT FLUSH', (other) => other.call('SCRIPT', 'FLUSH')],
    ["another client's 501 scripts", (other) => Promise.all(times(501, (n) => other.eval(`return ${n}`, 0)))],
  ])('a script never runs behind a later write, after %s', async ([, evict], { redis, direct }) => {
    const [key] = freshKeys();
    const append = defineScript("return redis.call('APPEND', KEYS[1], 'script;')");
    for (let run = 0; run < 2; run++) await redis.run(append, [key]);
    await redis.del(key);
    await evict(direct);
    const [script] = await Promise.allSettled([redis.run(append, [key]), redis.append(key, 'write;')]);
    if (script.status === 'rejected') expect(script.reason.applied).toBe('no');
    expect(await direct.get(key)).toBe(script.status === 'fulfilled' ? 'script;write;' : 'write;');
    expect(await redis.run(append, [key])).toBeGreaterThan(0);
  });
});
