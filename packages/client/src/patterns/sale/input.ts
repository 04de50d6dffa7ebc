import { types } from 'node:util';
import { checkDurability } from '../../durable-option';
import { UsageError } from '../../errors';
import {
  anInteger,
  anObject,
  checkOptions,
  either,
  milliseconds,
  oneOf,
  type Rule,
  type Rules,
} from '../../options-check';
import { type Lines, TERMS, type Terms, totalOf, UNNAMED } from './layout';
import type { BuyRequest, FlashSaleOptions, ItemUnits, SaleChanges, SaleSettings } from './types';

const MAX_UNITS = 1e14;
export const MAX_HOLD = 366 * 24 * 60 * 60 * 1000;
/** A commit may touch the counters of every item, and must stay within what `atomic()` takes. */
const MAX_ITEMS = 2000;
const MAX_TEXT_LENGTH = 512;
const MAX_DATA_LENGTH = 4096;
/** 1973 in milliseconds, and the year 5138 in seconds: a smaller number is in the wrong unit. */
const MIN_TIME = 1e11;
const MAX_TIME = 1e14;

// Every lone surrogate is sent as U+FFFD, so two such names would differ here and be one in Redis.
const isText = (value: unknown, maxLength = MAX_TEXT_LENGTH): value is string =>
  typeof value === 'string' && value.length <= maxLength && value.isWellFormed();
const isId = (value: unknown): boolean => value !== '' && isText(value);
const isUser = (value: unknown): boolean => isId(value) || Number.isSafeInteger(value);
const isData = (value: unknown): boolean => isText(value, MAX_DATA_LENGTH);
const ID = `a well-formed string of 1 to ${MAX_TEXT_LENGTH} characters`;

const someUnits = anInteger(1, MAX_UNITS);
const anyUnits = anInteger(0, MAX_UNITS);
const aHold = anInteger(1, MAX_HOLD);
const [isUnits] = someUnits;
const [isTime] = anInteger(MIN_TIME, MAX_TIME);
const aTime: Rule = [
  (value) => isTime(types.isDate(value) ? value.getTime() : value),
  'a Date after 1973, or such a time in whole Unix milliseconds (not seconds)',
];
const isPlainObject = (value: unknown): boolean =>
  Object.prototype.toString.call(value) === '[object Object]';
const someItems: Rule = [isPlainObject, 'a plain object of units by item, such as { S: 1, M: 2 }'];
const aRestock: Rule = [
  (value) => typeof value === 'number' && isUnits(Math.abs(value)),
  `a whole number other than 0, of up to ${MAX_UNITS} either way`,
];

const BUY_RULES: Rules<BuyRequest> = {
  user: [isUser, `${ID}, or a whole number`],
  quantity: someUnits,
  items: someItems,
  requestId: [isId, ID],
  data: [isData, `a well-formed string of up to ${MAX_DATA_LENGTH} characters`],
};

const SETTINGS_RULES: Rules<SaleSettings> = {
  stock: either(anyUnits, someItems),
  perUser: someUnits,
  startsAt: aTime,
  endsAt: aTime,
  holdFor: aHold,
};

const OPTION_RULES: Rules<FlashSaleOptions> = {
  durable: anObject,
  deadline: milliseconds,
  eviction: oneOf('refuse', 'accept'),
};

const CHANGE_RULES = Object.fromEntries(
  TERMS.map((name) => [name, either(SETTINGS_RULES[name], oneOf(null))]),
) as Rules<SaleChanges>;

export function checkName(name: unknown): void {
  if (isText(name)) return;
  throw new UsageError(`A sale's name must be a well-formed string of up to ${MAX_TEXT_LENGTH} characters.`);
}

export function checkSaleOptions(options: FlashSaleOptions): void {
  checkOptions('flashSale()', options, OPTION_RULES);
  checkDurability(options.durable);
}

