import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { flashSale, UsageError } from '@pipewatch/client';
import { expect, onTestFinished, test } from 'vitest';
import { bought, setServerClock, tally, times } from '../../support/sale-tools';
import type { Setup } from './fixtures';

export function buyingTests(setup: Setup) {
  test('200 buyers on one client get exactly the 10 units, first come first served', async () => {
    setServerClock();
    const { redis, sale } = await setup({ stock: 10, perUser: 1 });
    const results = await Promise.all(times(200, (at) => sale.buy({ user: `u${at}` })));
    expect(tally(results)).toEqual({ ok: 10, 'sold-out': 190 });
    const entries = await redis.xrange(sale.ordersKey, '-', '+');
    expect(entries.map(({ fields }) => fields)).toEqual(
      results.slice(0, 10).map((result, at) => ({
        orderId: result.status === 'ok' && result.orderId,
        user: `u${at}`,
        quantity: '1',
      })),
    );
  });

  test('buyers on several clients get neither more than the stock nor more than their limit', async () => {
    const { redis, sale, rival } = await setup({ stock: 700, perUser: 2 });
    const sales = await Promise.all(times(4, rival));
    const results = await Promise.all(sales.flatMap((each) => times(600, (user) => each.buy({ user }))));
    expect(tally(results).ok).toBe(700);
    const entries = await redis.xrange(sale.ordersKey, '-', '+');
    expect(entries).toHaveLength(700);
    expect(
      Math.max(...Object.values(tally(entries.map(({ fields }) => ({ status: `${fields.user}` }))))),
    ).toBe(2);
    expect(await sale.audit()).toMatchObject({ ok: true, available: 0, confirmed: 700 });
  });

  test("busy clients do not disturb each other's commits, even for one user", async () => {
    const { sale, rival } = await setup({ stock: 8 * 40 + 1, perUser: 1000 });
    const sales = await Promise.all(times(8, rival));
    await bought(sale.buy({ user: 'guest' }));
    let retries = 0;
    const countRetry = () => retries++;
    subscribe('pipewatch:retry', countRetry);
    onTestFinished(() => void unsubscribe('pipewatch:retry', countRetry));
    setServerClock();
    await Promise.all(
      sales.map(async (each) => {
        for (let round = 0; round < 40; round++) await bought(each.buy({ user: 'guest' }));
      }),
    );
    // The user's counter comes into being once, under the commits of the seven other clients at most.
    expect(retries).toBeLessThan(8);
    expect(await sale.audit()).toMatchObject({ ok: true, available: 0 });
    expect(await sale.ordersOf('guest')).toHaveLength(321);
  });

  test('a burst of several groups is served in order of arrival', async () => {
    setServerClock();
    const { sale } = await setup({ stock: 700, perUser: 2 });
    const results = await Promise.all(times(1500, (at) => sale.buy({ user: Math.floor(at / 3) })));
    const expected = (at: number) =>
      at % 3 === 2 && at < 1050 ? 'limit-reached' : at < 1050 ? 'ok' : 'sold-out';
    expect(results.map(({ status }) => status)).toEqual(times(1500, expected));
  });

  test('a quantity is sold whole or not at all', async () => {
    const { sale } = await setup({ stock: 5, perUser: 3 });
    const wishes = [
      ['a', 4],
      ['a', 2],
      ['a', 2],
      ['a', 1],
      ['b', 3],
      ['b', 2],
    ] as const;
    const results = await Promise.all(wishes.map(([user, quantity]) => sale.buy({ user, quantity })));
    expect(results.map(({ status }) => status).join(' ')).toBe(
      'limit-reached ok limit-reached ok sold-out ok',
    );
    expect(await sale.stats()).toMatchObject({
      phase: 'running',
      stock: 5,
      available: 0,
      held: 0,
      confirmed: 5,
      orders: 3,
    });
  });

  test("it sells from startsAt until just before endsAt, by the server's clock", async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 9, startsAt: clock.now + 1, endsAt: clock.now + 3 });
    const seen = [];
    for (let step = 0; step < 4; step++, clock.now++) {
      seen.push(`${(await sale.buy({ user: 'a' })).status} ${(await sale.stats()).phase}`);
    }
    expect(seen).toEqual(['not-started not-started', 'ok running', 'ok running', 'ended ended']);
  });

  test('a refusal writes nothing, and its request id stays free', async () => {
    const { sale, stored } = await setup({ stock: 1, perUser: 1 });
    await sale.buy({ user: 'a' });
    const before = await stored();
    expect(await sale.buy({ user: 'a', requestId: 'r1' })).toEqual({ status: 'limit-reached' });
    expect(await sale.buy({ user: 'b', requestId: 'r2' })).toEqual({
      status: 'sold-out',
      available: 0,
      moreHeld: false,
    });
    expect(await stored()).toEqual(before);
    expect(await sale.restock(1)).toEqual({ stock: 2, available: 1, held: 0, confirmed: 1, orders: 1 });
    expect(await sale.buy({ user: 'b', requestId: 'r2' })).toMatchObject({ status: 'ok', replayed: false });
  });

  test('a repeated request id gives the first purchase back after sell-out, the end and a trim', async () => {
    const clock = setServerClock();
    const { redis, sale, rival } = await setup({ stock: 2, endsAt: clock.now + 5, holdFor: 600_000 });
    const request = { user: 'a', quantity: 2, requestId: 'r' };
    const first = await bought(sale.buy(request));
    await redis.xtrim(sale.ordersKey, 'MAXLEN', 0);
    clock.now += 5;
    expect(await (await rival()).buy(request)).toEqual({ ...first, replayed: true });
    expect(await sale.order(first.orderId)).toMatchObject({ user: 'a', quantity: 2 });
    expect(await sale.audit()).toMatchObject({ ok: true, held: 2, orders: 1 });
  });

  test('one request sent many times at once from several clients makes one order', async () => {
    const { redis, sale, rival } = await setup({ stock: 50 });
    const sales = await Promise.all(times(3, rival));
    const results = await Promise.all(
      sales.flatMap((each) => times(5, () => bought(each.buy({ user: 'a', requestId: 'r' })))),
    );
    expect(new Set(results.map(({ orderId }) => orderId)).size).toBe(1);
    expect(results.filter(({ replayed }) => !replayed)).toHaveLength(1);
    expect(await redis.xrange(sale.ordersKey, '-', '+')).toMatchObject([{ fields: { requestId: 'r' } }]);
  });

  test('a request id reused by another user or quantity fails that call alone', async () => {
    const { sale } = await setup({ stock: 5 });
    const results = await Promise.allSettled([
      sale.buy({ user: 'a', requestId: 'r' }),
      sale.buy({ user: 'b', requestId: 'r' }),
      sale.buy({ user: 'a', requestId: 'r', quantity: 2 }),
      sale.buy({ user: 'c' }),
    ]);
    expect(results).toMatchObject([
      { value: { status: 'ok' } },
      { reason: { code: 'request-reused', applied: 'no', message: expect.stringContaining('another user') } },
      { reason: { code: 'request-reused', message: expect.stringContaining('another quantity') } },
      { value: { status: 'ok' } },
    ]);
  });

  test('bad requests are refused by name', async () => {
    const { sale } = await setup({ stock: 5 });
    const cases: [unknown, RegExp][] = [
      [undefined, /needs the user/],
      ['u1', /needs the user/],
      ...['', null, {}, 1.5, 'x'.repeat(513), '\udc00'].map((user): [unknown, RegExp] => [
        { user },
        /"user"/,
      ]),
      ...[0, -1, 1.5, Number.NaN, '1', null, 2 ** 53].map((quantity): [unknown, RegExp] => [
        { user: 'a', quantity },
        /"quantity"/,
      ]),
      ...['', null, 7].map((requestId): [unknown, RegExp] => [{ user: 'a', requestId }, /"requestId"/]),
      [{ user: 'a', data: 5 }, /"data"/],
      [{ user: 'a', data: 'x'.repeat(4097) }, /"data"/],
      [{ user: 'a', items: new Map([['S', 1]]) }, /"items"/],
      [{ user: 'a', items: {} }, /1 to 2000 items/],
      [{ user: 'a', items: { S: 0 } }, /item "S"/],
      [{ user: 'a', items: { '': 1 } }, /name of an item/],
      [{ user: 'a', items: { S: 1 }, quantity: 1 }, /not both/],
      [{ user: 'a', requestID: 'r' }, /no option "requestID"/],
    ];
    for (const [request, message] of cases) await expect(sale.buy(request as never)).rejects.toThrow(message);
    for (const units of [0, 0.5, '1', 1e14, {}, { S: 0 }, [1]])
      await expect(sale.restock(units as never)).rejects.toThrow(UsageError);
    await expect(sale.confirm(undefined as never)).rejects.toThrow(UsageError);
    expect(await sale.stats()).toMatchObject({ stock: 5, orders: 0 });
  });

  test('any text works as a user and as a request id', async () => {
    const texts = [
      '__proto__',
      'constructor',
      'available',
      'o:1',
      ' a 1 ',
      '\r\n',
      '\0',
      '买家👟',
      'x'.repeat(512),
    ];
    const { sale } = await setup({ stock: 100, perUser: 1 });
    for (const text of texts) {
      const { orderId } = await bought(sale.buy({ user: text, requestId: text }));
      expect(await sale.buy({ user: text, requestId: text })).toMatchObject({ orderId, replayed: true });
      expect(await sale.buy({ user: text })).toEqual({ status: 'limit-reached' });
      expect((await sale.order(orderId))?.user).toBe(text);
    }
    expect(await sale.audit()).toMatchObject({ ok: true, confirmed: texts.length });
  });

  test('a user given as a number is the same user as its digits', async () => {
    const { sale } = await setup({ stock: 5, perUser: 1 });
    const results = await Promise.all([sale.buy({ user: 42 }), sale.buy({ user: '42' })]);
    expect(tally(results)).toEqual({ ok: 1, 'limit-reached': 1 });
  });

  test('purchases share commits even when each has a view and a sale of its own', async () => {
    const { redis, sale } = await setup({ stock: 100 });
    const buy = (user: number) => {
      const view = redis.with({ signal: new AbortController().signal, timeout: 60_000 + user });
      return bought(flashSale(view, sale.name).buy({ user }));
    };
    const orders = await Promise.all(times(100, buy));
    // The orders of one commit have ids that start alike.
    expect(new Set(orders.map(({ orderId }) => orderId.slice(0, 8))).size).toBe(1);
  });
}
