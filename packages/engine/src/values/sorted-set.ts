import { type Scored, ScoreTree } from './score-tree';
import { type Row, Table } from './table';

export type { Scored };

interface Member extends Row {
  score: number;
}

export class SortedSet extends Table<Member> {
  readonly type = 'zset';
  #order = new ScoreTree();

  static of(members: Iterable<Scored>): SortedSet {
    const set = new SortedSet();
    for (const { key, score } of members) set.set(key, score);
    return set;
  }

  set(key: string, score: number): void {
    let member = this.get(key);
    if (member) {
      this.#order = this.#order.remove(member);
      member.score = score;
    } else {
      member = { key, slot: 0, score };
      this.insert(member);
    }
    this.#order = this.#order.add(member);
  }

  override delete(key: string): Member | undefined {
    const member = super.delete(key);
    if (member) this.#order = this.#order.remove(member);
    return member;
  }

  /** How many members pass a test that holds for a prefix of the order. */
  countWhile(test: (member: Scored) => boolean): number {
    return this.#order.countWhile(test);
  }

  rank({ key, score }: Scored): number {
    return this.countWhile((other) => other.score < score || (other.score === score && other.key < key));
  }

  /** The members with ranks from `start` up to, but not including, `end`. */
  slice(start = 0, end = this.size): Scored[] {
    const members: Scored[] = [];
    if (start < end && end > 0) this.#order.collect(start, end, members);
    return members;
  }

  clone(): SortedSet {
    return SortedSet.of(this.rows()).withHistoryOf(this);
  }
}
