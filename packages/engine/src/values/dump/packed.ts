import { type Int64, parseInt64 } from '../int64';
import { ensure, littleEndian, Reader } from './bytes';

const END = 0xff;
const LISTPACK_HEADER_BYTES = 6;
const LISTPACK_INTEGER_WIDTHS: Record<number, number> = { 241: 2, 242: 3, 243: 4, 244: 8 };
const ZIPLIST_HEADER_BYTES = 10;
const ZIPLIST_INTEGER_WIDTHS: Record<number, number> = { 192: 2, 208: 4, 224: 8, 240: 3, 254: 1 };

const text = (input: Reader, length: number): string => input.take(length).toString('latin1');

function integer(input: Reader, width: number | undefined): string {
  ensure(width);
  return String(input.integer(width));
}

/**
 * A listpack element ends with its own size, seven bits in each byte. From the second limit on, Redis takes
 * another byte at one less than the power of two.
 */
export const trailerBytes = (size: number): number =>
  [128, 2 ** 14 - 1, 2 ** 21 - 1, 2 ** 28 - 1, Infinity].findIndex((limit) => size < limit) + 1;

function listpackElement(input: Reader, tag: number): string {
  if (tag < 0x80) return String(tag);
  if (tag < 0xc0) return text(input, tag & 63);
  if (tag < 0xe0) return String((((tag << 8) | input.byte()) << 19) >> 19);
  if (tag < 0xf0) return text(input, ((tag & 15) << 8) | input.byte());
  return tag === 0xf0
    ? text(input, input.take(4).readUInt32LE())
    : integer(input, LISTPACK_INTEGER_WIDTHS[tag]);
}

export function readListpack(payload: Reader): string[] {
  const blob = payload.blob();
  const input = new Reader(blob);
  ensure(input.take(LISTPACK_HEADER_BYTES).readUInt32LE() === blob.length);
  const elements: string[] = [];
  for (let tag = input.byte(); tag !== END; tag = input.byte()) {
    const before = input.remaining + 1;
    elements.push(payload.element(listpackElement(input, tag)));
    input.take(trailerBytes(before - input.remaining));
  }
  ensure(input.remaining === 0);
  return elements;
}

function ziplistElement(input: Reader, tag: number): string {
  if (tag < 0x40) return text(input, tag);
  if (tag < 0x80) return text(input, ((tag & 63) << 8) | input.byte());
  if (tag === 0x80) return text(input, input.take(4).readUInt32BE());
  return tag > 0xf0 && tag < 0xfe ? String(tag - 0xf1) : integer(input, ZIPLIST_INTEGER_WIDTHS[tag]);
}

/** What Redis 6 and older wrote in place of a listpack. */
export function readZiplist(payload: Reader): string[] {
  const blob = payload.blob();
  const input = new Reader(blob);
  ensure(input.take(ZIPLIST_HEADER_BYTES).readUInt32LE() === blob.length);
  const elements: string[] = [];
  for (let previousSize = input.byte(); previousSize !== END; previousSize = input.byte()) {
    if (previousSize === 0xfe) input.take(4);
    elements.push(payload.element(ziplistElement(input, input.byte())));
  }
  ensure(input.remaining === 0);
  return elements;
}

export function readIntset(payload: Reader): string[] {
  const input = new Reader(payload.blob());
  const [width, count] = [input.take(4).readUInt32LE(), input.take(4).readUInt32LE()];
  ensure([2, 4, 8].includes(width) && width * count === input.remaining);
  return Array.from({ length: count }, () => payload.element(integer(input, width)));
}

function writeElement(element: string | Int64): string {
  const number = typeof element === 'string' ? parseInt64(element) : element;
  let out: string;
  if (number === undefined) {
    const { length } = element as string;
    out = (length < 64 ? String.fromCharCode(0x80 + length) : `\xf0${littleEndian(length, 4)}`) + element;
  } else {
    out = number >= 0 && number < 128 ? littleEndian(number, 1) : `\xf4${littleEndian(number)}`;
  }
  const size = out.length;
  const bytes = trailerBytes(size);
  for (let i = 0; i < bytes; i++)
    out += String.fromCharCode(((size >> (7 * (bytes - 1 - i))) & 127) | (i && 128));
  return out;
}

export function writeListpack(elements: readonly (string | Int64)[]): string {
  const body = elements.map(writeElement).join('');
  const size = littleEndian(LISTPACK_HEADER_BYTES + body.length + 1, 4);
  return `${size}${littleEndian(Math.min(elements.length, 65_535), 2)}${body}\xff`;
}
