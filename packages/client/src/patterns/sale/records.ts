import { digest } from '../../digest';
import {
  areLines,
  badField,
  fromJson,
  type Header,
  isItemised,
  type Lines,
  match,
  ORDER_PREFIX,
  type SaleKeys,
  type Stored,
  UNNAMED,
} from './layout';
import type { Order, OrderStatus } from './types';

const KEY_LENGTH = 16;
const NONCE_LENGTH = 8;
const ORDER_ID = /^[\w-]{24}$/;
const V1_ORDER_ID = /^\w+-(\d{1,15})$/;

/**
 * An order is stored under a key made from its request id, so that one field serves look-ups and replays. An
 * order of layout 1 has its number as its key.
 */
export const keyOfRequest = (requestId: string): string =>
  digest('sha256', requestId, 'base64url').slice(0, KEY_LENGTH);

/** Starts the ids of one commit's orders, so that a request repeated after a loss of data gets another id. */
export const newNonce = (): string => keyOfRequest(crypto.randomUUID()).slice(0, NONCE_LENGTH);

/** The key that an order id claims; one that no order has if it is not shaped like an id. */
export function keyOfOrderId(orderId: string): string {
  return ORDER_ID.test(orderId) ? orderId.slice(NONCE_LENGTH) : (V1_ORDER_ID.exec(orderId)?.[1] ?? '');
}

export interface OrderRecord {
  key: string;
  /** The order's id is this and the key. */
  nonce: string;
  status: OrderStatus;
  user: string;
  quantity: number;
  lines: Lines;
  data: string | undefined;
  createdAt: number;
  /** Milliseconds from `createdAt` to the end of the hold; 0 for an order made without one. */
  heldFor: number;
  /** How many events the order has had. */
  version: number;
  /** The header's `audits` when the order was made, confirmed and ended. -1 where that has not happened. */
  madeIn: number;
  confirmedIn: number;
  endedIn: number;
}

const STATUSES: Record<string, OrderStatus> = { h: 'held', c: 'confirmed', x: 'cancelled', e: 'expired' };
const LETTERS: Record<OrderStatus, string> = { held: 'h', confirmed: 'c', cancelled: 'x', expired: 'e' };
const ORDER = /^([hcxe]),([\w-]+),([\da-z]+),(\d*),(\d*),(\d*),(\d*),(\d*),(\d+)([ [].+)$/s;
const V1_ORDER = /^(held|confirmed|cancelled|expired) (\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15}) (.+)$/s;

/** The start of a record, which the orders made by one commit share. */
export function formatState(order: OrderRecord): string {
  const { status, nonce, createdAt, heldFor, version, madeIn, confirmedIn, endedIn } = order;
  const [confirmed, ended] = [confirmedIn < 0 ? '' : confirmedIn, endedIn < 0 ? '' : endedIn];
  const counts = `${heldFor || ''},${version || ''},${madeIn || ''},${confirmed},${ended}`;
  return [LETTERS[status], nonce, createdAt.toString(36), counts, ''].join();
}

export function formatOrder(order: OrderRecord, state = formatState(order)): string {
  const { quantity, user, lines, data } = order;
  if (data === undefined && !isItemised(lines)) return `${state}${quantity} ${user}`;
  return `${state}${quantity}${JSON.stringify(data === undefined ? [user, lines] : [user, lines, data])}`;
}

function parseV1Order(keys: SaleKeys, header: Header, key: string, value: Stored): OrderRecord {
  const [, status, quantity, createdAt, confirmedIn, endedIn, user] = match(
    keys,
    ORDER_PREFIX + key,
    value,
    V1_ORDER,
  );
  return {
    key,
    nonce: `${header.id}-`,
    status: status as OrderStatus,
    user: user as string,
    quantity: Number(quantity),
    lines: [[UNNAMED, Number(quantity)]],
    data: undefined,
    createdAt: Number(createdAt),
    heldFor: header.openedWith.holdFor,
    version: 0,
    madeIn: 0,
    confirmedIn: confirmedIn === '0' ? -1 : 0,
    endedIn: endedIn === '0' ? -1 : 0,
  };
}

