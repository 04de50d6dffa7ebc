import { defineScript, UsageError } from '@pipewatch/client';
import { beforeEach, describe, expect, test } from 'vitest';
import { hasRedis, redisTarget, targets, useServer } from '../support/targets';
import { useClient } from './support';

async function all<T>(items: AsyncIterable<T>): Promise<T[]> {
  const found: T[] = [];
  for await (const item of items) found.push(item);
  return found;
}

const names = Array.from({ length: 1000 }, (_, i) => `n${i}`);

describe.each(targets)('$name', (target) => {
  const server = useServer(target);
  const client = useClient(server);
  const prefixed = useClient(server, { keyPrefix: 'app[1]*:' });
  beforeEach(async () => void (await client().flushdb()));

  test('SCAN then DEL under a prefix removes its keys, and none that the prefix would match as a glob', async () => {
    await client().mset({ 'app1:other': 1, 'app[1]x:other': 1, plain: 1 });
    await prefixed().mset(names.map((name) => [name, 1] as const));
    const found = await all(prefixed().scanIterator());
    expect(new Set(found)).toEqual(new Set(names));
    expect((await prefixed().keys('*')).length).toBe(names.length);
    expect(await prefixed().del(found)).toBe(names.length);
    expect(await client().dbsize()).toBe(3);
  });

  test('a key that itself starts with the prefix keeps that part', async () => {
    await prefixed().rpush('app[1]*:k', 'x');
    expect(await prefixed().keys('*')).toEqual(['app[1]*:k']);
    expect(await prefixed().blpop('app[1]*:k', 1)).toEqual({ key: 'app[1]*:k', value: 'x' });
  });

  test('the prefix goes once on the key of a subcommand, by method, by call() and in a batch', async () => {
    await prefixed().xgroupCreate('a', 'g', '$', 'MKSTREAM');
    await prefixed().call('XGROUP', 'CREATE', 'b', 'g', '$', 'MKSTREAM');
    await prefixed().multi().call('xgroup create', 'c', 'g', '$', 'MKSTREAM').exec();
    expect((await client().keys('*')).sort()).toEqual(['app[1]*:a', 'app[1]*:b', 'app[1]*:c']);
  });

  test('what cannot keep to a prefix is refused', async () => {
    await expect(prefixed().randomkey()).rejects.toThrow(/cannot keep to a key prefix/);
    await expect(prefixed().call('RANDOMKEY')).rejects.toThrow(/cannot keep to a key prefix/);
    await expect(prefixed().call('SCAN', 0)).rejects.toThrow(/use scan\(\)/);
    await expect(prefixed().sort('k', 'BY', 'w*')).rejects.toThrow(/key prefix with "\*"/);
  });

  test('scanIterator goes through every page, and filters by pattern and type', async () => {
    const r = client();
    await r.mset(names.map((name) => [name, 1] as const));
    await r.sadd('n99set', 1);
    expect(new Set(await all(r.scanIterator({ count: 7 }))).size).toBe(1001);
    expect(new Set(await all(r.scanIterator({ match: 'n99?' })))).toEqual(new Set(names.slice(990)));
    expect(await all(r.scanIterator({ match: 'n*', type: 'set', count: undefined }))).toEqual(['n99set']);
  });

  test('the iterators over one key yield every item, one at a time', async () => {
    const r = prefixed();
    const scores = new Map(names.map((name, i) => [name, i]));
    await Promise.all([r.hset('h', scores), r.sadd('s', names), r.zadd('z', scores)]);
    expect(new Map(await all(r.hscanIterator('h')))).toEqual(new Map(names.map((name, i) => [name, `${i}`])));
    expect(new Set(await all(r.sscanIterator('s', { count: 50 })))).toEqual(new Set(names));
    expect(await all(r.zscanIterator('z', { match: 'n7' }))).toEqual([{ member: 'n7', score: 7 }]);
    expect(await all(r.with({ binary: true }).sscanIterator('s', { match: 'n7' }))).toEqual([
      Buffer.from('n7'),
    ]);
    expect(await all(r.hscanIterator('missing'))).toEqual([]);
  });

  test('a filter that an iterator does not know is refused, not ignored', () => {
    expect(() => client().scanIterator({ MATCH: 'a*' } as never)).toThrow(UsageError);
    expect(() => client().scanIterator('a*' as never)).toThrow(UsageError);
    expect(() => client().sscanIterator('s', { type: 'set' })).toThrow(UsageError);
  });
});

describe.skipIf(!hasRedis)('scripts under a prefix', () => {
  const client = useClient(useServer(redisTarget), { keyPrefix: 'p:' });

  test('get prefixed keys and untouched arguments, each time they run', async () => {
    const lua = 'return {KEYS[1], ARGV[1]}';
    const script = defineScript(lua);
    const replies = [
      await client().eval(lua, ['k'], ['v']),
      await client().call('EVAL', lua, 1, 'k', 'v'),
      await client().run(script, ['k'], ['v']),
      await client().run(script, ['k'], ['v']),
      await client()
        .scriptFlush()
        .then(() => client().run(script, ['k'], ['v'])),
    ];
    expect(replies).toEqual(new Array(5).fill(['p:k', 'v']));
  });
});
