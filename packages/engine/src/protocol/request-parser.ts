import { constants } from 'node:buffer';
import Denque from 'denque';
import { splitInline } from './inline';
import { error, type ReplyError } from './reply';

export const MAX_LINE_BYTES = 64 * 1024;
export const MAX_ARGUMENTS = 8 * 1024 * 1024;
const MAX_ARGUMENTS_BEFORE_AUTH = 10;
const MAX_BULK_BYTES_BEFORE_AUTH = 16 * 1024;

/** V8 copies a string slice shorter than this. A longer slice would keep its whole chunk alive. */
const SHORTEST_SHARED_SLICE = 13;
const MAX_DECODED_BYTES = 128 * 1024;

const CR = 13;
const LF = 10;
const STAR = 42;
const DOLLAR = 36;
const ZERO = 48;
const EMPTY: Buffer = Buffer.alloc(0);

/** Read at each use, since CONFIG SET and AUTH change them between requests. */
export interface RequestLimits {
  readonly authenticated: boolean;
  readonly maxBulkBytes: number;
}

const protocolError = (text: string): ReplyError => error(`Protocol error: ${text}`);

/** Turns bytes into requests, in linear time however the bytes are split. */
export class RequestParser {
  readonly #limits: RequestLimits;
  readonly #chunks = new Denque<Buffer>();
  #chunkBytes = 0;
  #buffer = EMPTY;
  /** `#buffer` decoded once, so that short arguments need no native call each. */
  #text = '';
  #at = 0;

  #args: string[] = [];
  #argBytes = 0;
  #missingArgs = 0;
  #bulkLength = -1;

  constructor(limits: RequestLimits) {
    this.#limits = limits;
  }

  /** Bytes received that `next` has not yet handed out. */
  get heldBytes(): number {
    return this.#chunkBytes + this.#buffer.length - this.#at + this.#argBytes;
  }

  /** How many arguments of an unfinished request it holds. */
  get heldArguments(): number {
    return this.#args.length;
  }

  feed(chunk: Buffer): void {
    this.#chunks.push(chunk);
    this.#chunkBytes += chunk.length;
  }

  /** The next whole request, if any. Throws a `ReplyError` on bad input, after which it must not be used. */
  next(): string[] | undefined {
    do {
      const request = this.#parse();
      if (request) return request;
    } while (this.#refill());
    return undefined;
  }

  #refill(): boolean {
    let size = this.#buffer.length - this.#at;
    if (size === 0) this.#load(EMPTY);
    const needed = this.#bulkLength < 0 ? size + 1 : this.#bulkLength + 2;
    if (size + this.#chunkBytes < needed) return false;
    const parts = size > 0 ? [this.#buffer.subarray(this.#at)] : [];
    while (size < needed) {
      const chunk = this.#chunks.shift() as Buffer;
      parts.push(chunk);
      size += chunk.length;
      this.#chunkBytes -= chunk.length;
    }
    this.#load(parts.length === 1 ? (parts[0] as Buffer) : Buffer.concat(parts, size));
    return true;
  }

  #load(buffer: Buffer): void {
    this.#buffer = buffer;
    this.#text = buffer.length > MAX_DECODED_BYTES ? '' : buffer.toString('latin1');
    this.#at = 0;
  }

  #parse(): string[] | undefined {
    const buffer = this.#buffer;
    while (this.#missingArgs === 0) {
      if (this.#at === buffer.length) return undefined;
      if (buffer[this.#at] !== STAR) {
        const words = this.#readInline();
        if (words?.length === 0) continue;
        return words;
      }
      const count = this.#readLength('too big mbulk count string');
      if (count === undefined) return undefined;
      if (!(count <= MAX_ARGUMENTS)) throw protocolError('invalid multibulk length');
      if (count > MAX_ARGUMENTS_BEFORE_AUTH && !this.#limits.authenticated) {
        throw protocolError('unauthenticated multibulk length');
      }
      this.#missingArgs = Math.max(count, 0);
    }

    const args = this.#args;
    const text = this.#text;
    do {
      if (this.#bulkLength < 0 && !this.#readBulkHeader()) return undefined;
      const start = this.#at;
      const length = this.#bulkLength;
      const end = start + length;
      if (end + 2 > buffer.length) return undefined;
      const isCopied = length < SHORTEST_SHARED_SLICE && end <= text.length;
      args.push(isCopied ? text.slice(start, end) : buffer.toString('latin1', start, end));
      this.#at = end + 2;
      this.#argBytes += length;
      this.#bulkLength = -1;
    } while (--this.#missingArgs > 0);
    this.#args = [];
    this.#argBytes = 0;
    return args;
  }

  #readBulkHeader(): boolean {
    if (this.#at === this.#buffer.length) return false;
    const marker = this.#buffer[this.#at] as number;
    const length = this.#readLength('too big bulk count string');
    if (length === undefined) return false;
    if (marker !== DOLLAR) throw protocolError(`expected '$', got '${String.fromCharCode(marker)}'`);
    if (!(length >= 0 && length <= MAX_BULK_BYTES_BEFORE_AUTH)) {
      const limit = Math.min(this.#limits.maxBulkBytes, constants.MAX_STRING_LENGTH);
      if (!(length >= 0 && length <= limit)) throw protocolError('invalid bulk length');
      if (!this.#limits.authenticated) throw protocolError('unauthenticated bulk length');
    }
    this.#bulkLength = length;
    return true;
  }

  /** The number on a `*` or `$` line: NaN if malformed, undefined until the line is whole. */
  #readLength(tooLong: string): number | undefined {
    const buffer = this.#buffer;
    const first = this.#at + 1;
    let value = 0;
    let end = first;
    for (; end < buffer.length; end++) {
      const digit = (buffer[end] as number) - ZERO;
      if (digit < 0 || digit > 9) break;
      value = value * 10 + digit;
    }
    const isPlain = end + 1 < buffer.length && buffer[end] === CR && end > first;
    if (isPlain && (buffer[first] !== ZERO || end === first + 1)) {
      this.#at = end + 2;
      return value;
    }
    end = buffer.indexOf(CR, this.#at);
    if ((end < 0 ? buffer.length : end) - this.#at > MAX_LINE_BYTES) throw protocolError(tooLong);
    if (end < 0 || end + 1 === buffer.length) return undefined;
    this.#at = end + 2;
    return /^-[1-9]\d{0,17}$/.test(buffer.toString('latin1', first, end)) ? -1 : Number.NaN;
  }

  #readInline(): string[] | undefined {
    const buffer = this.#buffer;
    const end = buffer.indexOf(LF, this.#at);
    if ((end < 0 ? buffer.length : end) - this.#at > MAX_LINE_BYTES)
      throw protocolError('too big inline request');
    if (end < 0) return undefined;
    const words = splitInline(buffer.toString('latin1', this.#at, end));
    if (!words) throw protocolError('unbalanced quotes in request');
    this.#at = end + 1;
    return words;
  }
}
