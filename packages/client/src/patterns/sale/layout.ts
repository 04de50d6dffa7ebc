import { SaleError } from './sale-error';

// This file and records.ts define a stored format, described in docs/flash-sale-layout.md. A change needs a new
// version. Layout 2 only adds to layout 1, so an upgrade rewrites no record.
export const LAYOUT_VERSION = '2';

export interface SaleKeys {
  /** The sale in messages. */
  readonly title: string;
  /** One hash for all that decides a purchase, so that no eviction or DEL can take only a part of it. */
  readonly ledger: string;
  readonly orders: string;
  readonly events: string;
  readonly holds: string;
  /** Finds the orders of a user other than the first, which the user's record names. */
  readonly byUser: string;
}

export function saleKeys(name: string): SaleKeys {
  // A brace in the name would end the hash tag early.
  const base = `pipewatch:{sale:${name.replace(/[%{}]/g, encodeURIComponent)}}`;
  return {
    title: `The sale ${JSON.stringify(name)}`,
    ledger: `${base}:ledger`,
    orders: `${base}:orders`,
    events: `${base}:events`,
    holds: `${base}:holds`,
    byUser: `${base}:by-user`,
  };
}

export const allKeys = ({ ledger, orders, events, holds, byUser }: SaleKeys): string[] => [
  ledger,
  orders,
  events,
  holds,
  byUser,
];

export const ORDER_PREFIX = 'o:';
/** Written with a user's first order, and never again. */
export const USER_PREFIX = 'u:';
/** What a user has gained or given back since. As a counter, it lets processes serve one user side by side. */
export const USER_CHANGE_PREFIX = 'x:';
export const V1_REQUEST_PREFIX = 'r:';
/** Present in a sale that began in layout 1: how many of its orders are in the `byUser` index. */
export const V1_INDEXED = 'v1Indexed';

/** The item of a sale whose stock is a plain number. */
export const UNNAMED = '';
/** Units by item, sorted by the items' names. */
export type Lines = readonly (readonly [item: string, units: number])[];

export const isItemised = (lines: Lines): boolean => lines[0]?.[0] !== UNNAMED;
export const totalOf = (lines: Lines): number => lines.reduce((sum, [, units]) => sum + units, 0);

const ITEM_COUNTERS = ['available', 'held', 'restocked'] as const;

/** A missing `held` or `restocked` counts as 0. */
export const counterField = (counter: (typeof ITEM_COUNTERS)[number], item: string): string =>
  item === UNNAMED ? counter : `${counter}:${item}`;

export const counterFields = (stock: Lines): string[] => [
  'orders',
  ...stock.flatMap(([item]) => ITEM_COUNTERS.map((counter) => counterField(counter, item))),
];

export const TERMS = ['perUser', 'startsAt', 'endsAt', 'holdFor'] as const;
/** The settings other than the stock. 0 stands for one that is not in force. */
export type Terms = Record<(typeof TERMS)[number], number>;

export interface PresentTerms extends Terms {
  paused: boolean;
  /** The loosest limit that was ever in force; 0 if there has been none at some time. */
  highestPerUser: number;
}

/** Every commit checks that these are as read. The rest of the header never changes. */
export const GUARDED_FIELDS: readonly string[] = ['version', 'id', 'terms', 'audits'];
export const HEADER_FIELDS: readonly string[] = [...GUARDED_FIELDS, V1_INDEXED, 'removed', ...TERMS];

export type Stored = string | null | undefined;

/** What every decision needs to know of a sale. */
export interface Header {
  /** The values of `GUARDED_FIELDS`. */
  readonly guarded: readonly (string | null)[];
  /** Random, so that a sale is never taken for an earlier one of its name. */
  readonly id: string;
  readonly needsUpgrade: boolean;
  readonly hasV1Records: boolean;
  readonly openedWith: Terms;
  readonly terms: PresentTerms;
  /** How many audits have marked their start. Records carry it, so that an audit can tell what came later. */
  readonly audits: number;
}

const NUMBER = /^\d{1,15}$/;

