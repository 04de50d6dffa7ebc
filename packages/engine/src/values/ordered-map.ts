import sortedBtree from 'sorted-btree';

export type OrderedMap<K, V> = sortedBtree<K, V>;

// The package is CommonJS with a `default` export, which Node's ESM loader leaves wrapped and bundlers unwrap.
const BTree = (sortedBtree as unknown as { default?: typeof sortedBtree }).default ?? sortedBtree;

export const orderedMap = <K, V>(compare: (a: K, b: K) => number): OrderedMap<K, V> =>
  new BTree<K, V>(undefined, compare);

export const compare = <T extends string | number | bigint>(a: T, b: T): number =>
  a < b ? -1 : a > b ? 1 : 0;
