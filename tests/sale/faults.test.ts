import { createClient, DurabilityError, flashSale } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { describe, expect, onTestFinished, test } from 'vitest';
import { gate } from '../support/clients';
import { FaultProxy, stepWith } from '../support/fault-proxy';
import {
  bought,
  closing,
  entriesOf,
  fieldOf,
  keysOf,
  newName,
  setServerClock,
  tally,
  times,
} from '../support/sale-tools';
import { hasRedisBinary, startRedisProcess, targets, useServer } from '../support/targets';

const COMMIT = stepWith('HSET');

/** `sale` goes through the proxy, and `direct` does not. */
async function behindProxy(server, settings) {
  const proxy = await FaultProxy.start(server);
  onTestFinished(() => proxy.close());
  const redis = closing(createClient(server.url));
  const direct = flashSale(redis, newName());
  if (settings) await direct.open(settings);
  const proxied = closing(createClient(proxy.url));
  return { proxy, redis, direct, proxied, sale: flashSale(proxied, direct.name) };
}

describe.each(targets)('a flash sale behind a proxy on $name', (target) => {
  const server = useServer(target);
  const setup = (settings) => behindProxy(server, settings);

  test.each(['before', 'after'])(
    'a connection cut %s the commit applies each call of the group once',
    async (when) => {
      const { proxy, redis, sale } = await setup({ stock: 10 });
      const cut = proxy.cutAtCommand(COMMIT, when);
      const [restocked, ...results] = await Promise.all([
        sale.restock(2),
        ...times(20, (user) => sale.buy({ user, requestId: user % 2 ? `r${user}` : undefined })),
        cut.then(() => ({ status: 'cut' })),
      ]);
      expect(restocked.stock).toBe(12);
      expect(tally(results)).toEqual({ ok: 12, 'sold-out': 8, cut: 1 });
      expect(results.some(({ replayed }) => replayed)).toBe(false);
      expect(await redis.xlen(sale.ordersKey)).toBe(12);
      expect(await sale.audit()).toMatchObject({ ok: true, stock: 12, confirmed: 12 });
    },
  );

  test('a cut that takes a read and a later commit fails neither', async () => {
    setServerClock();
    const { proxy, sale } = await setup({ stock: 5, holdFor: 600_000 });
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    const traffic = proxy.record();
    proxy.hold('toClient');
    const calls = [sale.confirm(orderId), sale.ordersOf('a'), sale.audit(), sale.orders().next()];
    await expect.poll(() => traffic.names().filter((name) => name === 'EXEC').length).toBe(calls.length);
    const cut = proxy.cutAtCommand(COMMIT, 'after');
    calls.push(sale.buy({ user: 'b' }));
    await cut;
    expect(await Promise.all(calls)).toMatchObject([
      { status: 'confirmed' },
      [{ orderId }],
      { ok: true },
      { done: false },
      { status: 'ok' },
    ]);
  });

  test('a full server takes no new orders, and still serves those that it has', async () => {
    const clock = setServerClock();
    const { redis, sale } = await setup({ stock: 5, holdFor: 1000 });
    const [paid, lapsing] = await Promise.all(times(2, (user) => bought(sale.buy({ user }))));
    await redis.call('CONFIG', 'SET', 'maxmemory', '1');
    onTestFinished(() => redis.call('CONFIG', 'SET', 'maxmemory', '0'));
    const calls = [sale.buy({ user: 'late' }).catch((error) => error), sale.confirm(paid.orderId)];
    expect(await Promise.all(calls)).toMatchObject([
      { applied: 'no', message: expect.stringContaining('OOM') },
      { status: 'confirmed' },
    ]);
    clock.now += 1000;
    expect(await sale.stats()).toMatchObject({ available: 4, held: 0, confirmed: 1, orders: 2 });
    expect(await sale.order(lapsing.orderId)).toMatchObject({ status: 'expired' });
    expect((await sale.audit()).problems).toEqual([]);
  });

  test('a full server refuses a crowd for the last unit together, so a payment does not wait for each', async () => {
    setServerClock();
    const { proxy, redis, direct, sale } = await setup({ stock: 2, holdFor: 600_000 });
    const first = { user: 'first', requestId: 'r1' };
    const { orderId } = await bought(direct.buy(first));
    await redis.call('CONFIG', 'SET', 'maxmemory', '1');
    onTestFinished(() => redis.call('CONFIG', 'SET', 'maxmemory', '0'));
    const traffic = proxy.record();
    const crowd = times(20, (user) => sale.buy({ user }).catch((error) => error.message));
    expect(await Promise.all([sale.confirm(orderId), sale.buy(first), ...crowd])).toMatchObject([
      { status: 'confirmed' },
      { orderId, replayed: true },
      ...times(20, () => expect.stringContaining('OOM')),
    ]);
    const commits = traffic.commands.filter(({ args }) => COMMIT(args));
    expect(commits.length).toBeLessThan(crowd.length / 2);
  });

  test('a sale that changes on a full server can be audited', async () => {
    setServerClock();
    const { proxy, redis, direct, sale } = await setup({ stock: 2, holdFor: 600_000 });
    const { orderId } = await bought(direct.buy({ user: 'a' }));
    await redis.call('CONFIG', 'SET', 'maxmemory', '1');
    onTestFinished(() => redis.call('CONFIG', 'SET', 'maxmemory', '0'));
    const scanning = proxy.holdAtCommand('HSCAN');
    const audit = sale.audit();
    const link = await scanning;
    await direct.confirm(orderId);
    link.release();
    expect(await audit).toMatchObject({ ok: true, held: 0, confirmed: 1 });
  });

  test('a read whose script the server has lost is sent again behind a later write', async () => {
    const { proxy, proxied, redis, sale } = await setup({ stock: 5 });
    await sale.open({ stock: 5 });
    await redis.call('SCRIPT', 'FLUSH');
    const reading = proxy.holdAtCommand('EVALSHA');
    const opening = sale.open({ stock: 5 });
    const link = await reading;
    const writing = proxy.holdAtCommand('SET');
    const later = proxied.set(newName(), 1);
    await writing;
    link.release();
    expect(await Promise.all([opening, later])).toEqual([false, 'OK']);
  });

  test('the entry of a purchase says whether it waits for payment', async () => {
    const { redis, sale } = await setup({ stock: 5, holdFor: 600_000 });
    const { expiresAt } = await bought(sale.buy({ user: 'a' }));
    await sale.change({ holdFor: null });
    await bought(sale.buy({ user: 'b' }));
    const entries = await entriesOf(redis, sale.ordersKey);
    expect(entries.map((entry) => entry.expiresAt)).toEqual([`${expiresAt}`, undefined]);
  });

  test('open, confirm and remove learn that they committed when the reply is lost', async () => {
    const { proxy, direct, sale } = await setup();
    const confirm = async () => (await sale.confirm((await direct.buy({ user: 'a' })).orderId)).changed;
    for (const call of [() => sale.open({ stock: 1, holdFor: 600_000 }), confirm, () => sale.remove()]) {
      const cut = proxy.cutAtCommand(COMMIT, 'after');
      expect(await call()).toBe(true);
      await cut;
    }
  });

  test.each([
    ['a pause', (sale) => sale.pause(), { status: 'paused' }],
    ['the last unit going', (sale) => sale.restock(-2), { status: 'sold-out' }],
    ["the user's other purchase", (sale) => sale.buy({ user: 'a' }), { status: 'limit-reached' }],
    ['the same request', (sale) => sale.buy({ user: 'a', requestId: 'r' }), { replayed: true }],
  ])('a purchase on its way is decided again after %s', async (_what, meanwhile, result) => {
    setServerClock();
    const { proxy, direct, sale } = await setup({ stock: 2, perUser: 1 });
    const held = proxy.holdAtCommand(COMMIT);
    const buying = sale.buy({ user: 'a', requestId: 'r' });
    const link = await held;
    await meanwhile(direct);
    link.release();
    expect(await buying).toMatchObject(result);
    expect((await direct.audit()).problems).toEqual([]);
  });

  test.each([
    ['a purchase', (sale) => sale.buy({ user: 'greedy', quantity: 5000 }), { status: 'sold-out' }],
    ['a restock', (sale) => sale.restock(-5000).catch((error) => error), { code: 'not-enough-stock' }],
  ])('%s of more than there is does not starve its group in a busy sale', async (_what, ask, refusal) => {
    setServerClock();
    const { proxy, direct, sale } = await setup({ stock: 1000 });
    let held = proxy.holdAtCommand(COMMIT);
    const calls = Promise.all([sale.buy({ user: 'a' }), ask(sale)]);
    // Another process sells a unit ahead of each of the group's commits.
    let attempts = 0;
    for (let link = await held; !Array.isArray(link); link = await Promise.race([held, calls])) {
      await bought(direct.buy({ user: attempts }));
      held = ++attempts < 8 ? proxy.holdAtCommand(COMMIT) : calls;
      link.release();
    }
    expect(await calls).toMatchObject([{ status: 'ok' }, refusal]);
    expect(attempts).toBeLessThanOrEqual(3);
  });

  test('a stream replaced between the read and the commit leaves nothing half written', async () => {
    const { proxy, redis, sale } = await setup({ stock: 1 });
    const held = proxy.holdAtCommand(COMMIT);
    const buying = sale.buy({ user: 'a' });
    const link = await held;
    await redis.set(sale.ordersKey, 'text');
    link.release();
    await expect(buying).rejects.toMatchObject({ code: 'damaged', applied: 'no' });
    expect(await redis.hget(keysOf(sale).ledger, 'available')).toBe('1');
  });

  test('new buyers cost one command a group, with several groups on their way at once', async () => {
    setServerClock();
    const { proxy, sale } = await setup({ stock: 1000, holdFor: 600_000 });
    await sale.buy({ user: 'first' });
    const traffic = proxy.record();
    proxy.hold('toClient');
    const buying = Promise.all(times(300, (user) => bought(sale.buy({ user, requestId: `r${user}` }))));
    await expect.poll(() => traffic.commands.filter(({ args }) => COMMIT(args)).length).toBe(3);
    expect(traffic.names()).not.toContain('HMGET');
    proxy.release();
    await buying;
  });

  test('a caller who gives up is told the truth, and the rest of the group goes on', async () => {
    setServerClock();
    const { proxy, proxied, direct, sale } = await setup({ stock: 5 });
    const [early, late] = times(2, () => new AbortController());
    const buy = (user, options) =>
      flashSale(proxied.with(options), sale.name)
        .buy({ user })
        .catch((error) => error);
    const held = proxy.holdAtCommand(COMMIT);
    const calls = [
      buy('early', { signal: early.signal }),
      buy('late', { signal: late.signal }),
      buy('patient', {}),
    ];
    early.abort();
    const link = await held;
    late.abort();
    const hurried = flashSale(proxied.with({ timeout: 1 }), sale.name);
    await expect(hurried.restock(1)).rejects.toMatchObject({ name: 'TimeoutError', applied: 'no' });
    link.release();
    expect(await Promise.all(calls)).toMatchObject([
      { name: 'AbortError', applied: 'no' },
      { name: 'OutcomeUnknownError' },
      { status: 'ok' },
    ]);
    expect((await sale.stats()).stock).toBe(5);
    expect(await direct.ordersOf('early')).toEqual([]);
  });

  test("a purchase does not wait for users' transactions", async () => {
    const { proxied, sale } = await setup({ stock: 1 });
    const slow = gate();
    const hung = times(100, (at) => proxied.watch(`key${at}`, () => slow.opened));
    await bought(sale.buy({ user: 'a' }));
    slow.open();
    await Promise.all(hung);
  });

  test('a server that may evict the sale is refused, unless the risk is accepted', async () => {
    const { redis, sale } = await setup({ stock: 5 });
    await redis.call('CONFIG', 'SET', 'maxmemory', '1gb');
    await redis.call('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lru');
    onTestFinished(() => redis.call('CONFIG', 'SET', 'maxmemory', '0'));
    const refusal = { name: 'EvictionPolicyError', applied: 'no' };
    await expect(sale.buy({ user: 'a' })).rejects.toMatchObject(refusal);
    const other = closing(createClient(server.url));
    await expect(flashSale(other, newName()).open({ stock: 1 })).rejects.toMatchObject(refusal);
    await expect(flashSale(other, sale.name).open({ stock: 5 })).rejects.toMatchObject(refusal);
    await bought(flashSale(other, sale.name, { eviction: 'accept' }).buy({ user: 'a' }));
  });
});

