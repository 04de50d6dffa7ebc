import type { Client } from '../../client/client';
import {
  countsOf,
  expiryOf,
  ORDER_PREFIX,
  type OrderRecord,
  parseOrder,
  parseRequest,
  parseUser,
  REQUEST_PREFIX,
  type RequestRecord,
  type SaleKeys,
  type SaleState,
  USER_PREFIX,
} from './layout';
import { snapshot } from './reads';
import { SaleError } from './sale-error';
import type { SaleAudit } from './types';

const PAGE_SIZE = 1000;
const MAX_PROBLEMS = 100;

/**
 * Recounts a sale page by page while it runs. Records say which revision changed them, so each is counted as it
 * stood at the revision that the audit began with. Pages are read in transactions, which go to the primary.
 */
class Recount {
  readonly problems: string[] = [];
  held = 0;
  confirmed = 0;
  heldOrders = 0;
  readonly #redis: Client;
  readonly #keys: SaleKeys;
  readonly #state: SaleState;
  readonly #unitsByUser = new Map<string, number>();

  constructor(redis: Client, keys: SaleKeys, state: SaleState) {
    this.#redis = redis;
    this.#keys = keys;
    this.#state = state;
  }

  expect(isRight: boolean, problem: () => string): void {
    if (!isRight && this.problems.length < MAX_PROBLEMS) this.problems.push(problem());
  }

  async countOrders(): Promise<void> {
    const { ledger, holds } = this.#keys;
    const { orders } = this.#state;
    for (let first = 1; first <= orders && this.problems.length < MAX_PROBLEMS; first += PAGE_SIZE) {
      const numbers = Array.from({ length: Math.min(PAGE_SIZE, orders - first + 1) }, (_, at) => first + at);
      const fields = numbers.map((number) => ORDER_PREFIX + number);
      const [values, expiries] = await this.#redis
        .multi()
        .hmget(ledger, fields)
        .zmscore(holds, numbers)
        .exec();
      numbers.forEach((number, at) => {
        const order = this.#parsed(() => parseOrder(this.#keys, number, values[at]));
        if (order !== undefined) this.#count(order, expiries[at]);
      });
    }
  }

  async checkUsersAndRequests(): Promise<void> {
    const { ledger } = this.#keys;
    const withoutCount = new Set(this.#unitsByUser.keys());
    let cursor = '0';
    do {
      const [page] = await this.#redis
        .multi()
        .hscan(ledger, cursor, 'MATCH', '[ur]:*', 'COUNT', PAGE_SIZE)
        .exec();
      const requests: [string, RequestRecord][] = [];
      for (const [field, value] of page.entries) {
        if (field.startsWith(REQUEST_PREFIX)) {
          const request = this.#parsed(() => parseRequest(this.#keys, field, value));
          if (request !== undefined) requests.push([field, request]);
        } else {
          withoutCount.delete(field.slice(USER_PREFIX.length));
          this.#checkUser(field, value);
        }
      }
      if (requests.length > 0) await this.#checkRequests(requests);
      cursor = page.cursor;
    } while (cursor !== '0');
    for (const user of withoutCount)
      this.expect(false, () => `The user ${JSON.stringify(user)} has no count.`);
  }

  #count(order: OrderRecord, expiry: number | null | undefined): void {
    const { number, status, quantity, user, confirmedIn, endedIn } = order;
    const { revision, perUser } = this.#state;
    const implied = endedIn > 0 ? 'ended' : confirmedIn > 0 ? 'confirmed' : 'held';
    this.expect(
      implied === (status === 'cancelled' || status === 'expired' ? 'ended' : status),
      () => `Order ${number} is ${status}, but its revisions say ${implied}.`,
    );
    this.expect(
      expiry === (status === 'held' ? expiryOf(this.#state, order.createdAt) : null),
      () => `Order ${number} is ${status}, but its entry among the holds is ${expiry ?? 'missing'}.`,
    );
    if (endedIn > 0 && endedIn <= revision) return;
    if (confirmedIn > 0 && confirmedIn <= revision) this.confirmed += quantity;
    else {
      this.held += quantity;
      this.heldOrders++;
    }
    const units = (this.#unitsByUser.get(user) ?? 0) + quantity;
    this.#unitsByUser.set(user, units);
    this.expect(
      perUser === 0 || units <= perUser,
      () => `Order ${number} takes the user ${JSON.stringify(user)} over the limit of ${perUser}.`,
    );
  }

  #checkUser(field: string, value: string): void {
    const stored = this.#parsed(() => parseUser(this.#keys, field, value));
    if (stored === undefined || stored.revision > this.#state.revision) return;
    const user = field.slice(USER_PREFIX.length);
    const units = this.#unitsByUser.get(user) ?? 0;
    this.expect(
      stored.units === units,
      () => `The user ${JSON.stringify(user)} has ${units} units in orders, but a count of ${stored.units}.`,
    );
  }

  async #checkRequests(requests: [field: string, request: RequestRecord][]): Promise<void> {
    const fields = requests.map(([, { number }]) => ORDER_PREFIX + number);
    const [values] = await this.#redis.multi().hmget(this.#keys.ledger, fields).exec();
    requests.forEach(([field, { number, user, quantity }], at) => {
      const order = this.#parsed(() => parseOrder(this.#keys, number, values[at]));
      this.expect(
        order === undefined || (order.user === user && order.quantity === quantity),
        () =>
          `The request ${JSON.stringify(field.slice(REQUEST_PREFIX.length))} does not match order ${number}.`,
      );
    });
  }

  #parsed<T>(parse: () => T): T | undefined {
    try {
      return parse();
    } catch (error) {
      this.expect(false, () => (error as Error).message);
      return undefined;
    }
  }
}

export async function auditSale(redis: Client, keys: SaleKeys): Promise<SaleAudit> {
  const { state, holds } = await snapshot(redis, keys);
  const recount = new Recount(redis, keys, state);
  await recount.countOrders();
  const { held, confirmed, heldOrders, problems } = recount;
  const counts = { ...countsOf(state), held, confirmed };
  const { stock, available } = counts;
  recount.expect(
    stock === available + held + confirmed,
    () => `The stock is ${stock}, but ${available} are available, ${held} held and ${confirmed} confirmed.`,
  );
  for (const name of ['held', 'confirmed'] as const) {
    recount.expect(
      counts[name] === state[name],
      () => `The orders have ${counts[name]} units ${name}, but the counter says ${state[name]}.`,
    );
  }
  recount.expect(holds === heldOrders, () => `${heldOrders} orders are held, but there are ${holds} holds.`);
  await recount.checkUsersAndRequests();
  if ((await snapshot(redis, keys)).state.id !== state.id) {
    throw new SaleError('not-open', `${keys.title} was removed during the audit.`);
  }
  return { ok: problems.length === 0, problems, ...counts };
}
