import { footprint } from '../values/footprint';
import { type Row, Table } from '../values/table';
import type { Database, KeyObserver } from './database';

/** About what an empty Redis uses, so that the usual `maxmemory 1` refuses even the first write. */
const EMPTY_SERVER_BYTES = 1024 * 1024;

/** What a `Meter` would give as its total, without the cost that it adds to each write. */
export function measure(databases: readonly Database[]): number {
  let total = EMPTY_SERVER_BYTES;
  for (const { entries } of databases)
    for (const { key, value } of entries.rows()) total += footprint(key, value);
  return total;
}

/** Keeps the size of the data, for `maxmemory`. The process's own heap would also count the tests around it. */
export class Meter implements KeyObserver {
  readonly #ledgers = new Map<
    Database,
    { bytes: number; byKey: Table<Row & { bytes: number; changeOrder: number }> }
  >();
  #changes = 0;

  constructor(databases: readonly Database[]) {
    for (const db of databases) this.replaced(db);
  }

  total(): number {
    let total = EMPTY_SERVER_BYTES;
    for (const { bytes } of this.#ledgers.values()) total += bytes;
    return total;
  }

  /** Higher for a key that was changed later. */
  changeOrder(db: Database, key: string): number {
    return this.#ledgers.get(db)?.byKey.get(key)?.changeOrder ?? 0;
  }

  changed(db: Database, key: string): void {
    const ledger = this.#ledgers.get(db);
    if (!ledger) return;
    const entry = db.entries.get(key);
    const bytes = entry ? footprint(key, entry.value) : 0;
    ledger.bytes += bytes - (ledger.byKey.delete(key)?.bytes ?? 0);
    if (entry) ledger.byKey.insert({ key, slot: 0, bytes, changeOrder: ++this.#changes });
  }

  replaced(db: Database): void {
    this.#ledgers.set(db, { bytes: 0, byKey: new Table() });
    for (const { key } of db.entries.rows()) this.changed(db, key);
  }
}
