import { types } from 'node:util';
import { UsageError } from '../../errors';
import { anInteger, checkOptions, type Rule, type Rules } from '../../options-check';
import { numberOf, REQUEST_PREFIX, type StoredSettings, USER_PREFIX } from './layout';
import type { BuyRequest, SaleSettings } from './types';

export const MAX_UNITS = 1e14;
const MAX_TEXT_LENGTH = 512;
const MAX_HOLD = 366 * 24 * 60 * 60 * 1000;
/** 1973 in milliseconds, and the year 5138 in seconds: a smaller number is in the wrong unit. */
const MIN_TIME = 1e11;
const MAX_TIME = 1e14;

export interface Buy {
  kind: 'buy';
  user: string;
  quantity: number;
  requestId: string | undefined;
  userField: string;
  requestField: string | undefined;
}

/** `expire` changes only a hold that is past its time; `refund` is a cancel that also undoes a confirm. */
export interface Change {
  kind: 'confirm' | 'cancel' | 'refund' | 'expire';
  orderId: string;
  number: number;
}

/** What goes through the sale's group commit. */
export type Job = Buy | Change | { kind: 'restock'; units: number } | { kind: 'release' };

// Every lone surrogate is sent as U+FFFD, so two such names would differ here and be one in Redis.
const isText = (value: unknown): value is string =>
  typeof value === 'string' && value.length <= MAX_TEXT_LENGTH && value.isWellFormed();
const isId = (value: unknown): boolean => value !== '' && isText(value);
const isUser = (value: unknown): boolean => isId(value) || Number.isSafeInteger(value);
const ID = `a well-formed string of 1 to ${MAX_TEXT_LENGTH} characters`;

const someUnits = anInteger(1, MAX_UNITS);
const [isUnits] = someUnits;
const [isTime] = anInteger(MIN_TIME, MAX_TIME);
const aTime: Rule = [
  (value) => isTime(types.isDate(value) ? value.getTime() : value),
  'a Date after 1973, or such a time in whole Unix milliseconds (not seconds)',
];

const BUY_RULES: Rules<BuyRequest> = {
  user: [isUser, `${ID}, or a whole number`],
  quantity: someUnits,
  requestId: [isId, ID],
};

const SETTINGS_RULES: Rules<SaleSettings> = {
  stock: anInteger(0, MAX_UNITS),
  perUser: someUnits,
  startsAt: aTime,
  endsAt: aTime,
  holdFor: anInteger(1, MAX_HOLD),
};

export function checkName(name: unknown): void {
  if (isText(name)) return;
  throw new UsageError(`A sale's name must be a well-formed string of up to ${MAX_TEXT_LENGTH} characters.`);
}

export function toSettings(settings: SaleSettings): StoredSettings {
  checkOptions('open()', settings, SETTINGS_RULES);
  const { stock, perUser = 0, startsAt = 0, endsAt = 0, holdFor = 0 } = settings;
  if (stock === undefined) throw new UsageError('open() needs the stock: open({ stock: 100 }).');
  if (endsAt !== 0 && Number(endsAt) <= Number(startsAt)) {
    throw new UsageError('A sale must end after it starts, but endsAt is not later than startsAt.');
  }
  return { stock, perUser, startsAt: Number(startsAt), endsAt: Number(endsAt), holdFor };
}

/** Unlike `checkOptions`, this allocates nothing. */
function hasOnlyKnownOptions(request: BuyRequest): boolean {
  for (const name in request)
    if (name !== 'user' && name !== 'quantity' && name !== 'requestId') return false;
  return true;
}

export function toBuy(request: BuyRequest): Buy {
  if (request?.user === undefined) throw new UsageError("buy() needs the user: buy({ user: 'u1' }).");
  const { user, quantity = 1, requestId } = request;
  if (!hasOnlyKnownOptions(request)) checkOptions('buy()', request, BUY_RULES);
  if (!isUser(user) || !isUnits(quantity) || (requestId !== undefined && !isId(requestId))) {
    checkOptions('buy()', { user, quantity, requestId }, BUY_RULES);
  }
  return {
    kind: 'buy',
    user: `${user}`,
    quantity,
    requestId,
    userField: USER_PREFIX + user,
    requestField: requestId === undefined ? undefined : REQUEST_PREFIX + requestId,
  };
}

export function toChange(kind: Change['kind'], orderId: string): Change {
  if (isText(orderId)) return { kind, orderId, number: numberOf(orderId) };
  throw new UsageError('An order id is the string that buy() gave as orderId.');
}

export function toRestock(units: number): Job {
  if (isUnits(units)) return { kind: 'restock', units };
  throw new UsageError(`restock() takes the units to add: ${someUnits[1]}.`);
}
