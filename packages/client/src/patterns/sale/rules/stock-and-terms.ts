import { countsOf } from '../counts';
import type { Draft, Job } from '../draft';
import { checkTimes, checkTotalStock } from '../input';
import {
  badField,
  counterField,
  counterFields,
  formatTerms,
  isItemised,
  LAYOUT_VERSION,
  type Lines,
  type PresentTerms,
  parseCounter,
  parseStock,
  UNNAMED,
} from '../layout';
import { SaleError } from '../sale-error';
import type { SaleCounts, SaleStats } from '../types';

/** The counters of named items are read once the stock has told their names. */
const addStockFields = (fields: string[]): void => void fields.push('stock', 'orders', 'restocked');
const addNoFields = (): void => {};

function openingStock(draft: Draft): Lines {
  draft.require('stock');
  return parseStock(draft.keys, draft.snapshot.values.get('stock'));
}

export function phaseOf(draft: Draft): SaleStats['phase'] {
  const { startsAt, endsAt, paused } = draft.terms;
  if (endsAt !== 0 && !draft.isBefore(endsAt)) return 'ended';
  if (paused) return 'paused';
  return draft.isBefore(startsAt) ? 'not-started' : 'running';
}

/** Throws for an item that the sale does not have. */
export function availableOf(draft: Draft, item: string): number {
  const field = counterField('available', item);
  const available = draft.count(field);
  if (available !== null) return available;
  const stock = openingStock(draft);
  if (stock.some(([name]) => name === item)) throw badField(draft.keys, field, null);
  const why = !isItemised(stock)
    ? 'has no items. Give a number of units.'
    : item === UNNAMED
      ? `has items. Give the units by item, such as { ${JSON.stringify(stock[0]?.[0])}: 1 }.`
      : `has no item ${JSON.stringify(item)}.`;
  throw new SaleError('no-such-item', `${draft.keys.title} ${why}`);
}

export const restock = (lines: Lines): Job<SaleCounts> => ({
  addFields: addStockFields,
  decide(draft) {
    const stock = openingStock(draft);
    draft.require(...counterFields(stock), ...counterFields(lines));
    const count = (field: string): number => draft.count(field) ?? 0;
    for (const [item, units] of lines) {
      const available = availableOf(draft, item);
      if (available + units >= 0) continue;
      draft.requireLapsedHoldsBack();
      draft.refuseAsShort(counterField('available', item), available);
      const what = item === UNNAMED ? 'units' : `units of ${JSON.stringify(item)}`;
      throw new SaleError(
        'not-enough-stock',
        `${draft.keys.title} has only ${available} ${what} available, so ${-units} cannot be taken away.`,
      );
    }
    // Restocks take turns, so that the stock which each reports and checks is exact.
    for (const [item] of stock) {
      const field = counterField('restocked', item);
      draft.keepWithin(field, count(field), count(field));
    }
    checkTotalStock(lines.reduce((sum, [, units]) => sum + units, countsOf(stock, count).stock));
    for (const [item, units] of lines) {
      if (units < 0) draft.keepWithin(counterField('available', item), -units);
      draft.add(counterField('available', item), units);
      draft.add(counterField('restocked', item), units);
    }
    return countsOf(stock, count);
  },
});

/** Gives true if anything changes. */
export const changeTerms = (changes: Partial<PresentTerms>): Job<boolean> => ({
  addFields: addNoFields,
  decide(draft) {
    const terms = { ...draft.terms, ...changes };
    checkTimes(terms);
    const limits = [terms.perUser, terms.highestPerUser];
    terms.highestPerUser = limits.includes(0) ? 0 : Math.max(...limits);
    draft.jobReportsChange = true;
    if (formatTerms(terms) === formatTerms(draft.terms)) return false;
    draft.setTerms(terms);
    return true;
  },
});

/** It reports the snapshot, as no guard on every counter would hold in a busy sale. */
export const stats: Job<SaleStats> = {
  addFields: addStockFields,
  decide(draft) {
    const { keys, snapshot, now } = draft;
    const stock = openingStock(draft);
    draft.require(...counterFields(stock));
    draft.requireLapsedHoldsBack();
    const { startsAt, endsAt, perUser, holdFor } = draft.terms;
    return {
      phase: phaseOf(draft),
      ...countsOf(stock, (field) => parseCounter(keys, field, snapshot.values.get(field))),
      now,
      startsAt: startsAt || null,
      endsAt: endsAt || null,
      perUser: perUser || null,
      holdFor: holdFor || null,
    };
  },
};

/** The server's clock, and when the oldest hold lapses. */
export const readClock: Job<{ now: number; nextLapse: number }> = {
  addFields: addNoFields,
  decide: ({ now, snapshot }) => ({ now, nextLapse: snapshot.nextLapse }),
};

/** Any commit upgrades a sale of layout 1. This one does nothing else. */
export const upgrade: Job<void> = {
  addFields: addNoFields,
  decide(draft) {
    if (draft.header.needsUpgrade) draft.set('version', LAYOUT_VERSION);
  },
};
