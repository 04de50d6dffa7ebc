import { type Row, randomBelow, Table } from './table';

export interface Scored {
  readonly key: string;
  readonly score: number;
}

/** A node of a treap that counts its subtrees. Ranks need those counts, which sorted-btree does not expose. */
class Member implements Row, Scored {
  slot = 0;
  count = 1;
  left: Tree = undefined;
  right: Tree = undefined;
  readonly priority = randomBelow(2 ** 30);

  constructor(
    readonly key: string,
    public score: number,
  ) {}
}

type Tree = Member | undefined;

const countOf = (tree: Tree): number => (tree ? tree.count : 0);
const precedes = (a: Scored, b: Scored): boolean =>
  a.score < b.score || (a.score === b.score && a.key < b.key);

function link(root: Tree, member: Member): Member {
  if (!root) return member;
  root.count++;
  let child: Member;
  if (precedes(member, root)) {
    child = root.left = link(root.left, member);
    if (child.priority <= root.priority) return root;
    root.left = child.right;
    child.right = root;
  } else {
    child = root.right = link(root.right, member);
    if (child.priority <= root.priority) return root;
    root.right = child.left;
    child.left = root;
  }
  child.count = root.count;
  root.count = countOf(root.left) + countOf(root.right) + 1;
  return child;
}

function join(low: Tree, high: Tree): Tree {
  if (!low || !high) return low ?? high;
  if (low.priority > high.priority) {
    low.count += high.count;
    low.right = join(low.right, high);
    return low;
  }
  high.count += low.count;
  high.left = join(low, high.left);
  return high;
}

function unlink(root: Member, member: Member): Tree {
  if (root === member) return join(root.left, root.right);
  root.count--;
  if (precedes(member, root)) root.left = unlink(root.left as Member, member);
  else root.right = unlink(root.right as Member, member);
  return root;
}

function collect(tree: Tree, start: number, end: number, out: Scored[]): void {
  if (!tree) return;
  const rank = countOf(tree.left);
  if (start < rank) collect(tree.left, start, end, out);
  if (start <= rank && rank < end) out.push(tree);
  if (end > rank + 1) collect(tree.right, start - rank - 1, end - rank - 1, out);
}

export class SortedSet extends Table<Member> {
  readonly type = 'zset';
  #root: Tree;

  static of(members: Iterable<Scored>): SortedSet {
    const set = new SortedSet();
    for (const { key, score } of members) set.set(key, score);
    return set;
  }

  set(key: string, score: number): void {
    let member = this.get(key);
    if (member) {
      this.#root = unlink(this.#root as Member, member);
      member.score = score;
      member.count = 1;
      member.left = member.right = undefined;
    } else {
      member = new Member(key, score);
      this.insert(member);
    }
    this.#root = link(this.#root, member);
  }

  override delete(key: string): Member | undefined {
    const member = super.delete(key);
    if (member) this.#root = unlink(this.#root as Member, member);
    return member;
  }

  /** How many members pass a test that holds for a prefix of the order. */
  countWhile(test: (member: Scored) => boolean): number {
    let count = 0;
    for (let node = this.#root; node; ) {
      if (test(node)) {
        count += countOf(node.left) + 1;
        node = node.right;
      } else {
        node = node.left;
      }
    }
    return count;
  }

  rank(member: Scored): number {
    return this.countWhile((other) => precedes(other, member));
  }

  /** The members with ranks from `start` up to, but not including, `end`. */
  slice(start = 0, end = this.size): Scored[] {
    const members: Scored[] = [];
    if (start < end) collect(this.#root, start, end, members);
    return members;
  }

  clone(): SortedSet {
    return SortedSet.of(this.rows());
  }
}
