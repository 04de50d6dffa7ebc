import type { Driver } from '../drivers/driver';
import { type Context, cycle, expectEqual, times, type Workload } from './workload';

const STOCK = 1_000_000_000;

/** What `sale.buy` does: replays, opening hours, the user's limit, stock, and the same records and stream entry. */
const BUY_SCRIPT = `
local user, quantity, requestId = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local v = redis.call('HMGET', KEYS[1], 'available', 'perUser', 'startsAt', 'endsAt', 'orders', 'u:' .. user, 'r:' .. requestId)
if v[7] then return {'replayed', v[7]} end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if now < tonumber(v[3]) then return {'not-started'} end
if v[4] ~= '0' and now >= tonumber(v[4]) then return {'ended'} end
local units = (tonumber(v[6]) or 0) + quantity
if units > tonumber(v[2]) then return {'limit-reached'} end
if quantity > tonumber(v[1]) then return {'sold-out'} end
local order = v[5] + 1
local record = string.format('%d %d %d %s', order, quantity, now, user)
redis.call('HSET', KEYS[1], 'available', v[1] - quantity, 'orders', order, 'u:' .. user, units, 'r:' .. requestId, record, 'o:' .. order, record)
redis.call('XADD', KEYS[2], '*', 'orderId', order, 'user', user, 'quantity', quantity, 'requestId', requestId)
return {'ok', order}`;

interface Shop {
  buyers: ((user: string, requestId: string) => Promise<unknown>)[];
  statusOf(reply: unknown): unknown;
  ordersKey: string;
  available(): Promise<number>;
}

async function pipewatchShop({ target }: Context, clients: number): Promise<Shop> {
  const [{ flashSale }, { open }] = await Promise.all([
    import('@pipewatch/client'),
    import('../drivers/pipewatch'),
  ]);
  const sales = times(clients, () => flashSale(open(target), 'bench'));
  const first = cycle(sales, 0);
  await first.open({ stock: STOCK, perUser: 1 });
  return {
    buyers: sales.map((sale) => (user, requestId) => sale.buy({ user, quantity: 1, requestId })),
    statusOf: (reply) => (reply as { status: string }).status,
    ordersKey: first.ordersKey,
    available: async () => (await first.stats()).available,
  };
}

async function scriptShop({ driver, connect, key }: Context, clients: number): Promise<Shop> {
  const [ledger, ordersKey] = [key('ledger'), key('orders')];
  const keys = [ledger, ordersKey];
  await driver.raw(
    'HSET',
    ledger,
    'available',
    `${STOCK}`,
    'perUser',
    '1',
    'startsAt',
    '0',
    'endsAt',
    '0',
    'orders',
    '0',
  );
  const scripts = (await Promise.all(times(clients, connect))).map((each: Driver) =>
    each.script(BUY_SCRIPT, 2),
  );
  return {
    buyers: scripts.map((buy) => (user, requestId) => buy(keys, [user, '1', requestId])),
    statusOf: (reply) => (reply as unknown[])[0],
    ordersKey,
    available: async () => Number(await driver.raw('HGET', ledger, 'available')),
  };
}

/** Pipewatch's sale beside a Lua script sent through each peer. The clients share one process. */
export function saleWorkload(clients: number, target: number): Workload {
  return {
    id: `sale-${clients}`,
    title: `\`sale.buy\` against Lua, ${clients === 1 ? '1 client' : `${clients} clients`}`,
    target,
    ...(clients > 1 ? { p99: 250 } : {}),
    callers: 1000,
    async prepare(context) {
      const shop = await (context.client === 'pipewatch' ? pipewatchShop : scriptShop)(context, clients);
      return {
        call: (index, caller) => cycle(shop.buyers, caller)(`user${index}`, `request${index}`),
        check: (reply) => expectEqual(shop.statusOf(reply), 'ok'),
        async audit(calls) {
          expectEqual(await context.driver.raw('XLEN', shop.ordersKey), calls);
          expectEqual(await shop.available(), STOCK - calls);
        },
      };
    },
  };
}
