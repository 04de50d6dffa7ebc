import { parseInt64 } from './int64';
import { type Row, Table } from './table';

const MAX_SORTED_INTEGERS = 512;

export class MemberSet extends Table<Row> {
  readonly type = 'set';
  /** Redis never goes back to an intset once a set has held anything else. */
  heldOnlyIntegers = true;

  static of(members: Iterable<string>): MemberSet {
    const set = new MemberSet();
    for (const member of members) set.add(member);
    return set;
  }

  add(member: string): boolean {
    if (this.has(member)) return false;
    this.insert({ key: member, slot: 0 });
    this.heldOnlyIntegers &&= parseInt64(member) !== undefined;
    return true;
  }

  /** Redis lists a small set of integers in order, and code comes to rely on that. */
  members(): string[] {
    const members = this.keys();
    if (this.size > MAX_SORTED_INTEGERS || members.some((member) => parseInt64(member) === undefined)) {
      return members;
    }
    return members.sort((a, b) => ((parseInt64(a) ?? 0) < (parseInt64(b) ?? 0) ? -1 : 1));
  }

  clone(): MemberSet {
    const copy = MemberSet.of(this.keys()).withHistoryOf(this);
    copy.heldOnlyIntegers = this.heldOnlyIntegers;
    return copy;
  }
}
