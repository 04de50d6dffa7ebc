import { Command, Redis } from '@pipewatch/client/ioredis';
import { Redis as Original } from 'ioredis';
import { describe, expect, test } from 'vitest';
import { failureOf, times } from '../support/clients';
import { hasRedis, redisTarget, useServer } from '../support/targets';
import { open, owned } from './support';

const CALLS: [string, ...unknown[]][] = [
  ['set', 'text', 'héllo', 'ex', 100],
  ['get', 'text'],
  ['get', 'missing'],
  ['mset', { a: 1, b: true }],
  ['mset', new Map([['c', null]])],
  ['mget', ['a', 'b'], 'c', 'missing'],
  ['set', 'date', new Date(0)],
  ['get', 'date'],
  ['incrbyfloat', 'a', 0.5],
  ['incr', 'text'],
  ['hset', 'hash', { one: 1, constructor: Buffer.from([255]) }],
  ['hgetall', 'hash'],
  ['hgetall', 'missing'],
  ['hrandfield', 'missing', 2, 'WITHVALUES'],
  ['zadd', 'scores', 1.5, 'a', Number.POSITIVE_INFINITY, 'b'],
  ['zscore', 'scores', 'a'],
  ['zrange', 'scores', 0, -1, 'WITHSCORES'],
  ['zpopmin', 'scores', 1],
  ['xadd', 'stream', '1-1', 'f', 'v'],
  ['xread', 'STREAMS', 'stream', 0],
  ['xgroup', 'CREATE', 'stream', 'g', 0],
  ['xreadgroup', 'GROUP', 'g', 'c', 'STREAMS', 'stream', '>'],
  ['config', 'GET', 'maxmemory'],
  ['rpush', 'list', [3, 1], 2],
  ['sort', 'list', 'BY', 'nosort'],
  ['blpop', 'list', 1],
  ['type', 'list'],
  ['keys', '*list'],
  ['call', 'HGETALL', 'hash'],
  ['pair', 'key', [1, 2]],
  ['pair', 'other', 3],
];

/** Errors are of different classes, so their messages are compared. */
const plain = (value) =>
  value instanceof Error ? value.message : Array.isArray(value) ? value.map(plain) : value;

const WAYS = {
  'one by one': (redis, calls) =>
    Promise.all(calls.map(([name, ...args]) => redis[name](...args).catch(plain))),
  'by callback': (redis, calls) =>
    Promise.all(
      calls.map(
        ([name, ...args]) => new Promise((done) => redis[name](...args, (...outcome) => done(outcome))),
      ),
    ),
  'in a pipeline': (redis, calls) => redis.pipeline(calls).exec(),
  'in a transaction': (redis, calls) => redis.multi(calls).exec(),
  'in a transaction within a pipeline': (redis, calls) =>
    redis.pipeline([['multi'], ...calls, ['exec']]).exec(),
};

describe.skipIf(!hasRedis)('beside ioredis itself', () => {
  const server = useServer(redisTarget);
  const scripts = { pair: { lua: 'return {KEYS[1], ARGV}', numberOfKeys: 1 } };

  describe.each([
    {},
    { protocol: 2 },
    { replyMapping: 'resp3' },
    { keyPrefix: 'app:' },
    { protocol: 2, stringNumbers: true },
  ] as const)('with %o', (options) => {
    test.for(Object.keys(WAYS))('the replies are the same %s, as text and as Buffers', async (way) => {
      for (const twin of ['', 'Buffer']) {
        const calls = CALLS.map(([name, ...args]) => [name + twin, ...args]);
        const results = [];
        for (const Class of [Original, Redis]) {
          const redis = owned(new Class(server.url, { ...options, scripts }));
          await redis.flushall();
          results.push(plain(await WAYS[way](redis, calls)));
        }
        expect(results[1]).toEqual(results[0]);
      }
    });
  });

  test('a transaction that is refused while queued names each refusal', async () => {
    const error = await failureOf(open(server.url).multi().set('k', 'v').call('get').exec());
    expect(error.message).toBe('EXECABORT Transaction discarded because of previous errors.');
    expect(error.previousErrors).toMatchObject([{ message: expect.stringContaining("for 'get'") }]);
  });

  test('a scan stream gives every key in pages', async () => {
    const redis = open(server.url, { db: 5 });
    const keys = times(50, (index) => `scan:${index}`);
    await redis.mset(
      keys.flatMap((key) => [key, 1]),
      'other',
      1,
    );
    const pages = await redis.scanStream({ match: 'scan:*', count: 10 }).toArray();
    expect(pages.length).toBeGreaterThan(1);
    expect(new Set(pages.flat())).toEqual(new Set(keys));
  });

  test('transformers apply to commands and to sendCommand', async () => {
    Command.setReplyTransformer('echo', (reply: string) => reply.length);
    const redis = open(server.url);
    expect(await redis.echo('four')).toBe(4);
    expect(await redis.sendCommand(new Command('echo', ['three'], { replyEncoding: 'utf8' }))).toBe(5);
  });
});