function toLines(owner: string, units: number | Readonly<ItemUnits>, [accepts, expected]: Rule): Lines {
  if (typeof units === 'number') return [[UNNAMED, units]];
  const items = Object.keys(units);
  if (items.length === 0 || items.length > MAX_ITEMS)
    throw new UsageError(`${owner} takes 1 to ${MAX_ITEMS} items, but got ${items.length}.`);
  return items.sort().map((item) => {
    const count = units[item] as number;
    if (!isId(item)) throw new UsageError(`The name of an item must be ${ID}.`);
    if (accepts(count)) return [item, count];
    throw new UsageError(`The units of the item ${JSON.stringify(item)} in ${owner} must be ${expected}.`);
  });
}

export function checkTimes({ startsAt, endsAt }: Terms): void {
  if (endsAt === 0 || endsAt > startsAt) return;
  throw new UsageError('A sale must end after it starts, but endsAt is not later than startsAt.');
}

export function checkTotalStock(units: number): void {
  if (units > MAX_UNITS) throw new UsageError(`A sale's stock cannot go above ${MAX_UNITS} units.`);
}

export interface Opening extends Terms {
  stock: Lines;
}

export function toOpening(settings: SaleSettings): Opening {
  checkOptions('open()', settings, SETTINGS_RULES);
  const { stock, perUser = 0, startsAt = 0, endsAt = 0, holdFor = 0 } = settings;
  if (stock === undefined) throw new UsageError('open() needs the stock: open({ stock: 100 }).');
  const lines = toLines('open()', stock, anyUnits);
  const opening = { stock: lines, perUser, startsAt: Number(startsAt), endsAt: Number(endsAt), holdFor };
  checkTimes(opening);
  checkTotalStock(totalOf(lines));
  return opening;
}

export function toChanges(changes: SaleChanges): Partial<Terms> {
  checkOptions('change()', changes, CHANGE_RULES, { stock: 'Use restock().' });
  const given = TERMS.filter((name) => changes[name] !== undefined);
  if (given.length === 0) throw new UsageError(`change() needs one of ${TERMS.join(', ')}.`);
  return Object.fromEntries(given.map((name) => [name, Number(changes[name])]));
}

/** Unlike `checkOptions`, this allocates nothing. */
function isPlainlyValid(request: BuyRequest): boolean {
  for (const name in request) {
    if (name !== 'user' && name !== 'quantity' && name !== 'requestId' && name !== 'items' && name !== 'data')
      return false;
  }
  const { user, quantity, items, requestId, data } = request;
  return (
    isUser(user) &&
    (quantity === undefined || isUnits(quantity)) &&
    (items === undefined || isPlainObject(items)) &&
    (requestId === undefined || isId(requestId)) &&
    (data === undefined || isData(data))
  );
}

const ONE_UNIT: Lines = [[UNNAMED, 1]];

/** Checks the whole request, and gives what it asks for. */
export function toCart(request: BuyRequest): Lines {
  if (request?.user === undefined) throw new UsageError("buy() needs the user: buy({ user: 'u1' }).");
  const { user, quantity, items, requestId, data } = request;
  if (!isPlainlyValid(request))
    checkOptions('buy()', { ...request, user, quantity, items, requestId, data }, BUY_RULES);
  if (items !== undefined && quantity !== undefined)
    throw new UsageError('buy() takes items or a quantity, but not both.');
  const units = items ?? quantity ?? 1;
  return units === 1 ? ONE_UNIT : toLines('buy()', units, someUnits);
}

export function toRestock(units: number | Readonly<ItemUnits>): Lines {
  const [accepts, expected] = either(aRestock, someItems);
  if (accepts(units)) return toLines('restock()', units, aRestock);
  throw new UsageError(`restock() takes the units to add or take away: ${expected}.`);
}

export function toOrderId(orderId: string): string {
  if (isText(orderId)) return orderId;
  throw new UsageError('An order id is the string that buy() gave as orderId.');
}

export function toUser(user: string | number): string {
  if (isUser(user)) return `${user}`;
  throw new UsageError(`A user is ${BUY_RULES.user[1]}.`);
}

export function toExtension(ms: number): number {
  if (aHold[0](ms)) return ms;
  throw new UsageError(`extend() takes an order id and the milliseconds to add: ${aHold[1]}.`);
}
