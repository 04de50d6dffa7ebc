import fc from 'fast-check';
import { expect, test } from 'vitest';
import { quote } from './inline';
import { ReplyError } from './reply';
import { RequestParser } from './request-parser';

const runs = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 2000) };

const bytes = (maxLength) =>
  fc.uint8Array({ maxLength, size: 'max' }).map((array) => Buffer.from(array).toString('latin1'));
const requests = fc.array(fc.array(bytes(30), { minLength: 1 }));
const chunkSizes = fc.array(fc.integer({ min: 1, max: 40 }), { minLength: 1 });
const encode = (args) => `*${args.length}\r\n${args.map((arg) => `$${arg.length}\r\n${arg}\r\n`).join('')}`;

/** The requests in the input, then the protocol error that ended it, if any. */
function parse(input, sizes = [Infinity]) {
  const parser = new RequestParser({ authenticated: true, maxBulkBytes: 2 ** 24 });
  const results = [];
  try {
    for (let at = 0, i = 0; at < input.length; at += sizes[i++ % sizes.length]) {
      parser.feed(Buffer.from(input.slice(at, at + sizes[i % sizes.length]), 'latin1'));
      for (let request = parser.next(); request; request = parser.next()) results.push(request);
    }
  } catch (thrown) {
    if (!(thrown instanceof ReplyError)) throw thrown;
    results.push(thrown.message);
  }
  return results;
}

test.each([
  ['arrays', encode],
  ['inline', (args) => `${args.map(quote).join(' ')}\r\n`],
])('requests sent as %s come out whole, however they are split', (_, write) => {
  fc.assert(
    fc.property(requests, chunkSizes, (sent, sizes) => {
      expect(parse(sent.map(write).join(''), sizes)).toEqual(sent);
    }),
    { ...runs, numRuns: runs.numRuns / 4 },
  );
});

test('any input gives requests or a protocol error, the same however it is split', () => {
  const fragment = fc.oneof(
    fc.constantFrom(
      ...'* $ \r\n \r \n 0 1 2 -1 01 99999999999999999999 " \' \\ \\x *1\r\n *2\r\n $1\r\n $0\r\n'.split(' '),
      ' ',
    ),
    fc.array(bytes(3)).map(encode),
    bytes(4),
  );
  fc.assert(
    fc.property(fc.array(fragment, { maxLength: 30, size: 'max' }), chunkSizes, (fragments, sizes) => {
      const input = fragments.join('');
      const whole = parse(input);
      expect(parse(input, sizes)).toEqual(whole);
      for (const result of whole) {
        if (typeof result === 'string') expect(result).toMatch(/^ERR Protocol error: /);
        else expect(result.length).toBeGreaterThan(0);
      }
    }),
    runs,
  );
});

test('a large value in many small chunks comes out whole, as does what follows it', () => {
  const sent = [
    ['SET', 'k', 'v'.repeat(2 ** 23)],
    ['GET', 'k'],
  ];
  expect(parse(sent.map(encode).join(''), [100])).toEqual(sent);
});
