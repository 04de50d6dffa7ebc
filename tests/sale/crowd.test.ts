import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { createClient, flashSale } from '@pipewatch/client';
import { build } from 'tsup';
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest';
import { FaultProxy } from '../support/fault-proxy';
import { attemptAt, PER_USER } from '../support/sale-crowd';
import { evictedKeys, fillWithCache, lagBehind } from '../support/sale-faults';
import { closing, entriesOf, newName, times } from '../support/sale-tools';
import { targets, useServer } from '../support/targets';

// The full size: SALE_UNITS=10000 SALE_KILLS=16.
const UNITS = Number(process.env.SALE_UNITS ?? 600);
const KILLS = Number(process.env.SALE_KILLS ?? 2);
const ATTEMPTS = UNITS * 20;
const BUYERS = 8;
const WORKERS = 2;
const TIMEOUT = 120_000 + UNITS * 50;

const folder = mkdtempSync(join(tmpdir(), 'pipewatch-crowd-'));
afterAll(() => rmSync(folder, { recursive: true }));

// Bundled once, as loading the sources anew in every process would take most of the test's time.
beforeAll(() => {
  const source = (name) => fileURLToPath(new URL(`../support/sale-${name}.ts`, import.meta.url));
  return build({
    entry: { buyer: source('buyer'), worker: source('worker') },
    outDir: folder,
    format: 'esm',
    outExtension: () => ({ js: '.mjs' }),
    noExternal: [/./],
    config: false,
    silent: true,
  });
});

function start(script, task, onMessage) {
  const child = fork(join(folder, `${script}.mjs`), [JSON.stringify(task)], { execArgv: [] });
  child.on('message', (message) => onMessage(message, child));
  return child;
}

/** Kills `count` callers, evenly spread over `span` units of progress. */
function killer(count, span) {
  const state = {
    kills: 0,
    progress: 0,
    advance(amount, child) {
      state.progress += amount;
      const isDue = state.kills < count && state.progress >= ((state.kills + 1) * span) / (count + 1);
      if (isDue && !child.killed && child.kill('SIGKILL')) state.kills++;
    },
  };
  return state;
}

