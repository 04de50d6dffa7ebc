import type { KeyType, ScoredMember } from '../commands/public-types';
import type { Key, ScanFilters } from '../commands/types';
import { UsageError } from '../errors';

/** What a scan looks for. */
export interface ScanOptions {
  /** A glob that names must match. */
  match?: Key;
  /** About how many items the server looks at for each page. */
  count?: number;
  /** Only keys that hold this kind of value. For `scanIterator` alone. */
  type?: KeyType;
}

type KeyPage<T> = (cursor: string, ...options: ScanFilters) => Promise<{ cursor: string; keys: T[] }>;
type ItemPage<Items> = (
  key: Key,
  cursor: string,
  ...options: ScanFilters
) => Promise<Items & { cursor: string }>;

const ITEM_OPTIONS = ['match', 'count'];
const KEY_OPTIONS = [...ITEM_OPTIONS, 'type'];

function filtersOf(options: ScanOptions, known: string[]): ScanFilters {
  // A scan that ignored a misspelt filter would yield everything, and often feeds a delete.
  const stray =
    typeof options === 'object' && options !== null
      ? Object.keys(options).find((name) => !known.includes(name))
      : String(options);
  if (stray !== undefined) {
    throw new UsageError(
      `This scan takes an object with the options ${known.join(', ')}, and not "${stray}".`,
    );
  }
  return known.flatMap((name) => {
    const value = options[name as keyof ScanOptions];
    return value === undefined ? [] : [name.toUpperCase(), value];
  }) as ScanFilters;
}

async function* walk<Page extends { cursor: string }, Item>(
  sources: () => Promise<((cursor: string) => Promise<Page>)[]>,
  itemsOf: (page: Page) => Item[],
): AsyncGenerator<Item, void, undefined> {
  for (const fetchPage of await sources()) {
    let cursor = '0';
    do {
      const page = await fetchPage(cursor);
      cursor = page.cursor;
      for (const item of itemsOf(page)) yield item;
    } while (cursor !== '0');
  }
}

/** Every key of every server that `pages` gives a `scan` for. */
export function scanKeys<T>(
  pages: () => Promise<KeyPage<T>[]>,
  options: ScanOptions = {},
): AsyncGenerator<T, void, undefined> {
  const filters = filtersOf(options, KEY_OPTIONS);
  const sources = async () => (await pages()).map((scan) => (cursor: string) => scan(cursor, ...filters));
  return walk(sources, (page) => page.keys);
}

function scanItems<Items, Item>(
  scan: ItemPage<Items>,
  key: Key,
  options: ScanOptions,
  itemsOf: (page: Items) => Item[],
): AsyncGenerator<Item, void, undefined> {
  const filters = filtersOf(options, ITEM_OPTIONS);
  return walk(async () => [(cursor: string) => scan(key, cursor, ...filters)], itemsOf);
}

export function hscanItems<T>(
  client: { hscan: ItemPage<{ entries: [field: T, value: T][] }> },
  key: Key,
  options: ScanOptions = {},
): AsyncGenerator<[field: T, value: T], void, undefined> {
  return scanItems(client.hscan.bind(client), key, options, (page) => page.entries);
}

export function sscanItems<T>(
  client: { sscan: ItemPage<{ members: T[] }> },
  key: Key,
  options: ScanOptions = {},
): AsyncGenerator<T, void, undefined> {
  return scanItems(client.sscan.bind(client), key, options, (page) => page.members);
}

export function zscanItems<T>(
  client: { zscan: ItemPage<{ members: ScoredMember<T>[] }> },
  key: Key,
  options: ScanOptions = {},
): AsyncGenerator<ScoredMember<T>, void, undefined> {
  return scanItems(client.zscan.bind(client), key, options, (page) => page.members);
}
