import type { Client } from '../../client/client';
import type { Format } from '../../commands/public-types';
import { UsageError } from '../../errors';
import { aBoolean, aFunction, checkOptions, refuseSurplus } from '../../options-check';
import { checkClient } from '../check-client';
import { auditSale } from './audit';
import { diagnose } from './diagnosis';
import { startExpiryTimer } from './expiry-timer';
import {
  checkName,
  checkSaleOptions,
  toChanges,
  toExtension,
  toOpening,
  toOrderId,
  toRestock,
  toUser,
} from './input';
import { type SaleKeys, saleKeys } from './layout';
import { openSale, removeSale } from './lifecycle';
import { allOrders, ordersOfUser, type Submit } from './listing';
import { keyOfOrderId } from './records';
import { cancel, confirm, extend, lookUp, release } from './rules/order-changes';
import { Buy } from './rules/purchase';
import { changeTerms, readClock, restock, stats } from './rules/stock-and-terms';
import { SaleProcessor } from './sale-processor';
import { lapsedOrders, PLAIN_READS, rereadIfLost } from './snapshot';
import type {
  BuyRequest,
  BuyResult,
  CancelOptions,
  ExpiryTimer,
  ExpiryTimerOptions,
  FlashSaleOptions,
  ItemUnits,
  OpenOptions,
  Order,
  OrderUpdate,
  RemoveOptions,
  SaleAudit,
  SaleChanges,
  SaleCounts,
  SaleSettings,
  SaleStats,
} from './types';

/** What all the sales of one client, name, key prefix and options have in common. */
class SharedSale {
  readonly keys: SaleKeys;
  readonly options: FlashSaleOptions;
  readonly processor: SaleProcessor;

  constructor(redis: Client, name: string, keyPrefix: string, { durable, ...options }: FlashSaleOptions) {
    this.keys = saleKeys(name);
    this.options = { ...options, durable: durable && { ...durable } };
    const unlimited = redis.with({ ...PLAIN_READS, keyPrefix, timeout: Number.POSITIVE_INFINITY });
    this.processor = new SaleProcessor(unlimited, this.keys, this.options);
  }
}

/** Gives how many holds it took back. */
async function releaseAllLapsed(redis: Client, keys: SaleKeys, submit: Submit): Promise<number> {
  let total = 0;
  for (let calledAt = Number.POSITIVE_INFINITY; ; ) {
    const { now, nextLapse } = await submit(readClock);
    calledAt = Math.min(calledAt, now);
    if (nextLapse > calledAt) return total;
    const due = await lapsedOrders(redis, keys, calledAt);
    total += (await Promise.all(due.map((key) => submit(release(key))))).filter(Boolean).length;
  }
}

/** A limited stock, sold to a crowd from any number of processes. All of its state is in Redis. */
export class FlashSale {
  readonly name: string;
  /** A stream with one entry per purchase: `orderId`, `user`, `quantity`, and any `items`, `data`, `requestId` and `expiresAt`. */
  readonly ordersKey: string;
  /** A stream with one entry for each confirm, cancel, expiry and extension, which has the whole order. */
  readonly eventsKey: string;
  // No #private members here or in these values: they cannot be reached through a Proxy.
  private readonly redis: Client<Format>;
  private readonly keys: SaleKeys;
  private readonly options: FlashSaleOptions;
  private readonly submit: Submit;
  /** The `submit` of a view with the same limits. */
  private readonly submitOn: (view: Client<Format>) => Submit;

  /** @internal Use `flashSale`. The class serves `instanceof` and dependency injection. */
  constructor(redis: Client<Format>, name: string, shared: SharedSale) {
    if (!(shared instanceof SharedSale))
      throw new UsageError("Make a sale with flashSale(redis, 'sneakers').");
    const limits = redis.callOptions;
    this.name = name;
    this.ordersKey = shared.keys.orders;
    this.eventsKey = shared.keys.events;
    this.redis = redis;
    this.keys = shared.keys;
    this.options = shared.options;
    this.submitOn = (view) => (job) => shared.processor.submit(job, view, limits);
    this.submit = this.submitOn(redis);
  }

  /** Creates the sale and gives true; or gives false, and changes nothing, if it was opened with these settings. */
  async open(settings: SaleSettings, options: OpenOptions = {}, ...surplus: []): Promise<boolean> {
    refuseSurplus('open()', surplus);
    checkOptions('open()', options, { reopen: aBoolean });
    const opening = toOpening(settings);
    const { reopen = false } = options;
    return await this.inSteps((redis) =>
      rereadIfLost(() => openSale(redis, this.keys, opening, reopen, this.options)),
    );
  }

