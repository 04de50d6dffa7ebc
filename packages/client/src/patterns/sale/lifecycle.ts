import type { Client } from '../../client/client';
import type { Tx } from '../../transactions/watch/tx';
import {
  COUNTERS,
  damaged,
  findState,
  LAYOUT_VERSION,
  phaseOf,
  type SaleKeys,
  SETTINGS,
  STATE_FIELDS,
  type StoredSettings,
} from './layout';
import { explainWrongType, toMilliseconds } from './reads';
import { SaleError } from './sale-error';
import type { FlashSaleOptions } from './types';

function showSetting(name: keyof StoredSettings, value: number): string {
  if (value === 0 && name !== 'stock') return 'not set';
  return name === 'startsAt' || name === 'endsAt' ? new Date(value).toISOString() : `${value}`;
}

function checkSameSettings(keys: SaleKeys, stored: StoredSettings, given: StoredSettings): void {
  const differences = SETTINGS.filter((name) => stored[name] !== given[name]).map(
    (name) =>
      `${name} is ${showSetting(name, stored[name])} there and ${showSetting(name, given[name])} here`,
  );
  if (differences.length === 0) return;
  throw new SaleError(
    'settings-differ',
    `${keys.title} is already open with other settings: ${differences.join('; ')}. ` +
      'Use restock() to add units, or another name for another sale.',
  );
}

/** Gives true if this call created the sale. */
export async function openSale(
  redis: Client,
  keys: SaleKeys,
  settings: StoredSettings,
  options: FlashSaleOptions,
): Promise<boolean> {
  const create = async (tx: Tx): Promise<unknown> => {
    // A single read needs no validation, so an instance that boots in mid-sale races nobody.
    const stored = findState(keys, await tx.hmget(keys.ledger, STATE_FIELDS));
    if (stored !== undefined) {
      checkSameSettings(keys, stored, settings);
      return false;
    }
    const sizes = await Promise.all([tx.hlen(keys.ledger), tx.xlen(keys.orders), tx.zcard(keys.holds)]);
    if (sizes.some((size) => size > 0)) {
      // Starting afresh after an eviction would sell the same units again.
      throw damaged(
        keys,
        'its keys hold data, but its settings are gone. remove({ force: true }) clears it.',
      );
    }
    return tx.multi().hset(keys.ledger, {
      version: LAYOUT_VERSION,
      id: crypto.randomUUID().slice(-12),
      ...settings,
      ...Object.fromEntries(COUNTERS.map((counter) => [counter, 0])),
      available: settings.stock,
    });
  };
  try {
    return (await redis.watch(keys.ledger, create, { ...options, once: true })) !== false;
  } catch (error) {
    throw explainWrongType(keys, error);
  }
}

async function findUnfinishedWork(redis: Client, tx: Tx, keys: SaleKeys): Promise<string | undefined> {
  const [time, values, hasStream] = await Promise.all([
    tx.time(),
    tx.hmget(keys.ledger, STATE_FIELDS),
    tx.exists(keys.orders),
  ]);
  const state = findState(keys, values);
  if (state !== undefined) {
    if (state.held > 0) return `${state.held} units are held`;
    const hasEnded = phaseOf(state, toMilliseconds(time)) === 'ended';
    if (state.available > 0 && !hasEnded) return `${state.available} units are still on sale`;
  }
  if (hasStream === 0) return undefined;
  const [groups] = await redis.multi().xinfoGroups(keys.orders).exec();
  for (const { name, pending, lastDeliveredId } of groups) {
    const unread = await tx.xrange(keys.orders, `(${lastDeliveredId}`, '+', 'COUNT', 1);
    if (pending > 0 || unread.length > 0)
      return `the group ${JSON.stringify(name)} has orders left to handle`;
  }
  return undefined;
}

/** Gives true if there was anything to remove. */
export async function removeSale(
  redis: Client,
  keys: SaleKeys,
  force: boolean,
  options: FlashSaleOptions,
): Promise<boolean> {
  const all = [keys.ledger, keys.orders, keys.holds];
  const remove = async (tx: Tx): Promise<unknown> => {
    if ((await tx.exists(all)) === 0) return false;
    const work = force ? undefined : await findUnfinishedWork(redis, tx, keys);
    if (work === undefined) return tx.multi().unlink(all);
    throw new SaleError(
      'not-finished',
      `${keys.title} is not finished: ${work}. remove({ force: true }) removes it anyway.`,
    );
  };
  try {
    return (await redis.watch(all, remove, { ...options, once: true })) !== false;
  } catch (error) {
    throw explainWrongType(keys, error);
  }
}
