import { readFileSync } from 'node:fs';
import { createClient, flashSale } from '@pipewatch/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FaultProxy } from '../support/fault-proxy';
import { bought, closing, entriesOf, keysOf, newName, setServerClock, times } from '../support/sale-tools';
import { targets, useServer } from '../support/targets';

/** The keys that version 0.1.0 wrote for a running sale, and what it reported of them. Never edit it. */
const V1 = JSON.parse(readFileSync(new URL('fixtures/sale-0.1.0.json', import.meta.url), 'utf8'));
const [EXPIRED, CONFIRMED, CANCELLED, HELD, ODD] = V1.orders;

describe.each(targets)('stored layouts on $name', (target) => {
  const server = useServer(target);

  function connect() {
    const redis = closing(createClient(server.url, { keyPrefix: `${newName()}:` }));
    const sale = flashSale(redis, V1.name);
    return { redis, sale, keys: keysOf(V1) };
  }

  async function withV1Sale() {
    const { redis, sale, keys } = connect();
    await redis.hset(keys.ledger, V1.ledger);
    for (const { member, score } of V1.holds) await redis.zadd(keys.holds, score, member);
    for (const { id, fields } of V1.stream) await redis.xadd(keys.orders, id, fields);
    return { redis, sale, keys, clock: setServerClock(1800000070000) };
  }

  test('a sale of layout 1 opens and reads whole, and stays as it is until something changes', async () => {
    const { redis, sale, keys } = await withV1Sale();
    expect(sale.ordersKey).toBe(V1.ordersKey);
    expect(await sale.open(V1.settings)).toBe(false);
    expect(await sale.audit()).toEqual(V1.audit);
    expect(await Promise.all(V1.orders.map(({ orderId }) => sale.order(orderId)))).toEqual(V1.orders);
    expect(await sale.buy({ user: 'user a', quantity: 2, requestId: 'request 1' })).toMatchObject({
      orderId: CONFIRMED.orderId,
      replayed: true,
      expiresAt: CONFIRMED.expiresAt,
    });
    expect(await sale.buy({ user: 'user b', requestId: 'lapsed' })).toMatchObject({ orderStatus: 'expired' });
    await expect(sale.buy({ user: 'other', requestId: 'r c' })).rejects.toMatchObject({
      code: 'request-reused',
    });
    expect(await sale.buy({ user: 'user a' })).toEqual({ status: 'limit-reached' });
    expect(await redis.hgetall(keys.ledger)).toEqual(V1.ledger);
  });

  test('its first change moves it to layout 2, with its orders, holds, limits and replays', async () => {
    const { redis, sale, keys, clock } = await withV1Sale();
    expect(await sale.confirm(ODD.orderId)).toEqual({ ...ODD, status: 'confirmed', changed: true });
    // Version 0.1.0 watches the ledger in each transaction, and refuses any version but 1.
    expect(await redis.hget(keys.ledger, 'version')).toBe('2');
    await sale.change({ holdFor: 5 });
    clock.now = HELD.expiresAt;
    const next = await bought(sale.buy({ user: 'user a', requestId: 'new' }));
    expect(await sale.buy({ user: 'user a' })).toEqual({ status: 'limit-reached' });
    expect(await sale.buy({ user: ODD.user, requestId: 'r c' })).toMatchObject({ orderId: ODD.orderId });
    expect(await sale.ordersOf('user b')).toEqual([EXPIRED, CANCELLED]);
    expect(await sale.ordersOf('user a')).toMatchObject([
      CONFIRMED,
      { ...HELD, status: 'expired' },
      { orderId: next.orderId },
    ]);
    expect((await entriesOf(redis, keys.events)).map(({ orderId }) => orderId)).toEqual([
      ODD.orderId,
      HELD.orderId,
    ]);
    expect(await sale.audit()).toMatchObject({ problems: [], stock: 15, held: 1, confirmed: 3, orders: 6 });
  });

  test('the orders of layout 1 are indexed by user over several pages, by rivals at once', async () => {
    const { redis, sale, keys } = await withV1Sale();
    await redis.hset(keys.ledger, Object.fromEntries(times(2100, (at) => [`o:${at + 6}`, V1.ledger['o:3']])));
    const rival = flashSale(
      closing(createClient(server.url, { keyPrefix: redis.callOptions.keyPrefix })),
      V1.name,
    );
    const lists = await Promise.all([sale.ordersOf('user b'), rival.ordersOf('user b')]);
    expect(lists.map(({ length }) => length)).toEqual([2102, 2102]);
  });

  test("one client's callers share the work of indexing", async () => {
    const { redis, keys } = await withV1Sale();
    await redis.hset(keys.ledger, Object.fromEntries(times(2100, (at) => [`o:${at + 6}`, V1.ledger['o:3']])));
    const proxy = await FaultProxy.start(server);
    onTestFinished(() => proxy.close());
    const sale = flashSale(
      closing(createClient(proxy.url, { keyPrefix: redis.callOptions.keyPrefix })),
      V1.name,
    );
    const traffic = proxy.record();
    const lists = await Promise.all(times(10, () => sale.ordersOf('user a')));
    expect(lists).toEqual(times(10, () => [CONFIRMED, HELD]));
    expect(traffic.commands.filter(({ args }) => args[0] === 'HMGET' && args[2] === 'o:1001')).toHaveLength(
      1,
    );
  });

  // Never edit these values: a new layout gets a sample of its own.
  test('a new sale is written in layout 2', async () => {
    setServerClock(1800000000000);
    const { redis, sale, keys } = connect();
    await sale.open({ stock: { S: 2, M: 3 }, perUser: 3, holdFor: 1000 });
    const [first, second] = await Promise.all([
      bought(sale.buy({ user: 'a b', items: { S: 1, M: 1 }, requestId: 'one', data: 'd' })),
      bought(sale.buy({ user: 'a b', items: { M: 1 }, requestId: 'two' })),
    ]);
    await sale.confirm(first.orderId);
    await sale.restock({ S: 1 });
    await sale.pause();
    const nonce = first.orderId.slice(0, 8);
    expect(second.orderId).toBe(`${nonce}P8TM_nRYcOLA2Z9x`);
    expect(await redis.hgetall(keys.ledger)).toEqual({
      ...{ version: '2', id: expect.stringMatching(/^[0-9a-f]{12}$/), terms: '3 0 0 1000 3 paused' },
      ...{ stock: '[["M",3],["S",2]]', perUser: '3', startsAt: '0', endsAt: '0', holdFor: '1000' },
      ...{
        'available:S': '2',
        'available:M': '1',
        'held:S': '0',
        'held:M': '1',
        'restocked:S': '1',
        orders: '2',
      },
      'o:dpLDrTVAu4A8Ags6': `c,${nonce},mywpiww0,1000,1,,0,,2["a b",[["M",1],["S",1]],"d"]`,
      'o:P8TM_nRYcOLA2Z9x': `h,${nonce},mywpiww0,1000,,,,,1["a b",[["M",1]]]`,
      'u:a b': '2 dpLDrTVAu4A8Ags6',
      'x:a b': '1',
    });
    expect(await redis.zrange(keys.holds, 0, -1)).toEqual(['P8TM_nRYcOLA2Z9x']);
    expect(await redis.zrange(keys.holds.replace(/holds$/, 'by-user'), 0, -1)).toEqual([
      '"a b"P8TM_nRYcOLA2Z9x',
    ]);
  });

  test('a later layout is refused and left as it is', async () => {
    const { redis, sale, keys } = connect();
    await sale.open(V1.settings);
    setServerClock(1800000000000);
    await bought(sale.buy({ user: 'a' }));
    await redis.hset(keys.ledger, { version: '3' });
    const before = await redis.hgetall(keys.ledger);
    await expect(sale.open(V1.settings)).rejects.toMatchObject({ code: 'unknown-version' });
    await expect(sale.buy({ user: 'b' })).rejects.toMatchObject({ code: 'unknown-version' });
    expect(await redis.hgetall(keys.ledger)).toEqual(before);
  });
});