describe.each(targets)('a crowd on $name', (target) => {
  const server = useServer(target);

  test('every unit is sold and handled once, through duplicates, changes, cuts, kills, eviction and a failover', {
    timeout: TIMEOUT,
  }, async () => {
    const replica = await target.start();
    onTestFinished(() => replica.close());
    const [primary, redis] = [server, replica].map(({ url }) => closing(createClient(url)));
    const writeCache = await fillWithCache(redis, 8_000_000 + UNITS * 2000);
    const sale = flashSale(redis, newName());
    const oldSale = flashSale(primary, sale.name);
    const handledKey = `pipewatch:${sale.name}:handled`;
    await oldSale.open({ stock: { S: UNITS / 2, M: UNITS / 2 - 10 }, perUser: PER_USER, holdFor: TIMEOUT });
    const proxy = await FaultProxy.start(server);
    onTestFinished(() => proxy.close());
    proxy.cutRandomly({ seed: UNITS, meanBytes: 50_000 });

    const running = new Set();
    let isOver = false;
    onTestFinished(async () => {
      isOver = true;
      await Promise.all([...running].map((child) => child.kill('SIGKILL') && once(child, 'exit')));
    });
    /** Starts the script again each time that it is killed. */
    async function supervise(script, task, onMessage) {
      while (!isOver) {
        const child = start(script, { url: proxy.url, name: sale.name, ...task() }, onMessage);
        running.add(child);
        const [code] = await once(child, 'close');
        running.delete(child);
        if (code === 0) return;
        if (!child.killed) throw new Error(`A ${script} exited with ${code}.`);
      }
    }

    const workerKills = Math.ceil(KILLS / 2);
    const workerKiller = killer(workerKills, UNITS / 2);
    const workers = times(WORKERS, () =>
      supervise(
        'worker',
        () => ({ handledKey }),
        (_orderId, child) => workerKiller.advance(1, child),
      ),
    );
    const purchases = [];
    async function sold(count) {
      while (!isOver && (await oldSale.stats()).orders <= count);
    }
    /** The replica stops following, the primary sells on, and then the replica takes its place. */
    async function failOver() {
      await sold(UNITS / 20);
      // The pauses only keep the crowd from selling out between two steps.
      await oldSale.pause();
      // A handler that spanned the failover would lose its first writes and still acknowledge its entry.
      const isWorkDone = async () =>
        (await primary.hlen(handledKey)) === (await oldSale.stats()).orders &&
        (await primary.xpending(oldSale.ordersKey, 'workers')).count === 0;
      await expect.poll(isWorkDone, { timeout: TIMEOUT / 2 }).toBe(true);
      const promote = await lagBehind(primary);
      const { orders } = await oldSale.stats();
      await promote(redis);
      await sale.change({ endsAt: Date.now() + TIMEOUT });
      await sale.restock({ M: 10 });
      await sale.resume();
      await oldSale.resume();
      await sold(orders);
      proxy.retarget(replica);
      await Promise.all([...proxy.links].map((link) => link.cut()));
    }
    const failingOver = failOver();
    const errors = [];
    const buyerKiller = killer(KILLS, UNITS / 2);
    const buyers = times(BUYERS, (from) =>
      supervise(
        'buyer',
        () => ({ from, step: BUYERS, attempts: ATTEMPTS }),
        (report, child) => {
          from = report.next;
          purchases.push(...report.purchases);
          void writeCache();
          errors.push(...report.errors);
          buyerKiller.advance(report.purchases.filter(([, { replayed }]) => !replayed).length, child);
        },
      ),
    );
    const orders = new Map();
    const handleAll = async () => {
      await Promise.all([...buyers, failingOver]);
      for await (const order of sale.orders()) orders.set(order.orderId, order);
      const countsOfOrders = () => redis.hmget(handledKey, ...orders.keys());
      await expect.poll(countsOfOrders, { timeout: TIMEOUT / 2 }).not.toContain(null);
    };
    await Promise.race([handleAll(), ...workers]);

    const audit = await sale.audit();
    expect(audit).toMatchObject({ problems: [], stock: UNITS, available: 0, held: 0, confirmed: UNITS });
    expect([buyerKiller.kills, workerKiller.kills]).toEqual([KILLS, workerKills]);
    expect(proxy.randomCuts).toBeGreaterThan(10);
    expect(await evictedKeys(redis)).toBeGreaterThan(0);

    // The rest does not rely on the audit: it goes by what the workers saw and the buyers were told.
    const handled = await redis.hgetall(handledKey);
    expect(new Set(Object.values(handled))).toEqual(new Set(['1']));
    const unitsByUser = new Map();
    for (const { user, quantity } of orders.values())
      unitsByUser.set(user, (unitsByUser.get(user) ?? 0) + quantity);
    expect([...unitsByUser.values()].reduce((sum, units) => sum + units)).toBe(UNITS);
    expect([...unitsByUser].filter(([, units]) => units > PER_USER)).toEqual([]);

    const confirms = (await entriesOf(redis, sale.eventsKey)).filter(({ event }) => event === 'confirmed');
    expect(confirms.map(({ orderId }) => orderId).sort()).toEqual([...orders.keys()].sort());

    const lost = new Map();
    for await (const order of oldSale.orders())
      if (!orders.has(order.orderId)) lost.set(order.orderId, order);
    expect(lost.size).toBeGreaterThan(0);
    // A handler that the failover interrupts goes on to count its order, though the new primary never had it.
    expect(Object.keys(handled).filter((id) => !orders.has(id) && !lost.has(id))).toEqual([]);
    const orderByRequest = new Map();
    for (const [index, { orderId }] of purchases) {
      const { user, items, requestId } = attemptAt(index);
      expect(orders.get(orderId) ?? lost.get(orderId)).toMatchObject({ user, items });
      if (requestId === undefined || lost.has(orderId)) continue;
      expect(orderByRequest.get(requestId) ?? orderId).toBe(orderId);
      orderByRequest.set(requestId, orderId);
    }
    const fresh = purchases.filter(([, { replayed }]) => !replayed).map(([, { orderId }]) => orderId);
    expect(new Set(fresh).size).toBe(fresh.length);
    expect(purchases.length).toBeGreaterThan(fresh.length);

    if (process.env.SALE_UNITS) {
      const replays = purchases.length - fresh.length;
      console.log(target.name, {
        orders: audit.orders,
        replays,
        cuts: proxy.randomCuts,
        errors: errors.length,
      });
    }
  });
});