export function damaged(keys: SaleKeys, what: string, cause?: unknown): SaleError {
  return new SaleError('damaged', `${keys.title} is damaged: ${what}`, cause);
}

export function badField(keys: SaleKeys, field: string, value: Stored): SaleError {
  const fault = typeof value === 'string' ? 'malformed' : 'missing';
  return damaged(keys, `the field ${JSON.stringify(field)} of ${keys.ledger} is ${fault}.`);
}

export function match(keys: SaleKeys, field: string, value: Stored, format: RegExp): string[] {
  const parts = format.exec(value ?? '');
  if (parts === null) throw badField(keys, field, value);
  return parts;
}

export const parseCounter = (keys: SaleKeys, field: string, value: Stored): number =>
  Number(match(keys, field, value ?? '0', /^-?\d{1,15}$/)[0]);

export const formatTerms = (terms: PresentTerms): string =>
  `${TERMS.map((name) => terms[name]).join(' ')} ${terms.highestPerUser} ${terms.paused ? 'paused' : 'running'}`;

function parseTerms(keys: SaleKeys, value: string): PresentTerms {
  const parts = match(keys, 'terms', value, /^(\d+) (\d+) (\d+) (\d+) (\d+) (paused|running)$/);
  const [, perUser = 0, startsAt = 0, endsAt = 0, holdFor = 0, highestPerUser = 0] = parts.map(Number);
  return { perUser, startsAt, endsAt, holdFor, highestPerUser, paused: parts[6] === 'paused' };
}

/** From the values of `HEADER_FIELDS`, which others may follow. */
export function findHeader(keys: SaleKeys, values: readonly Stored[]): Header | 'none' | 'removed' {
  const [version, id, terms, audits, v1Indexed, removed, ...opening] = values.slice(0, HEADER_FIELDS.length);
  if (version !== LAYOUT_VERSION && version !== '1') {
    if (HEADER_FIELDS.every((_, at) => values[at] === null)) return 'none';
    match(keys, 'version', version, NUMBER);
    throw new SaleError(
      'unknown-version',
      `${keys.title} is stored in layout ${version}, and this release reads up to layout ${LAYOUT_VERSION}. Upgrade Pipewatch.`,
    );
  }
  if (removed !== null) return 'removed';
  const [perUser = 0, startsAt = 0, endsAt = 0, holdFor = 0] = TERMS.map((name, at) =>
    Number(match(keys, name, opening[at], NUMBER)[0]),
  );
  return {
    guarded: values.slice(0, GUARDED_FIELDS.length) as (string | null)[],
    id: match(keys, 'id', id, /^\w+$/)[0] as string,
    needsUpgrade: version === '1',
    hasV1Records: version === '1' || v1Indexed !== null,
    openedWith: { perUser, startsAt, endsAt, holdFor },
    terms:
      typeof terms === 'string'
        ? parseTerms(keys, terms)
        : { perUser, startsAt, endsAt, holdFor, highestPerUser: perUser, paused: false },
    audits: parseCounter(keys, 'audits', audits),
  };
}

export function parseHeader(keys: SaleKeys, values: readonly Stored[]): Header {
  const header = findHeader(keys, values);
  if (typeof header !== 'string') return header;
  const why =
    header === 'none'
      ? 'is not open. Call open({ stock }) first.'
      : 'was removed. open(settings, { reopen: true }) starts it afresh.';
  throw new SaleError('not-open', `${keys.title} ${why}`);
}

/** Undefined for text that is not JSON. */
export function fromJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const areLines = (value: unknown): value is Lines =>
  Array.isArray(value) &&
  value.length > 0 &&
  value.every((line) => typeof line?.[0] === 'string' && Number.isSafeInteger(line[1]));

export const formatStock = (stock: Lines): string =>
  isItemised(stock) ? JSON.stringify(stock) : `${totalOf(stock)}`;

export function parseStock(keys: SaleKeys, value: Stored): Lines {
  const stock = NUMBER.test(value ?? '') ? [[UNNAMED, Number(value)]] : fromJson(value ?? '');
  if (areLines(stock)) return stock;
  throw badField(keys, 'stock', value);
}
