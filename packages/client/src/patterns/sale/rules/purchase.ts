import type { Draft, Job } from '../draft';
import { toCart } from '../input';
import {
  badField,
  counterField,
  type Lines,
  ORDER_PREFIX,
  totalOf,
  UNNAMED,
  USER_CHANGE_PREFIX,
  USER_PREFIX,
  V1_REQUEST_PREFIX,
} from '../layout';
import {
  entryOf,
  expiryOf,
  formatOrder,
  formatState,
  formatUser,
  idOf,
  indexPrefix,
  keyOfRequest,
  newNonce,
  type OrderRecord,
  parseUser,
  parseV1Request,
  withDetails,
} from '../records';
import { SaleError } from '../sale-error';
import type { BuyRequest, BuyResult, Purchase, Refusal, SoldOut } from '../types';
import { expireIfLapsed, readOrder } from './order-changes';
import { availableOf, phaseOf } from './stock-and-terms';

function describePurchase(order: OrderRecord, replayed: boolean): Purchase {
  const { quantity, status } = order;
  return withDetails<Purchase>(
    {
      status: 'ok',
      orderId: idOf(order),
      quantity,
      replayed,
      expiresAt: expiryOf(order),
      orderStatus: status,
    },
    order,
  );
}

const areSame = (first: Lines, second: Lines): boolean =>
  first.length === second.length &&
  first.every(([item, units], at) => second[at]?.[0] === item && second[at][1] === units);

function soldOut(draft: Draft, item: string, available: number): SoldOut {
  const heldField = counterField('held', item);
  const moreHeld = (draft.count(heldField) ?? 0) > 0;
  draft.refuseAsShort(counterField('available', item), available);
  draft.keepWithin(heldField, moreHeld ? 1 : 0, moreHeld ? undefined : 0);
  const status = 'sold-out';
  return item === UNNAMED ? { status, available, moreHeld } : { status, item, available, moreHeld };
}

/** A call of `buy`. The constructor throws for a bad request. */
export class Buy implements Job<BuyResult> {
  /** A full server's refusal of this call's group. From then on, the call fails with it instead of ordering. */
  outOfMemory: unknown;
  readonly #lines: Lines;
  readonly #quantity: number;
  readonly #user: string;
  readonly #requestId: string | undefined;
  readonly #data: string | undefined;
  readonly #key: string;
  readonly #orderField: string;
  readonly #userField: string;

  constructor(request: BuyRequest) {
    this.#lines = toCart(request);
    this.#quantity = totalOf(this.#lines);
    this.#user = `${request.user}`;
    this.#requestId = request.requestId;
    this.#data = request.data;
    this.#key = keyOfRequest(request.requestId ?? crypto.randomUUID());
    this.#orderField = ORDER_PREFIX + this.#key;
    this.#userField = USER_PREFIX + this.#user;
  }

