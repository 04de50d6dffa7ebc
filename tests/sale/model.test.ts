import { setImmediate } from 'node:timers/promises';
import { createClient, flashSale, PipewatchError, SaleError } from '@pipewatch/client';
import fc from 'fast-check';
import { describe, expect, onTestFinished, test } from 'vitest';
import { FaultProxy, stepWith } from '../support/fault-proxy';
import { evictedKeys, fillWithCache, lagBehind } from '../support/sale-faults';
import { closing, entriesOf, newName, setServerClock, times } from '../support/sale-tools';
import { targets, useServer } from '../support/targets';
import { EXTENSION, explanations, UNKNOWN } from './model';

const RUNS = Number(process.env.SALE_MODEL_RUNS ?? 30);
const SEED = Number(process.env.SALE_MODEL_SEED ?? 1);
const CLIENTS = 3;

const small = (max) => fc.integer({ min: 1, max });
const optional = (value) => fc.option(value, { nil: undefined, freq: 3 });
const one = (...choices) => fc.constantFrom(...choices);
const weighted = (weight, fields) => ({ weight, arbitrary: fc.record(fields) });

const operation = fc.oneof(
  weighted(12, {
    kind: one('buy'),
    user: one('a', 'b', '__proto__'),
    items: one({ S: 1 }, { S: 1 }, { M: 2 }, { M: 1, S: 1 }),
    requestId: optional(small(12).map(String)),
  }),
  weighted(10, { kind: one('confirm', 'confirm', 'cancel', 'refund', 'extend', 'order'), back: small(4) }),
  weighted(2, { kind: one('restock'), items: one({ S: 2 }, { M: 3 }, { S: -1 }, { S: 1, M: -2 }) }),
  weighted(1, {
    kind: one('change'),
    changes: one({ perUser: 1 }, { perUser: null }, { holdFor: null }, { holdFor: 500 }),
  }),
  weighted(1, { kind: one('end'), after: one(1000, null) }),
  weighted(3, { kind: one('release', 'stats', 'stats', 'pause', 'resume', 'resume', 'resume') }),
);

const round = fc.record({
  wait: one(0, 0, 1, 499, 500, 1000, 1500),
  fault: one(...times(14, () => 'none'), 'cut before', 'cut after', 'kill', 'lag', 'lag', 'failover'),
  calls: fc.array(fc.record({ client: fc.nat(CLIENTS - 1), operation }), { minLength: 1, maxLength: 5 }),
});

const settings = fc.record({
  stock: fc.record({ M: small(6), S: small(6) }, { noNullPrototype: true }),
  perUser: optional(small(4)),
  holdFor: optional(one(1000)),
});

async function perform(sale, orderId, { kind, tag, user, items, requestId, changes }) {
  const show = (order) =>
    order ? `${order.status} ${order.user} ${order.expiresAt} ${order.changed ?? false}` : 'no-such-order';
  switch (kind) {
    case 'buy': {
      const result = await sale.buy({ user, items, requestId, data: tag });
      if (result.status === 'sold-out')
        return `sold-out ${result.item} ${result.available} ${result.moreHeld}`;
      if (result.status !== 'ok') return result.status;
      return `${result.replayed ? 'replay' : 'new'} ${result.data} ${result.orderStatus}`;
    }
    case 'refund':
      return show(await sale.cancel(orderId, { refund: true }));
    case 'extend':
      return show(await sale.extend(orderId, EXTENSION));
    case 'restock':
      return `stock ${(await sale.restock(items)).stock}`;
    case 'change':
      return sale.change(changes).then(() => 'changed');
    case 'pause':
    case 'resume':
      return `${kind} ${await sale[kind]()}`;
    case 'release':
      return sale.releaseExpired().then(() => 'released');
    case 'stats':
      return Object.values((await sale.stats()).items)
        .map(({ stock, available, held }) => `${stock}/${available}/${held}`)
        .join();
    default:
      return show(await sale[kind](orderId));
  }
}

