import { createClient, flashSale, SaleError } from '@pipewatch/client';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { closing, keysOf, newName, setServerClock, times } from '../support/sale-tools';
import { targets, useServer } from '../support/targets';
import { explanations } from './model';

const RUNS = Number(process.env.SALE_MODEL_RUNS ?? 60);
const SEED = Number(process.env.SALE_MODEL_SEED ?? 1);
const CLIENTS = 3;

const small = (max) => fc.integer({ min: 1, max });
const optional = (value) => fc.option(value, { nil: undefined, freq: 3 });
const kind = (...names) => fc.constantFrom(...names);

const operation = fc.oneof(
  {
    weight: 6,
    arbitrary: fc.record({
      kind: kind('buy'),
      user: kind('a', 'b', 'c', '__proto__'),
      quantity: kind(1, 1, 2),
      requestId: optional(small(12).map(String)),
    }),
  },
  {
    weight: 6,
    arbitrary: fc.record({ kind: kind('confirm', 'confirm', 'cancel', 'refund', 'order'), back: small(4) }),
  },
  { weight: 1, arbitrary: fc.record({ kind: kind('restock'), units: small(3) }) },
  { weight: 1, arbitrary: fc.record({ kind: kind('release', 'stats') }) },
);

const round = fc.record({
  wait: kind(0, 0, 1, 499, 500, 1000, 1500),
  calls: fc.array(fc.record({ client: fc.nat(CLIENTS - 1), operation }), { minLength: 1, maxLength: 5 }),
});

const settings = fc.record({ stock: small(6), perUser: optional(small(3)), holdFor: optional(kind(1000)) });

async function perform(sale, saleId, { kind, number, units, user, quantity, requestId }) {
  const orderId = `${saleId}-${number}`;
  const show = (order) => (order ? `${order.status} ${order.user} ${order.quantity}` : 'no-such-order');
  switch (kind) {
    case 'buy': {
      const result = await sale.buy({ user, quantity, requestId });
      if (result.status !== 'ok') return result.status;
      return `${result.replayed ? 'replay' : 'new'} ${result.orderId.replace(`${saleId}-`, '')}`;
    }
    case 'refund':
      return show(await sale.cancel(orderId, { refund: true }));
    case 'restock':
      return `stock ${(await sale.restock(units)).stock}`;
    case 'release':
      return sale.releaseExpired().then(() => 'released');
    case 'stats': {
      const { stock, available, held, confirmed } = await sale.stats();
      return [stock, available, held, confirmed].join(' ');
    }
    default:
      return show(await sale[kind](orderId));
  }
}

const codeOf = (error) => (error instanceof SaleError ? error.code : Promise.reject(error));

describe.each(targets)('the model of a sale on $name', (target) => {
  const server = useServer(target);

  test('concurrent calls from several clients act as if they had run one at a time', {
    timeout: 60_000 + RUNS * 500,
  }, async () => {
    const clock = setServerClock();
    const clients = times(CLIENTS, () => closing(createClient(server.url)));
    const seen = new Set();
    const property = fc.asyncProperty(
      settings,
      fc.array(round, { maxLength: 20, size: 'max' }),
      async (settings, rounds) => {
        const name = newName();
        const sales = clients.map((client) => flashSale(client, name));
        await sales[0].open(settings);
        const saleId = await clients[0].hget(keysOf(sales[0]).ledger, 'id');
        let candidates = [{ ...settings, orders: [] }];

        const run = async (planned) => {
          const calls = await Promise.all(
            planned.map(async ({ client, operation }) => ({
              operation,
              outcome: await perform(sales[client], saleId, operation).catch(codeOf),
            })),
          );
          const next = candidates.flatMap((model) => explanations(model, calls, clock.now));
          expect(next, `No order explains ${JSON.stringify(calls)}`).not.toHaveLength(0);
          candidates = [...new Map(next.map((model) => [JSON.stringify(model), model])).values()];
          for (const { outcome } of calls) seen.add(outcome.split(' ')[0]);
        };

        for (const { wait, calls } of rounds) {
          clock.now += wait;
          // Calls aim at the newest orders, which are the ones still held.
          const aim = ({ back, ...rest }) =>
            back ? { ...rest, number: candidates[0].orders.length + 1 - back } : rest;
          const [, audit] = await Promise.all([
            run(calls.map(({ client, operation }) => ({ client, operation: aim(operation) }))),
            sales[0].audit(),
          ]);
          expect(audit.problems).toEqual([]);
        }
        const { length } = candidates[0].orders;
        for (let number = 1; number <= length; number++)
          await run([{ client: 0, operation: { kind: 'order', number } }]);
        await run([{ client: 0, operation: { kind: 'stats' } }]);
        expect(await sales[0].audit()).toMatchObject({ problems: [], orders: length });
        expect(await clients[0].xlen(sales[0].ordersKey)).toBe(length);
      },
    );
    await fc.assert(property, { numRuns: RUNS, seed: SEED });
    const outcomes =
      'new replay request-reused sold-out limit-reached held confirmed cancelled expired stock';
    expect([...seen]).toEqual(expect.arrayContaining(outcomes.split(' ')));
  });
});
