import { expect, test } from 'vitest';
import { slotOf } from '../../key-slot';
import { tagBetween, tagForSlot } from './slots';

test('the hash is the CRC-16 of the cluster specification', () => {
  expect(slotOf('123456789')).toBe(0x31c3);
});

test('the tag of a slot hashes to it, and never changes', () => {
  for (let slot = 0; slot < 16_384; slot++) expect(slotOf(`a${tagForSlot(slot)}b`)).toBe(slot);
  expect([0, 16_383].map(tagForSlot)).toEqual(['{3560}', '{39296}']);
});

test.for(['', 'app:', 'app{', 'app{}:', 'app}'])('a tag can be found behind the prefix "%s"', (head) => {
  for (const slot of [0, 777, 16_383]) expect(slotOf(`${head}${tagBetween(head, 'id', slot)}id`)).toBe(slot);
});
