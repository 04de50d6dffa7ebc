export type End = 'left' | 'right';

const MIN_CAPACITY = 4;
const SLOT_BYTES = 8;

/** A ring buffer. LSET needs to write at an index, which denque does not offer. */
export class List {
  readonly type = 'list';
  size = 0;
  /** Its length is a power of two. */
  #ring = new Array<string | undefined>(MIN_CAPACITY);
  #head = 0;

  constructor(items: readonly string[] = []) {
    for (const item of items) this.push('right', item);
  }

  /** The index must be within the list, here and in `set`. */
  at(index: number): string {
    return this.#ring[this.#slot(index)] as string;
  }

  set(index: number, item: string): void {
    this.#ring[this.#slot(index)] = item;
  }

  push(end: End, item: string): void {
    if (this.size === this.#ring.length) this.#resize(this.size * 2);
    if (end === 'left') this.#head = this.#slot(-1);
    this.set(end === 'left' ? 0 : this.size, item);
    this.size++;
  }

  /** The size of the larger ring that so many more items would need, or 0 if they fit. */
  bytesToGrowBy(count: number): number {
    const size = this.size + count;
    return size > this.#ring.length ? SLOT_BYTES * 2 ** Math.ceil(Math.log2(size)) : 0;
  }

  /** The list must not be empty. */
  pop(end: End): string {
    const ring = this.#ring;
    const slot = this.#slot(end === 'left' ? 0 : this.size - 1);
    const item = ring[slot] as string;
    ring[slot] = undefined;
    if (end === 'left') this.#head = this.#slot(1);
    if (--this.size < ring.length / 4 && ring.length > MIN_CAPACITY) this.#resize(ring.length / 2);
    return item;
  }

  popMany(end: End, count: number): string[] {
    return Array.from({ length: Math.min(count, this.size) }, () => this.pop(end));
  }

  slice(start = 0, end = this.size): string[] {
    const items: string[] = [];
    for (let i = start; i < end; i++) items.push(this.at(i));
    return items;
  }

  /** Makes room from the nearer end. */
  insert(index: number, item: string): void {
    if (index < this.size / 2) {
      this.push('left', item);
      for (let i = 0; i < index; i++) this.set(i, this.at(i + 1));
    } else {
      this.push('right', item);
      for (let i = this.size - 1; i > index; i--) this.set(i, this.at(i - 1));
    }
    this.set(index, item);
  }

  /** Removes up to `limit` matches, looking no further from `end` than it must. */
  remove(end: End, item: string, limit: number): number {
    const indexOf = (distance: number): number => (end === 'left' ? distance : this.size - 1 - distance);
    let removed = 0;
    let seen = 0;
    for (; removed < limit && seen < this.size; seen++) if (this.at(indexOf(seen)) === item) removed++;
    // The others close up in place, away from `end`, since a copy of a long list might not fit in the heap.
    for (let from = seen - 1, to = from; to >= removed; from--) {
      const other = this.at(indexOf(from));
      if (other !== item) this.set(indexOf(to--), other);
    }
    for (let i = 0; i < removed; i++) this.pop(end);
    return removed;
  }

  #slot(index: number): number {
    return (this.#head + index) & (this.#ring.length - 1);
  }

  #resize(capacity: number): void {
    const ring = new Array<string | undefined>(capacity);
    for (let i = 0; i < this.size; i++) ring[i] = this.at(i);
    this.#ring = ring;
    this.#head = 0;
  }

  clone(): List {
    return new List(this.slice());
  }
}
