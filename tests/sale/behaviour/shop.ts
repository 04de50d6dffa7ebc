import { expect, test } from 'vitest';
import { bought, entriesOf, setServerClock, times } from '../../support/sale-tools';
import type { Setup } from './fixtures';

export function shopTests(setup: Setup) {
  test('a cart is bought, cancelled and expired whole, and the limit counts across items', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: { S: 1, M: 3 }, perUser: 3, holdFor: 1000 });
    const first = await bought(sale.buy({ user: 'a', items: { S: 1, M: 1 } }));
    expect(first).toMatchObject({ quantity: 2, items: { S: 1, M: 1 } });
    expect(await sale.buy({ user: 'a', items: { M: 2 } })).toEqual({ status: 'limit-reached' });
    const cart = { user: 'b', items: { M: 1, S: 1 } };
    expect(await sale.buy(cart)).toEqual({ status: 'sold-out', item: 'S', available: 0, moreHeld: true });
    expect(await sale.buy({ user: 'b', items: { M: 3 } })).toMatchObject({ item: 'M', available: 2 });
    await sale.cancel(first.orderId);
    await bought(sale.buy(cart));
    clock.now += 1000;
    await sale.confirm((await bought(sale.buy(cart))).orderId);
    expect(await sale.buy({ user: 'c', items: { S: 1 } })).toMatchObject({ moreHeld: false });
    const items = {
      S: { stock: 1, available: 0, held: 0, confirmed: 1 },
      M: { stock: 3, available: 2, held: 0, confirmed: 1 },
    };
    expect(await sale.stats()).toMatchObject({ stock: 4, available: 2, orders: 3, items });
    expect(await sale.audit()).toMatchObject({ ok: true, items });
  });

  test('a cart that does not fit the sale fails that call alone', async () => {
    const { sale } = await setup({ stock: { S: 9 } });
    const calls = [{ items: { XL: 1 } }, { quantity: 1 }, { items: { S: 1 } }, { items: { S: 2 } }];
    expect(
      await Promise.allSettled(calls.map((call) => sale.buy({ user: 'a', requestId: 'r', ...call }))),
    ).toMatchObject([
      { reason: { code: 'no-such-item', message: expect.stringContaining('no item "XL"') } },
      { reason: { code: 'no-such-item', message: expect.stringContaining('by item') } },
      { value: { status: 'ok' } },
      { reason: { code: 'request-reused', message: expect.stringContaining('another cart') } },
    ]);
    const plain = await setup({ stock: 1 });
    await expect(plain.sale.buy({ user: 'a', items: { S: 1 } })).rejects.toThrow(/has no items/);
  });

  test('any text works as an item and as data, and the order of items does not matter', async () => {
    const names = ['__proto__', 'a:b', '10', '9', '"\n', '鞋'];
    const units = (order: string[]) => Object.fromEntries(order.map((name) => [name, 1]));
    const { redis, sale } = await setup({ stock: units(names) });
    expect(await sale.open({ stock: units(names.toReversed()) })).toBe(false);
    const request = { user: '["u"]', requestId: 'r', data: '\0", 👟\r\n' };
    const { orderId } = await bought(sale.buy({ ...request, items: units(names) }));
    expect(await sale.buy({ ...request, items: units(names.toReversed()) })).toMatchObject({ orderId });
    const order = await sale.order(orderId);
    expect(order).toMatchObject({ user: request.user, data: request.data });
    expect(Object.entries(order?.items ?? {}).sort()).toEqual(Object.entries(units(names)).sort());
    const [entry] = await entriesOf(redis, sale.ordersKey);
    expect(Object.keys(JSON.parse(`${entry?.items}`))).toHaveLength(names.length);
    expect(entry?.data).toBe(request.data);
  });

  test('a sale of 2,000 items sells them in one cart', async () => {
    const items = Object.fromEntries(times(2000, (at) => [`seat ${at}`, 1]));
    const { sale } = await setup({ stock: items, holdFor: 600_000 });
    await sale.cancel((await bought(sale.buy({ user: 'a', items }))).orderId);
    expect(await sale.restock(items)).toMatchObject({ available: 4000 });
  });

  test('each change of an order is one event with the whole order', async () => {
    const clock = setServerClock();
    const createdAt = clock.now;
    const { redis, sale } = await setup({ stock: { S: 5 }, holdFor: 1000 });
    const paid = await bought(sale.buy({ user: 'a', items: { S: 2 }, data: '19.99' }));
    const lapsed = await bought(sale.buy({ user: 'b', items: { S: 1 } }));
    await sale.extend(paid.orderId, 5);
    await Promise.all(times(2, () => sale.confirm(paid.orderId)));
    await Promise.all(times(2, () => sale.cancel(paid.orderId, { refund: true })));
    clock.now += 1000;
    await Promise.all([sale.order(lapsed.orderId), sale.stats(), sale.releaseExpired()]);
    const order = {
      ...{ orderId: paid.orderId, user: 'a', quantity: '2', items: '{"S":2}', data: '19.99' },
      ...{ createdAt: `${createdAt}`, expiresAt: `${createdAt + 1005}` },
    };
    expect(await entriesOf(redis, sale.eventsKey)).toEqual([
      { ...order, event: 'extended', status: 'held', version: '1' },
      { ...order, event: 'confirmed', status: 'confirmed', version: '2' },
      { ...order, event: 'cancelled', status: 'cancelled', version: '3' },
      expect.objectContaining({ orderId: lapsed.orderId, event: 'expired', status: 'expired', version: '1' }),
    ]);
    expect(await redis.xlen(sale.ordersKey)).toBe(2);
  });

  test("ordersOf gives a user's orders oldest first, and orders() gives every order once", async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 2000, holdFor: 1000 });
    const own: string[] = [];
    for (const user of ['a', 'a"', 'ab', 'a', 'ab', 'a"', 'a']) {
      const { orderId } = await bought(sale.buy({ user }));
      if (user === 'a') own.push(orderId);
      clock.now++;
    }
    clock.now += 993;
    expect(await sale.ordersOf('a')).toMatchObject(
      own.map((orderId, at) => ({ orderId, status: at === 0 ? 'expired' : 'held' })),
    );
    expect(await sale.ordersOf('nobody')).toEqual([]);
    await Promise.all(times(1200, (user) => sale.buy({ user })));
    const ids: string[] = [];
    for await (const { orderId } of sale.orders()) ids.push(orderId);
    expect([ids.length, new Set(ids).size]).toEqual([1207, 1207]);
  });

  test('a pause stops purchases on every client, but not replays or payments', async () => {
    const { sale, rival } = await setup({ stock: 5, holdFor: 600_000 });
    const other = await rival();
    const { orderId } = await bought(other.buy({ user: 'a', requestId: 'r' }));
    expect([await sale.pause(), await sale.pause()]).toEqual([true, false]);
    expect(await other.buy({ user: 'b' })).toEqual({ status: 'paused' });
    expect(await other.buy({ user: 'a', requestId: 'r' })).toMatchObject({ orderId });
    expect((await other.confirm(orderId)).changed).toBe(true);
    expect((await other.stats()).phase).toBe('paused');
    await sale.resume();
    await bought(other.buy({ user: 'b' }));
  });

  test('a changed sale goes by its new settings, and still opens with the original ones', async () => {
    const clock = setServerClock();
    const settings = { stock: 9, perUser: 3, endsAt: clock.now + 10, holdFor: 1000 };
    const { sale, rival } = await setup(settings);
    const other = await rival();
    const old = await bought(other.buy({ user: 'a', quantity: 3 }));
    expect(await sale.change({ perUser: 1, endsAt: new Date(clock.now + 20), holdFor: null })).toBe(true);
    expect(await other.buy({ user: 'b', quantity: 2 })).toEqual({ status: 'limit-reached' });
    expect(await other.open(settings)).toBe(false);
    clock.now += 10;
    expect(await other.buy({ user: 'b' })).toMatchObject({ orderStatus: 'confirmed', expiresAt: null });
    expect((await sale.order(old.orderId))?.expiresAt).toBe(old.expiresAt);
    const { now } = clock;
    expect(await sale.stats()).toMatchObject({
      now,
      startsAt: null,
      endsAt: now + 10,
      perUser: 1,
      holdFor: null,
    });
    expect((await sale.audit()).problems).toEqual([]);
    await expect(sale.change({ startsAt: now + 10 })).rejects.toThrow(/end after it starts/);
    await expect(sale.change({ stock: 1 } as never)).rejects.toThrow(/Use restock/);
    await expect(sale.change({})).rejects.toThrow(/needs one of/);
  });

  test('restock adds and takes away by item, all or nothing, and never below what is available', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: { S: 3, M: 0 }, holdFor: 1000 });
    await bought(sale.buy({ user: 'a', items: { S: 2 } }));
    await expect(sale.restock({ M: 5, S: -2 })).rejects.toMatchObject({ code: 'not-enough-stock' });
    await expect(sale.restock({ M: 5, XL: 1 })).rejects.toMatchObject({ code: 'no-such-item' });
    await expect(sale.restock(1)).rejects.toMatchObject({ code: 'no-such-item' });
    clock.now += 1000;
    expect((await sale.restock({ M: 5, S: -2 })).items).toMatchObject({
      S: { stock: 1 },
      M: { available: 5 },
    });
    expect(await sale.audit()).toMatchObject({ ok: true, stock: 6 });
  });
}
