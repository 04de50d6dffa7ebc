import fc from 'fast-check';
import { expect, test } from 'vitest';
import { BORROWED_SIZE, Encoder } from './encoder';

function plainly(words) {
  const frames = words
    .map((word) => Buffer.from(word))
    .flatMap((word) => [`$${word.length}\r\n`, word, '\r\n']);
  return Buffer.concat([`*${words.length}\r\n`, ...frames].map((part) => Buffer.from(part)));
}

const size = fc.constantFrom(9, 10, 48, 49, 99, 100, 21_000, BORROWED_SIZE - 1, BORROWED_SIZE, 300_000);
const argument = fc.oneof(
  fc.string(),
  fc.string({ unit: 'binary' }),
  fc.constantFrom('\ud800', 'é', 'ÿ\r\n'),
  fc.uint8Array(),
  fc.tuple(size, fc.constantFrom('a', 'é', '值', '😀')).map(([count, unit]) => unit.repeat(count)),
  size.map((count) => Buffer.alloc(count, 'xyz')),
);

test('the pieces add up to the commands, whenever they are taken and their memory recycled', () => {
  const step = fc.record({
    args: fc.array(argument, { maxLength: 12 }),
    takes: fc.nat(3),
    recycle: fc.boolean(),
  });
  const property = fc.property(fc.array(step, { maxLength: 8 }), (steps) => {
    const encoder = new Encoder();
    const written = [];
    let held = [];
    const write = () => {
      written.push(Buffer.concat(held));
      held = [];
    };
    for (const { args, takes, recycle } of steps) {
      encoder.command('CMD', args);
      for (let i = 0; i < takes && encoder.size > 0; i++) held.push(encoder.take());
      if (recycle) {
        write();
        encoder.recycle();
      }
    }
    while (encoder.size > 0) held.push(encoder.take());
    write();
    const expected = Buffer.concat(steps.map(({ args }) => plainly(['CMD', ...args])));
    expect(Buffer.concat(written).equals(expected)).toBe(true);
    expect(encoder.take()).toBeUndefined();
  });
  fc.assert(property, { seed: 20270102, numRuns: 200 });
});
