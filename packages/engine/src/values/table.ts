import { LargeMap } from './large-map';

export interface Row {
  readonly key: string;
  /** The row's place in its table's dense array. */
  slot: number;
}

/** Up to this size a Map finds the rows, and keeps them in insertion order. */
const MAX_ORDERED_ROWS = 1024;

const randomBelow = (limit: number): number => Math.floor(Math.random() * limit);

/** Rows by key, in insertion order while few, with what a Map lacks: random picks and a resumable scan. */
export class Table<T extends Row> {
  #byKey: Map<string, T> | LargeMap<T> = new Map();
  readonly #dense: T[] = [];
  /** The most rows and the longest text ever held. Redis never goes back to a compact encoding either. */
  peakSize = 0;
  longestText = 0;

  get size(): number {
    return this.#dense.length;
  }

  get(key: string): T | undefined {
    return this.#byKey.get(key);
  }

  has(key: string): boolean {
    return this.get(key) !== undefined;
  }

  at(slot: number): T {
    return this.#dense[slot] as T;
  }

  rows(): T[] {
    return this.#byKey instanceof Map ? [...this.#byKey.values()] : this.#dense.slice();
  }

  keys(): string[] {
    return this.rows().map((row) => row.key);
  }

  /** The row's key must be new. */
  insert(row: T): void {
    row.slot = this.#dense.push(row) - 1;
    if (row.slot === MAX_ORDERED_ROWS && this.#byKey instanceof Map) this.#byKey = new LargeMap(this.#byKey);
    this.#byKey.set(row.key, row);
    if (row.slot >= this.peakSize) this.peakSize = row.slot + 1;
    if (row.key.length > this.longestText) this.longestText = row.key.length;
  }

  delete(key: string): T | undefined {
    const row = this.get(key);
    if (!row) return undefined;
    this.#byKey.delete(key);
    const last = this.#dense.pop() as T;
    if (last !== row) {
      this.#dense[row.slot] = last;
      last.slot = row.slot;
    }
    return row;
  }

  /** For a copy, which in Redis has the encoding of its original. */
  protected withHistoryOf(original: this): this {
    this.peakSize = original.peakSize;
    this.longestText = original.longestText;
    return this;
  }

  random(): T | undefined {
    return this.#dense[randomBelow(this.size)];
  }

  /** Up to `count` distinct rows, in time proportional to their number. */
  sample(count: number): T[] {
    if (count >= this.size) return this.rows();
    const moved = new Map<number, number>();
    return Array.from({ length: count }, (_, i) => {
      const pick = i + randomBelow(this.size - i);
      const slot = moved.get(pick) ?? pick;
      moved.set(pick, moved.get(i) ?? i);
      return this.#dense[slot] as T;
    });
  }

  /**
   * Walks the slots downwards. A deletion only ever moves a row down, so a row that is there for
   * the whole scan is never missed, and rows added meanwhile cannot keep the scan from ending.
   */
  scan(cursor: number, count: number): { cursor: number; rows: T[] } {
    const end = cursor === 0 ? this.size : Math.min(cursor, this.size);
    const start = Math.max(end - count, 0);
    return { cursor: start, rows: this.#dense.slice(start, end) };
  }
}
