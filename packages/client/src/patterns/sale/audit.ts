import type { Client } from '../../client/client';
import { passMaxmemory } from './commit';
import { countItems, sumUp } from './counts';
import {
  counterFields,
  HEADER_FIELDS,
  type Header,
  type Lines,
  ORDER_PREFIX,
  parseCounter,
  parseHeader,
  parseStock,
  type SaleKeys,
  UNNAMED,
  USER_CHANGE_PREFIX,
  USER_PREFIX,
  V1_REQUEST_PREFIX,
} from './layout';
import { type Submit, scanLedger } from './listing';
import { expiryOf, idOf, type OrderRecord, parseOrder, parseUser } from './records';
import { upgrade } from './rules/stock-and-terms';
import { SaleError } from './sale-error';
import { readSnapshot, rereadIfLost, valuesByField } from './snapshot';
import type { SaleAudit } from './types';

const MAX_PROBLEMS = 100;

/** The header and the counters at one instant. */
interface Totals {
  header: Header;
  values: ReadonlyMap<string, string>;
  holds: number;
}

interface UserTally {
  /** What the user's records say; undefined if there is no record. */
  stored: number | undefined;
  change: number;
  firstOrder: string | undefined;
  /** What the user's orders say. */
  units: number;
  /** An order was written after the totals were read, so `change` may be newer than they are. */
  hasMoved: boolean;
}

/** Recounts a sale page by page. Records marked with `laterFrom` or more are counted as they stood before. */
class Recount {
  readonly #problems: string[] = [];
  readonly #users = new Map<string, UserTally>();
  readonly #units = { held: new Map<string, number>(), confirmed: new Map<string, number>() };
  /** The start of what each request record of layout 1 should say, by order. */
  readonly #v1Requests = new Map<string, { field: string; value: string }>();
  #orders = 0;
  #heldOrders = 0;

  constructor(
    readonly keys: SaleKeys,
    readonly totals: Totals,
    readonly laterFrom: number,
  ) {}

  /** Users come before orders, so that an order shows every change that a user's counter has seen. */
  async read(redis: Client): Promise<void> {
    const { ledger, holds } = this.keys;
    for await (const page of scanLedger(redis, this.keys, '[uxr]:*'))
      for (const [field, value] of page) this.#noting(() => this.#addUserOrRequest(field, value));
    for await (const page of scanLedger(redis, this.keys, `${ORDER_PREFIX}*`)) {
      const fields = page.map(([field]) => field);
      const orderKeys = fields.map((field) => field.slice(ORDER_PREFIX.length));
      const [values, expiries] = await rereadIfLost(() =>
        redis.atomic().hmget(ledger, fields).zmscore(holds, orderKeys).exec(),
      );
      orderKeys.forEach((key, at) => {
        this.#noting(() =>
          this.#addOrder(parseOrder(this.keys, this.totals.header, key, values[at]), expiries[at]),
        );
      });
    }
  }

  conclude(stock: Lines): SaleAudit {
    const { values, holds } = this.totals;
    const count = (field: string): number => parseCounter(this.keys, field, values.get(field));
    const items = countItems(stock, count);
    for (const [item, counts] of items) {
      const of = item === UNNAMED ? '' : ` of ${JSON.stringify(item)}`;
      const [held, confirmed] = [this.#units.held.get(item) ?? 0, this.#units.confirmed.get(item) ?? 0];
      const { stock, available } = counts;
      if (stock !== available + held + confirmed || available < 0)
        this.#note(
          `The stock${of} is ${stock}, but ${available} are available, ${held} held and ${confirmed} confirmed.`,
        );
      if (held !== counts.held)
        this.#note(`The orders have ${held} units${of} held, but the counter says ${counts.held}.`);
      Object.assign(counts, { held, confirmed });
    }
    const orders = count('orders');
    if (orders !== this.#orders) this.#note(`${orders} orders were made, but ${this.#orders} are stored.`);
    if (holds !== this.#heldOrders)
      this.#note(`${this.#heldOrders} orders are held, but there are ${holds} holds.`);
    for (const [user, tally] of this.#users) this.#checkUser(JSON.stringify(user), tally);
    for (const { field } of this.#v1Requests.values())
      this.#note(`The field ${JSON.stringify(field)} matches no order.`);
    return { ok: this.#problems.length === 0, problems: this.#problems, ...sumUp(stock, items, orders) };
  }

  #user(name: string): UserTally {
    let tally = this.#users.get(name);
    if (tally === undefined) {
      tally = { stored: undefined, change: 0, firstOrder: undefined, units: 0, hasMoved: false };
      this.#users.set(name, tally);
    }
    return tally;
  }

  #addUserOrRequest(field: string, value: string): void {
    if (field.startsWith(V1_REQUEST_PREFIX)) {
      this.#v1Requests.set(value.split(' ', 1)[0] as string, { field, value });
    } else if (field.startsWith(USER_CHANGE_PREFIX)) {
      this.#user(field.slice(USER_CHANGE_PREFIX.length)).change = parseCounter(this.keys, field, value);
    } else {
      const { units, firstOrder } = parseUser(this.keys, field, value);
      Object.assign(this.#user(field.slice(USER_PREFIX.length)), { stored: units, firstOrder });
    }
  }

  #addOrder(order: OrderRecord, expiry: number | null | undefined): void {
    const { key, status, quantity, createdAt, madeIn, confirmedIn, endedIn } = order;
    const implied = endedIn >= 0 ? 'ended' : confirmedIn >= 0 ? 'confirmed' : 'held';
    if (implied !== (status === 'cancelled' || status === 'expired' ? 'ended' : status))
      this.#note(`Order ${idOf(order)} is ${status}, but its history says ${implied}.`);
    if (expiry !== (status === 'held' ? expiryOf(order) : null))
      this.#note(
        `Order ${idOf(order)} is ${status}, but its entry among the holds is ${expiry ?? 'missing'}.`,
      );
    if (this.#v1Requests.get(key)?.value === `${key} ${quantity} ${createdAt} ${order.user}`)
      this.#v1Requests.delete(key);
    const user = this.#user(order.user);
    if (user.firstOrder === key) user.firstOrder = undefined;
    if (Math.max(madeIn, endedIn) >= this.laterFrom) user.hasMoved = true;
    const hadHappened = (mark: number): boolean => mark >= 0 && mark < this.laterFrom;
    if (!hadHappened(madeIn)) return;
    this.#orders++;
    if (hadHappened(endedIn)) return;
    user.units += quantity;
    if (!hadHappened(confirmedIn)) this.#heldOrders++;
    const units = this.#units[hadHappened(confirmedIn) ? 'confirmed' : 'held'];
    for (const [item, count] of order.lines) units.set(item, (units.get(item) ?? 0) + count);
  }

  #checkUser(name: string, { stored, change, firstOrder, units, hasMoved }: UserTally): void {
    const limit = this.totals.header.terms.highestPerUser;
    if (limit !== 0 && units > limit)
      this.#note(`The user ${name} has ${units} units, over the limit of ${limit}.`);
    if (firstOrder !== undefined) this.#note(`The first order of the user ${name} is missing.`);
    if (hasMoved) return;
    if (stored === undefined) this.#note(`The user ${name} has no count.`);
    else if (stored + change !== units)
      this.#note(`The user ${name} has ${units} units in orders, but a count of ${stored + change}.`);
  }

  #note(problem: string): void {
    if (this.#problems.length < MAX_PROBLEMS) this.#problems.push(problem);
  }

  #noting(check: () => void): void {
    try {
      check();
    } catch (error) {
      if (!(error instanceof SaleError)) throw error;
      this.#note(error.message);
    }
  }
}

