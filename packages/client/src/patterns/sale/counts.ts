import { counterField, isItemised, type Lines } from './layout';
import type { ItemCounts, SaleCounts } from './types';

type ItemEntry = [item: string, counts: ItemCounts];

/** Each item's counts, from the opening stock and the ledger's counters. */
export function countItems(opening: Lines, count: (field: string) => number): ItemEntry[] {
  return opening.map(([item, units]) => {
    const stock = units + count(counterField('restocked', item));
    const available = count(counterField('available', item));
    const held = count(counterField('held', item));
    return [item, { stock, available, held, confirmed: stock - available - held }];
  });
}

export function sumUp(opening: Lines, items: ItemEntry[], orders: number): SaleCounts {
  const sum = (name: keyof ItemCounts): number =>
    items.reduce((total, [, counts]) => total + counts[name], 0);
  return {
    stock: sum('stock'),
    available: sum('available'),
    held: sum('held'),
    confirmed: sum('confirmed'),
    orders,
    ...(isItemised(opening) ? { items: Object.fromEntries(items) } : {}),
  };
}

export const countsOf = (opening: Lines, count: (field: string) => number): SaleCounts =>
  sumUp(opening, countItems(opening, count), count('orders'));