export function parseOrder(keys: SaleKeys, header: Header, key: string, value: Stored): OrderRecord {
  const parts = ORDER.exec(value ?? '');
  if (parts === null) return parseV1Order(keys, header, key, value);
  const [, letter, nonce, createdAt, heldFor, version, madeIn, confirmedIn, endedIn, units, rest = ''] =
    parts;
  const quantity = Number(units);
  const [user, lines, data] =
    rest[0] === ' ' ? [rest.slice(1), [[UNNAMED, quantity]]] : ((fromJson(rest) ?? []) as unknown[]);
  if (typeof user !== 'string' || !areLines(lines)) throw badField(keys, ORDER_PREFIX + key, value);
  return {
    key,
    nonce: nonce as string,
    status: STATUSES[letter as string] as OrderStatus,
    user,
    quantity,
    lines,
    data: data as string | undefined,
    createdAt: Number.parseInt(createdAt as string, 36),
    heldFor: Number(heldFor),
    version: Number(version),
    madeIn: Number(madeIn),
    confirmedIn: confirmedIn ? Number(confirmedIn) : -1,
    endedIn: endedIn ? Number(endedIn) : -1,
  };
}

export const idOf = ({ nonce, key }: OrderRecord): string => nonce + key;

export const expiryOf = ({ createdAt, heldFor }: OrderRecord): number | null =>
  heldFor === 0 ? null : createdAt + heldFor;

/** Adds `items` and `data` to a result, if the order has them. */
export function withDetails<T extends Pick<Order, 'items' | 'data'>>(result: T, order: OrderRecord): T {
  if (isItemised(order.lines)) result.items = Object.fromEntries(order.lines);
  if (order.data !== undefined) result.data = order.data;
  return result;
}

export function describeOrder(order: OrderRecord): Order {
  const { status, user, quantity, createdAt } = order;
  return withDetails<Order>(
    { orderId: idOf(order), status, user, quantity, createdAt, expiresAt: expiryOf(order) },
    order,
  );
}

/** A stream entry's fields and values. */
export type Entry = [field: string, value: string, ...more: string[]];

/** What both streams have for an order, with one more field unless its value is undefined. */
export function entryOf(
  orderId: string,
  order: OrderRecord,
  field: string,
  value: string | undefined,
): Entry {
  const { user, quantity, lines, data } = order;
  // Made at its full size, as growing an array copies it.
  const entry: Entry =
    value === undefined
      ? ['orderId', orderId, 'user', user, 'quantity', `${quantity}`]
      : ['orderId', orderId, 'user', user, 'quantity', `${quantity}`, field, value];
  if (isItemised(lines))
    entry.push('items', `{${lines.map(([item, units]) => `${JSON.stringify(item)}:${units}`)}}`);
  if (data !== undefined) entry.push('data', data);
  if (order.heldFor !== 0) entry.push('expiresAt', `${expiryOf(order)}`);
  return entry;
}

export type EventName = 'confirmed' | 'cancelled' | 'expired' | 'extended';

export function eventOf(event: EventName, order: OrderRecord): Entry {
  const { status, version, createdAt } = order;
  const entry = entryOf(idOf(order), order, 'event', event);
  entry.push('status', status, 'version', `${version}`, 'createdAt', `${createdAt}`);
  return entry;
}

export interface UserRecord {
  /** To be added to the user's change counter. */
  units: number;
  /** The key of the user's first order. Undefined in a record of layout 1. */
  firstOrder: string | undefined;
}

export const formatUser = ({ quantity, key }: OrderRecord): string => `${quantity} ${key}`;

export function parseUser(keys: SaleKeys, field: string, value: Stored): UserRecord {
  const [, units, firstOrder] = match(keys, field, value, /^(\d{1,15}) (?:\d{1,15}|([\w-]{16}))$/);
  return { units: Number(units), firstOrder };
}

/** Gives the key of the order that a request made under layout 1. */
export const parseV1Request = (keys: SaleKeys, field: string, value: Stored): string =>
  match(keys, field, value, /^(\d{1,15}) /)[1] as string;

/** Starts a user's members of the `byUser` index. The closing quote keeps one name from starting another. */
export const indexPrefix = (user: string): string => JSON.stringify(user);
