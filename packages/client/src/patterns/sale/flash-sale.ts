import type { Client } from '../../client/client';
import type { Format } from '../../commands/types';
import { UsageError } from '../../errors';
import { aBoolean, anObject, checkOptions, milliseconds } from '../../options-check';
import { auditSale } from './audit';
import { Desk, type Released } from './desk';
import { checkName, toBuy, toChange, toRestock, toSettings } from './input';
import {
  countsOf,
  describeOrder,
  hasLapsed,
  isOrderOf,
  ORDER_PREFIX,
  parseOrder,
  phaseOf,
  type SaleKeys,
  saleKeys,
} from './layout';
import { openSale, removeSale } from './lifecycle';
import { snapshot } from './reads';
import type {
  BuyRequest,
  BuyResult,
  CancelOptions,
  FlashSaleOptions,
  Order,
  RemoveOptions,
  SaleAudit,
  SaleCounts,
  SaleSettings,
  SaleStats,
} from './types';

/** A limited stock, sold to a crowd from any number of processes. All of its state is in Redis. */
export class FlashSale {
  readonly name: string;
  /** A stream with one entry per purchase: `orderId`, `user`, `quantity`, and `requestId` if one was given. */
  readonly ordersKey: string;
  readonly #redis: Client;
  readonly #keys: SaleKeys;
  readonly #options: FlashSaleOptions;
  readonly #desk: Desk;

  /** @internal */
  constructor(redis: Client, name: string, options: FlashSaleOptions) {
    this.name = name;
    this.#redis = redis;
    this.#keys = saleKeys(name);
    this.#options = options;
    this.#desk = new Desk(redis, this.#keys, options);
    this.ordersKey = this.#keys.orders;
  }

  /** Creates the sale and gives true; or gives false, and changes nothing, if it is open with these settings. */
  async open(settings: SaleSettings): Promise<boolean> {
    return openSale(this.#redis, this.#keys, toSettings(settings), this.#options);
  }

  /** Takes the units and records the order in one transaction, or says why not. */
  buy(request: BuyRequest): Promise<BuyResult> {
    try {
      return this.#desk.submit(toBuy(request)) as Promise<BuyResult>;
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Marks a held order as paid. Check the status of the result: the hold may have lapsed or been cancelled. */
  async confirm(orderId: string): Promise<Order> {
    return this.#desk.submit(toChange('confirm', orderId)) as Promise<Order>;
  }

  /** Gives an order's units back. One that `confirm` has confirmed stays so, unless `refund` is given. */
  async cancel(orderId: string, options: CancelOptions = {}): Promise<Order> {
    checkOptions('cancel()', options, { refund: aBoolean });
    return this.#desk.submit(toChange(options.refund ? 'refund' : 'cancel', orderId)) as Promise<Order>;
  }

  /** Takes back every hold that is past its time, and gives how many. Other calls do so when it matters. */
  async releaseExpired(): Promise<number> {
    for (let total = 0; ; ) {
      const { count, hasMore } = (await this.#desk.submit({ kind: 'release' })) as Released;
      total += count;
      if (!hasMore) return total;
    }
  }

  /** Adds units to the stock. */
  async restock(units: number): Promise<SaleCounts> {
    return this.#desk.submit(toRestock(units)) as Promise<SaleCounts>;
  }

  /** An order as it is now, or null if this sale has none with that id. */
  async order(orderId: string): Promise<Order | null> {
    const expire = toChange('expire', orderId);
    const { number } = expire;
    const { state, now, values } = await snapshot(this.#redis, this.#keys, ORDER_PREFIX + number);
    if (!isOrderOf(state, orderId, number)) return null;
    const order = parseOrder(this.#keys, number, values[0]);
    // A confirm may be on its way, so only a commit can say that the order has expired.
    if (hasLapsed(state, order, now)) return this.#desk.submit(expire) as Promise<Order>;
    return describeOrder(state, order);
  }

  /** The sale's counters. Lapsed holds are taken back first, so that "sold out" on a page is true. */
  async stats(): Promise<SaleStats> {
    let seen = await snapshot(this.#redis, this.#keys);
    if (seen.hasLapsedHolds) {
      await this.releaseExpired();
      seen = await snapshot(this.#redis, this.#keys);
    }
    return { phase: phaseOf(seen.state, seen.now), ...countsOf(seen.state) };
  }

  /** Recounts the sale from its orders. It writes nothing, and the sale may run meanwhile. */
  audit(): Promise<SaleAudit> {
    return auditSale(this.#redis, this.#keys);
  }

  /** Deletes a finished sale with its orders. Gives false if there was none. */
  async remove(options: RemoveOptions = {}): Promise<boolean> {
    checkOptions('remove()', options, { force: aBoolean });
    const { force = false } = options;
    if (!force && (await this.#redis.exists(this.#keys.holds)) > 0) await this.releaseExpired();
    return removeSale(this.#redis, this.#keys, force, this.#options);
  }
}

/** Sharing only saves transactions, so forgetting a sale does no harm. */
const MAX_SHARED = 1024;
const sharedByClient = new WeakMap<object, Map<string, FlashSale>>();

/** The sale of this name. It sends nothing yet, and is cheap enough to call for every request. */
export function flashSale<F extends Format>(
  redis: Client<F>,
  name: string,
  options: FlashSaleOptions = {},
): FlashSale {
  if (typeof redis?.groupCommit !== 'function') {
    throw new UsageError("flashSale() takes a Pipewatch client and a name: flashSale(redis, 'sneakers').");
  }
  checkName(name);
  checkOptions('flashSale()', options, { durable: anObject, deadline: milliseconds });
  const shared = sharedByClient.get(redis) ?? new Map<string, FlashSale>();
  sharedByClient.set(redis, shared);
  const { durable, deadline } = options;
  const id = JSON.stringify([name, durable, deadline]);
  let sale = shared.get(id);
  if (sale === undefined) {
    const plain: Client = redis.with({ binary: false, bigint: false });
    sale = new FlashSale(plain, name, { durable: durable && { ...durable }, deadline });
    if (shared.size >= MAX_SHARED) shared.delete(shared.keys().next().value as string);
    shared.set(id, sale);
  }
  return sale;
}
