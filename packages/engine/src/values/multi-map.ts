import { type Row, Table } from './table';

/** Sets of values by key, each in arrival order. A key exists only while it has a value. */
export class MultiMap<V> extends Table<Row & { readonly values: Set<V> }> {
  valuesOf(key: string): Set<V> | undefined {
    return this.get(key)?.values;
  }

  add(key: string, value: V): void {
    const values = this.valuesOf(key);
    if (values) values.add(value);
    else this.insert({ key, slot: 0, values: new Set<V>().add(value) });
  }

  remove(key: string, value: V): void {
    const values = this.valuesOf(key);
    if (values?.delete(value) && values.size === 0) this.delete(key);
  }
}
