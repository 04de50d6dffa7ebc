import { FlashSale, flashSale, UsageError } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { bought, newName, setServerClock, times } from '../../support/sale-tools';
import type { Setup } from './fixtures';

export function lifecycleTests(setup: Setup) {
  test('of many instances that open at once, one creates the sale', async () => {
    const { rival } = await setup();
    const sales = await Promise.all(times(5, rival));
    const created = await Promise.all(sales.map((sale) => sale.open({ stock: 3 })));
    expect(created.filter(Boolean)).toHaveLength(1);
  });

  test('opening again changes nothing, even after sales and a restock', async () => {
    const endsAt = new Date('2100-01-01T00:00:00Z');
    const { sale, stored } = await setup({ stock: 3, perUser: 2, endsAt });
    await sale.buy({ user: 'a' });
    await sale.restock(4);
    const before = await stored();
    expect(await sale.open({ stock: 3, perUser: 2, endsAt: endsAt.getTime() })).toBe(false);
    expect(await stored()).toEqual(before);
  });

  test('opening with other settings names each difference', async () => {
    const { sale } = await setup({ stock: 3, perUser: 2 });
    await expect(sale.open({ stock: 4 })).rejects.toMatchObject({
      code: 'settings-differ',
      applied: 'no',
      message: expect.stringContaining('stock is 3 there and 4 here; perUser is 2 there and not set here'),
    });
  });

  test('bad settings are refused and nothing is stored', async () => {
    const { redis, sale, keys } = await setup();
    const cases: [unknown, RegExp][] = [
      [undefined, /must be an object/],
      [{}, /needs the stock/],
      [{ stock: -1 }, /"stock"/],
      [{ stock: '5' }, /"stock"/],
      [{ stock: 1, perUser: 0 }, /"perUser"/],
      [{ stock: 1, limit: 1 }, /no option "limit"/],
      [{ stock: 1, holdFor: 0.5 }, /"holdFor"/],
      [{ stock: 1, endsAt: 1_900_000_000 }, /not seconds/],
      [{ stock: 1, startsAt: new Date('soon') }, /"startsAt"/],
      [{ stock: 1, startsAt: 2e12, endsAt: 2e12 }, /end after it starts/],
    ];
    for (const [settings, message] of cases)
      await expect(sale.open(settings as never)).rejects.toThrow(message);
    expect(await redis.exists(keys.ledger)).toBe(0);
  });

  test('a bad client, name or option is refused at once', async () => {
    const { redis } = await setup();
    expect(() => flashSale('sneakers' as never, 'x')).toThrow(/takes a Pipewatch client/);
    for (const name of [undefined, 7, 'x'.repeat(513), '\ud800']) {
      expect(() => flashSale(redis, name as never)).toThrow(UsageError);
    }
    expect(() => flashSale(redis, 'x', { stock: 1 } as never)).toThrow(/no option "stock"/);
    expect(() => flashSale(redis, 'x', { durable: {} })).toThrow(/asks for nothing/);
  });

  test('every call on a sale that was never opened says so', async () => {
    const { sale, stored } = await setup();
    const calls = [
      () => sale.buy({ user: 'a' }),
      () => sale.confirm('x-1'),
      () => sale.cancel('x-1'),
      () => sale.order('x-1'),
      () => sale.restock(1),
      () => sale.releaseExpired(),
      () => sale.stats(),
      () => sale.audit(),
      () => sale.pause(),
      () => sale.ordersOf('a'),
      () => sale.orders().next(),
    ];
    for (const call of calls) await expect(call()).rejects.toMatchObject({ code: 'not-open', applied: 'no' });
    expect(await stored()).toEqual([{}, [], []]);
  });

  test('names with braces, escapes or nothing in them are separate sales', async () => {
    const redis = (await setup()).redis.with({ keyPrefix: `${newName()}:` });
    const names = [
      '',
      '{',
      '}',
      '{}',
      '}{',
      '%7B',
      '%',
      '{a}',
      'a',
      'a}:orders',
      '运动鞋 *\r\n',
      '__proto__',
    ];
    for (const [at, name] of names.entries()) {
      const sale = flashSale(redis, name);
      expect(await sale.open({ stock: at + 1, holdFor: 600_000 })).toBe(true);
      await bought(sale.buy({ user: 'a' }));
      expect(await sale.audit()).toMatchObject({ ok: true, available: at });
    }
  });

  test('a key prefix is applied once and keeps sales of one name apart', async () => {
    const { redis, sale, keys } = await setup({ stock: 1 });
    for (const keyPrefix of ['shop:', '{tenant}:']) {
      const view = redis.with({ keyPrefix });
      const prefixed = flashSale(view, sale.name);
      await prefixed.open({ stock: 2, holdFor: 600_000 });
      await prefixed.cancel((await bought(prefixed.buy({ user: 'a' }))).orderId);
      expect(await prefixed.audit()).toMatchObject({ ok: true, orders: 1 });
      expect(await view.xlen(prefixed.ordersKey)).toBe(1);
      expect(await redis.exists(keyPrefix + keys.ledger)).toBe(1);
      await prefixed.remove({ force: true });
      expect(await redis.exists(keyPrefix + keys.events, keyPrefix + keys.orders)).toBe(0);
    }
    expect(await sale.stats()).toMatchObject({ available: 1, orders: 0 });
  });

  test('a binary, bigint view gives the same plain results', async () => {
    const { redis } = await setup();
    const sale = flashSale(redis.with({ binary: true, bigint: true }), newName());
    await sale.open({ stock: 2, holdFor: 600_000 });
    const { orderId } = await bought(sale.buy({ user: 'é', requestId: 'r' }));
    expect(await sale.buy({ user: 'é', requestId: 'r' })).toMatchObject({ orderId, replayed: true });
    expect(await sale.confirm(orderId)).toMatchObject({ user: 'é', quantity: 1, status: 'confirmed' });
    expect(await sale.audit()).toMatchObject({ ok: true, available: 1, confirmed: 1 });
  });

  test('a sale is removed only when nothing is on sale, held or left to handle', async () => {
    const { redis, sale, keys } = await setup({ stock: 1, holdFor: 600_000 });
    await redis.xgroupCreate(keys.orders, 'mail', '0', 'MKSTREAM');
    await expect(sale.remove()).rejects.toThrow(/1 units are still on sale/);
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    await expect(sale.remove()).rejects.toThrow(/1 units are held/);
    await sale.confirm(orderId);
    await expect(sale.remove()).rejects.toThrow(/"mail" has orders left/);
    await redis.xreadgroup('GROUP', 'mail', 'c', 'STREAMS', keys.orders, '>');
    await expect(sale.remove()).rejects.toMatchObject({ code: 'not-finished' });
    const [entry] = await redis.xrange(keys.orders, '-', '+');
    await redis.xack(keys.orders, 'mail', entry?.id as string);
    await redis.xgroupCreate(keys.events, 'sql', '0');
    await expect(sale.remove()).rejects.toThrow(/"sql" has events left/);
    await redis.xgroupDestroy(keys.events, 'sql');
    expect(await sale.remove()).toBe(true);
    expect(await redis.exists(keys.orders, keys.events, keys.holds)).toBe(0);
    expect((await redis.hkeys(keys.ledger)).filter((field) => field.includes(':'))).toEqual([]);
    expect(await sale.remove()).toBe(false);
  });

  test('a sale that has ended is removed with its unsold stock and lapsed holds', async () => {
    const clock = setServerClock();
    const { redis, sale } = await setup({ stock: 5, holdFor: 1000, endsAt: clock.now + 10 });
    await bought(sale.buy({ user: 'a' }));
    clock.now += 1000;
    expect(await sale.remove()).toBe(true);
    expect(await redis.exists(sale.ordersKey, sale.eventsKey)).toBe(0);
  });

  test('a removed sale stays closed when an instance boots', async () => {
    const { sale, rival } = await setup({ stock: 1 });
    const other = await rival();
    await bought(other.buy({ user: 'a' }));
    await sale.remove();
    expect(await other.open({ stock: 1 })).toBe(false);
    await expect(other.open({ stock: 2 })).rejects.toMatchObject({ code: 'removed' });
    await expect(other.buy({ user: 'b' })).rejects.toThrow(/was removed.*reopen/);
  });

  test('FlashSale is a class that works behind a deep Proxy, and is not for constructing', async () => {
    const { sale } = await setup({ stock: 1 });
    const wrap = <T extends object>(target: T): T =>
      new Proxy(target, {
        get(...args) {
          const value = Reflect.get(...args);
          return typeof value === 'object' && value !== null ? wrap(value) : value;
        },
      });
    expect(wrap(sale)).toBeInstanceOf(FlashSale);
    await bought(wrap(sale).buy({ user: 'a' }));
    expect(await wrap(sale).audit()).toMatchObject({ ok: true, orders: 1 });
    expect(() => Reflect.construct(FlashSale, [])).toThrow(/Make a sale with flashSale/);
  });

  test('no method ignores a surplus argument', async () => {
    const { sale } = await setup({ stock: 1 });
    const methods = Object.getOwnPropertyNames(FlashSale.prototype).filter(
      (name) => !/constructor|inSteps/.test(name),
    );
    expect(methods.length).toBeGreaterThan(15);
    for (const name of methods) {
      const call = async () => (await Reflect.get(sale, name).call(sale, {}, {}, { ttl: 1 })).next();
      await expect(call(), name).rejects.toThrow(/no further arguments/);
    }
  });

  test('an error names the function that awaits the call', async () => {
    const { sale } = await setup();
    for (const call of [() => sale.buy({ user: 'a' }), () => sale.confirm('x'), () => sale.audit()]) {
      const checkOut = async () => void (await call());
      expect(await checkOut().catch((error) => error.stack)).toContain('checkOut');
    }
  });

  test('close() lets the calls made so far finish', async () => {
    const { redis, sale } = await setup({ stock: 3000 });
    const buying = Promise.all(times(3000, (user) => bought(sale.buy({ user }))));
    const closed = redis.close();
    await expect(sale.buy({ user: 'late' })).rejects.toMatchObject({ name: 'ClosedError' });
    await Promise.all([buying, closed]);
  });

  test('close() lets calls of several steps finish', async () => {
    const clock = setServerClock();
    const { redis, sale } = await setup({ stock: 2, holdFor: 1000 });
    await bought(sale.buy({ user: 'a' }));
    clock.now += 1000;
    const calls = Promise.all([sale.ordersOf('a'), sale.releaseExpired(), redis.close()]);
    expect((await calls)[0]).toMatchObject([{ status: 'expired' }]);
  });

  test('a checkout in finishBeforeClose is still confirmed after close() was called', async () => {
    const { redis, sale } = await setup({ stock: 1, holdFor: 600_000 });
    const checkout = redis.finishBeforeClose(async (view) => {
      const finishing = flashSale(view, sale.name);
      return finishing.confirm((await bought(finishing.buy({ user: 'a' }))).orderId);
    });
    const [order] = await Promise.all([checkout, redis.close()]);
    expect(order).toMatchObject({ status: 'confirmed', changed: true });
  });

  test("a sale opened again after removal does not know the old sale's orders", async () => {
    const { sale } = await setup({ stock: 1, holdFor: 600_000 });
    const old = await bought(sale.buy({ user: 'a' }));
    await sale.remove({ force: true });
    expect(await sale.open({ stock: 1, holdFor: 600_000 }, { reopen: true })).toBe(true);
    expect((await bought(sale.buy({ user: 'b' }))).orderId).not.toBe(old.orderId);
    await expect(sale.confirm(old.orderId)).rejects.toMatchObject({ code: 'no-such-order' });
  });
}