/** With `isMarking`, it raises `audits` in the same instant, and every later commit writes the new number. */
async function readTotals(redis: Client, keys: SaleKeys, stock: Lines, isMarking: boolean): Promise<Totals> {
  const fields = [...HEADER_FIELDS, ...counterFields(stock)];
  for (;;) {
    const step = redis.atomic();
    if (isMarking) {
      passMaxmemory(step, keys);
      step.hexists(keys.ledger, 'id').expect(1).hincrby(keys.ledger, 'audits', 1);
    }
    const result = await step
      .hmget(keys.ledger, fields)
      .zcard(keys.holds)
      .tryExec(isMarking ? { once: true } : {});
    if (!result.ok) throw removedMeanwhile(keys);
    if (result.replies === 'already-committed') continue;
    const [stored, holds] = result.replies.slice(-2) as [(string | null)[], number];
    return { header: parseHeader(keys, stored), values: valuesByField(fields, stored), holds };
  }
}

const removedMeanwhile = (keys: SaleKeys): SaleError =>
  new SaleError('not-open', `${keys.title} was removed during the audit.`);

/** First tries without writing anything, which is exact if no counter moves meanwhile. */
export async function auditSale(redis: Client, keys: SaleKeys, submit: Submit): Promise<SaleAudit> {
  const { header, values } = await readSnapshot(redis, keys, [...HEADER_FIELDS, 'stock']);
  const stock = parseStock(keys, values.get('stock'));
  for (let isMarking = false; ; isMarking = true) {
    if (isMarking) await submit(upgrade);
    const before = await rereadIfLost(() => readTotals(redis, keys, stock, isMarking));
    const recount = new Recount(keys, before, isMarking ? before.header.audits : Number.POSITIVE_INFINITY);
    await recount.read(redis);
    const after = await rereadIfLost(() => readTotals(redis, keys, stock, false));
    if (after.header.id !== header.id) throw removedMeanwhile(keys);
    if (isMarking || `${[...before.values]}` === `${[...after.values]}`) return recount.conclude(stock);
  }
}
