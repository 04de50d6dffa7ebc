import { prefixLength } from './binary-search';

export interface Scored {
  readonly key: string;
  readonly score: number;
}

const MAX_ITEMS = 48;

/**
 * Members in order of score, then key: a B+ tree that counts its subtrees. Ranks need those counts, which sorted-btree
 * does not expose. Empty nodes are dropped, and sparse ones are not merged.
 */
export class ScoreTree {
  size: number;
  /** A leaf's members, or the bounds between a branch's children. A member equal to a bound lies after it. */
  readonly #items: Scored[];
  /** The items' scores side by side, so that a search seldom has to fetch an item from memory. */
  readonly #scores: number[];
  readonly #children: ScoreTree[] | undefined;

  constructor(items: Scored[] = [], children?: ScoreTree[]) {
    this.#items = items;
    this.#scores = items.map(({ score }) => score);
    this.#children = children;
    this.size = children ? children.reduce((total, { size }) => total + size, 0) : items.length;
  }

  /** Gives the new root. The member must be absent, and must keep its score until it is removed. */
  add(member: Scored): ScoreTree {
    const split = this.#add(member);
    return split ? new ScoreTree([split.bound], [this, split.upperHalf]) : this;
  }

  /** Gives the new root. The member must be present. */
  remove(member: Scored): ScoreTree {
    this.#remove(member);
    let root: ScoreTree = this;
    while (root.#children?.length === 1) root = root.#children[0] as ScoreTree;
    return root;
  }

  /** How many members pass a test that holds for a prefix of the order. */
  countWhile(test: (member: Scored) => boolean): number {
    const at = prefixLength(this.#items.length, (i) => test(this.#items[i] as Scored));
    if (!this.#children) return at;
    let count = (this.#children[at] as ScoreTree).countWhile(test);
    for (let i = 0; i < at; i++) count += (this.#children[i] as ScoreTree).size;
    return count;
  }

  /** Appends the members with ranks from `start` up to, but not including, `end`. */
  collect(start: number, end: number, out: Scored[]): void {
    if (!this.#children) {
      out.push(...this.#items.slice(Math.max(start, 0), end));
      return;
    }
    let rank = 0;
    for (const child of this.#children) {
      if (rank >= end) return;
      if (rank + child.size > start) child.collect(start - rank, end - rank, out);
      rank += child.size;
    }
  }

  #add(member: Scored): { bound: Scored; upperHalf: ScoreTree } | undefined {
    this.size++;
    const at = this.#itemsUpTo(member);
    if (this.#children) {
      const split = (this.#children[at] as ScoreTree).#add(member);
      if (!split) return undefined;
      this.#children.splice(at + 1, 0, split.upperHalf);
      this.#insertItem(at, split.bound);
    } else {
      this.#insertItem(at, member);
    }
    return this.#items.length > MAX_ITEMS ? this.#split() : undefined;
  }

  #split(): { bound: Scored; upperHalf: ScoreTree } {
    const half = MAX_ITEMS / 2;
    const upper = this.#items.splice(half);
    this.#scores.length = half;
    // A copy, because the member's score may change.
    const { key, score } = upper[0] as Scored;
    const upperHalf = this.#children
      ? new ScoreTree(upper.slice(1), this.#children.splice(half + 1))
      : new ScoreTree(upper);
    this.size -= upperHalf.size;
    return { bound: { key, score }, upperHalf };
  }

  #remove(member: Scored): void {
    this.size--;
    const at = this.#itemsUpTo(member);
    if (this.#children) {
      const child = this.#children[at] as ScoreTree;
      child.#remove(member);
      if (child.size > 0) return;
      this.#children.splice(at, 1);
    }
    this.#removeItem(Math.max(at - 1, 0));
  }

  /** Shifts in a loop, as does `#removeItem`: on arrays this short, `splice` is slower. */
  #insertItem(at: number, item: Scored): void {
    for (let i = this.#items.length; i > at; i--)
      this.#setItem(i, this.#items[i - 1] as Scored, this.#scores[i - 1] as number);
    this.#setItem(at, item, item.score);
  }

  #removeItem(at: number): void {
    for (let i = at + 1; i < this.#items.length; i++)
      this.#setItem(i - 1, this.#items[i] as Scored, this.#scores[i] as number);
    this.#items.pop();
    this.#scores.pop();
  }

  #setItem(at: number, item: Scored, score: number): void {
    this.#items[at] = item;
    this.#scores[at] = score;
  }

  /** How many of this node's items come before the member or equal it. */
  #itemsUpTo({ key, score }: Scored): number {
    const [items, scores] = [this.#items, this.#scores];
    return prefixLength(scores.length, (i) =>
      scores[i] === score ? (items[i] as Scored).key <= key : (scores[i] as number) < score,
    );
  }
}