  /** Takes the units and records the order in one transaction, or says why not. */
  buy(request: BuyRequest, ...surplus: []): Promise<BuyResult> {
    try {
      if (surplus.length > 0) refuseSurplus('buy()', surplus);
      return this.submit(new Buy(request));
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Marks a held order as paid. Check the status of the result: the hold may have lapsed or been cancelled. */
  async confirm(orderId: string, ...surplus: []): Promise<OrderUpdate> {
    refuseSurplus('confirm()', surplus);
    return await this.submit(confirm(toOrderId(orderId)));
  }

  /** Gives an order's units back. One that `confirm` has confirmed stays so, unless `refund` is given. */
  async cancel(orderId: string, options: CancelOptions = {}, ...surplus: []): Promise<OrderUpdate> {
    refuseSurplus('cancel()', surplus);
    checkOptions('cancel()', options, { refund: aBoolean });
    return await this.submit(cancel(toOrderId(orderId), options.refund === true));
  }

  /** Adds `ms` to the hold of an order that is still held. */
  async extend(orderId: string, ms: number, ...surplus: []): Promise<OrderUpdate> {
    refuseSurplus('extend()', surplus);
    return await this.submit(extend(toOrderId(orderId), toExtension(ms)));
  }

  /** An order as it is now, or null if this sale has none with that id. */
  async order(orderId: string, ...surplus: []): Promise<Order | null> {
    refuseSurplus('order()', surplus);
    return await this.submit(lookUp(keyOfOrderId(toOrderId(orderId)), orderId));
  }

  /** A user's orders as they are now, sorted by `createdAt`. */
  async ordersOf(user: string | number, ...surplus: []): Promise<Order[]> {
    refuseSurplus('ordersOf()', surplus);
    const name = toUser(user);
    return await this.inSteps((redis, submit) => ordersOfUser(redis, this.keys, submit, name));
  }

  /** Every order once, in no particular order. One that is made meanwhile may be left out. */
  async *orders(...surplus: []): AsyncGenerator<Order, void, undefined> {
    refuseSurplus('orders()', surplus);
    const redis = this.redis.with(PLAIN_READS);
    try {
      yield* allOrders(redis, this.keys, this.submit);
    } catch (error) {
      throw await diagnose(redis, this.keys, error);
    }
  }

  /** Takes back every hold that is past its time, and gives how many. Other calls do so when it matters. */
  async releaseExpired(...surplus: []): Promise<number> {
    refuseSurplus('releaseExpired()', surplus);
    return await this.inSteps((redis, submit) => releaseAllLapsed(redis, this.keys, submit));
  }

  /** Takes lapsed holds back within a second, so that `eventsKey` tells of them even when no buyer comes. */
  startExpiryTimer(options: ExpiryTimerOptions = {}, ...surplus: []): ExpiryTimer {
    refuseSurplus('startExpiryTimer()', surplus);
    checkOptions('startExpiryTimer()', options, { onError: aFunction });
    return startExpiryTimer(() => this.releaseExpired(), options);
  }

  /** Adds units to the stock, or with negative numbers takes available units away. All of them or none. */
  async restock(units: number | Readonly<ItemUnits>, ...surplus: []): Promise<SaleCounts> {
    refuseSurplus('restock()', surplus);
    return await this.submit(restock(toRestock(units)));
  }

  /** Makes `buy` answer `paused`. Orders can still be confirmed, and holds still lapse. False if it was paused. */
  async pause(...surplus: []): Promise<boolean> {
    refuseSurplus('pause()', surplus);
    return await this.submit(changeTerms({ paused: true }));
  }

  /** Ends a pause. False if there was none. */
  async resume(...surplus: []): Promise<boolean> {
    refuseSurplus('resume()', surplus);
    return await this.submit(changeTerms({ paused: false }));
  }

  /** Changes settings for the purchases from now on. False if they already had these values. */
  async change(changes: SaleChanges, ...surplus: []): Promise<boolean> {
    refuseSurplus('change()', surplus);
    return await this.submit(changeTerms(toChanges(changes)));
  }

  /** The sale's counters and settings. Lapsed holds are taken back first, so that "sold out" on a page is true. */
  async stats(...surplus: []): Promise<SaleStats> {
    refuseSurplus('stats()', surplus);
    return await this.submit(stats);
  }

  /** Recounts the sale from its orders. The sale may run meanwhile. */
  async audit(...surplus: []): Promise<SaleAudit> {
    refuseSurplus('audit()', surplus);
    return await this.inSteps((redis, submit) => auditSale(redis, this.keys, submit));
  }

  /** Deletes a finished sale with its orders, and keeps it closed. Gives false if there was none. */
  async remove(options: RemoveOptions = {}, ...surplus: []): Promise<boolean> {
    refuseSurplus('remove()', surplus);
    checkOptions('remove()', options, { force: aBoolean });
    const { force = false } = options;
    return await this.inSteps(async (redis, submit) => {
      if (!force && (await rereadIfLost(() => redis.exists(this.keys.holds))) > 0)
        await releaseAllLapsed(redis, this.keys, submit);
      return await rereadIfLost(() => removeSale(redis, this.keys, force, this.options));
    });
  }

  /** Runs work that sends commands of its own. */
  private inSteps<T>(work: (redis: Client, submit: Submit) => Promise<T>): Promise<T> {
    return this.redis.with(PLAIN_READS).finishBeforeClose(async (redis) => {
      try {
        return await work(redis, this.submitOn(redis));
      } catch (error) {
        throw await diagnose(redis, this.keys, error);
      }
    });
  }
}

/** Sharing only saves commits, so forgetting a sale does no harm. */
const MAX_SHARED = 1024;
const sharedByClient = new WeakMap<object, Map<string, SharedSale>>();

/** The sale of this name. It sends nothing yet, and is cheap enough to call for every request. */
export function flashSale<F extends Format>(
  redis: Client<F>,
  name: string,
  options: FlashSaleOptions = {},
  ...surplus: []
): FlashSale {
  checkClient(redis, "flashSale(redis, 'sneakers')");
  refuseSurplus('flashSale()', surplus);
  checkName(name);
  checkSaleOptions(options);
  const { root } = redis;
  const { keyPrefix } = redis.callOptions;
  let sales = sharedByClient.get(root);
  if (sales === undefined) {
    sales = new Map();
    sharedByClient.set(root, sales);
  }
  const id = JSON.stringify([name, keyPrefix, options.durable, options.deadline, options.eviction]);
  let shared = sales.get(id);
  if (shared === undefined) {
    shared = new SharedSale(root, name, keyPrefix, options);
    if (sales.size >= MAX_SHARED) sales.delete(sales.keys().next().value as string);
    sales.set(id, shared);
  }
  return new FlashSale(redis as unknown as Client<Format>, name, shared);
}
