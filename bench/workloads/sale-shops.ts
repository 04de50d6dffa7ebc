import type { Driver } from '../drivers/driver';
import { type Context, cycle, times } from './workload';

export interface SaleTerms {
  stock: number;
  /** With items, each purchase takes one of each. */
  items?: readonly string[];
  holdFor?: number;
}

export interface Till {
  buy(user: string, requestId: string): Promise<unknown>;
  confirm(orderId: string): Promise<unknown>;
}

/** One sale, run by Pipewatch or by Lua scripts, with a till for each client. */
export interface Shop {
  tills: Till[];
  /** `ok`, `replayed`, a refusal, or the status of a confirmed order. */
  statusOf(reply: unknown): unknown;
  orderIdOf(reply: unknown): string;
  ordersKey: string;
  eventsKey: string;
  /** Over all items. */
  available(): Promise<number>;
}

const perUserOf = ({ items }: SaleTerms): number => items?.length ?? 1;

async function pipewatchShop({ target }: Context, clients: number, terms: SaleTerms): Promise<Shop> {
  const [{ flashSale }, { open }] = await Promise.all([
    import('@pipewatch/client'),
    import('../drivers/pipewatch'),
  ]);
  const sales = times(clients, () => flashSale(open(target), 'bench'));
  const first = cycle(sales, 0);
  const each = (units: number) => terms.items && Object.fromEntries(terms.items.map((item) => [item, units]));
  await first.open({
    stock: each(terms.stock) ?? terms.stock,
    perUser: perUserOf(terms),
    holdFor: terms.holdFor,
  });
  const items = each(1);
  return {
    tills: sales.map((sale) => ({
      buy: (user, requestId) => sale.buy({ user, items, requestId }),
      confirm: (orderId) => sale.confirm(orderId),
    })),
    statusOf: (reply) =>
      (reply as { replayed?: boolean }).replayed ? 'replayed' : (reply as { status: string }).status,
    orderIdOf: (reply) => (reply as { orderId: string }).orderId,
    ordersKey: first.ordersKey,
    eventsKey: first.eventsKey,
    available: async () => (await first.stats()).available,
  };
}

/**
 * What `sale.buy` does, written for one kind of sale so that it does nothing else: replays, opening hours, the
 * user's limit, stock, an order record, a replay record, a user record and a stream entry.
 */
function buyScript({ items, holdFor }: SaleTerms): string {
  const counters = items?.map((item) => `available:${item}`) ?? ['available'];
  const cart = items && JSON.stringify(Object.fromEntries(items.map((item) => [item, 1])));
  const each = (code: (value: string, field: string) => string, separator: string): string =>
    counters.map((field, at) => code(`v[${7 + at}]`, `'${field}'`)).join(separator);
  return `
local user, units, requestId = ARGV[1], tonumber(ARGV[2]), ARGV[3]
local v = redis.call('HMGET', KEYS[1], 'perUser', 'startsAt', 'endsAt', 'orders', 'u:' .. user, 'r:' .. requestId, ${each((_, field) => field, ', ')})
if v[6] then return {'replayed', v[6]} end
local time = redis.call('TIME')
local now = time[1] * 1000 + math.floor(time[2] / 1000)
if now < tonumber(v[2]) then return {'not-started'} end
if v[3] ~= '0' and now >= tonumber(v[3]) then return {'ended'} end
local quantity = ${items ? `units * ${items.length}` : 'units'}
local owned = (tonumber(v[5]) or 0) + quantity
if owned > tonumber(v[1]) then return {'limit-reached'} end
if ${each((value) => `units > tonumber(${value})`, ' or ')} then return {'sold-out'} end
local order = v[4] + 1
local record = string.format('%d %d %d %s', order, quantity, now, user)${cart ? ` .. ' ${cart}'` : ''}
redis.call('HSET', KEYS[1], ${each((value, field) => `${field}, ${value} - units`, ', ')}, 'orders', order, 'u:' .. user, owned, 'r:' .. requestId, record, 'o:' .. order, record)
${holdFor ? `redis.call('ZADD', KEYS[3], now + ${holdFor}, order)` : ''}
redis.call('XADD', KEYS[2], '*', 'orderId', order, 'user', user, 'quantity', quantity, 'requestId', requestId${holdFor ? `, 'expiresAt', now + ${holdFor}` : ''}${cart ? `, 'items', '${cart}'` : ''})
return {'ok', order}`;
}

const CONFIRM_SCRIPT = `
local expiresAt = redis.call('ZSCORE', KEYS[3], ARGV[1])
if not expiresAt then return {'not-held'} end
local time = redis.call('TIME')
if time[1] * 1000 + math.floor(time[2] / 1000) >= tonumber(expiresAt) then return {'expired'} end
local record = redis.call('HGET', KEYS[1], 'o:' .. ARGV[1])
local quantity, createdAt, user = record:match('^%d+ (%d+) (%d+) (.*)$')
redis.call('HSET', KEYS[1], 'o:' .. ARGV[1], 'confirmed ' .. record)
redis.call('ZREM', KEYS[3], ARGV[1])
redis.call('XADD', KEYS[2], '*', 'orderId', ARGV[1], 'user', user, 'quantity', quantity, 'event', 'confirmed', 'status', 'confirmed', 'version', 1, 'createdAt', createdAt, 'expiresAt', expiresAt)
return {'confirmed', record}`;

async function scriptShop(
  { driver, connect, key }: Context,
  clients: number,
  terms: SaleTerms,
): Promise<Shop> {
  const [ledger, ordersKey, eventsKey, holds] = [key('ledger'), key('orders'), key('events'), key('holds')];
  const counters = terms.items?.map((item) => `available:${item}`) ?? ['available'];
  const fields = [
    ...counters.map((counter) => [counter, terms.stock]),
    ...Object.entries({ perUser: perUserOf(terms), startsAt: 0, endsAt: 0, orders: 0 }),
  ];
  await Promise.all(fields.map(([field, value]) => driver.raw('HSETNX', ledger, `${field}`, `${value}`)));
  const buyKeys = terms.holdFor ? [ledger, ordersKey, holds] : [ledger, ordersKey];
  const confirmKeys = [ledger, eventsKey, holds];
  const tillOf = (client: Driver): Till => {
    const buy = client.script(buyScript(terms), buyKeys.length);
    const confirm = client.script(CONFIRM_SCRIPT, confirmKeys.length);
    return {
      buy: (user, requestId) => buy(buyKeys, [user, '1', requestId]),
      confirm: (orderId) => confirm(confirmKeys, [orderId]),
    };
  };
  return {
    tills: (await Promise.all(times(clients, connect))).map(tillOf),
    statusOf: (reply) => (reply as unknown[])[0],
    orderIdOf: (reply) => `${(reply as unknown[])[1]}`,
    ordersKey,
    eventsKey,
    available: async () =>
      ((await driver.raw('HMGET', ledger, ...counters)) as unknown[]).reduce<number>(
        (sum, units) => sum + Number(units),
        0,
      ),
  };
}

export const openShop = (context: Context, clients: number, terms: SaleTerms): Promise<Shop> =>
  (context.client === 'pipewatch' ? pipewatchShop : scriptShop)(context, clients, terms);
