import type { OrderStatus } from '@pipewatch/client';

export type Operation =
  | { kind: 'buy'; user: string; quantity: number; requestId: string | undefined }
  | { kind: 'confirm' | 'cancel' | 'refund' | 'order'; number: number }
  | { kind: 'restock'; units: number }
  | { kind: 'release' | 'stats' };

interface ModelOrder {
  user: string;
  quantity: number;
  requestId: string | undefined;
  createdAt: number;
  status: OrderStatus;
}

/** A sale as its manual describes it: a list of orders, with no counters, and holds that lapse on the dot. */
export interface Model {
  stock: number;
  perUser: number | undefined;
  holdFor: number | undefined;
  orders: ModelOrder[];
}

const unitsIn = (orders: ModelOrder[], ...statuses: OrderStatus[]): number =>
  orders.reduce((sum, order) => sum + (statuses.includes(order.status) ? order.quantity : 0), 0);

const available = ({ stock, orders }: Model): number => stock - unitsIn(orders, 'held', 'confirmed');

function buy(
  model: Model,
  { user, quantity, requestId }: Extract<Operation, { kind: 'buy' }>,
  now: number,
): string {
  const { orders, perUser = Number.POSITIVE_INFINITY, holdFor } = model;
  const earlier = orders.find((order) => requestId !== undefined && order.requestId === requestId);
  if (earlier !== undefined) {
    const isSame = earlier.user === user && earlier.quantity === quantity;
    return isSame ? `replay ${orders.indexOf(earlier) + 1}` : 'request-reused';
  }
  const own = orders.filter((order) => order.user === user);
  if (unitsIn(own, 'held', 'confirmed') + quantity > perUser) return 'limit-reached';
  if (quantity > available(model)) return 'sold-out';
  return `new ${orders.push({ user, quantity, requestId, createdAt: now, status: holdFor ? 'held' : 'confirmed' })}`;
}

/** Changes `model`, and gives the outcome in words. */
export function apply(model: Model, operation: Operation, now: number): string {
  const { orders, holdFor } = model;
  for (const order of orders) {
    if (order.status === 'held' && now >= order.createdAt + (holdFor as number)) order.status = 'expired';
  }
  const { kind } = operation;
  if (kind === 'buy') return buy(model, operation, now);
  if (kind === 'release') return 'released';
  if (kind === 'stats') {
    return [model.stock, available(model), unitsIn(orders, 'held'), unitsIn(orders, 'confirmed')].join(' ');
  }
  if (kind === 'restock') {
    model.stock += operation.units;
    return `stock ${model.stock}`;
  }
  const order = 'number' in operation ? orders[operation.number - 1] : undefined;
  if (order === undefined) return 'no-such-order';
  const isCancel = kind === 'cancel' || kind === 'refund';
  if (order.status === 'held' && kind === 'confirm') order.status = 'confirmed';
  else if (order.status === 'held' && isCancel) order.status = 'cancelled';
  else if (order.status === 'confirmed' && isCancel && (kind === 'refund' || !holdFor))
    order.status = 'cancelled';
  return `${order.status} ${order.user} ${order.quantity}`;
}

/** Every state that some order of these concurrent calls leads to, with the outcomes that were seen. */
export function explanations(
  model: Model,
  calls: { operation: Operation; outcome: string }[],
  now: number,
): Model[] {
  if (calls.length === 0) return [model];
  return calls.flatMap(({ operation, outcome }, at) => {
    const next = { ...model, orders: model.orders.map((order) => ({ ...order })) };
    return apply(next, operation, now) === outcome ? explanations(next, calls.toSpliced(at, 1), now) : [];
  });
}
