import type { Commit } from '../../transactions/batch-types';
import type { Tx } from '../../transactions/watch/tx';
import type { Buy } from './input';
import {
  COUNTERS,
  damaged,
  expiryOf,
  formatOrder,
  formatRequest,
  formatUser,
  ORDER_PREFIX,
  type OrderRecord,
  orderIdOf,
  parseOrder,
  parseRequest,
  parseState,
  parseUser,
  type RequestRecord,
  type SaleKeys,
  type SaleState,
  STATE_FIELDS,
  type Stored,
  USER_PREFIX,
} from './layout';
import { toMilliseconds } from './reads';

/** The most holds that one transaction takes back, so that a backlog never holds the server for long. */
const RELEASE_LIMIT = 512;
/** After an entry with this id, and only then, XADD has no id left to generate. */
const LAST_ID = '18446744073709551615-18446744073709551615';

/**
 * One attempt's working copy of a sale: what it has read, with its changes laid over that. Every key that it
 * writes was read with a command of the same type, and every value is absolute, so no write can fail.
 */
export class Book {
  readonly keys: SaleKeys;
  readonly state: SaleState;
  /** The server's clock at the read. */
  readonly now: number;
  /** When the oldest hold lapses, as far as is known. */
  nextLapse: number;
  /** Whether `releaseLapsed` has run. */
  hasReleased = false;
  readonly #tx: Tx;
  readonly #records = new Map<string, string>();
  /** Fields and values for one HSET, in which the last value of a field wins. */
  readonly #writes: (string | number)[] = [];
  readonly #newHolds: number[] = [];
  readonly #endedHolds: (string | number)[] = [];
  #batch: Commit | undefined;

  private constructor(tx: Tx, keys: SaleKeys, state: SaleState, now: number, nextLapse: number) {
    this.#tx = tx;
    this.keys = keys;
    this.state = state;
    this.now = now;
    this.nextLapse = nextLapse;
    state.revision++;
  }

  /** One round trip. `fields` starts with `STATE_FIELDS`. */
  static async read(tx: Tx, keys: SaleKeys, fields: string[], mayOrder: boolean): Promise<Book> {
    const [time, values, [firstHold], atLastId] = await Promise.all([
      tx.time(),
      tx.hmget(keys.ledger, fields),
      tx.zrangeWithScores(keys.holds, 0, 0),
      // Reading the stream watches it, and then a trim is a conflict: only a group that may append does.
      mayOrder ? tx.xrevrange(keys.orders, '+', LAST_ID) : [],
    ]);
    const state = parseState(keys, values);
    if (atLastId.length > 0) throw damaged(keys, `the stream ${keys.orders} has used up its ids.`);
    const book = new Book(
      tx,
      keys,
      state,
      toMilliseconds(time),
      firstHold?.score ?? Number.POSITIVE_INFINITY,
    );
    book.#remember(fields, values, STATE_FIELDS.length);
    return book;
  }

  get hasChanges(): boolean {
    return this.#batch !== undefined;
  }

  /** Reads what `end` needs for these orders. */
  loadUsersOf(numbers: number[]): Promise<void> {
    const fields: string[] = [];
    for (const number of numbers) {
      try {
        fields.push(USER_PREFIX + this.order(number).user);
      } catch {
        // Whoever asked for this order gets the same error when its turn comes.
      }
    }
    return this.#load(fields);
  }

  unitsOf(userField: string): number {
    const stored = this.#records.get(userField);
    return stored === undefined ? 0 : parseUser(this.keys, userField, stored).units;
  }

  request(requestField: string): RequestRecord | undefined {
    const stored = this.#records.get(requestField);
    return stored === undefined ? undefined : parseRequest(this.keys, requestField, stored);
  }

