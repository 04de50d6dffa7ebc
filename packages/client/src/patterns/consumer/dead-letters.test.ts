import fc from 'fast-check';
import { expect, it } from 'vitest';
import { slotOf } from '../../key-slot';
import { deadLetterKeyFor } from './dead-letters';

it.each([
  ['', 'orders', 'orders:dead:{orders}'],
  ['', '{shop}:orders', '{shop}:orders:dead'],
  ['app:', 'orders', 'orders:dead:{app:orders}'],
  ['{app}:', 'orders', 'orders:dead'],
  ['', 'a{}b', 'a{}b:dead:5557'],
])('under the prefix %j, the dead letters of %j are stored at %j', (prefix, stream, expected) => {
  expect(deadLetterKeyFor(stream, prefix + stream)).toBe(expected);
});

it("the dead-letter stream is in its stream's slot, whatever the braces", () => {
  const text = (minLength: number) =>
    fc.string({ unit: fc.constantFrom('{', '}', 'a', ':', 'é'), minLength });
  const inOneSlot = (prefix: string, stream: string) =>
    slotOf(prefix + deadLetterKeyFor(stream, prefix + stream)) === slotOf(prefix + stream);
  fc.assert(fc.property(text(0), text(1), inOneSlot), {
    seed: 1,
    numRuns: 40,
    examples: [
      ['', 'jobs{}'],
      ['a{}', '{b}'],
    ],
  });
});
