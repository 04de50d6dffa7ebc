import { UsageError } from '../../../errors';
import type { Draft, Job } from '../draft';
import { MAX_HOLD } from '../input';
import { counterField, ORDER_PREFIX, USER_CHANGE_PREFIX } from '../layout';
import {
  describeOrder,
  type EventName,
  eventOf,
  expiryOf,
  formatOrder,
  idOf,
  keyOfOrderId,
  type OrderRecord,
  parseOrder,
} from '../records';
import { SaleError } from '../sale-error';
import type { Order, OrderUpdate } from '../types';

function save(draft: Draft, order: OrderRecord, event: EventName): void {
  order.version++;
  draft.set(ORDER_PREFIX + order.key, formatOrder(order));
  if (order.heldFor !== 0) draft.setHold(order.key, order.status === 'held' ? expiryOf(order) : null);
  draft.eventEntries.push(eventOf(event, order));
}

/** Units that a cancelled or expired order had go back to the stock and to its user's limit. */
function moveTo(draft: Draft, order: OrderRecord, status: Exclude<EventName, 'extended'>): void {
  const isEnd = status !== 'confirmed';
  for (const [item, units] of order.lines) {
    if (order.status === 'held') draft.add(counterField('held', item), -units);
    if (isEnd) draft.add(counterField('available', item), units);
  }
  if (isEnd) draft.add(USER_CHANGE_PREFIX + order.user, -order.quantity);
  order[isEnd ? 'endedIn' : 'confirmedIn'] = draft.header.audits;
  order.status = status;
  save(draft, order, status);
}

export function readOrder(draft: Draft, key: string, field = ORDER_PREFIX + key): OrderRecord | undefined {
  const stored = draft.get(field);
  return stored === null ? undefined : parseOrder(draft.keys, draft.header, key, stored);
}

/** A confirm may be on its way, so only a commit can say that an order has expired. True if this one does. */
export function expireIfLapsed(draft: Draft, order: OrderRecord): boolean {
  if (order.status !== 'held' || draft.isBefore(order.createdAt + order.heldFor)) return false;
  moveTo(draft, order, 'expired');
  return true;
}

function onOrder<T>(key: string, decide: (draft: Draft, order: OrderRecord | undefined) => T): Job<T> {
  const field = ORDER_PREFIX + key;
  return {
    addFields: (fields) => void fields.push(field),
    decide: (draft) => decide(draft, readOrder(draft, key, field)),
  };
}

/** Without `orderId`, whichever order has that key. */
export const lookUp = (key: string, orderId?: string): Job<Order | null> =>
  onOrder(key, (draft, order) => {
    if (order === undefined || (orderId !== undefined && idOf(order) !== orderId)) return null;
    expireIfLapsed(draft, order);
    return describeOrder(order);
  });

/** For a member of the holds that was found lapsed. Gives true if this job takes the hold back. */
export const release = (key: string): Job<boolean> =>
  onOrder(key, (draft, order) => {
    if (order !== undefined && expireIfLapsed(draft, order)) return true;
    // A member that does not match its order would be found lapsed for ever.
    draft.setHold(key, order?.status === 'held' ? expiryOf(order) : null);
    return false;
  });

function update(orderId: string, change: (draft: Draft, order: OrderRecord) => void): Job<OrderUpdate> {
  return onOrder(keyOfOrderId(orderId), (draft, order) => {
    if (order === undefined || idOf(order) !== orderId)
      throw new SaleError('no-such-order', `${draft.keys.title} has no order ${JSON.stringify(orderId)}.`);
    expireIfLapsed(draft, order);
    const { version } = order;
    change(draft, order);
    draft.jobReportsChange = true;
    return Object.assign(describeOrder(order), { changed: order.version !== version });
  });
}

export const confirm = (orderId: string): Job<OrderUpdate> =>
  update(orderId, (draft, order) => {
    if (order.status === 'held') moveTo(draft, order, 'confirmed');
  });

export const cancel = (orderId: string, isRefund: boolean): Job<OrderUpdate> =>
  update(orderId, (draft, order) => {
    const mayUndo = order.status === 'confirmed' && (isRefund || order.heldFor === 0);
    if (order.status === 'held' || mayUndo) moveTo(draft, order, 'cancelled');
  });

export const extend = (orderId: string, ms: number): Job<OrderUpdate> =>
  update(orderId, (draft, order) => {
    if (order.status !== 'held') return;
    if (order.heldFor + ms > MAX_HOLD) throw new UsageError('A hold cannot last more than 366 days in all.');
    order.heldFor += ms;
    save(draft, order, 'extended');
  });
