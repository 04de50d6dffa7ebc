import { SaleError } from './sale-error';
import type { Order, OrderStatus, SaleCounts, SaleStats } from './types';

// Everything here is a stored format, described in docs/flash-sale.md. A change needs a new version.
export const LAYOUT_VERSION = '1';

export interface SaleKeys {
  /** The sale in messages. */
  readonly title: string;
  /** One hash for all that decides a purchase, so that no eviction or DEL can take only a part of it. */
  readonly ledger: string;
  readonly orders: string;
  readonly holds: string;
}

export function saleKeys(name: string): SaleKeys {
  // A brace in the name would end the hash tag early.
  const base = `pipewatch:{sale:${name.replace(/[%{}]/g, encodeURIComponent)}}`;
  return {
    title: `The sale ${JSON.stringify(name)}`,
    ledger: `${base}:ledger`,
    orders: `${base}:orders`,
    holds: `${base}:holds`,
  };
}

export const USER_PREFIX = 'u:';
export const REQUEST_PREFIX = 'r:';
export const ORDER_PREFIX = 'o:';

/** 0 stands for a setting that was not given. */
export const SETTINGS = ['stock', 'perUser', 'startsAt', 'endsAt', 'holdFor'] as const;
/** `revision` counts commits. Records carry it, so that an audit can tell what changed after it began. */
export const COUNTERS = ['restocked', 'available', 'held', 'confirmed', 'orders', 'revision'] as const;
const NUMBERS = [...SETTINGS, ...COUNTERS];
export const STATE_FIELDS: readonly string[] = ['version', 'id', ...NUMBERS];

export type StoredSettings = Record<(typeof SETTINGS)[number], number>;

export interface SaleState extends StoredSettings, Record<(typeof COUNTERS)[number], number> {
  /** Random, so that no two sales share an order id, even under one name. */
  id: string;
}

export interface UserRecord {
  /** Held or confirmed. */
  units: number;
  revision: number;
}

export interface RequestRecord {
  number: number;
  quantity: number;
  createdAt: number;
  user: string;
}

export interface OrderRecord extends RequestRecord {
  status: OrderStatus;
  /** The revision that confirmed it, or 0. */
  confirmedIn: number;
  /** The revision that cancelled or expired it, or 0. */
  endedIn: number;
}

export type Stored = string | null | undefined;

const NUMBER = /^\d{1,15}$/;
const USER = /^(\d{1,15}) (\d{1,15})$/;
const REQUEST = /^(\d{1,15}) (\d{1,15}) (\d{1,15}) (.+)$/s;
const ORDER = /^(held|confirmed|cancelled|expired) (\d{1,15}) (\d{1,15}) (\d{1,15}) (\d{1,15}) (.+)$/s;

export function damaged(keys: SaleKeys, what: string, cause?: unknown): SaleError {
  return new SaleError('damaged', `${keys.title} is damaged: ${what}`, cause);
}

function match(keys: SaleKeys, field: string, value: Stored, format: RegExp): string[] {
  const parts = format.exec(value ?? '');
  if (parts !== null) return parts;
  const fault = typeof value === 'string' ? 'malformed' : 'missing';
  throw damaged(keys, `the field ${JSON.stringify(field)} of ${keys.ledger} is ${fault}.`);
}

/** From the values of `STATE_FIELDS`, which others may follow. Undefined if there is no sale. */
export function findState(keys: SaleKeys, values: readonly Stored[]): SaleState | undefined {
  const [version, id] = values;
  if (version !== LAYOUT_VERSION) {
    if (STATE_FIELDS.every((_, at) => values[at] === null)) return undefined;
    match(keys, 'version', version, NUMBER);
    throw new SaleError(
      'unknown-version',
      `${keys.title} is stored in layout ${version}, and this release reads layout ${LAYOUT_VERSION}. Upgrade Pipewatch.`,
    );
  }
  const state = { id: match(keys, 'id', id, /^\w+$/)[0] } as SaleState;
  NUMBERS.forEach((name, at) => {
    state[name] = Number(match(keys, name, values[at + 2], NUMBER)[0]);
  });
  return state;
}

export function parseState(keys: SaleKeys, values: readonly Stored[]): SaleState {
  const state = findState(keys, values);
  if (state !== undefined) return state;
  throw new SaleError('not-open', `${keys.title} is not open. Call open({ stock }) first.`);
}

export const formatUser = (units: number, revision: number): string => `${units} ${revision}`;

export function parseUser(keys: SaleKeys, field: string, value: Stored): UserRecord {
  const [, units, revision] = match(keys, field, value, USER);
  return { units: Number(units), revision: Number(revision) };
}

export function formatRequest({ number, quantity, createdAt, user }: RequestRecord): string {
  return `${number} ${quantity} ${createdAt} ${user}`;
}

export function parseRequest(keys: SaleKeys, field: string, value: Stored): RequestRecord {
  const [, number, quantity, createdAt, user] = match(keys, field, value, REQUEST);
  return {
    number: Number(number),
    quantity: Number(quantity),
    createdAt: Number(createdAt),
    user: user as string,
  };
}

export function formatOrder({
  status,
  quantity,
  createdAt,
  confirmedIn,
  endedIn,
  user,
}: OrderRecord): string {
  return `${status} ${quantity} ${createdAt} ${confirmedIn} ${endedIn} ${user}`;
}

export function parseOrder(keys: SaleKeys, number: number, value: Stored): OrderRecord {
  const [, status, quantity, createdAt, confirmedIn, endedIn, user] = match(
    keys,
    ORDER_PREFIX + number,
    value,
    ORDER,
  );
  return {
    number,
    quantity: Number(quantity),
    createdAt: Number(createdAt),
    user: user as string,
    status: status as OrderStatus,
    confirmedIn: Number(confirmedIn),
    endedIn: Number(endedIn),
  };
}

export const orderIdOf = (state: SaleState, number: number): string => `${state.id}-${number}`;

/** The number that an order id claims; 0, which no order has, if it is not shaped like an id. */
export const numberOf = (orderId: string): number => Number(/^\w+-(\d{1,15})$/.exec(orderId)?.[1] ?? 0);

export function isOrderOf(state: SaleState, orderId: string, number: number): boolean {
  return number >= 1 && number <= state.orders && orderId === orderIdOf(state, number);
}

export function expiryOf(state: SaleState, createdAt: number): number | null {
  return state.holdFor === 0 ? null : createdAt + state.holdFor;
}

export function hasLapsed(state: SaleState, order: OrderRecord, now: number): boolean {
  return order.status === 'held' && now >= order.createdAt + state.holdFor;
}

export function phaseOf({ startsAt, endsAt }: SaleState, now: number): SaleStats['phase'] {
  if (now < startsAt) return 'not-started';
  return endsAt !== 0 && now >= endsAt ? 'ended' : 'running';
}

export function describeOrder(state: SaleState, order: OrderRecord): Order {
  const { number, status, user, quantity, createdAt } = order;
  const expiresAt = expiryOf(state, createdAt);
  return { orderId: orderIdOf(state, number), status, user, quantity, createdAt, expiresAt };
}

export function countsOf({ stock, restocked, available, held, confirmed, orders }: SaleState): SaleCounts {
  return { stock: stock + restocked, available, held, confirmed, orders };
}
