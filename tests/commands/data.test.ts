import { UnsafeIntegerError, UsageError } from '@pipewatch/client';
import { beforeEach, describe, expect, test } from 'vitest';
import { hasRedis, redisTarget, targets, useServer } from '../support/targets';
import { untyped, useClient } from './support';

const ALL_BYTES = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));

describe.each(targets)('$name', (target) => {
  const server = useServer(target);

  describe.each([2, 3] as const)('RESP%i', (protocol) => {
    const client = useClient(server, { protocol });
    beforeEach(async () => void (await client().flushdb()));

    test('an integer is exact up to 2^53, and beyond it an error that carries the bigint', async () => {
      const r = client();
      await r.set('n', Number.MAX_SAFE_INTEGER - 1);
      expect(await r.incr('n')).toBe(Number.MAX_SAFE_INTEGER);
      const error = await r.incr('n').catch((thrown) => thrown);
      expect(error).toBeInstanceOf(UnsafeIntegerError);
      expect(error).toMatchObject({ value: 2n ** 53n, applied: 'yes' });
      expect(await r.with({ bigint: true }).incr('n')).toBe(2n ** 53n + 1n);
      await expect(r.hincrby('h', 'n', -(2n ** 53n) - 1n)).rejects.toMatchObject({
        value: -(2n ** 53n) - 1n,
      });
    });

    test('a malformed digest, which Redis would answer twice, shifts no later reply', async () => {
      const r = client();
      await r.set('k', 'v');
      const outcomes = await Promise.allSettled([
        r.setGet('k', 'w', 'IFDEQ', 'abc'),
        r.call('set', 'k', 'w', 'ifdne', 'abc', 'get'),
        r.echo('mine'),
      ]);
      const refused = { reason: expect.any(UsageError) };
      expect(outcomes).toMatchObject([refused, refused, { value: 'mine' }]);
    });

    test('scores keep every digit, infinities included, and NaN is refused', async () => {
      const r = client();
      const scores = [
        Number.NEGATIVE_INFINITY,
        -1e21,
        5e-324 * 2 ** 60,
        0.1 + 0.2,
        2 ** 53 + 2,
        1e21,
        Number.MAX_VALUE,
        Number.POSITIVE_INFINITY,
      ];
      const members = scores.map((score, i) => ({ member: `m${i}`, score }));
      await r.zadd('z', members);
      expect(await r.zrangeWithScores('z', 0, -1)).toEqual(members);
      await expect(r.zadd('z', Number.NaN, 'nan')).rejects.toThrow(UsageError);
    });

    test('INCRBYFLOAT gives the very digits that are stored', async () => {
      const r = client();
      await r.set('f', '9007199254740992');
      const sum = await r.incrbyfloat('f', 1);
      expect([sum, await r.get('f')]).toEqual(['9007199254740993', '9007199254740993']);
    });

    test.for([undefined, null, {}, [], true, new Date(0)])(
      '%j as a value is refused, and nothing is stored',
      async (value) => {
        const r = untyped(client());
        for (const call of [
          () => r.set?.('k', value),
          () => r.hset?.('k', { good: 1, bad: value }),
          () => r.rpush?.('k', ['good', value]),
          () => r.xadd?.('k', '*', 'bad', value),
        ]) {
          await expect(call()).rejects.toMatchObject({ name: 'UsageError', applied: 'no' });
        }
        expect(await client().dbsize()).toBe(0);
      },
    );

    test('all 256 byte values survive in keys and values, in batches too', async () => {
      const r = client().with({ binary: true });
      await r.set(ALL_BYTES, ALL_BYTES);
      expect(await r.get(ALL_BYTES)).toEqual(ALL_BYTES);
      expect(await r.keys('*')).toEqual([ALL_BYTES]);
      for (const batch of [r.pipeline(), r.multi()]) {
        const replies = await batch
          .del(ALL_BYTES)
          .rpush(ALL_BYTES, [ALL_BYTES])
          .lrange(ALL_BYTES, 0, -1)
          .exec();
        expect(replies).toEqual([1, 1, [ALL_BYTES]]);
      }
    });

    test('characters of several bytes survive in replies that span many packets', async () => {
      const r = client();
      const long = 'aé€😀'.repeat(100_000);
      const many = Array.from({ length: 30_000 }, (_, i) => `é€😀${i}`);
      await Promise.all([r.set('long', long), r.rpush('many', many)]);
      expect((await r.get('long')) === long).toBe(true);
      expect((await r.lrange('many', 0, -1)).join()).toBe(many.join());
    });

    test('under binary, values are Buffers, while ids, cursors and field names are strings', async () => {
      const r = client().with({ binary: true });
      const v = Buffer.from('v');
      await r.pipeline().hset('h', 'f', v).zadd('z', 1.5, v).exec();
      expect(await r.xadd('s', '1-0', { f: v })).toBe('1-0');
      expect(await r.hgetall('h')).toStrictEqual({ f: v });
      expect(await r.zscan('z', 0)).toStrictEqual({ cursor: '0', members: [{ member: v, score: 1.5 }] });
      expect(await r.xread('STREAMS', 's', 0)).toStrictEqual([
        { key: Buffer.from('s'), entries: [{ id: '1-0', fields: { f: v } }] },
      ]);
      expect([await r.type('h'), await r.ping('hi'), await r.incrbyfloat('f', 0.5)]).toEqual([
        'hash',
        'hi',
        '0.5',
      ]);
    });

    test('under bigint, integers are bigints at any depth, while scores stay numbers', async () => {
      const r = client().with({ bigint: true });
      expect(await r.pipeline().sadd('s', 'a').smismember('s', 'a', 'b').zincrby('z', 2, 'a').exec()).toEqual(
        [1n, [1n, 0n], 2],
      );
      await r
        .pipeline()
        .xadd('x', 1, { f: 1 })
        .xgroupCreate('x', 'g', 0)
        .xreadgroup('GROUP', 'g', 'c', 'STREAMS', 'x', '>')
        .exec();
      expect(await r.xpending('x', 'g')).toMatchObject({ count: 1n, consumers: [{ name: 'c', count: 1n }] });
    });

    test('a field named __proto__ is an own property, both ways', async () => {
      const r = client();
      const fields = JSON.parse('{"__proto__": "p", "constructor": "c"}');
      await Promise.all([r.hset('h', fields), r.xadd('s', '*', fields)]);
      for (const reply of [await r.hgetall('h'), (await r.xrange('s', '-', '+'))[0]?.fields as object]) {
        expect(Object.entries(reply).sort()).toEqual([
          ['__proto__', 'p'],
          ['constructor', 'c'],
        ]);
        expect(Object.getPrototypeOf(reply)).toBe(Object.prototype);
      }
    });

    test('a pending entry that was trimmed has null fields, and those after it are read', async () => {
      const r = client();
      await r.pipeline().xadd('s', 1, { n: 1 }).xadd('s', 2, { n: 2 }).xgroupCreate('s', 'g', 0).exec();
      await r.xreadgroup('GROUP', 'g', 'c', 'STREAMS', 's', '>');
      await r.xtrim('s', 'MAXLEN', 1);
      expect(await r.xreadgroup('GROUP', 'g', 'c', 'STREAMS', 's', 0)).toEqual([
        {
          key: 's',
          entries: [
            { id: '1-0', fields: null },
            { id: '2-0', fields: { n: '2' } },
          ],
        },
      ]);
    });

    test('an option meant for another method gives what that method gives', async () => {
      const r = client();
      await r
        .pipeline()
        .zadd('z', { a: 1, b: 2 })
        .rpush('l', 'x', 'x')
        .hset('h', 'f', 'v')
        .set('k', 'old')
        .exec();
      await r
        .pipeline()
        .xadd('s', 1, { n: 1 })
        .xgroupCreate('s', 'g', 0)
        .xreadgroup('GROUP', 'g', 'c', 'STREAMS', 's', '>')
        .exec();
      const scored = [
        { member: 'a', score: 1 },
        { member: 'b', score: 2 },
      ];
      const calls: [[string, ...unknown[]], unknown][] = [
        [['zrange', 'z', 0, -1, 'withscores'], scored],
        [['zrangebyscore', 'z', 0, 9, 'WITHSCORES', 'LIMIT', 0, 9], scored],
        [['zunion', ['z'], 'WITHSCORES'], scored],
        [
          ['zunion', ['z', 'WITHSCORES']],
          ['a', 'b'],
        ],
        [['zrandmember', 'z', 9, 'WITHSCORES'], expect.arrayContaining(scored)],
        [['zadd', 'z', 'INCR', 0, 'b'], 2],
        [['zadd', 'z', 'NX', 'INCR', 1, 'b'], null],
        [['zpopmin', 'z', 2], scored],
        [['hrandfield', 'h', 1, 'WITHVALUES'], [['f', 'v']]],
        [
          ['lpos', 'l', 'x', 'COUNT', 0],
          [0, 1],
        ],
        [['sort', 'l', 'ALPHA', 'STORE', 'sorted'], 2],
        [
          ['lpop', 'l', 2],
          ['x', 'x'],
        ],
        [['lpop', 'l', 2], []],
        [['set', 'k', 'new', 'GET'], 'old'],
        [['xpending', 's', 'g', '-', '+', 1], [expect.objectContaining({ id: '1-0', consumer: 'c' })]],
        [['xclaim', 's', 'g', 'c', 0, '1-0', 'JUSTID'], ['1-0']],
        [['xautoclaim', 's', 'g', 'c', 0, 0, 'JUSTID'], { cursor: '0-0', ids: ['1-0'], deletedIds: [] }],
        [
          ['xinfoStream', 's', 'FULL'],
          expect.objectContaining({ entries: [{ id: '1-0', fields: { n: '1' } }] }),
        ],
      ];
      for (const [[method, ...args], expected] of calls) {
        expect(await untyped(r)[method]?.(...args), `${method} ${args}`).toEqual(expected);
      }
    });
  });

  describe('one command with 300,000 items', () => {
    const client = useClient(server);
    test('is stored and read back', async () => {
      const r = client();
      const items = Array.from({ length: 300_000 }, (_, i) => `item${i}`);
      expect(await r.rpush('big', items)).toBe(items.length);
      expect((await r.lrange('big', 0, -1)).join()).toBe(items.join());
      expect(await r.with({ keyPrefix: 'p:' }).exists(items)).toBe(0);
    });
  });
});

describe.skipIf(!hasRedis).each([2, 3] as const)('integers within replies on RESP%i', (protocol) => {
  const client = useClient(useServer(redisTarget), { protocol });

  test('an item of an array is never rounded', async () => {
    const r = client();
    await r.bitfield('b', 'SET', 'i64', 0, 2n ** 62n + 1n);
    await expect(r.bitfieldRo('b', 'GET', 'i64', 0)).rejects.toMatchObject({ value: 2n ** 62n + 1n });
    expect(await r.with({ bigint: true }).bitfieldRo('b', 'GET', 'i64', 0)).toEqual([2n ** 62n + 1n]);
  });

  test('nor is an index beyond 2^63, which comes as text', async ({ skip }) => {
    const r = client();
    if ((await r.call<unknown[]>('COMMAND', 'INFO', 'arset'))[0] === null) skip();
    const index = 2n ** 64n - 2n;
    await r.arset('a', index, 'x');
    await expect(r.arlen('a')).rejects.toMatchObject({ value: index + 1n });
    expect(await r.with({ bigint: true }).arscan('a', 0, index)).toEqual([{ index, value: 'x' }]);
  });
});
