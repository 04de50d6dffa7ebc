import type { ItemUnits, OrderStatus } from '@pipewatch/client';

/** A purchase carries a tag as its `data`, by which other operations name its order. */
export type Operation =
  | { kind: 'buy'; tag: string; user: string; items: ItemUnits; requestId: string | undefined }
  | { kind: 'confirm' | 'cancel' | 'refund' | 'extend' | 'order'; tag: string }
  | { kind: 'restock'; items: ItemUnits }
  | { kind: 'change'; changes: Partial<Pick<Model, 'perUser' | 'holdFor' | 'endsAt'>> }
  | { kind: 'pause' | 'resume' | 'release' | 'stats' };

interface ModelOrder extends Omit<Extract<Operation, { kind: 'buy' }>, 'kind'> {
  expiresAt: number | null;
  status: OrderStatus;
  events: string[];
}

/** A sale as its manual describes it: a list of orders, with no counters, and holds that lapse on the dot. */
export interface Model {
  stock: ItemUnits;
  perUser?: number | null;
  holdFor?: number | null;
  endsAt?: number | null;
  paused?: boolean;
  orders: ModelOrder[];
}

export const EXTENSION = 500;
/** The outcome of a call that may or may not have been applied. */
export const UNKNOWN = 'unknown';

const sum = (numbers: number[]): number => numbers.reduce((total, number) => total + number, 0);

const unitsIn = ({ orders }: Model, item: string, ...statuses: OrderStatus[]): number =>
  sum(orders.map(({ status, items }) => (statuses.includes(status) ? (items[item] ?? 0) : 0)));

const available = (model: Model, item: string): number =>
  (model.stock[item] ?? 0) - unitsIn(model, item, 'held', 'confirmed');

function buy(model: Model, request: Extract<Operation, { kind: 'buy' }>, now: number): string {
  const { orders, perUser, holdFor, endsAt } = model;
  const { user, items, requestId } = request;
  const earlier = orders.find((order) => requestId !== undefined && order.requestId === requestId);
  if (earlier !== undefined) {
    const isSame = earlier.user === user && JSON.stringify(earlier.items) === JSON.stringify(items);
    return isSame ? `replay ${earlier.tag} ${earlier.status}` : 'request-reused';
  }
  if (endsAt && now >= endsAt) return 'ended';
  if (model.paused) return 'paused';
  const own = orders.filter((order) => order.user === user && ['held', 'confirmed'].includes(order.status));
  if (perUser && sum([...own, request].flatMap((order) => Object.values(order.items))) > perUser)
    return 'limit-reached';
  for (const [item, units] of Object.entries(items).sort()) {
    const left = available(model, item);
    if (units > left) return `sold-out ${item} ${left} ${unitsIn(model, item, 'held') > 0}`;
  }
  const [status, expiresAt] = holdFor ? (['held', now + holdFor] as const) : (['confirmed', null] as const);
  orders.push({ ...request, status, expiresAt, events: [] });
  return `new ${request.tag} ${status}`;
}

function moveTo(order: ModelOrder, status: OrderStatus): void {
  order.status = status;
  order.events.push(status);
}

function update(order: ModelOrder, kind: Operation['kind']): string {
  const { status, events } = order;
  const eventsBefore = events.length;
  const mayUndo = kind === 'refund' || (kind === 'cancel' && order.expiresAt === null);
  if (status === 'held' && kind === 'confirm') moveTo(order, 'confirmed');
  else if (status === 'held' && (kind === 'cancel' || kind === 'refund')) moveTo(order, 'cancelled');
  else if (status === 'confirmed' && mayUndo) moveTo(order, 'cancelled');
  else if (status === 'held' && kind === 'extend') {
    order.expiresAt = (order.expiresAt as number) + EXTENSION;
    events.push('extended');
  }
  return `${order.status} ${order.user} ${order.expiresAt} ${events.length > eventsBefore}`;
}

/** Changes `model`, and gives the outcome in words. */
function apply(model: Model, operation: Operation, now: number): string {
  for (const order of model.orders)
    if (order.status === 'held' && now >= (order.expiresAt as number)) moveTo(order, 'expired');
  switch (operation.kind) {
    case 'buy':
      return buy(model, operation, now);
    case 'release':
      return 'released';
    case 'stats':
      return Object.keys(model.stock)
        .map((item) => `${model.stock[item]}/${available(model, item)}/${unitsIn(model, item, 'held')}`)
        .join();
    case 'restock': {
      const lines = Object.entries(operation.items);
      if (lines.some(([item, units]) => available(model, item) + units < 0)) return 'not-enough-stock';
      for (const [item, units] of lines) model.stock[item] = (model.stock[item] ?? 0) + units;
      return `stock ${sum(Object.values(model.stock))}`;
    }
    case 'change':
      Object.assign(model, operation.changes);
      return 'changed';
    case 'pause':
    case 'resume': {
      const wasPaused = model.paused === true;
      model.paused = operation.kind === 'pause';
      return `${operation.kind} ${wasPaused !== model.paused}`;
    }
    default: {
      const order = model.orders.find(({ tag }) => tag === operation.tag);
      return order === undefined ? 'no-such-order' : update(order, operation.kind);
    }
  }
}

/** Every state that some order of these concurrent calls leads to, with the outcomes that were seen. */
export function explanations(
  model: Model,
  calls: { operation: Operation; outcome: string }[],
  now: number,
): Model[] {
  if (calls.length === 0) return [model];
  return calls.flatMap(({ operation, outcome }, at) => {
    const rest = calls.toSpliced(at, 1);
    const orders = model.orders.map((order) => ({ ...order, events: [...order.events] }));
    const next = { ...model, stock: { ...model.stock }, orders };
    const expected = apply(next, operation, now);
    if (outcome === UNKNOWN) return [...explanations(next, rest, now), ...explanations(model, rest, now)];
    return expected === outcome ? explanations(next, rest, now) : [];
  });
}
