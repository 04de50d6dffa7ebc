import { expect, test } from 'vitest';
import { type Row, Table } from './table';

test('agrees with a Map as it grows large, reuses keys and empties', () => {
  const table = new Table<Row>();
  const model = new Map<string, Row>();
  const keys = Array.from({ length: 5003 }, (_, i) => String((i * 7919) % 5003));
  for (let i = 0; i < 60_000; i++) {
    const key = keys[i % keys.length] as string;
    if (i % 30_000 >= 15_000 || i % 5 === 0) {
      expect(table.delete(key)).toBe(model.get(key));
      model.delete(key);
    } else if (!model.has(key)) {
      const row = { key, slot: 0 };
      table.insert(row);
      model.set(key, row);
    }
    if (i % 1000 !== 999) continue;
    expect(keys.filter((each) => table.get(each) !== model.get(each))).toEqual([]);
    expect(table.keys().sort().join()).toBe([...model.keys()].sort().join());
  }
});