describe("against the server's own clock", () => {
  async function setup(settings) {
    const engine = await startEngine({ clock: 'manual' });
    onTestFinished(() => engine.close());
    const { proxy, ...rest } = await behindProxy(engine, settings(engine.clock.now()));
    /** The clock moves on while the call's commit is on its way. */
    const delayed = async (call, ms) => {
      const held = proxy.holdAtCommand(COMMIT);
      const calling = call();
      const link = await held;
      engine.clock.advance(ms);
      link.release();
      return calling;
    };
    return { ...rest, delayed, clock: engine.clock };
  }

  test('a payment that reaches the server after the expiry is too late', async () => {
    const { sale, delayed } = await setup(() => ({ stock: 1, holdFor: 1000 }));
    const { orderId } = await bought(sale.buy({ user: 'a' }));
    expect(await delayed(() => sale.confirm(orderId), 1000)).toMatchObject({
      status: 'expired',
      changed: false,
    });
  });

  test('a purchase that reaches the server after the end is too late', async () => {
    const { sale, delayed } = await setup((now) => ({ stock: 1, endsAt: now + 1 }));
    expect(await delayed(() => sale.buy({ user: 'a' }), 1)).toEqual({ status: 'ended' });
  });

  test('a purchase that was delayed still gets its whole hold', async () => {
    const { sale, delayed, clock } = await setup(() => ({ stock: 1, holdFor: 600_000 }));
    const { expiresAt } = await delayed(() => sale.buy({ user: 'a' }), 300_000);
    expect(expiresAt).toBe(clock.now() + 600_000);
  });
});

