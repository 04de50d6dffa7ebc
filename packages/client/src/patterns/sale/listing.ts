import type { Client } from '../../client/client';
import type { Job } from './draft';
import { HEADER_FIELDS, type Header, ORDER_PREFIX, type SaleKeys, USER_PREFIX, V1_INDEXED } from './layout';
import { describeOrder, indexPrefix, parseOrder, parseUser } from './records';
import { lookUp } from './rules/order-changes';
import { upgrade } from './rules/stock-and-terms';
import { readSnapshot, rereadIfLost } from './snapshot';
import type { Order } from './types';

export const PAGE_SIZE = 1000;

export type Submit = <Result>(job: Job<Result>) => Promise<Result>;

/** Pages of the ledger's fields that match `pattern`, with their values. No field comes twice. */
export async function* scanLedger(
  redis: Client,
  keys: SaleKeys,
  pattern: string,
): AsyncGenerator<[field: string, value: string][], void, undefined> {
  const seen = new Set<string>();
  let page: [field: string, value: string][] = [];
  for await (const entry of redis.hscanIterator(keys.ledger, { match: pattern, count: PAGE_SIZE })) {
    if (!seen.has(entry[0]) && seen.add(entry[0]) && page.push(entry) === PAGE_SIZE) {
      yield page;
      page = [];
    }
  }
  if (page.length > 0) yield page;
}

export async function* allOrders(
  redis: Client,
  keys: SaleKeys,
  submit: Submit,
): AsyncGenerator<Order, void, undefined> {
  const { header } = await readSnapshot(redis, keys, [...HEADER_FIELDS]);
  for await (const page of scanLedger(redis, keys, `${ORDER_PREFIX}*`)) {
    const orders = page.map(([field, value]) => {
      const order = parseOrder(keys, header, field.slice(ORDER_PREFIX.length), value);
      // The hold may have lapsed.
      return order.status === 'held' ? submit(lookUp(order.key)) : describeOrder(order);
    });
    for (const order of await Promise.all(orders)) if (order !== null) yield order;
  }
}

/** Indexes the orders of layout 1 that follow the first `indexed`. Gives false if there are none. */
async function indexV1Page(redis: Client, keys: SaleKeys, header: Header, indexed: string): Promise<boolean> {
  const numbers = Array.from({ length: PAGE_SIZE }, (_, at) => `${Number(indexed) + 1 + at}`);
  const fields = numbers.map((number) => ORDER_PREFIX + number);
  const values = (await rereadIfLost(() => redis.hmget(keys.ledger, fields))).map((value, at) => ({
    value,
    key: numbers[at] as string,
  }));
  const found = values.filter(({ value }) => value !== null);
  if (found.length === 0) return false;
  const members = found.flatMap(({ key, value }) => [
    0,
    indexPrefix(parseOrder(keys, header, key, value).user) + key,
  ]);
  await redis
    .atomic()
    .hmget(keys.ledger, 'id', V1_INDEXED)
    .expect([header.id, indexed])
    .zadd(keys.byUser, members)
    .hset(keys.ledger, V1_INDEXED, found.at(-1)?.key as string)
    .tryExec({ once: true });
  return true;
}

/** The page that one of a client's callers is indexing. The others wait for it, as their work would be wasted. */
const pagesUnderWay = new WeakMap<SaleKeys, Promise<boolean>>();

/** Layout 1 had no index by user. This adds its orders a page at a time, from where any process left off. */
async function indexV1Orders(redis: Client, keys: SaleKeys, header: Header): Promise<void> {
  for (let mayHaveMore = true; mayHaveMore; ) {
    const indexed = await rereadIfLost(() => redis.hget(keys.ledger, V1_INDEXED));
    if (indexed === null) return;
    const underWay = pagesUnderWay.get(keys);
    // The page may fail for its own caller's timeout or signal.
    if (underWay !== undefined) mayHaveMore = await underWay.catch(() => true);
    else {
      const page = indexV1Page(redis, keys, header, indexed).finally(() => pagesUnderWay.delete(keys));
      pagesUnderWay.set(keys, page);
      mayHaveMore = await page;
    }
  }
}

export async function ordersOfUser(
  redis: Client,
  keys: SaleKeys,
  submit: Submit,
  user: string,
): Promise<Order[]> {
  const field = USER_PREFIX + user;
  const { header, values } = await readSnapshot(redis, keys, [...HEADER_FIELDS, field]);
  if (!values.has(field)) return [];
  const { firstOrder } = parseUser(keys, field, values.get(field));
  if (firstOrder === undefined) {
    await submit(upgrade);
    await indexV1Orders(redis, keys, header);
  }
  const prefix = indexPrefix(user);
  const members = await rereadIfLost(() => redis.zrangebylex(keys.byUser, `[${prefix}`, `(${prefix}~`));
  const orderKeys = members.map((member) => member.slice(prefix.length));
  if (firstOrder !== undefined) orderKeys.unshift(firstOrder);
  const orders = await Promise.all(orderKeys.map((key) => submit(lookUp(key))));
  return orders.filter((order) => order !== null).sort((a, b) => a.createdAt - b.createdAt);
}
