import type { Int64 } from '../values/int64';
import { compare, type OrderedMap, orderedMap } from '../values/ordered-map';
import { type Row, Table } from '../values/table';
import type { StringValue, Value } from '../values/value';

export interface Entry extends Row {
  value: Value;
  expiresAt: Int64 | undefined;
  /** When the key or its first hash field expires. */
  dueAt: Int64 | undefined;
  /** The keyspace's `second` at the last access. */
  accessedAt: number;
  /** The keyspace's count of accesses at the last one to this key. It orders keys within a second. */
  accessOrder: number;
  accessCount: number;
}

export interface StringEntry extends Entry {
  value: StringValue;
}

/** The keys of one database: what FLUSHDB replaces and SWAPDB exchanges. */
export class Contents {
  readonly entries = new Table<Entry>();
  readonly due: OrderedMap<Entry, undefined> = orderedMap(
    (a, b) => compare(a.dueAt as Int64, b.dueAt as Int64) || compare(a.key, b.key),
  );
  expiring = 0;

  clone(): Contents {
    const copy = new Contents();
    for (const original of this.entries.rows()) {
      const { value } = original;
      const entry = { ...original, value: typeof value === 'string' ? value : value.clone() };
      copy.entries.insert(entry);
      if (entry.dueAt !== undefined) copy.due.set(entry, undefined);
    }
    copy.expiring = this.expiring;
    return copy;
  }
}
