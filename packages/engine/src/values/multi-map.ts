import { KeyMap } from './key-map';

/** Sets of values by key, each in arrival order. A key exists only while it has a value. */
export class MultiMap<V> extends KeyMap<Set<V>> {
  add(key: string, value: V): void {
    const values = this.get(key);
    if (values) values.add(value);
    else this.insert(key, new Set<V>().add(value));
  }

  remove(key: string, value: V): void {
    const values = this.get(key);
    if (values?.delete(value) && values.size === 0) this.delete(key);
  }
}
