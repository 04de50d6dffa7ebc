import type { Client } from '../../client/client';
import { DurabilityError } from '../../errors';
import type { Atomic } from '../../transactions/atomic-types';
import { countsOf } from './counts';
import { checkKeys } from './diagnosis';
import { commitOptionsOf } from './group-runner';
import type { Opening } from './input';
import {
  allKeys,
  counterField,
  counterFields,
  findHeader,
  formatStock,
  GUARDED_FIELDS,
  HEADER_FIELDS,
  type Header,
  LAYOUT_VERSION,
  parseCounter,
  parseStock,
  type SaleKeys,
  TERMS,
} from './layout';
import { SaleError } from './sale-error';
import { toMilliseconds } from './snapshot';
import type { FlashSaleOptions } from './types';

/** What `open` was given. These fields never change, and a removed sale keeps them. */
const OPENING_FIELDS = ['stock', ...TERMS] as const;
type OpeningField = (typeof OPENING_FIELDS)[number];

function showSetting(name: OpeningField, value: string | null | undefined): string {
  if (typeof value !== 'string' || (value === '0' && name !== 'stock')) return 'not set';
  if (name === 'startsAt' || name === 'endsAt') return new Date(Number(value)).toISOString();
  return value.length > 200 ? `${value.slice(0, 200)}...` : value;
}

/** Gives false if an expectation was not met. */
async function commit(step: Atomic, options: FlashSaleOptions): Promise<boolean> {
  try {
    return (await step.tryExec(commitOptionsOf(options))).ok;
  } catch (error) {
    throw error instanceof DurabilityError ? new DurabilityError(error.shortfall, true, error.cause) : error;
  }
}

/** Gives true if this call created the sale. */
export async function openSale(
  redis: Client,
  keys: SaleKeys,
  opening: Opening,
  mayReopen: boolean,
  options: FlashSaleOptions,
): Promise<boolean> {
  const given = OPENING_FIELDS.map((name) =>
    name === 'stock' ? formatStock(opening.stock) : `${opening[name]}`,
  );
  const { eviction } = commitOptionsOf(options);
  for (;;) {
    // The policy is checked even if the sale exists, so that an instance fails at boot and not at its first purchase.
    const [values] = await redis
      .atomic()
      .hmget(keys.ledger, [...HEADER_FIELDS, ...OPENING_FIELDS])
      .exec({ eviction });
    const header = findHeader(keys, values);
    if (header !== 'none' && !(header === 'removed' && mayReopen)) {
      const stored = values.slice(HEADER_FIELDS.length);
      const differences = OPENING_FIELDS.flatMap((name, at) =>
        stored[at] === given[at]
          ? []
          : `${name} is ${showSetting(name, stored[at])} there and ${showSetting(name, given[at])} here`,
      );
      if (differences.length === 0) return false;
      if (header === 'removed')
        throw new SaleError(
          'removed',
          `${keys.title} was removed. To use its name again, pass { reopen: true }.`,
        );
      throw new SaleError(
        'settings-differ',
        `${keys.title} was opened with other settings: ${differences.join('; ')}. ` +
          'Keep those in open(), and use change() or restock(); or take another name for another sale.',
      );
    }
    // Starting afresh after losing the ledger would sell the same units again.
    await checkKeys(redis, keys);
    const step = redis.atomic();
    step.hmget(keys.ledger, 'version', 'removed').expect([values[0] ?? null, header === 'none' ? null : '1']);
    step.hdel(keys.ledger, 'removed');
    step.hset(keys.ledger, [
      ...['version', LAYOUT_VERSION, 'id', crypto.randomUUID().slice(-12)],
      ...OPENING_FIELDS.flatMap((name, at) => [name, given[at] as string]),
      ...opening.stock.flatMap(([item, units]) => [counterField('available', item), units]),
    ]);
    if (await commit(step, options)) return true;
  }
}

async function findUnhandled(redis: Client, stream: string): Promise<string | undefined> {
  if ((await redis.exists(stream)) === 0) return undefined;
  for (const { name, pending, lastDeliveredId } of await redis.xinfoGroups(stream)) {
    const unread = await redis.xrange(stream, `(${lastDeliveredId}`, '+', 'COUNT', 1);
    if (pending > 0 || unread.length > 0) return name;
  }
  return undefined;
}

/** Throws unless the sale is finished, and makes `step` check that it still is. */
async function requireFinished(redis: Client, keys: SaleKeys, header: Header, step: Atomic): Promise<void> {
  const stock = parseStock(keys, await redis.hget(keys.ledger, 'stock'));
  const fields = counterFields(stock);
  const [time, values] = await Promise.all([redis.time(), redis.hmget(keys.ledger, fields)]);
  const stored = new Map(fields.map((field, at) => [field, values[at]]));
  const { held, available } = countsOf(stock, (field) => parseCounter(keys, field, stored.get(field)));
  const refuse = (work: string): SaleError =>
    new SaleError(
      'not-finished',
      `${keys.title} is not finished: ${work}. remove({ force: true }) removes it anyway.`,
    );
  if (held > 0) throw refuse(`${held} units are held`);
  const { endsAt } = header.terms;
  if (available > 0 && (endsAt === 0 || toMilliseconds(time) < endsAt))
    throw refuse(`${available} units are still on sale`);
  for (const stream of ['orders', 'events'] as const) {
    const group = await findUnhandled(redis, keys[stream]);
    if (group !== undefined) throw refuse(`the group ${JSON.stringify(group)} has ${stream} left to handle`);
  }
  // Without holds, every new entry of either stream moves a counter.
  step.hmget(keys.ledger, [...GUARDED_FIELDS, ...fields]).expect([...header.guarded, ...values]);
}

/** Leaves only a note of the removal. Gives true if there was anything to remove. */
export async function removeSale(
  redis: Client,
  keys: SaleKeys,
  force: boolean,
  options: FlashSaleOptions,
): Promise<boolean> {
  for (;;) {
    const step = redis.atomic();
    const isHash = (await redis.type(keys.ledger)) === 'hash';
    const [removed, ...opening] = isHash ? await redis.hmget(keys.ledger, 'removed', ...OPENING_FIELDS) : [];
    const existing = await redis.exists(allKeys(keys));
    if (existing === (removed ? 1 : 0)) return false;
    if (!force) {
      const header = findHeader(keys, await redis.hmget(keys.ledger, [...HEADER_FIELDS]));
      if (typeof header !== 'string') await requireFinished(redis, keys, header, step);
      else {
        await checkKeys(redis, keys);
        step.hget(keys.ledger, 'id').expect(null);
      }
    }
    const kept = opening.flatMap((value, at) =>
      value === null ? [] : [OPENING_FIELDS[at] as string, value],
    );
    if (isHash) step.hget(keys.ledger, 'removed').expect(removed ?? null);
    step.unlink(allKeys(keys));
    step.hset(keys.ledger, ['version', LAYOUT_VERSION, 'removed', '1', ...kept]);
    if (await commit(step, { ...options, eviction: 'accept' })) return true;
  }
}
