import type { Client } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { bought, fieldOf, type keysOf, times } from '../../support/sale-tools';
import type { Setup } from './fixtures';

type Tamper = (redis: Client, keys: ReturnType<typeof keysOf>, order: string) => Promise<unknown>;

const TAMPERINGS: [what: string, tamper: Tamper, finding: RegExp][] = [
  ['stock from nowhere', (redis, { ledger }) => redis.hincrby(ledger, 'available', 1), /The stock is 5/],
  ['a wrong counter', (redis, { ledger }) => redis.hincrby(ledger, 'held', 1), /counter says 3/],
  ['a lost order', (redis, { ledger }, order) => redis.hdel(ledger, order), /1 orders were made, but 0/],
  ['a garbled order', (redis, { ledger }, order) => redis.hset(ledger, order, '?'), /"o:.* malformed/],
  ['a lost user', (redis, { ledger }) => redis.hdel(ledger, 'u:a'), /"a" has no count/],
  ['a wrong count', (redis, { ledger }) => redis.hset(ledger, 'x:a', -1), /a count of 1/],
  ['a stray user', (redis, { ledger }) => redis.hset(ledger, 'u:b', '1 1'), /"b" has 0 units/],
  ['a user over the limit', (redis, { ledger }) => redis.hset(ledger, 'perUser', 1), /over the limit of 1/],
  [
    'a crossed request',
    (redis, { ledger }) => redis.hset(ledger, 'r:r', '1 2 1 b'),
    /"r:r" matches no order/,
  ],
  ['a lost hold', (redis, { holds }) => redis.del(holds), /among the holds is missing/],
  ['a stray hold', (redis, { holds }) => redis.zadd(holds, 9e12, '7'), /there are 2 holds/],
];

export function auditTests(setup: Setup) {
  test.each(TAMPERINGS)('the audit finds %s', async (_what, tamper, finding) => {
    const { redis, sale, keys, stored } = await setup({ stock: 5, perUser: 2, holdFor: 600_000 });
    const { orderId } = await bought(sale.buy({ user: 'a', quantity: 2, requestId: 'r' }));
    const before = await stored();
    expect(await sale.audit()).toMatchObject({ ok: true, problems: [] });
    expect(await stored()).toEqual(before);
    await tamper(redis, keys, fieldOf(orderId));
    const { ok, problems } = await sale.audit();
    expect(ok).toBe(false);
    expect(problems.join('\n')).toMatch(finding);
  });

  test('audits are clean while orders are made, confirmed and refunded under them', async () => {
    const { sale, rival } = await setup({ stock: 3000, perUser: 3, holdFor: 600_000 });
    const orders = await Promise.all(
      times(2500, (at) => bought(sale.buy({ user: at % 900, requestId: `${at}` }))),
    );
    const other = await rival();
    let isBusy = true;
    const churn = async () => {
      for (let at = 0; at < orders.length; at += 50) {
        const batch = orders.slice(at, at + 50).map(async ({ orderId }, index) => {
          if (index % 2 === 0) await other.confirm(orderId);
          if (index % 3 === 0) await other.cancel(orderId, { refund: true });
          await other.buy({ user: (at + index) % 900 });
        });
        await Promise.all(batch);
      }
    };
    const churning = churn().finally(() => {
      isBusy = false;
    });
    const seen = new Set<number>();
    while (isBusy) {
      const { problems, confirmed } = await sale.audit();
      expect(problems).toEqual([]);
      seen.add(confirmed);
    }
    await churning;
    expect(seen.size).toBeGreaterThan(1);
  });

  test.each(['ledger', 'orders', 'holds'] as const)(
    'a wrong type at the %s key is found before anything is written',
    async (part) => {
      const { redis, sale, keys } = await setup({ stock: 5, holdFor: 600_000 });
      await redis.set(keys[part], 'text');
      const refusal = { code: 'damaged', applied: 'no', message: expect.stringContaining(keys[part]) };
      await expect(sale.buy({ user: 'a' })).rejects.toMatchObject(refusal);
      if (part !== 'orders') await expect(sale.stats()).rejects.toMatchObject(refusal);
      if (part !== 'ledger') expect(await redis.hget(keys.ledger, 'available')).toBe('5');
      expect(await redis.exists(keys.orders, keys.holds)).toBe(part === 'ledger' ? 0 : 1);

      expect(await sale.remove({ force: true })).toBe(true);
      await redis.set(keys[part], 'text');
      await expect(sale.open({ stock: 5 }, { reopen: true })).rejects.toMatchObject(refusal);
    },
  );

  test('a stream that has used up its ids is found before anything is written', async () => {
    const { redis, sale, keys, stored } = await setup({ stock: 5 });
    await redis.xadd(keys.orders, '18446744073709551615-18446744073709551615', 'a', 'b');
    const before = await stored();
    await expect(sale.buy({ user: 'a' })).rejects.toMatchObject({ code: 'damaged', applied: 'no' });
    expect(await stored()).toEqual(before);
  });

  test("a garbled counter stops the sale, and one user's garbled count stops only that user", async () => {
    const { redis, sale, keys } = await setup({ stock: 5, perUser: 9 });
    await redis.hset(keys.ledger, 'u:a', 'many');
    expect(await Promise.allSettled([sale.buy({ user: 'a' }), sale.buy({ user: 'b' })])).toMatchObject([
      { reason: { code: 'damaged' } },
      { value: { status: 'ok' } },
    ]);
    await redis.hset(keys.ledger, 'available', '4.5');
    await expect(sale.buy({ user: 'c' })).rejects.toMatchObject({ code: 'damaged', applied: 'no' });
    expect(await redis.xlen(keys.orders)).toBe(1);
  });

  test('a sale whose ledger is lost is not opened afresh, even after its stream was trimmed', async () => {
    const { redis, sale, keys } = await setup({ stock: 1 });
    await sale.buy({ user: 'a' });
    await redis.del(keys.ledger);
    await expect(sale.open({ stock: 1 })).rejects.toMatchObject({ code: 'damaged' });
    await redis.xtrim(keys.orders, 'MAXLEN', 0);
    await expect(sale.open({ stock: 1 }, { reopen: true })).rejects.toMatchObject({ code: 'damaged' });
    await expect(sale.buy({ user: 'b' })).rejects.toMatchObject({ code: 'damaged' });
  });

  test('an order id does not come back after the sale falls back to an older state', async () => {
    const { redis, sale, keys } = await setup({ stock: 2 });
    const older = await redis.hgetall(keys.ledger);
    const lost = await bought(sale.buy({ user: 'a', requestId: 'r' }));
    await redis.multi().del(keys.ledger).hset(keys.ledger, older).exec();
    for (const request of [{ user: 'b' }, { user: 'a', requestId: 'r' }])
      expect((await bought(sale.buy(request))).orderId).not.toBe(lost.orderId);
    await expect(sale.cancel(lost.orderId, { refund: true })).rejects.toMatchObject({
      code: 'no-such-order',
    });
    expect(await sale.audit()).toMatchObject({ ok: true, confirmed: 2 });
  });
}
