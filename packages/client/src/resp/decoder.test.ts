import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { ProtocolError, ReplyError } from '../errors';
import { Decoder, MAX_DEPTH, MAX_ELEMENTS, MAX_LINE } from './decoder';

const RUNS = { seed: 20270102, numRuns: 300 };
const bytes = (...parts) => Buffer.concat(parts.map((part) => Buffer.from(part)));

/** Feeds the pieces through one reused buffer, as a socket does, and scribbles over it after each. */
function decode(pieces, { binary = false, maxReplySize = undefined, useGap = false } = {}) {
  const replies = [];
  const decoder = new Decoder(
    { decoding: () => (binary ? 'bytes' : 'text'), onPush() {}, onReply: (reply) => replies.push(reply) },
    maxReplySize,
  );
  const reused = Buffer.alloc(pieces.reduce((most, piece) => Math.max(most, piece.length), 0) + 8, '7');
  for (let piece of pieces) {
    const gap = useGap ? decoder.gap(1) : undefined;
    if (gap) {
      const size = piece.copy(gap);
      decoder.filledGap(size);
      piece = piece.subarray(size);
    }
    decoder.feed(reused, piece.copy(reused));
    reused.fill('-', 0, piece.length);
  }
  return replies;
}

function split(wire, cuts) {
  const edges = [0, ...cuts.map((cut) => cut % (wire.length + 1)).sort((a, b) => a - b), wire.length];
  return edges.slice(1).map((end, i) => wire.subarray(edges[i], end));
}

const byteByByte = (wire) => Array.from(wire, (byte) => Buffer.of(byte));

// Each sample is a reply on the wire with what it must decode to, as text and as binary.
const same = (wire, value) => ({ wire: bytes(wire), text: value, binary: value });
const stringy = (wire, body) => ({ wire, text: body.toString(), binary: body });
const line = fc.string({ unit: 'grapheme' }).map((text) => text.replace(/[\r\n]/g, ''));
const body = fc
  .oneof(
    fc.string({ maxLength: 40, size: 'max' }),
    fc.string({ unit: 'grapheme', maxLength: 20, size: 'max' }),
    fc.string({ unit: fc.constantFrom('\r\n', '$3', '值', '😀', 'a'), maxLength: 300, size: 'max' }),
    fc.uint8Array({ maxLength: 40, size: 'max' }),
  )
  .map((value) => Buffer.from(value));
const integer = fc.oneof(
  fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n),
  fc.bigInt(-1000n, 1000n),
  fc.bigInt(-3n, 3n).chain((offset) => fc.constantFrom(2n ** 53n + offset, offset - 2n ** 53n)),
);

const { sample } = fc.letrec((tie) => ({
  sample: fc.oneof(
    { maxDepth: 4 },
    body.map((value) => stringy(bytes(`$${value.length}\r\n`, value, '\r\n'), value)),
    body.map((value) => stringy(bytes(`=${value.length + 4}\r\ntxt:`, value, '\r\n'), value)),
    line.map((text) => same(`+${text}\r\n`, text)),
    line.map((text) => same(`-ERR ${text}\r\n`, new ReplyError(`ERR ${text}`))),
    line.map((text) => same(`!${Buffer.byteLength(text)}\r\n${text}\r\n`, new ReplyError(text))),
    integer.map((value) =>
      same(`:${value}\r\n`, Number.isSafeInteger(Number(value)) ? Number(value) : value),
    ),
    fc
      .constantFrom(',1.5', ',-inf', ',1e+21', '(123456789012345678901234567890')
      .map((text) => stringy(bytes(`${text}\r\n`), bytes(text.slice(1)))),
    fc.constantFrom(
      same('_\r\n', null),
      same('$-1\r\n', null),
      same('*-1\r\n', null),
      same('#t\r\n', 1),
      same('#f\r\n', 0),
    ),
    fc
      .tuple(fc.constantFrom('*', '~', '%'), fc.array(tie('sample'), { maxLength: 8 }))
      .map(([type, some]) => {
        const items = type === '%' ? some.slice(some.length % 2) : some;
        return {
          wire: bytes(
            `${type}${type === '%' ? items.length / 2 : items.length}\r\n`,
            ...items.map((item) => item.wire),
          ),
          text: items.map((item) => item.text),
          binary: items.map((item) => item.binary),
        };
      }),
    fc
      .tuple(fc.constantFrom('|1\r\n+ttl\r\n:3\r\n', '>2\r\n+note\r\n*1\r\n:1\r\n'), tie('sample'))
      .map(([skipped, item]) => ({ ...item, wire: bytes(skipped, item.wire) })),
  ),
}));
const samples = fc.array(sample, { minLength: 1, maxLength: 12 });

