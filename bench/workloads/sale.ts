import { openShop, type SaleTerms, type Shop } from './sale-shops';
import { type Context, cycle, expectEqual, type Run, type Workload } from './workload';

const STOCK = 1_000_000_000;
const SIZES = ['L', 'M', 'S'];

interface Crowd {
  id: string;
  title: string;
  target: number;
  terms: SaleTerms;
  run(shop: Shop, context: Context): Run;
}

/** Checks the stream and the stock against the number of orders that the callers were given. */
async function expectOrders(shop: Shop, { driver }: Context, orders: number, items = 1): Promise<void> {
  expectEqual(await driver.raw('XLEN', shop.ordersKey), orders);
  expectEqual(await shop.available(), (STOCK - orders) * items);
}

const newBuyers =
  (items: number) =>
  (shop: Shop, context: Context): Run => ({
    call: (index, caller) => cycle(shop.tills, caller).buy(`user${index}`, `request${index}`),
    check: (reply) => expectEqual(shop.statusOf(reply), 'ok'),
    audit: (calls) => expectOrders(shop, context, calls, items),
  });

const PURCHASES: Crowd = {
  id: 'sale',
  title: '`sale.buy` against Lua',
  target: 2,
  terms: { stock: STOCK },
  run: newBuyers(1),
};

const OTHER_CROWDS: Crowd[] = [
  {
    id: 'sale-sold-out',
    title: 'The same, sold out',
    target: 4,
    terms: { stock: 0 },
    run: (shop) => ({
      call: (index, caller) => cycle(shop.tills, caller).buy(`user${index}`, `request${index}`),
      check: (reply) => expectEqual(shop.statusOf(reply), 'sold-out'),
    }),
  },
  {
    id: 'sale-holds',
    title: 'The same, held and then confirmed',
    target: 1,
    terms: { stock: STOCK, holdFor: 600_000 },
    run: (shop, context) => ({
      async call(index, caller) {
        const till = cycle(shop.tills, caller);
        return till.confirm(shop.orderIdOf(await till.buy(`user${index}`, `request${index}`)));
      },
      check: (reply) => expectEqual(shop.statusOf(reply), 'confirmed'),
      async audit(calls) {
        await expectOrders(shop, context, calls);
        expectEqual(await context.driver.raw('XLEN', shop.eventsKey), calls);
      },
    }),
  },
  {
    id: 'sale-carts',
    title: 'The same, carts of three',
    target: 1,
    terms: { stock: STOCK, items: SIZES },
    run: newBuyers(SIZES.length),
  },
  {
    id: 'sale-repeats',
    title: 'The same, half are repeat clicks',
    target: 1,
    terms: { stock: STOCK },
    run(shop, context) {
      let orders = 0;
      return {
        // An odd call repeats the one just before it, which is still under way, or one that has long been answered.
        call(index, caller) {
          const original = index % 2 === 0 ? index : index - (index % 4 === 1 || index < 5000 ? 1 : 4999);
          return cycle(shop.tills, caller).buy(`user${original}`, `request${original}`);
        },
        check(reply) {
          if (shop.statusOf(reply) === 'ok') orders++;
          else expectEqual(shop.statusOf(reply), 'replayed');
        },
        async audit(calls) {
          expectEqual(orders, Math.ceil(calls / 2));
          await expectOrders(shop, context, orders);
        },
      };
    },
  },
];

/** Pipewatch's sale beside Lua scripts sent through each peer. The clients share one process. */
function workloadOf({ id, title, target, terms, run }: Crowd, clients: number): Workload {
  return {
    id: `${id}-${clients}`,
    title: `${title}, ${clients === 1 ? '1 client' : `${clients} clients`}`,
    target,
    ...(id === PURCHASES.id ? { p99: 50 } : {}),
    callers: 1000,
    warmUpMs: 1000,
    prepare: async (context) => run(await openShop(context, clients, terms), context),
  };
}

const PROCESSES = 4;

const separateProcesses: Workload = {
  id: `sale-processes-${PROCESSES}`,
  title: `${PURCHASES.title}, ${PROCESSES} processes`,
  p99: 50,
  callers: 1000 / PROCESSES,
  processes: PROCESSES,
  warmUpMs: 2500,
  async prepare(context) {
    const shop = await openShop(context, 1, PURCHASES.terms);
    const { buy } = cycle(shop.tills, 0);
    return {
      call: (index) => buy(`user${process.pid}-${index}`, `request${process.pid}-${index}`),
      check: (reply) => expectEqual(shop.statusOf(reply), 'ok'),
    };
  },
};

export const saleWorkloads: Workload[] = [
  ...[1, 8, 32].map((clients) => workloadOf(PURCHASES, clients)),
  separateProcesses,
  ...OTHER_CROWDS.map((crowd) => workloadOf(crowd, 8)),
];

export const distantSaleWorkloads: Workload[] = saleWorkloads.map((workload) => ({
  ...workload,
  id: `distant-${workload.id}`,
  title: `${workload.title}, +1 ms`,
  server: 'distant',
}));