describe.each(targets)('the model of a sale on $name', (target) => {
  const server = useServer(target);

  test('concurrent calls act as if they had run one at a time, through cuts, kills, failovers and eviction', {
    timeout: 60_000 + RUNS * 1000,
  }, async () => {
    const clock = setServerClock();
    const redis = closing(createClient(server.url));
    const writeCache = await fillWithCache(redis, 4_000_000);
    const proxies = await Promise.all(times(CLIENTS, () => FaultProxy.start(server)));
    const clients = proxies.map(({ url }) => createClient(url));
    onTestFinished(async () => {
      await Promise.all(clients.map((client) => client.close({ timeout: 0 })));
      await Promise.all(proxies.map((proxy) => proxy.close()));
    });
    const seen = new Set();

    /** Ends the first client a moment into its calls. Resolves once the server has run all that it had sent. */
    async function kill() {
      for (let turn = 0; turn < 3; turn++) await setImmediate();
      await clients[0].close({ timeout: 0 });
      await Promise.all([...proxies[0].links].map((link) => link.cut()));
      clients[0] = createClient(proxies[0].url);
    }

    const property = fc.asyncProperty(
      settings,
      fc.array(round, { maxLength: 20, size: 'max' }),
      async (settings, rounds) => {
        const sale = flashSale(redis, newName());
        await sale.open(settings);
        let candidates = [{ ...settings, orders: [] }];
        let replica = { candidates, promote: await lagBehind(redis) };
        /** Of every order that was ever made, lost ones included. */
        const idsByTag = new Map();
        let purchases = 0;

        const prepare = ({ kind, back, after, ...rest }) => {
          if (kind === 'end') return { kind: 'change', changes: { endsAt: after && clock.now + after } };
          // Calls aim at the newest orders, which are the ones still held.
          const tag = back ? [...idsByTag.keys()].at(-back) : `#${purchases++}`;
          return { kind, tag, ...rest };
        };

        const run = async (planned, isKilled = false) => {
          const calls = await Promise.all(
            planned.map(async ({ client, operation }) => {
              const orderId = idsByTag.get(operation.tag) ?? 'none';
              const outcome = await perform(flashSale(clients[client], sale.name), orderId, operation).catch(
                (error) => {
                  if (error instanceof SaleError) return error.code;
                  if (!isKilled || client !== 0 || !(error instanceof PipewatchError)) throw error;
                  return error.applied === 'no' ? 'not-applied' : UNKNOWN;
                },
              );
              seen.add(outcome.split(' ')[0]);
              return { operation, outcome };
            }),
          );
          const made = calls.filter(({ outcome }) => outcome !== 'not-applied');
          const next = candidates.flatMap((model) => explanations(model, made, clock.now));
          expect(next, `No order explains ${JSON.stringify(calls)}`).not.toHaveLength(0);
          const byTag = (model) => ({
            ...model,
            orders: model.orders.toSorted((a, b) => (a.tag < b.tag ? -1 : 1)),
          });
          candidates = [...new Map(next.map((model) => [JSON.stringify(byTag(model)), model])).values()];
        };

        for (const { wait, fault, calls } of rounds) {
          clock.now += wait;
          if (fault === 'lag') replica = { candidates, promote: await lagBehind(redis) };
          if (fault === 'failover') {
            await replica.promote(redis);
            ({ candidates } = replica);
          }
          if (fault.startsWith('cut'))
            void proxies[calls[0].client].cutAtCommand(stepWith('HSET'), fault.slice(4));
          const planned = calls.map(({ client, operation }) => ({ client, operation: prepare(operation) }));
          const [, audit] = await Promise.all([
            run(planned, fault === 'kill'),
            sale.audit(),
            writeCache(),
            fault === 'kill' && kill(),
          ]);
          expect(audit.problems).toEqual([]);
          for (const { data, orderId } of await entriesOf(redis, sale.ordersKey)) idsByTag.set(data, orderId);
        }

        expect(new Set(idsByTag.values()).size).toBe(idsByTag.size);
        for (const tag of idsByTag.keys()) await run([{ client: 0, operation: { kind: 'order', tag } }]);
        await run([{ client: 0, operation: { kind: 'stats' } }]);
        const events = await entriesOf(redis, sale.eventsKey);
        const history = (await entriesOf(redis, sale.ordersKey)).map(({ data }) =>
          [data, ...events.filter((entry) => entry.data === data).map(({ event }) => event)].join(),
        );
        const histories = candidates.map(({ orders }) =>
          orders.map(({ tag, events }) => [tag, ...events].join()).sort(),
        );
        expect(histories).toContainEqual(history.sort());
        expect(await sale.audit()).toMatchObject({ problems: [], orders: history.length });
        await redis.del('none', ...(await redis.keys(`*${sale.name}*`)));
      },
    );
    await fc.assert(property, { numRuns: RUNS, seed: SEED, endOnFailure: true });
    const outcomes =
      'new replay request-reused sold-out limit-reached paused ended held confirmed cancelled expired stock not-enough-stock';
    expect([...seen]).toEqual(expect.arrayContaining(outcomes.split(' ')));
    expect(await evictedKeys(redis)).toBeGreaterThan(0);
  });
});
