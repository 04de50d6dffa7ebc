import { createClient, flashSale } from '@pipewatch/client';
import { describe, expect, test } from 'vitest';
import { bought, closing, newName, setServerClock } from '../support/sale-tools';
import { targets, useServer } from '../support/targets';

// Layout 1 as it is on users' servers. Never edit these values: a new layout gets a sample of its own.
const NAME = 'shoes {50%}';
const LEDGER = 'pipewatch:{sale:shoes %7B50%25%7D}:ledger';
const HOLDS = 'pipewatch:{sale:shoes %7B50%25%7D}:holds';
const ORDERS = 'pipewatch:{sale:shoes %7B50%25%7D}:orders';
const SETTINGS = { stock: 10, perUser: 3, startsAt: 1800000000000, endsAt: 1900000000000, holdFor: 60000 };
const FIELDS = {
  version: '1',
  id: '0123456789ab',
  stock: '10',
  perUser: '3',
  startsAt: '1800000000000',
  endsAt: '1900000000000',
  holdFor: '60000',
  restocked: '5',
  available: '12',
  held: '1',
  confirmed: '2',
  orders: '4',
  revision: '8',
  'o:1': 'expired 1 1800000000000 0 2 user b',
  'o:2': 'confirmed 2 1800000060000 4 0 user a',
  'o:3': 'cancelled 3 1800000060000 0 6 user b',
  'o:4': 'held 1 1800000060000 0 0 user a',
  'u:user a': '3 8',
  'u:user b': '0 6',
  'r:request 1': '2 2 1800000060000 user a',
};

describe.each(targets)('layout 1 on $name', (target) => {
  const server = useServer(target);
  const connect = () => closing(createClient(server.url, { keyPrefix: `${newName()}:` }));

  test('a stored sale opens whole and goes on selling', async () => {
    const clock = setServerClock(1800000070000);
    const redis = connect();
    await redis.multi().hset(LEDGER, FIELDS).zadd(HOLDS, 1800000120000, '4').exec();
    const sale = flashSale(redis, NAME);
    expect(sale.ordersKey).toBe(ORDERS);
    expect(await sale.open(SETTINGS)).toBe(false);
    expect(await sale.audit()).toEqual({
      ok: true,
      problems: [],
      stock: 15,
      available: 12,
      held: 1,
      confirmed: 2,
      orders: 4,
    });
    const orders = await Promise.all([1, 2, 3, 4].map((number) => sale.order(`0123456789ab-${number}`)));
    expect(orders.map((order) => `${order.status} ${order.quantity} ${order.user}`)).toEqual([
      'expired 1 user b',
      'confirmed 2 user a',
      'cancelled 3 user b',
      'held 1 user a',
    ]);
    expect(await sale.buy({ user: 'user a', quantity: 2, requestId: 'request 1' })).toEqual({
      status: 'ok',
      orderId: '0123456789ab-2',
      quantity: 2,
      replayed: true,
      expiresAt: 1800000120000,
    });
    expect(await sale.buy({ user: 'user a' })).toEqual({ status: 'limit-reached' });
    clock.now = 1800000120000;
    expect(await sale.buy({ user: 'user a' })).toMatchObject({ orderId: '0123456789ab-5' });
    expect((await sale.audit()).problems).toEqual([]);
  });

  test('a new sale is written in exactly that form', async () => {
    const clock = setServerClock(1800000000000);
    const redis = connect();
    const sale = flashSale(redis, NAME);
    await sale.open(SETTINGS);
    await sale.buy({ user: 'user b' });
    clock.now += 60000;
    await sale.releaseExpired();
    const { orderId } = await bought(sale.buy({ user: 'user a', quantity: 2, requestId: 'request 1' }));
    await sale.confirm(orderId);
    await sale.cancel((await bought(sale.buy({ user: 'user b', quantity: 3 }))).orderId);
    await sale.restock(5);
    await sale.buy({ user: 'user a' });
    expect(await redis.hgetall(LEDGER)).toEqual({ ...FIELDS, id: expect.stringMatching(/^[0-9a-f]{12}$/) });
    expect(await redis.zrangeWithScores(HOLDS, 0, -1)).toEqual([{ member: '4', score: 1800000120000 }]);
    const entries = await redis.xrange(ORDERS, '-', '+');
    expect(entries[1].fields).toEqual({ orderId, user: 'user a', quantity: '2', requestId: 'request 1' });
  });

  test('a later layout is refused and left as it is', async () => {
    const redis = connect();
    await redis.hset(LEDGER, { version: '2' });
    const sale = flashSale(redis, NAME);
    await expect(sale.open(SETTINGS)).rejects.toMatchObject({ code: 'unknown-version' });
    await expect(sale.buy({ user: 'a' })).rejects.toMatchObject({ code: 'unknown-version' });
    expect(await redis.hgetall(LEDGER)).toEqual({ version: '2' });
  });
});
