import { expect, test } from 'vitest';
import { bought, entriesOf, setServerClock, tally, times } from '../../support/sale-tools';
import type { Setup } from './fixtures';

export function holdTests(setup: Setup) {
  test('a confirmed order outlives its hold, and confirming again changes nothing', async () => {
    const clock = setServerClock();
    const createdAt = clock.now;
    const { sale } = await setup({ stock: 2, holdFor: 1000 });
    const { orderId, expiresAt } = await bought(sale.buy({ user: 'a', quantity: 2 }));
    const order = { orderId, user: 'a', quantity: 2, createdAt, expiresAt: createdAt + 1000 };
    expect(expiresAt).toBe(order.expiresAt);
    expect(await sale.order(orderId)).toEqual({ ...order, status: 'held' });
    clock.now += 999;
    expect(await sale.confirm(orderId)).toEqual({ ...order, status: 'confirmed', changed: true });
    clock.now += 5000;
    expect(await sale.releaseExpired()).toBe(0);
    expect(await sale.confirm(orderId)).toEqual({ ...order, status: 'confirmed', changed: false });
    expect(await sale.audit()).toMatchObject({ ok: true, available: 0, held: 0, confirmed: 2 });
  });

  test("a cancel gives the units back to the stock and the user's limit, once", async () => {
    const { sale, rival } = await setup({ stock: 2, perUser: 2, holdFor: 600_000 });
    const { orderId } = await bought(sale.buy({ user: 'a', quantity: 2 }));
    const results = await Promise.all([sale, sale, await rival()].map((each) => each.cancel(orderId)));
    expect(tally(results)).toEqual({ cancelled: 3 });
    expect(results.filter(({ changed }) => changed)).toHaveLength(1);
    expect((await sale.confirm(orderId)).status).toBe('cancelled');
    await bought(sale.buy({ user: 'a', quantity: 2 }));
    expect(await sale.audit()).toMatchObject({ ok: true, available: 0, held: 2 });
  });

  test("a replay carries the order's present status", async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 1, holdFor: 1000 });
    const request = { user: 'a', requestId: 'r' };
    expect(await sale.buy(request)).toMatchObject({ replayed: false, orderStatus: 'held' });
    clock.now += 1000;
    expect(await sale.buy(request)).toMatchObject({ replayed: true, orderStatus: 'expired' });
  });

  test('extend adds to a hold, but not to one that has ended', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 1, holdFor: 1000 });
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    expect(await sale.extend(orderId, 500)).toMatchObject({ changed: true, expiresAt: clock.now + 1500 });
    await expect(sale.extend(orderId, 366 * 86_400_000)).rejects.toThrow(/366 days/);
    await expect(sale.extend(orderId, 0)).rejects.toThrow(/milliseconds to add/);
    clock.now += 1499;
    expect(await sale.buy({ user: 'b' })).toEqual({ status: 'sold-out', available: 0, moreHeld: true });
    clock.now += 1;
    expect(await sale.extend(orderId, 500)).toMatchObject({ changed: false, status: 'expired' });
  });

  test('the expiry timer reports a lapsed hold although nobody calls', async () => {
    const { redis, sale } = await setup({ stock: 1, holdFor: 20 });
    await using _timer = sale.startExpiryTimer();
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    await expect
      .poll(() => entriesOf(redis, sale.eventsKey), { timeout: 10_000 })
      .toMatchObject([{ orderId, status: 'expired' }]);
  });

  test('a cancel undoes a confirm only as a refund', async () => {
    const { sale } = await setup({ stock: 1, holdFor: 600_000 });
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    const results = await Promise.all([sale.confirm(orderId), sale.cancel(orderId)]);
    expect(tally(results)).toEqual({ confirmed: 2 });
    expect((await sale.cancel(orderId, { refund: true })).status).toBe('cancelled');
    expect(await sale.audit()).toMatchObject({ ok: true, available: 1, confirmed: 0 });
  });

  test('without holds an order is confirmed at once and can be cancelled', async () => {
    const { sale } = await setup({ stock: 1, perUser: 1 });
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    expect(await sale.order(orderId)).toMatchObject({ status: 'confirmed', expiresAt: null });
    const results = await Promise.all([sale.cancel(orderId), sale.buy({ user: 'a' })]);
    expect(results).toMatchObject([{ status: 'cancelled' }, { status: 'ok' }]);
  });

  test('an unknown order is null to look up, and fails only its own confirm or cancel', async () => {
    const { sale } = await setup({ stock: 9, holdFor: 600_000 });
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    for (const id of ['', '__proto__', '1', 'other-1', `${orderId}00`, `00000000${orderId.slice(8)}`]) {
      expect(await sale.order(id)).toBeNull();
      expect(
        await Promise.allSettled([sale.confirm(id), sale.cancel(id), sale.buy({ user: 'b' })]),
      ).toMatchObject([
        { reason: { code: 'no-such-order' } },
        { reason: { code: 'no-such-order' } },
        { value: { status: 'ok' } },
      ]);
    }
  });

  test('paying at the instant of expiry is too late, even if the clock then goes back', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 1, holdFor: 1000 });
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    clock.now += 1000;
    expect((await sale.confirm(orderId)).status).toBe('expired');
    clock.now -= 500;
    expect((await sale.confirm(orderId)).status).toBe('expired');
    expect(await sale.audit()).toMatchObject({ ok: true, available: 1 });
  });

  test('a lapsed hold comes back without a timer: for a buyer, its own user, a look-up and stats', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 1, perUser: 1, holdFor: 1000 });
    const buyAndWait = async (user: string) => {
      const { orderId } = await bought(sale.buy({ user }));
      clock.now += 1000;
      return orderId;
    };
    await buyAndWait('a');
    await buyAndWait('b');
    expect((await sale.order(await buyAndWait('b')))?.status).toBe('expired');
    await buyAndWait('c');
    expect(await sale.stats()).toMatchObject({ available: 1, held: 0, orders: 4 });
  });

  test("a hold lapses by the server's real clock", async () => {
    const { sale } = await setup({ stock: 1, holdFor: 20 });
    const { orderId, expiresAt } = await bought(sale.buy({ user: 'a' }));
    await expect.poll(async () => (await sale.order(orderId))?.status, { timeout: 10_000 }).toBe('expired');
    const next = await sale.order((await bought(sale.buy({ user: 'b' }))).orderId);
    expect(next?.createdAt).toBeGreaterThanOrEqual(expiresAt as number);
  });

  test('many instances that release at once take each hold back once', async () => {
    const clock = setServerClock();
    const { sale, rival } = await setup({ stock: 1300, holdFor: 1000 });
    await Promise.all(times(1300, (user) => sale.buy({ user })));
    clock.now += 1000;
    const counts = await Promise.all(times(3, async () => (await rival()).releaseExpired()));
    expect(counts.reduce((sum, count) => sum + count)).toBe(1300);
    expect(await sale.audit()).toMatchObject({ ok: true, available: 1300, held: 0 });
  });

  test('nobody is refused for a lapsed hold at the far end of a backlog', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 1300, perUser: 1, holdFor: 1000 });
    await Promise.all(times(1299, (user) => sale.buy({ user })));
    clock.now += 1;
    await bought(sale.buy({ user: 'last' }));
    clock.now += 1000;
    const results = await Promise.all(times(2, () => sale.buy({ user: 'last' })));
    expect(tally(results)).toEqual({ ok: 1, 'limit-reached': 1 });
    expect(await sale.audit()).toMatchObject({ ok: true, available: 1299, held: 1 });
  });

  test('a purchase that needs no lapsed hold takes back those that are long overdue', async () => {
    const clock = setServerClock();
    const { sale } = await setup({ stock: 9, holdFor: 1000 });
    await sale.buy({ user: 'a' });
    clock.now += 2000;
    await sale.buy({ user: 'b' });
    expect(await sale.audit()).toMatchObject({ ok: true, available: 8, held: 1 });
  });
}
