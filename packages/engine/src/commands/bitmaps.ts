import type { Command, Session } from '../execution/session';
import { type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { ByteString } from '../values/byte-string';
import { parseInt64 } from '../values/int64';
import { fail, toInteger, toKeyword, toRange } from './arguments';
import { command, KEY } from './define';
import { editString } from './strings';

const ONES = Uint8Array.from({ length: 256 }, (_, byte) => byte.toString(2).replaceAll('0', '').length);

/** A string's bytes, whichever way it is stored. Those past its end read as zero. */
export interface Bytes {
  readonly length: number;
  at(index: number): number;
}

export function bytesAt({ db }: Session, key: string): Bytes | undefined {
  const value = db.findString(key)?.value;
  if (typeof value === 'string') return { length: value.length, at: (index) => value.charCodeAt(index) || 0 };
  return value;
}

// Offsets reach 2^32, beyond what the shift operators take.
const byteIndex = (offset: number): number => Math.floor(offset / 8);

export const getBit = (bytes: Bytes | undefined, offset: number): number =>
  ((bytes?.at(byteIndex(offset)) ?? 0) >> (7 - (offset % 8))) & 1;

export function setBit(value: ByteString, offset: number, bit: number): void {
  const mask = 128 >> (offset % 8);
  const index = byteIndex(offset);
  value.setByte(index, bit ? value.at(index) | mask : value.at(index) & ~mask);
}

/** With a `width`, `#n` stands for the nth field of that width. */
export function toBitOffset(session: Session, text: string, width = 0): number {
  const isIndex = width > 0 && text.startsWith('#');
  const offset = Number(parseInt64(isIndex ? text.slice(1) : text) ?? -1) * (isIndex ? width : 1);
  if (offset < 0 || byteIndex(offset) >= session.maxBulkBytes)
    fail('bit offset is not an integer or out of range');
  return offset;
}

const toUnitBits = (text = 'byte'): number => (toKeyword(text, 'byte', 'bit') === 'bit' ? 1 : 8);

/** The offsets of the first bit of a range, and of the one after its last. */
function bitSpan(length: number, start: number, stop: number, unitBits: number): [number, number] {
  const units = (length * 8) / unitBits;
  const absolute = (index: number): number => Math.max(index < 0 ? units + index : index, 0);
  return [absolute(start) * unitBits, Math.min(absolute(stop) + 1, units) * unitBits];
}

function countBits(session: Session, args: Args): Reply {
  if (args.length === 3 || args.length > 5) throw SYNTAX_ERROR;
  const [start, stop] = [toInteger(args[2] ?? '0'), toInteger(args[3] ?? '-1')];
  const unitBits = toUnitBits(args[4]);
  const bytes = bytesAt(session, args[1]);
  if (!bytes || (start < 0 && stop < 0 && start > stop)) return 0;
  let [offset, end] = bitSpan(bytes.length, start, stop, unitBits);
  let count = 0;
  for (; offset < end && offset % 8 !== 0; offset++) count += getBit(bytes, offset);
  for (; offset + 8 <= end; offset += 8) count += ONES[bytes.at(offset / 8)] as number;
  for (; offset < end; offset++) count += getBit(bytes, offset);
  return count;
}

function findBit(session: Session, args: Args): Reply {
  const bit = toInteger(args[2]);
  if (bit !== 0 && bit !== 1) fail('The bit argument must be 1 or 0.');
  if (args.length > 6) throw SYNTAX_ERROR;
  const start = toInteger(args[3] ?? '0');
  const unitBits = toUnitBits(args[5]);
  const stop = toInteger(args[4] ?? '-1');
  const bytes = bytesAt(session, args[1]);
  if (!bytes) return bit ? -1 : 0;
  const [from, end] = bitSpan(bytes.length, start, stop, unitBits);
  for (let offset = from; offset < end; offset++) {
    if (offset % 8 === 0 && bytes.at(offset / 8) === (bit ? 0 : 255)) offset += 7;
    else if (getBit(bytes, offset) === bit) return offset;
  }
  // With no end given, the string counts as followed by zeros.
  return bit === 0 && args.length < 5 && from < end ? end : -1;
}

/**
 * Each takes a byte of the first source, and four masks over the other sources: the bits that are set in any
 * of them, in all, in more than one, and in an odd number.
 */
const OPERATIONS = {
  and: (first, _, all) => first & all,
  or: (first, any) => first | any,
  xor: (first, _any, _all, _several, odd) => first ^ odd,
  not: (first) => ~first,
  diff: (first, any) => first & ~any,
  diff1: (first, any) => ~first & any,
  andor: (first, any) => first & any,
  one: (first, any, _, several) => (first ^ any) & ~several,
} satisfies Record<string, (first: number, any: number, all: number, several: number, odd: number) => number>;

function combine(session: Session, args: Args): Reply {
  const name = toKeyword(args[1], ...(Object.keys(OPERATIONS) as (keyof typeof OPERATIONS)[]));
  if (name === 'not' && args.length > 4) fail('BITOP NOT must be called with a single source key.');
  if (['diff', 'diff1', 'andor'].includes(name) && args.length < 5) {
    fail(`BITOP ${name.toUpperCase()} must be called with at least two source keys.`);
  }
  const sources = args.slice(3).map((key) => bytesAt(session, key) ?? new ByteString(''));
  const [first, ...others] = sources as [Bytes, ...Bytes[]];
  const result = new ByteString('');
  result.extend(others.reduce((longest, { length }) => Math.max(longest, length), first.length));
  const operation = OPERATIONS[name];
  for (let i = 0; i < result.length; i++) {
    let [any, all, several, odd] = [0, 255, 0, 0];
    for (const other of others) {
      const byte = other.at(i);
      several |= any & byte;
      any |= byte;
      all &= byte;
      odd ^= byte;
    }
    result.setByte(i, operation(first.at(i), any, all, several, odd));
  }
  if (result.length === 0) {
    session.db.delete(args[2]);
  } else {
    session.db.put(args[2], result);
    session.db.changed(args[2], 'string', 'set');
  }
  return result.length;
}

export const bitmapCommands: Command[] = [
  command('getbit', 3, 'readonly fast', KEY, (session, args) => {
    const offset = toBitOffset(session, args[2]);
    return getBit(bytesAt(session, args[1]), offset);
  }),
  command('setbit', 4, 'write denyoom', KEY, (session, args) => {
    const offset = toBitOffset(session, args[2]);
    const bit = toRange(args[3], 0, 1, 'bit is not an integer or out of range');
    const value = editString(session, args[1]);
    const previous = getBit(value, offset);
    if (value.extend(byteIndex(offset) + 1) || previous !== bit) {
      setBit(value, offset, bit);
      session.db.changed(args[1], 'string', 'setbit');
    }
    return previous;
  }),
  command('bitcount', -2, 'readonly', KEY, countBits),
  command('bitpos', -3, 'readonly', KEY, findBit),
  command('bitop', -4, 'write denyoom', [2, -1, 1], combine),
];
