import { expect, test } from 'vitest';
import { SortedSet } from './sorted-set';

test.each([1, 7, 100_003])('agrees with a sorted array as it grows and empties, with %d scores', (scores) => {
  const members = new SortedSet();
  const model = new Map<string, number>();
  const check = () => {
    const sorted = Array.from(model, ([key, score]) => ({ key, score })).sort(
      (a, b) => a.score - b.score || (a.key < b.key ? -1 : 1),
    );
    const keysOf = (rows: { key: string }[]) => rows.map(({ key }) => key).join();
    expect(keysOf(members.slice())).toBe(keysOf(sorted));
    expect(sorted.findIndex((member, rank) => members.rank(member) !== rank)).toBe(-1);
    for (let start = 0; start < sorted.length; start += 211)
      expect(keysOf(members.slice(start, start + 60))).toBe(keysOf(sorted.slice(start, start + 60)));
    return sorted;
  };
  for (let round = 0; round < 2; round++) {
    for (let i = 0; i < 9000; i++) {
      const [key, score] = [String((i * 7919) % 5003), (i * 104_729) % scores];
      members.set(key, score);
      model.set(key, score);
      if (i % 3000 === 0) check();
    }
    // A run from the middle, so that whole nodes go, and then the rest.
    for (const [start, end] of [
      [500, 4000],
      [0, 1400],
      [0, 5003],
    ]) {
      for (const { key } of check().slice(start, end)) {
        members.delete(key);
        model.delete(key);
      }
    }
    expect(check()).toEqual([]);
  }
});