  addFields(fields: string[]): void {
    fields.push(this.#userField, USER_CHANGE_PREFIX + this.#user);
    if (this.#requestId !== undefined) fields.push(this.#orderField);
    for (const [item] of this.#lines)
      if (item !== UNNAMED) fields.push(counterField('available', item), counterField('held', item));
  }

  decide(draft: Draft): BuyResult {
    const earlier = this.#findEarlier(draft);
    if (earlier !== undefined) {
      draft.isAsAssumed = false;
      return this.#replay(draft, earlier);
    }
    const user = draft.get(this.#userField);
    const refusal = this.#findRefusal(draft, user);
    if (refusal !== undefined || user !== null) draft.isAsAssumed = false;
    return refusal ?? this.#place(draft, user === null);
  }

  #findEarlier(draft: Draft): OrderRecord | undefined {
    if (this.#requestId === undefined) return undefined;
    const order = readOrder(draft, this.#key, this.#orderField);
    if (order !== undefined || !draft.header.hasV1Records) return order;
    const field = V1_REQUEST_PREFIX + this.#requestId;
    draft.require(field);
    const stored = draft.get(field);
    if (stored === null) return undefined;
    const key = parseV1Request(draft.keys, field, stored);
    draft.require(ORDER_PREFIX + key);
    const v1Order = readOrder(draft, key);
    if (v1Order === undefined) throw badField(draft.keys, ORDER_PREFIX + key, null);
    return v1Order;
  }

  #replay(draft: Draft, order: OrderRecord): Purchase {
    if (order.user !== this.#user || !areSame(order.lines, this.#lines)) {
      const what = order.user !== this.#user ? 'user' : this.#lines[0]?.[0] === UNNAMED ? 'quantity' : 'cart';
      throw new SaleError(
        'request-reused',
        `${draft.keys.title} already has a purchase with this requestId and another ${what}. ` +
          'Give each purchase an id of its own.',
      );
    }
    expireIfLapsed(draft, order);
    draft.jobReportsChange = true;
    return describePurchase(order, true);
  }

  #findRefusal(draft: Draft, user: string | null): Refusal | undefined {
    let short: Lines[number] | undefined;
    for (const line of this.#lines) if (availableOf(draft, line[0]) < line[1]) short ??= line;
    const phase = phaseOf(draft);
    if (phase !== 'running') return { status: phase };
    const isOverLimit = this.#isOverLimit(draft, user);
    if (!isOverLimit && short === undefined) return undefined;
    draft.requireLapsedHoldsBack();
    if (isOverLimit || short === undefined) return { status: 'limit-reached' };
    for (const line of this.#lines) {
      if (line === short) break;
      draft.keepWithin(counterField('available', line[0]), line[1]);
    }
    return soldOut(draft, short[0], availableOf(draft, short[0]));
  }

  #isOverLimit(draft: Draft, user: string | null): boolean {
    const { perUser } = draft.terms;
    if (perUser === 0) return false;
    if (user === null) return this.#quantity > perUser;
    const field = USER_CHANGE_PREFIX + this.#user;
    const highestChange = perUser - this.#quantity - parseUser(draft.keys, this.#userField, user).units;
    const isOver = (draft.count(field) ?? 0) > highestChange;
    if (isOver) draft.keepWithin(field, highestChange + 1);
    else draft.keepWithin(field, Number.NEGATIVE_INFINITY, highestChange);
    return isOver;
  }

  #place(draft: Draft, isFirst: boolean): Purchase {
    if (this.outOfMemory !== undefined) throw this.outOfMemory;
    const { holdFor } = draft.terms;
    const { audits } = draft.header;
    const shared = draft.newOrders?.heldFor === holdFor ? draft.newOrders : undefined;
    const order: OrderRecord = {
      key: this.#key,
      nonce: shared?.nonce ?? newNonce(),
      status: holdFor === 0 ? 'confirmed' : 'held',
      user: this.#user,
      quantity: this.#quantity,
      lines: this.#lines,
      data: this.#data,
      createdAt: draft.now,
      heldFor: holdFor,
      version: 0,
      madeIn: audits,
      confirmedIn: holdFor === 0 ? audits : -1,
      endedIn: -1,
    };
    if (shared === undefined)
      draft.newOrders = { heldFor: holdFor, nonce: order.nonce, state: formatState(order) };
    draft.set(this.#orderField, formatOrder(order, draft.newOrders?.state));
    draft.add('orders', 1);
    for (const [item, units] of this.#lines) {
      const field = counterField('available', item);
      draft.keepWithin(field, units);
      draft.add(field, -units);
      if (holdFor !== 0) draft.add(counterField('held', item), units);
    }
    if (holdFor !== 0) draft.setHold(order.key, expiryOf(order));
    if (isFirst) draft.set(this.#userField, formatUser(order));
    else {
      draft.add(USER_CHANGE_PREFIX + order.user, order.quantity);
      draft.indexMembers.push(indexPrefix(order.user) + order.key);
    }
    const purchase = describePurchase(order, false);
    draft.orderEntries.push(entryOf(purchase.orderId, order, 'requestId', this.#requestId));
    return purchase;
  }
}
