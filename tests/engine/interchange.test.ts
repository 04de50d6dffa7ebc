import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { checksum } from '../../packages/engine/src/values/dump/checksum';
import { engineTarget, hasRedis, redisTarget, useServer } from '../support/targets';
import { playRound } from './differential/round';
import { FAMILIES } from './differential/templates';
import { Twin } from './differential/twin';
import { open, requireReferenceVersion, start } from './support';

const numbered = (prefix, count) => Array.from({ length: count }, (_, i) => `${prefix}${i}`);

const ODD_ITEMS = ['', '-1', '4095', '-4097', '8388608', '-9223372036854775808', '\xff', 'ab'.repeat(9000)];
const SAMPLES = [
  ['SET', 'text', 'compressible '.repeat(2000)],
  ['RPUSH', 'list', ...ODD_ITEMS, ...numbered('item', 3000)],
  ['SADD', 'integers', 1, -70_000, '9223372036854775807'],
  ['SADD', 'set', ...numbered('m', 600)],
  ['ZADD', 'zset', ...numbered('', 600).flatMap((n) => [n / 7, n])],
  ['HSET', 'hash', ...numbered('f', 1200)],
  ['HPEXPIREAT', 'hash', 4e12, 'FIELDS', 2, 'f0', 'f2'],
  ['XADD', 'stream', '1-9', ...ODD_ITEMS],
  ['XADD', 'stream', '18446744073709551615-0', 'f', 'v'],
  ['XGROUP', 'CREATE', 'stream', 'g', 0],
  ['XREADGROUP', 'GROUP', 'g', 'ann', 'STREAMS', 'stream', '>'],
];

describe.skipIf(!hasRedis)('data passed between the engine and real Redis', () => {
  const engine = useServer(engineTarget);
  const redis = useServer(redisTarget);

  /** Replaces each server's keys with the other's dumps, and compares the two. */
  async function exchange(twin) {
    await twin.call(['SELECT', '0']);
    for (const key of await twin.sides[0].call('KEYS', '*')) {
      const dumps = await Promise.all(twin.sides.map((side) => side.call('DUMP', key)));
      for (const side of twin.sides)
        expect(await side.call('RESTORE', key, 0, dumps.pop(), 'REPLACE'), key).toBe('OK');
    }
    await twin.compareData();
    await twin.close();
  }

  test('large and odd values survive DUMP and RESTORE both ways', async (context) => {
    await requireReferenceVersion(context, redis);
    const twin = await Twin.open([engine, redis], 2);
    for (const request of SAMPLES) await twin.call(request.map(String));
    await exchange(twin);
  });

  test('whatever random commands leave survives them too', { timeout: 60_000 }, async (context) => {
    await requireReferenceVersion(context, redis);
    for (const seed of Object.keys(FAMILIES).keys()) {
      expect(await playRound([engine, redis], seed)).toBe(undefined);
      await exchange(await Twin.open([engine, redis], 2));
    }
  });

  test("HyperLogLogs give Redis's estimates, and each reads the other's", async (context) => {
    await requireReferenceVersion(context, redis);
    const twin = await Twin.open([engine, redis], 2);
    const [ours, theirs] = [await open(engine), await open(redis)];
    for (const size of [0, 1, 70, 900, 40_000]) {
      const key = `sketch${size}`;
      for (const elements of [numbered('visitor ', size), ['visitor 0'], ['']])
        await twin.call(['PFADD', key, ...elements]);
      await twin.call(['PFMERGE', 'all', key]);
      await twin.call(['PFCOUNT', 'all', 'missing']);
      await ours.call('SET', 'copy', await theirs.call('GET', key));
      await theirs.call('SET', 'copy', await ours.call('GET', key));
      for (const request of [
        ['PFCOUNT', key],
        ['PFCOUNT', 'copy'],
        ['PFADD', 'copy', 'new'],
        ['PFCOUNT', 'copy'],
      ])
        await twin.call(request);
    }
    for (const value of ['plain', `HYLL\x01${'\0'.repeat(10)}\x80\x01`]) {
      await twin.call(['SET', 'bad', value]);
      await twin.call(['PFCOUNT', 'bad']);
    }
    await twin.close();
  });
});

test('a damaged dump is restored as some value or refused, never an internal error', async () => {
  const { client } = await start();
  for (const request of SAMPLES)
    await client.call(...request.slice(0, 9).map((arg) => String(arg).slice(0, 30)));
  await client.call('XADD', 'stream', '*', 'f', 'v');
  const dumps = await Promise.all((await client.call('KEYS', '*')).map((key) => client.call('DUMP', key)));
  expect(await client.call('RESTORE', 'k', 0, `${dumps[0]}x`)).toEqual({
    error: 'ERR DUMP payload version or checksum are wrong',
  });
  const damage = fc.tuple(fc.constantFrom(...dumps), fc.nat(), fc.oneof(fc.nat(27), fc.nat(255)));
  await fc.assert(
    fc.asyncProperty(damage, async ([dump, position, byte]) => {
      const at = position % (dump.length - 10);
      const body = dump.slice(0, at) + String.fromCharCode(byte) + dump.slice(at + 1, -8);
      const reply = await client.call('RESTORE', 'k', 0, body + checksum(body), 'REPLACE');
      expect(['OK', { error: 'ERR Bad data format' }]).toContainEqual(reply);
    }),
    { seed: 1, numRuns: 1500 },
  );
});