test.runIf(hasRedisBinary)(
  'a durable sale reports nothing as made, a replay included, until a replica has it',
  async () => {
    const primary = await startRedisProcess({ config: ['repl-diskless-sync-delay 0'] });
    onTestFinished(() => primary.close());
    const replica = await startRedisProcess({ config: [`replicaof 127.0.0.1 ${primary.port}`] });
    onTestFinished(() => replica.close());
    await replica.logged(/sync: Finished with success/);
    replica.freeze();
    const redis = closing(createClient(primary.url));
    await flashSale(redis, 'd').open({ stock: 1, holdFor: 600_000 });
    const sale = flashSale(redis, 'd', { durable: { replicas: 1, timeout: 20 } });
    const request = { user: 'a', requestId: 'r' };

    const first = await sale.buy(request).catch((error) => error);
    expect(first).toBeInstanceOf(DurabilityError);
    const { orderId } = first.result;
    await expect(sale.buy(request)).rejects.toMatchObject({
      applied: 'yes',
      result: { orderId, replayed: true },
    });
    await expect(sale.confirm(orderId)).rejects.toBeInstanceOf(DurabilityError);
    await expect(sale.confirm(orderId)).rejects.toBeInstanceOf(DurabilityError);
    expect(await sale.buy({ user: 'b' })).toMatchObject({ status: 'sold-out' });

    replica.thaw();
    const patient = flashSale(redis, 'd', { durable: { replicas: 1, timeout: 30_000 } });
    expect(await patient.buy(request)).toMatchObject({ orderId, replayed: true });
    const copy = closing(createClient(replica.url));
    expect(await copy.hget(keysOf(sale).ledger, fieldOf(orderId))).toMatch(/^c,/);
  },
);

