import { defineScript } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

const store = defineScript("return redis.call('SET', KEYS[1], ARGV[1])");
const distinctBytes = (bytes) =>
  bytes.equals(Buffer.alloc(bytes.length, bytes[0])) ? [bytes[0]] : [...new Set(bytes)];

/** Each way to store `bytes`. It calls `reuse` as soon as the client has been given them. */
const WAYS = {
  set: (redis, key, bytes, reuse) => reuse(redis.set(key, bytes)),
  'set of a Uint8Array': (redis, key, bytes, reuse) =>
    reuse(redis.set(key, new Uint8Array(bytes.buffer, bytes.byteOffset, bytes.length))),
  mset: (redis, key, bytes, reuse) => reuse(redis.mset({ [key]: bytes })),
  call: (redis, key, bytes, reuse) => reuse(redis.call('SET', key, bytes)),
  run: (redis, key, bytes, reuse) => reuse(redis.run(store, [key], [bytes])),
  pipeline: (redis, key, bytes, reuse) => reuse(redis.pipeline().set(key, bytes)).exec(),
  multi: (redis, key, bytes, reuse) => reuse(redis.multi().set(key, bytes)).exec(),
  watch: (redis, key, bytes, reuse) => redis.watch(key, (tx) => reuse(tx.multi().set(key, bytes))),
};

describe.runIf(hasRedis).each([100, 65_536, 1_000_000])(
  '%i bytes are sent as they were at the call',
  (size) => {
    test.for(['connecting', 'connected', 'behind a full socket'])(
      '%s',
      async (state, { redis, proxy, direct }) => {
        const keys = freshKeys();
        if (state !== 'connecting') await redis.ping();
        const isFull = state === 'behind a full socket';
        if (isFull) for (const link of proxy.links) link.client.pause();
        const filler = isFull && redis.exists('x'.repeat(8_000_000));
        const writes = Object.entries(WAYS).map(async ([way, write]) => {
          const [key, bytes] = [keys.next().value, Buffer.alloc(size, 1)];
          await write(redis, key, bytes, (result) => bytes.fill(2) && result);
          return [way, distinctBytes(await direct.with({ binary: true }).get(key))];
        });
        for (const link of proxy.links) link.client.resume();
        await filler;
        expect(await Promise.all(writes)).toEqual(Object.keys(WAYS).map((way) => [way, [1]]));
      },
    );

    test('from a generator that gives bulk one Buffer again and again', async ({ direct }) => {
      const [list] = freshKeys();
      const bytes = Buffer.alloc(size);
      function* commands() {
        for (let index = 0; index < 20; index++) yield ['RPUSH', list, bytes.fill(index)] as const;
      }
      await direct.bulk(commands());
      const stored = await direct.with({ binary: true }).lrange(list, 0, -1);
      expect(stored.map(distinctBytes)).toEqual(times(20, (index) => [index]));
    });

    test('in a read that is sent again after a cut', async ({ redis, proxy }) => {
      const [set] = freshKeys();
      const member = Buffer.alloc(size, 1);
      await redis.sadd(set, member);
      const cut = proxy.cutAtCommand('SISMEMBER', 'after');
      const read = redis.call('SISMEMBER', set, member);
      member.fill(2);
      await cut;
      expect(await read).toBe(1);
    });
  },
);