describe.each(['text', 'binary'])('as %s', (format) => {
  const binary = format === 'binary';

  test('replies are the same wherever the input is split', () => {
    const property = fc.property(samples, fc.array(fc.nat()), fc.boolean(), (replies, cuts, useGap) => {
      const wire = bytes(...replies.map((reply) => reply.wire));
      expect(decode(split(wire, cuts), { binary, useGap })).toEqual(replies.map((reply) => reply[format]));
    });
    fc.assert(property, RUNS);
  });

  test('replies are the same when fed byte by byte', () => {
    const property = fc.property(samples, (replies) => {
      const wire = bytes(...replies.map((reply) => reply.wire));
      expect(decode(byteByByte(wire), { binary })).toEqual(replies.map((reply) => reply[format]));
    });
    fc.assert(property, { ...RUNS, numRuns: 100 });
  });

  test('long arrays of similar values survive being cut from shared runs', () => {
    const property = fc.property(
      fc.array(body, { minLength: 1, maxLength: 5 }),
      fc.array(fc.nat()),
      (pool, cuts) => {
        const values = Array.from({ length: 400 }, (_, i) => bytes(pool[(i >> 4) % pool.length], `${i}`));
        const wire = bytes('*400\r\n', ...values.flatMap((value) => [`$${value.length}\r\n`, value, '\r\n']));
        const [reply] = decode(split(wire, cuts), { binary });
        const comparable = (value) => (binary ? value.toString('hex') : value.toString());
        expect(reply.map(comparable)).toEqual(values.map(comparable));
      },
    );
    fc.assert(property, { ...RUNS, numRuns: 100 });
  });
});

test('damaged input decodes or fails with a ProtocolError, the same however it is split', () => {
  const outcome = (pieces) => {
    try {
      return decode(pieces, { maxReplySize: 1 << 20 });
    } catch (error) {
      expect(error).toBeInstanceOf(ProtocolError);
      return 'refused';
    }
  };
  const property = fc.property(
    samples,
    fc.nat(),
    fc.nat(255),
    fc.array(fc.nat()),
    (replies, at, byte, cuts) => {
      const wire = bytes(...replies.map((reply) => reply.wire), '+END\r\n');
      wire[at % (wire.length - 6)] = byte;
      expect(outcome(split(wire, cuts))).toEqual(outcome([wire]));
    },
  );
  fc.assert(property, RUNS);
});

test('names come as text and values as bytes, where both are asked for', () => {
  const replies = [];
  const decoder = new Decoder({
    decoding: () => 'named bytes',
    onPush() {},
    onReply: (reply) => replies.push(reply),
  });
  decoder.feed(bytes('*1\r\n*2\r\n$3\r\n1-0\r\n%1\r\n$3\r\n值\r\n$1\r\n', [255], '\r\n'));
  expect(replies).toEqual([[['1-0', ['值', Buffer.of(255)]]]]);
});

test('the format is chosen anew for each reply', () => {
  const replies = [];
  const decoder = new Decoder({
    decoding: () => (replies.length === 1 ? 'bytes' : 'text'),
    onPush() {},
    onReply: (reply) => replies.push(reply),
  });
  decoder.feed(bytes('$1\r\na\r\n'.repeat(3)));
  expect(replies).toEqual(['a', bytes('a'), 'a']);
});

test.each([
  ['an HTTP response', 'HTTP/1.1 400 Bad Request\r\n', /HTTP server/],
  ['a length that is no number', '$abc\r\n', /number is missing/],
  ['a negative length', '*-2\r\n', /negative/],
  ['a string past its length', '$1\r\nab\r\n', /longer than its header/],
  ['a bare line feed', '+OK\n', /stray/],
  ['too deep a reply', '*1\r\n'.repeat(MAX_DEPTH + 1), /nested/],
  ['too many elements', `*${MAX_ELEMENTS + 1}\r\n`, /elements/],
  ['errors that outweigh the elements allowed', `*${MAX_ELEMENTS}\r\n-ERR\r\n`, /elements/],
  ['too long a string', '$99999999999\r\n', /maxReplySize/],
])('%s is refused, whole or byte by byte', (_name, wire, message) => {
  expect(() => decode([bytes(wire)])).toThrow(message);
  expect(() => decode(byteByByte(bytes(wire)))).toThrow(message);
});

test('a line without an end is refused at the limit', () => {
  const pieces = [bytes('+'), ...Array(MAX_LINE / 1024).fill(Buffer.alloc(1024, 'a'))];
  expect(() => decode(pieces)).toThrow(/line is longer/);
});

test('the size limit is per reply, not per connection', () => {
  const string = `$600\r\n${'a'.repeat(600)}\r\n`;
  expect(decode([bytes(string, string)], { maxReplySize: 1024 })).toHaveLength(2);
  expect(() => decode([bytes('*2\r\n', string, string)], { maxReplySize: 1024 })).toThrow(/maxReplySize/);
});