  order(number: number): OrderRecord {
    return parseOrder(this.keys, number, this.#records.get(ORDER_PREFIX + number));
  }

  /** Makes an order for a user who has `units` so far, and gives its id. */
  place({ user, quantity, requestId, userField, requestField }: Buy, units: number): string {
    const { state, keys, now } = this;
    const expiresAt = expiryOf(state, now);
    const order: OrderRecord = {
      number: ++state.orders,
      quantity,
      createdAt: now,
      user,
      status: expiresAt === null ? 'confirmed' : 'held',
      confirmedIn: expiresAt === null ? state.revision : 0,
      endedIn: 0,
    };
    state.available -= quantity;
    if (expiresAt === null) state.confirmed += quantity;
    else {
      state.held += quantity;
      this.#newHolds.push(expiresAt, order.number);
    }
    // Nothing else in this group can know the new order's id, so it is not kept for look-up.
    this.#writes.push(ORDER_PREFIX + order.number, formatOrder(order));
    this.#write(userField, formatUser(units + quantity, state.revision));
    const orderId = orderIdOf(state, order.number);
    const batch = this.touch();
    if (requestField === undefined) {
      batch.xadd(keys.orders, '*', 'orderId', orderId, 'user', user, 'quantity', quantity);
    } else {
      this.#write(requestField, formatRequest(order));
      const id = requestId as string;
      batch.xadd(keys.orders, '*', 'orderId', orderId, 'user', user, 'quantity', quantity, 'requestId', id);
    }
    return orderId;
  }

  confirm(order: OrderRecord): void {
    this.#leaveStatus(order);
    this.state.confirmed += order.quantity;
    order.status = 'confirmed';
    order.confirmedIn = this.state.revision;
    this.#write(ORDER_PREFIX + order.number, formatOrder(order));
  }

  /** Gives a held or confirmed order's units back to the stock and to its user's limit. */
  end(order: OrderRecord, status: 'cancelled' | 'expired'): void {
    const userField = USER_PREFIX + order.user;
    const units = this.unitsOf(userField) - order.quantity;
    if (units < 0) throw damaged(this.keys, `order ${order.number} is missing from its user's count.`);
    this.#leaveStatus(order);
    this.state.available += order.quantity;
    order.status = status;
    order.endedIn = this.state.revision;
    this.#write(ORDER_PREFIX + order.number, formatOrder(order));
    this.#write(userField, formatUser(units, this.state.revision));
  }

  restock(units: number): void {
    this.touch();
    this.state.restocked += units;
    this.state.available += units;
  }

  /** Takes back the oldest holds that are past their time, and gives how many. Once per transaction. */
  async releaseLapsed(): Promise<number> {
    if (this.hasReleased || this.nextLapse > this.now) return 0;
    this.hasReleased = true;
    const { holds } = this.keys;
    const due = await this.#tx.zrangebyscore(holds, '-inf', this.now, 'LIMIT', 0, RELEASE_LIMIT + 1);
    if (due.length <= RELEASE_LIMIT) this.nextLapse = Number.POSITIVE_INFINITY;
    const numbers = due.slice(0, RELEASE_LIMIT).map(Number);
    await this.#load(numbers.map((number) => ORDER_PREFIX + number));
    await this.loadUsersOf(numbers);
    const held = numbers.map((number) => this.order(number)).filter((order) => order.status === 'held');
    for (const order of held) this.end(order, 'expired');
    // Even a member whose order is not held must go, or it would be found lapsed for ever.
    if (held.length < numbers.length) this.touch().zrem(holds, due.slice(0, RELEASE_LIMIT));
    return held.length;
  }

  /** Makes sure that there is a commit. */
  touch(): Commit {
    this.#batch ??= this.#tx.multi();
    return this.#batch;
  }

  /** The transaction, if there is anything to commit. */
  finish(): Commit | undefined {
    const batch = this.#batch;
    if (batch === undefined) return undefined;
    const { keys, state } = this;
    for (const counter of COUNTERS) this.#writes.push(counter, state[counter]);
    batch.hset(keys.ledger, this.#writes);
    if (this.#newHolds.length > 0) batch.zadd(keys.holds, this.#newHolds);
    if (this.#endedHolds.length > 0) batch.zrem(keys.holds, this.#endedHolds);
    return batch;
  }

  #leaveStatus({ status, number, quantity }: OrderRecord): void {
    const counter = status === 'held' ? 'held' : 'confirmed';
    if (this.state[counter] < quantity)
      throw damaged(this.keys, `order ${number} is not counted as ${status}.`);
    this.touch();
    this.state[counter] -= quantity;
    if (status === 'held') this.#endedHolds.push(number);
  }

  async #load(fields: string[]): Promise<void> {
    const unknown = fields.filter((field) => !this.#records.has(field));
    if (unknown.length > 0) this.#remember(unknown, await this.#tx.hmget(this.keys.ledger, unknown), 0);
  }

  #remember(fields: string[], values: Stored[], from: number): void {
    for (let at = from; at < fields.length; at++) {
      const value = values[at];
      if (typeof value === 'string') this.#records.set(fields[at] as string, value);
    }
  }

  #write(field: string, value: string): void {
    this.#records.set(field, value);
    this.#writes.push(field, value);
  }
}
