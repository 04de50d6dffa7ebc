import { type Int64, narrow } from '../int64';

/** A payload that does not hold what its own structure says. */
export class FormatError extends Error {}

export function ensure(condition: unknown): asserts condition {
  if (!condition) throw new FormatError();
}

/** The tags that start a length of more than six bits, or a string stored otherwise. */
const LENGTH_14 = 0x40;
const LENGTH_32 = 0x80;
const LENGTH_64 = 0x81;
const INTEGER_8 = 0xc0;
const COMPRESSED = 0xc3;

/** LZF turns three bytes into at most 264. */
const MAX_EXPANSION = 88;

function decompress(input: Reader, length: number): Buffer {
  ensure(length <= input.remaining * MAX_EXPANSION);
  const output = Buffer.alloc(length);
  let at = 0;
  while (input.remaining > 0) {
    const control = input.byte();
    if (control < 32) {
      ensure(at + control < length);
      at += input.take(control + 1).copy(output, at);
      continue;
    }
    const end = at + 2 + (control >> 5) + (control >> 5 === 7 ? input.byte() : 0);
    const distance = ((control & 31) << 8) + input.byte() + 1;
    ensure(distance <= at && end <= length);
    for (; at < end; at++) output[at] = output[at - distance] as number;
  }
  ensure(at === length);
  return output;
}

/** Told of each element as it is read, with the length of its text. It may throw to end the reading. */
export type ElementListener = (textBytes: number) => void;

/** Reads the primitives of Redis's RDB format. Reading past the end throws a `FormatError`. */
export class Reader {
  readonly #bytes: Buffer;
  #at = 0;

  constructor(
    bytes: Buffer,
    readonly onElement: ElementListener = () => {},
  ) {
    this.#bytes = bytes;
  }

  get remaining(): number {
    return this.#bytes.length - this.#at;
  }

  take(count: number): Buffer {
    ensure(count <= this.remaining);
    this.#at += count;
    return this.#bytes.subarray(this.#at - count, this.#at);
  }

  byte(): number {
    ensure(this.remaining > 0);
    return this.#bytes[this.#at++] as number;
  }

  /** Signed and little-endian. */
  integer(width: number): Int64 {
    return width === 8 ? narrow(this.take(8).readBigInt64LE()) : this.take(width).readIntLE(0, width);
  }

  /** Unsigned and big-endian. */
  uint64(): Int64 {
    return narrow(this.take(8).readBigUInt64BE());
  }

  length(tag = this.byte()): Int64 {
    if (tag < LENGTH_14) return tag;
    if (tag < LENGTH_32) return (tag - LENGTH_14) * 256 + this.byte();
    ensure(tag <= LENGTH_64);
    return tag === LENGTH_32 ? this.take(4).readUInt32BE() : this.uint64();
  }

  /** A count, and then that many items. */
  many<T>(read: () => T): T[] {
    const items: T[] = [];
    for (let count = Number(this.length()); count > 0; count--) items.push(read());
    return items;
  }

  blob(): Buffer {
    const tag = this.byte();
    if (tag < INTEGER_8) return this.take(Number(this.length(tag)));
    if (tag < COMPRESSED) return Buffer.from(String(this.integer(1 << (tag - INTEGER_8))));
    ensure(tag === COMPRESSED);
    const [stored, length] = [Number(this.length()), Number(this.length())];
    return decompress(new Reader(this.take(stored)), length);
  }

  string(): string {
    return this.element(this.blob().toString('latin1'));
  }

  /** Reports a text that was read, and returns it. */
  element(text: string): string {
    this.onElement(text.length);
    return text;
  }
}

// What follows writes the same primitives, as latin1 strings.

const scratch = Buffer.alloc(8);

/** The first `width` bytes of a 64-bit integer. */
export function littleEndian(value: Int64, width = 8): string {
  scratch.writeBigUInt64LE(BigInt.asUintN(64, BigInt(value)));
  return scratch.toString('latin1', 0, width);
}

export function bigEndian(value: Int64): string {
  scratch.writeBigUInt64BE(BigInt.asUintN(64, BigInt(value)));
  return scratch.toString('latin1');
}

export function writeDouble(value: number): string {
  scratch.writeDoubleLE(value);
  return scratch.toString('latin1');
}

export function writeLength(length: Int64): string {
  if (length < 0 || length >= 2 ** 14) return String.fromCharCode(LENGTH_64) + bigEndian(length);
  const small = Number(length);
  return small < 64 ? String.fromCharCode(small) : String.fromCharCode(LENGTH_14 + (small >> 8), small & 255);
}

export const writeString = (text: string): string => writeLength(text.length) + text;

export function writeMany<T>(items: readonly T[], write: (item: T) => string): string {
  return writeLength(items.length) + items.map(write).join('');
}
