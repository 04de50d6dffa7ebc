import { expect, test } from 'vitest';
import { KeyMap } from './key-map';

test('agrees with a Map as it grows large, reuses keys and empties', () => {
  const keys = new KeyMap<number>();
  const model = new Map<string, number>();
  for (let i = 0; i < 60_000; i++) {
    const key = String((i * 7919) % 5003);
    const isGrowing = i % 30_000 < 15_000;
    if (isGrowing && i % 5 !== 0 && !model.has(key)) {
      keys.insert(key, i);
      model.set(key, i);
    } else if (!isGrowing || i % 5 === 0) {
      expect(keys.delete(key)).toBe(model.get(key));
      model.delete(key);
    }
    if (i % 1000 !== 999) continue;
    expect([...keys].sort().join()).toBe([...model].sort().join());
    expect([keys.size, keys.values().length]).toEqual([model.size, model.size]);
  }
});
