/** Up to this size, deleted entries do not slow a Map down, so keys are really deleted. */
const SMALL_SIZE = 1024;

/** V8 cannot grow a Map past 2^24 entries, counting deleted ones, of which there may be as many as live ones. */
const MAX_MAP_SIZE = 2 ** 23;

/**
 * A Map that stays quick at any size. V8 leaves each deleted entry in its bucket until the table is
 * full, so setting and deleting one key of a large Map gets slower every time. Here a deleted key keeps
 * its entry, empty, for the next `set`. Keys are therefore in insertion order only while there are few.
 */
export class KeyMap<V extends object | number> {
  readonly #map = new Map<string, V | undefined>();
  #vacant = 0;
  #overflow: KeyMap<V> | undefined;

  get size(): number {
    return this.#map.size - this.#vacant + (this.#overflow ? this.#overflow.size : 0);
  }

  get(key: string): V | undefined {
    return this.#map.get(key) ?? this.#overflow?.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  /** The key must be absent. */
  insert(key: string, value: V): void {
    const { size } = this.#map;
    if (size >= MAX_MAP_SIZE && !this.#map.has(key)) {
      this.#overflow ??= new KeyMap();
      this.#overflow.insert(key, value);
    } else if (this.#map.set(key, value).size === size) {
      this.#vacant--;
    }
  }

  /** Returns the value that the key had. */
  delete(key: string): V | undefined {
    const map = this.#map;
    const value = map.get(key);
    if (value === undefined) return this.#overflow?.delete(key);
    if (map.size <= SMALL_SIZE) {
      map.delete(key);
      return value;
    }
    map.set(key, undefined);
    if (++this.#vacant > map.size / 2) {
      for (const [other, held] of map) if (held === undefined) map.delete(other);
      this.#vacant = 0;
    }
    return value;
  }

  clear(): void {
    this.#map.clear();
    this.#vacant = 0;
    this.#overflow = undefined;
  }

  *[Symbol.iterator](): IterableIterator<[string, V]> {
    for (const entry of this.#map) if (entry[1] !== undefined) yield entry as [string, V];
    if (this.#overflow) yield* this.#overflow;
  }

  *keys(): IterableIterator<string> {
    for (const [key] of this) yield key;
  }

  values(): V[] {
    const values: V[] = [];
    for (const value of this.#map.values()) if (value !== undefined) values.push(value);
    return this.#overflow ? values.concat(this.#overflow.values()) : values;
  }
}
