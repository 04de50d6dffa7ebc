import { createClient, DurabilityError, flashSale } from '@pipewatch/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FaultProxy } from '../support/fault-proxy';
import { queueOf } from '../support/queue-keys';
import { bought, closing, keysOf, newName, setServerClock, tally, times } from '../support/sale-tools';
import { hasRedisBinary, startRedisProcess, targets, useServer } from '../support/targets';

describe.each(targets)('a flash sale behind a proxy on $name', (target) => {
  const server = useServer(target);

  /** `sale` goes through the proxy, and `direct` does not. */
  async function setup(settings) {
    const proxy = await FaultProxy.start(server);
    onTestFinished(() => proxy.close());
    const redis = closing(createClient(server.url));
    const direct = flashSale(redis, newName());
    if (settings) await direct.open(settings);
    return { proxy, redis, direct, sale: flashSale(closing(createClient(proxy.url)), direct.name) };
  }

  test.each(['before', 'after'])(
    'a connection cut %s EXEC applies each call of the group once',
    async (when) => {
      const { proxy, redis, sale } = await setup({ stock: 10 });
      const cut = proxy.cutAtCommand('EXEC', when);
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

  test('open and remove learn that they committed when the reply is lost', async () => {
    const { proxy, sale } = await setup();
    for (const call of [() => sale.open({ stock: 0 }), () => sale.remove()]) {
      const cut = proxy.cutAtCommand('EXEC', 'after');
      expect(await call()).toBe(true);
      await cut;
    }
  });

  test('a payment decided in time loses to an expiry that commits first', async () => {
    const clock = setServerClock();
    const { proxy, direct, sale } = await setup({ stock: 1, holdFor: 1000 });
    const { orderId } = await bought(direct.buy({ user: 'a' }));
    const held = proxy.holdAtCommand('EXEC');
    const paying = sale.confirm(orderId);
    const link = await held;
    clock.now += 1000;
    await bought(direct.buy({ user: 'b' }));
    link.release();
    expect((await paying).status).toBe('expired');
    expect(await direct.audit()).toMatchObject({ ok: true, held: 1, confirmed: 0 });
  });

  test('an expiry loses to a payment that commits first', async () => {
    const clock = setServerClock();
    const { proxy, direct, sale } = await setup({ stock: 1, holdFor: 1000 });
    const { orderId } = await bought(direct.buy({ user: 'a' }));
    const held = proxy.holdAtCommand('EXEC');
    clock.now += 1000;
    const buying = sale.buy({ user: 'b' });
    const link = await held;
    // As for a payment that read the clock a moment earlier.
    clock.now -= 1;
    expect((await direct.confirm(orderId)).status).toBe('confirmed');
    clock.now += 1;
    link.release();
    expect(await buying).toEqual({ status: 'sold-out' });
  });

  test('a stream replaced between the read and the commit leaves nothing half written', async () => {
    const { proxy, redis, sale } = await setup({ stock: 1 });
    const held = proxy.holdAtCommand('EXEC');
    const buying = sale.buy({ user: 'a' });
    const link = await held;
    await redis.set(sale.ordersKey, 'text');
    link.release();
    await expect(buying).rejects.toMatchObject({ code: 'damaged', applied: 'no' });
    expect(await redis.hget(keysOf(sale).ledger, 'available')).toBe('1');
  });

  test('reading and acknowledging orders makes no purchase run again, nor a trim a confirm', async () => {
    const { proxy, redis, direct, sale } = await setup({ stock: 5, holdFor: 600_000 });
    const stream = sale.ordersKey;
    await redis.xgroupCreate(stream, 'g', '0', 'MKSTREAM');
    const { orderId } = await bought(direct.buy({ user: 'a' }));
    const [{ id }] = await redis.xrange(stream, '-', '+');
    const consumeOne = () =>
      redis.pipeline().xreadgroup('GROUP', 'g', 'c', 'STREAMS', stream, '>').xack(stream, 'g', id).exec();
    for (const [call, meanwhile] of [
      [() => sale.buy({ user: 'b' }), consumeOne],
      [() => sale.confirm(orderId), () => redis.xtrim(stream, 'MAXLEN', 0)],
    ]) {
      const traffic = proxy.record();
      const held = proxy.holdAtCommand('EXEC');
      const calling = call();
      const link = await held;
      await meanwhile();
      link.release();
      await calling;
      expect(traffic.names().filter((name) => name === 'EXEC')).toHaveLength(1);
    }
  });

  test.each([
    ['was lost with its holder', (redis, { last }) => redis.set(last, 'gone')],
    ['has a key of the wrong type', (redis, { last, next }) => redis.mset(last, 'x', next, 'x')],
  ])('a buyer who loses a race still buys when the token %s', async (_what, spoil) => {
    const { proxy, redis, direct, sale } = await setup({ stock: 5 });
    await spoil(redis, queueOf(keysOf(sale).ledger));
    const traffic = proxy.record();
    const held = proxy.holdAtCommand('EXEC');
    const buying = sale.buy({ user: 'a' });
    const link = await held;
    await bought(direct.buy({ user: 'b' }));
    link.release();
    await bought(buying);
    expect(traffic.names()).toContain('BLPOP');
    expect(await direct.audit()).toMatchObject({ ok: true, confirmed: 2 });
  });

  test('a process whose rivals have gone leaves the queue', async () => {
    const { proxy, direct, sale } = await setup({ stock: 5 });
    const held = proxy.holdAtCommand('EXEC');
    const buying = sale.buy({ user: 'a' });
    const link = await held;
    await direct.buy({ user: 'b' });
    link.release();
    await buying;
    for (const [user, passesBaton] of [
      ['c', true],
      ['d', false],
    ]) {
      const traffic = proxy.record();
      await bought(sale.buy({ user }));
      expect(traffic.names().includes('RPUSH')).toBe(passesBaton);
    }
  });

  test('a group costs one XADD per order and a fixed number of other commands', async () => {
    const { proxy, sale } = await setup({ stock: 1000, holdFor: 600_000 });
    await sale.buy({ user: 'first' });
    const traffic = proxy.record();
    await Promise.all(times(300, (user) => sale.buy({ user, requestId: `r${user}` })));
    const lease = traffic.commands.find(({ args }) => args[0] === 'WATCH').link;
    const sent = traffic.commands.filter(({ link }) => link === lease).map(({ args }) => args);
    expect(sent.flat().filter((word) => word === 'XADD')).toHaveLength(300);
    expect(sent.length).toBeLessThan(15);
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
    expect(await sale.buy({ user: 'b' })).toEqual({ status: 'sold-out' });

    replica.thaw();
    const patient = flashSale(redis, 'd', { durable: { replicas: 1, timeout: 30_000 } });
    expect(await patient.buy(request)).toMatchObject({ orderId, replayed: true });
    const copy = closing(createClient(replica.url));
    expect(await copy.hget(keysOf(sale).ledger, 'o:1')).toMatch(/^confirmed /);
  },
);