test.runIf(hasRedisBinary)('a sale goes on whole on a promoted replica that had fallen behind', async () => {
  const primary = await startRedisProcess({ config: ['repl-diskless-sync-delay 0'] });
  onTestFinished(() => primary.close());
  const replica = await startRedisProcess({ config: [`replicaof 127.0.0.1 ${primary.port}`] });
  onTestFinished(() => replica.close());
  await replica.logged(/sync: Finished with success/);
  const proxy = await FaultProxy.start(primary);
  onTestFinished(() => proxy.close());
  const redis = closing(createClient(proxy.url));
  const sale = flashSale(redis, 'f');
  await sale.open({ stock: { S: 30, M: 30 }, perUser: 2, holdFor: 600_000 });
  const buy = (user) => sale.buy({ user, items: { S: 1, M: 1 }, requestId: `r${user}` });
  const durable = flashSale(redis, 'f', { durable: { replicas: 1, timeout: 30_000 } });
  const kept = await Promise.all(times(10, (user) => bought(buy(user))));
  await durable.confirm(kept[0].orderId);

  await closing(createClient(replica.url)).call('REPLICAOF', 'NO', 'ONE');
  const lost = await Promise.all(times(10, (at) => bought(buy(10 + at))));
  // The old primary commits this group, and its reply never arrives.
  const cut = proxy.cutAtCommand(COMMIT, 'after');
  const crowd = Promise.all(times(15, (at) => bought(buy(20 + at))));
  proxy.retarget(replica);
  await cut;
  const unanswered = await crowd;
  const results = [...(await Promise.all(times(20, buy))), ...unanswered];

  expect(tally(results)).toEqual({ ok: 30, 'sold-out': 5 });
  expect(results.slice(0, 10)).toMatchObject(kept.map(({ orderId }) => ({ orderId, replayed: true })));
  for (const { orderId } of lost) expect(await sale.order(orderId)).toBeNull();
  const sold = results.flatMap(({ orderId }) => orderId ?? []);
  const entries = await entriesOf(redis, sale.ordersKey);
  expect(entries.map(({ orderId }) => orderId).sort()).toEqual(sold.sort());
  expect(await entriesOf(redis, sale.eventsKey)).toMatchObject([{ orderId: kept[0].orderId }]);
  expect(await sale.audit()).toMatchObject({ ok: true, available: 0, held: 58, confirmed: 2 });
});
