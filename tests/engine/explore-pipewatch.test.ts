import { createClient, flashSale, leaseLock } from '@pipewatch/client';
import { explore } from '@pipewatch/engine';
import { expect, test, vi } from 'vitest';

// Pipewatch's own guarantees, under other orders of commands, cut connections and lost replies.

const runs = Number(process.env.EXPLORE_RUNS ?? 40);
const seed = Number(process.env.EXPLORE_SEED ?? 1);

vi.setConfig({ testTimeout: runs * 1500 });

/** @param body Gets three clients, as three processes would have, and `quietly` for its set-up and checks. */
async function exploreWithFaults(body) {
  const report = await explore(
    async (engine) => {
      const clients = [0, 1, 2].map(() => createClient(engine.url));
      try {
        await body(clients, engine.withoutFaults);
      } finally {
        await engine.withoutFaults(() => Promise.all(clients.map((client) => client.close())));
      }
    },
    { faults: true, runs, seed, timeLimit: Infinity, timeout: 30_000 },
  );
  expect(report.schedulesWithFaults).toBeGreaterThan(10);
  expect(report.schedules - report.schedulesWithFaults).toBeGreaterThan(1);
}

/** What became of a call: `yes`, or else what its error says. */
const appliedOf = (call) =>
  call.then(
    () => 'yes',
    (error) => error.applied ?? Promise.reject(error),
  );

const increment = async (tx) => tx.multi().set('n', Number(await tx.get('n')) + 1);

test('watch loses no update, and says truly whether it committed', () =>
  exploreWithFaults(async (clients, quietly) => {
    const applied = await Promise.all(clients.map((redis) => appliedOf(redis.watch(['n'], increment))));
    const n = Number(await quietly(() => clients[0].get('n')));
    expect(n).toBeGreaterThanOrEqual(applied.filter((each) => each === 'yes').length);
    expect(n).toBeLessThanOrEqual(applied.filter((each) => each !== 'no').length);
  }));

test('watch with `once` commits exactly once', () =>
  exploreWithFaults(async (clients, quietly) => {
    await Promise.all(clients.map((redis, i) => redis.watch(['n'], increment, { once: `request${i % 2}` })));
    expect(await quietly(() => clients[0].get('n'))).toBe('2');
  }));

test('atomic takes stock and records the order together, once for each request', () =>
  exploreWithFaults(async (clients, quietly) => {
    await quietly(() => clients[0].set('stock', 2));
    const take = (redis, user) =>
      redis.atomic().decrby('stock', 1).expect({ min: 0 }).rpush('orders', user).exec({ once: user });
    const requests = [
      [0, 'ann'],
      [1, 'ann'],
      [1, 'bob'],
      [2, 'cy'],
    ];
    const applied = await Promise.all(
      requests.map(([client, user]) => appliedOf(take(clients[client], user))),
    );
    const served = new Set(requests.filter((_, i) => applied[i] === 'yes').map(([, user]) => user));
    expect(applied).not.toContain('unknown');
    expect((await quietly(() => clients[0].lrange('orders', 0, -1))).sort()).toEqual([...served].sort());
    expect([served.size, await quietly(() => clients[0].get('stock'))]).toEqual([2, '0']);
  }));

test('a sale sells its stock exactly, and a repeated request makes one order', () =>
  exploreWithFaults(async (clients, quietly) => {
    const sales = clients.map((redis) => flashSale(redis, 'drop'));
    await quietly(() => sales[0].open({ stock: 2, perUser: 1 }));
    const purchases = await Promise.all([
      sales[0].buy({ user: 'ann', requestId: 'r1' }),
      sales[1].buy({ user: 'ann', requestId: 'r1' }),
      sales[1].buy({ user: 'bob', requestId: 'r2' }),
      sales[2].buy({ user: 'cy', requestId: 'r3' }),
    ]);
    expect(purchases[1].orderId).toBe(purchases[0].orderId);
    const orders = new Set(purchases.filter(({ status }) => status === 'ok').map(({ orderId }) => orderId));
    expect(orders.size).toBe(2);
    expect(await quietly(() => sales[0].audit())).toMatchObject({ ok: true, available: 0, orders: 2 });
  }));

test('a held order that is confirmed and cancelled at once ends one way, and frees its unit at most once', () =>
  exploreWithFaults(async (clients, quietly) => {
    const sales = clients.map((redis) => flashSale(redis, 'drop'));
    const { orderId } = await quietly(async () => {
      await sales[0].open({ stock: 1, holdFor: 600_000 });
      return sales[0].buy({ user: 'ann' });
    });
    const [confirmed, cancelled, purchase] = await Promise.all([
      sales[0].confirm(orderId),
      sales[1].cancel(orderId),
      sales[2].buy({ user: 'bob' }),
    ]);
    expect(cancelled.status).toBe(confirmed.status);
    const isResold = purchase.status === 'ok';
    if (isResold) expect(confirmed.status).toBe('cancelled');
    const available = confirmed.status === 'cancelled' && !isResold ? 1 : 0;
    expect(await quietly(() => sales[0].audit())).toMatchObject({ ok: true, available });
  }));

test('a lock has one holder at a time, and its tokens rise', () =>
  exploreWithFaults(async (clients) => {
    const tokens = [];
    let holders = 0;
    const work = (redis) =>
      leaseLock(redis, 'job').run(async ({ token }) => {
        tokens.push(token);
        expect(++holders).toBe(1);
        await redis.get('anything');
        holders--;
      });
    await Promise.all(clients.slice(0, 2).map(work));
    expect(tokens[1]).toBeGreaterThan(tokens[0]);
  }));
