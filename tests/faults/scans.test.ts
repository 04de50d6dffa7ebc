import { flashSale } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { hasRedisBinary } from '../support/targets';

const NAMES = times(3000, (at) => `name${at}`);

/** Takes every item, and runs `midway` after half of them. */
async function collect(items, midway) {
  const all = [];
  for await (const item of items) if (all.push(item) === NAMES.length / 2) await midway();
  return all;
}

describe.runIf(hasRedisBinary)('a scan', () => {
  test.for([
    [
      'keys',
      (redis) => redis.mset(NAMES.flatMap((name) => [name, 1])),
      (redis) => redis.scanIterator({ count: 100 }),
    ],
    ['members', (redis) => redis.sadd('set', NAMES), (redis) => redis.sscanIterator('set', { count: 100 })],
  ])('of %s misses none when the server restarts', async ([_what, fill, scan], { launch, connect }) => {
    const server = await launch();
    const redis = connect(server.url);
    await fill(redis);
    await redis.call('SAVE');
    const found = await collect(scan(redis), () => server.kill().then(() => server.launch()));
    expect(new Set(found)).toEqual(new Set(NAMES));
  });

  test("of a sale's orders gives each once when the server restarts", async ({ launch, connect }) => {
    const server = await launch();
    const redis = connect(server.url);
    const sale = flashSale(redis, 'scanned');
    await sale.open({ stock: NAMES.length });
    await Promise.all(NAMES.map((user) => sale.buy({ user })));
    await redis.call('SAVE');
    const orders = await collect(sale.orders(), () => server.kill().then(() => server.launch()));
    expect(orders.map(({ user }) => user).sort()).toEqual(NAMES.toSorted());
  });

  test('does not start over when only its connection is cut', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.sadd(key, NAMES);
    const traffic = proxy.record();
    const found = await collect(redis.sscanIterator(key, { count: 100 }), () => proxy.cutAll());
    expect(new Set(found)).toEqual(new Set(NAMES));
    expect(traffic.commands.filter(({ args }) => args[0] === 'SSCAN' && args[2] === '0')).toHaveLength(1);
  });

  test('reads its key and pattern as they were at the call', async ({ redis }) => {
    const [name] = freshKeys();
    await redis.hset(name, { a: 1, b: 2 });
    const [key, match] = [Buffer.from(name), Buffer.from('a')];
    const items = redis.hscanIterator(key, { match });
    key.fill('x');
    match.fill('b');
    expect(await collect(items, () => {})).toEqual([['a', '1']]);
  });
});
