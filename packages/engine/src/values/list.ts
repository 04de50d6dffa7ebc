import Denque from 'denque';

export type End = 'left' | 'right';

export class List {
  readonly type = 'list';
  readonly #items: Denque<string>;

  constructor(items: string[] = []) {
    this.#items = new Denque(items);
  }

  get size(): number {
    return this.#items.length;
  }

  at(index: number): string | undefined {
    return this.#items.peekAt(index);
  }

  push(end: End, item: string): void {
    if (end === 'left') this.#items.unshift(item);
    else this.#items.push(item);
  }

  /** The list must not be empty. */
  pop(end: End): string {
    return (end === 'left' ? this.#items.shift() : this.#items.pop()) as string;
  }

  popMany(end: End, count: number): string[] {
    return Array.from({ length: Math.min(count, this.size) }, () => this.pop(end));
  }

  slice(start = 0, end = this.size): string[] {
    const items: string[] = [];
    for (let i = start; i < end; i++) items.push(this.at(i) as string);
    return items;
  }

  /** Puts `item` in place of `replaced` items at `index`, working from the nearer end. */
  splice(index: number, replaced: 0 | 1, item: string): void {
    const end = index < this.size / 2 ? 'left' : 'right';
    const lifted = this.popMany(end, end === 'left' ? index : this.size - index - replaced);
    if (replaced) this.pop(end);
    this.push(end, item);
    this.#restore(end, lifted);
  }

  /** Removes up to `limit` matches, looking no further from `end` than it must. */
  remove(end: End, item: string, limit: number): number {
    const kept: string[] = [];
    let removed = 0;
    while (removed < limit && this.size > 0) {
      const next = this.pop(end);
      if (next === item) removed++;
      else kept.push(next);
    }
    this.#restore(end, kept);
    return removed;
  }

  #restore(end: End, popped: string[]): void {
    for (const item of popped.reverse()) this.push(end, item);
  }

  clone(): List {
    return new List(this.slice());
  }
}
