import { ProtocolError, ReplyError } from '../errors';
import { objectOf } from './object-of';
import { type OpenArray, Slicer } from './slicer';
import type { Decoding, Reply } from './types';

export const MAX_DEPTH = 128;
export const MAX_ELEMENTS = 2 ** 25;
export const MAX_LINE = 1024 * 1024;
export const DEFAULT_MAX_REPLY_SIZE = 1024 ** 3;

/** A header can promise more than ever comes, so longer arrays grow as they fill. */
const MAX_PREALLOCATED = 65_536;
/** An error is a few bytes on the wire, and an object with a stack in memory. */
const ELEMENTS_PER_ERROR = 32;
/** Integers of up to this many characters are exact as numbers. */
const SAFE_DIGITS = 15;

const CR = 13;
const LF = 10;
const ZERO = 48;
const MINUS = 45;
const PLUS = 43;

const BULK = 36; // $
const ARRAY = 42; // *
const STATUS = 43; // +
const INTEGER = 58; // :
const ERROR = 45; // -
const NULL = 95; // _
const BOOLEAN = 35; // #
const DOUBLE = 44; // ,
const BIG_NUMBER = 40; // (
const BULK_ERROR = 33; // !
const VERBATIM = 61; // =
const MAP = 37; // %
const SET = 126; // ~
const PUSH = 62; // >
const ATTRIBUTE = 124; // |

/** Types whose first line is a number. */
const NUMERIC = new Uint8Array(256);
for (const type of [BULK, ARRAY, INTEGER, BULK_ERROR, VERBATIM, MAP, SET, PUSH, ATTRIBUTE]) NUMERIC[type] = 1;
const TEXTUAL = new Uint8Array(256);
for (const type of [STATUS, ERROR, NULL, BOOLEAN, DOUBLE, BIG_NUMBER]) TEXTUAL[type] = 1;

export interface ReplySink {
  /** Asked as each reply begins. */
  decoding(isPush: boolean): Decoding;
  onReply(reply: Reply): void;
  /** A RESP3 push, which answers no command. */
  onPush(push: Reply[]): void;
}

interface Aggregate extends OpenArray {
  type: number;
  items: Reply[];
  parent: Aggregate | undefined;
}

/** A bulk string that the last chunk ended in. `bytes` includes the line end. */
interface PartialBulk {
  type: number;
  bytes: Buffer;
  filled: number;
}

function malformed(what: string): ProtocolError {
  return new ProtocolError(`The server sent a malformed reply: ${what}.`);
}

function exactInteger(digits: string): number | bigint {
  const value = Number(digits);
  return Number.isSafeInteger(value) ? value : BigInt(digits);
}

function resp3Scalar(type: number, text: string): Reply {
  return (type === BOOLEAN ? text === 't' : Number(text.replace('inf', 'Infinity'))) as Reply;
}

/**
 * An incremental RESP2 and RESP3 decoder. No byte is parsed more than twice, however the input is split,
 * and nothing it hands out shares memory with the input. Attributes are skipped.
 */
export class Decoder {
  /** The length of the last bulk string that began. */
  lastStringSize = 0;
  readonly #sink: ReplySink;
  readonly #maxReplySize: number;
  readonly #slicer = new Slicer();
  #decoding: Decoding = 'text';
  #binary = false;
  #hasNames = false;
  #keepsResp3Types = false;
  /**
   * Reused for text that spans chunks, until it is collected. Allocating memory costs more than filling it.
   */
  #spare: WeakRef<Buffer> | undefined;
  #open: Aggregate | undefined;
  #bulk: PartialBulk | undefined;
  #lineParts: Buffer[] = [];
  #lineSize = 0;
  #replySize = 0;
  #replyElements = 0;

  constructor(sink: ReplySink, maxReplySize = DEFAULT_MAX_REPLY_SIZE) {
    this.#sink = sink;
    this.#maxReplySize = maxReplySize;
  }

  /** The missing part of a bulk string, if it has `minSize` bytes: reading straight into it saves a copy. */
  gap(minSize: number): Buffer | undefined {
    const bulk = this.#bulk;
    return bulk && bulk.bytes.length - bulk.filled >= minSize ? bulk.bytes.subarray(bulk.filled) : undefined;
  }

  /** Reports that the first `size` bytes of `gap()` were filled. */
  filledGap(size: number): void {
    const bulk = this.#bulk as PartialBulk;
    bulk.filled += size;
    if (bulk.filled < bulk.bytes.length) return;
    this.#bulk = undefined;
    const { type, bytes } = bulk;
    const end = bytes.length - 2;
    if (bytes[end] !== CR || bytes[end + 1] !== LF)
      throw malformed('a string is longer than its header says');
    this.#deliver(
      type === BULK && this.#binary ? bytes.subarray(0, end) : this.#wholeBulk(type, bytes, 0, end),
    );
  }

  /** Decodes the first `end` bytes of `chunk`. After a throw the decoder is of no further use. */
  feed(chunk: Buffer, end = chunk.length): void {
    let at = 0;
    if (this.#lineSize > 0) {
      at = chunk.subarray(0, end).indexOf(LF) + 1;
      this.#keepLine(chunk, 0, at || end);
      if (at === 0) return;
      const line = Buffer.concat(this.#lineParts);
      this.#lineParts = [];
      this.#lineSize = 0;
      this.#parse(line, 0, line.length);
    }
    if (this.#bulk !== undefined) {
      const copied = chunk.copy(this.#bulk.bytes, this.#bulk.filled, at, end);
      at += copied;
      this.filledGap(copied);
    }
    if (at < end) this.#parse(chunk, at, end);
  }

  #parse(chunk: Buffer, from: number, end: number): void {
    const slicer = this.#slicer;
    slicer.beginChunk(chunk, end);
    let at = from;
    while (at < end) {
      const start = at;
      const open = this.#open;
      if (open === undefined) {
        const decoding = this.#sink.decoding(chunk[at] === PUSH);
        if (decoding !== this.#decoding) this.#switchTo(decoding);
        this.#replySize = this.#replyElements = 0;
        slicer.beginReply(start);
      }

      const type = chunk[at++] as number;
      const isNumeric = NUMERIC[type] === 1;
      let number = 0;
      if (isNumeric) {
        const negative = chunk[at] === MINUS;
        if (negative || chunk[at] === PLUS) at++;
        const firstDigit = at;
        for (; at < end; at++) {
          const digit = (chunk[at] as number) - ZERO;
          if (digit < 0 || digit > 9) break;
          number = number * 10 + digit;
        }
        if (at < end && at === firstDigit) throw malformed('a number is missing');
        if (negative) number = 0 - number;
      } else if (TEXTUAL[type] === 1) {
        while (at < end && chunk[at] !== CR && chunk[at] !== LF) at++;
      } else {
        throw this.#unknownType(type);
      }
      if (at < end && chunk[at] !== CR) throw malformed('a line has a stray character');
      if (at + 2 > end) {
        this.#keepLine(chunk, start, end);
        return;
      }
      if (chunk[at + 1] !== LF) throw malformed('a line has a stray character');
      const lineEnd = at;
      at += 2;

      if (!isNumeric) {
        this.#deliver(this.#line(type, chunk, start + 1, lineEnd));
      } else if (type === INTEGER) {
        const isShort = lineEnd - start <= SAFE_DIGITS + 1;
        this.#deliver(isShort ? number : exactInteger(slicer.text(start + 1, lineEnd, undefined)));
      } else if (number < 0) {
        if (number !== -1) throw malformed('a length is negative');
        this.#deliver(null);
      } else if (type === BULK || type === VERBATIM || type === BULK_ERROR) {
        this.#count(number);
        this.lastStringSize = number;
        const stop = at + number;
        if (stop + 2 > end) {
          const bytes = this.#binary ? Buffer.allocUnsafe(number + 2) : this.#scratch(number + 2);
          this.#bulk = { type, bytes, filled: chunk.copy(bytes, 0, at, end) };
          return;
        }
        if (chunk[stop] !== CR || chunk[stop + 1] !== LF)
          throw malformed('a string is longer than its header says');
        if (type !== BULK) this.#deliver(this.#wholeBulk(type, chunk, at, stop));
        else if (!this.#binary || (this.#hasNames && open !== undefined && open.filled % 2 === 0))
          this.#deliver(slicer.text(at, stop, open));
        else this.#deliver(slicer.bytes(at, stop, open));
        at = stop + 2;
      } else {
        this.#begin(type, type === MAP || type === ATTRIBUTE ? number * 2 : number);
      }
    }
  }

  #switchTo(decoding: Decoding): void {
    this.#decoding = decoding;
    this.#binary = decoding.endsWith('bytes');
    this.#hasNames = decoding === 'named bytes';
    this.#keepsResp3Types = decoding.startsWith('resp3');
  }

  #line(type: number, chunk: Buffer, start: number, end: number): Reply {
    const size = end - start;
    if (type === STATUS && size === 2 && chunk[start] === 79 && chunk[start + 1] === 75) return 'OK';
    if (type === NULL) return null;
    if (this.#keepsResp3Types && (type === BOOLEAN || type === DOUBLE))
      return resp3Scalar(type, chunk.toString('latin1', start, end));
    if (type === BOOLEAN) return chunk[start] === 116 ? 1 : 0;
    this.#count(size);
    if (this.#binary && (type === DOUBLE || type === BIG_NUMBER))
      return this.#slicer.bytes(start, end, undefined);
    const text = this.#slicer.text(start, end, this.#open);
    return type === ERROR ? this.#error(text) : text;
  }

  #wholeBulk(type: number, bytes: Buffer, start: number, end: number): Reply {
    if (type === BULK_ERROR) return this.#error(bytes.toString('utf8', start, end));
    // A verbatim string opens with its format, as in "txt:".
    const body = bytes.subarray(type === VERBATIM ? start + 4 : start, end);
    return this.#binary ? Buffer.from(body) : body.toString();
  }

  #begin(type: number, length: number): void {
    if (length === 0) {
      if (type !== ATTRIBUTE && type !== PUSH) this.#deliver(this.#aggregate(type, []));
      return;
    }
    const parent = this.#open;
    const depth = parent === undefined ? 1 : parent.depth + 1;
    if (depth > MAX_DEPTH) throw new ProtocolError(`A reply is nested more than ${MAX_DEPTH} deep.`);
    this.#countElements(length);
    this.#open = {
      type,
      items: new Array(Math.min(length, MAX_PREALLOCATED)),
      filled: 0,
      length,
      parent,
      depth,
    };
  }

  #deliver(reply: Reply): void {
    let value = reply;
    for (let open = this.#open; open !== undefined; open = this.#open) {
      open.items[open.filled++] = value;
      if (open.filled < open.length) return;
      this.#open = open.parent;
      if (open.type === PUSH) this.#sink.onPush(open.items);
      if (open.type === ATTRIBUTE || open.type === PUSH) return;
      value = this.#aggregate(open.type, open.items);
    }
    this.#sink.onReply(value);
  }

  #aggregate(type: number, items: Reply[]): Reply {
    return type === MAP && this.#keepsResp3Types ? (objectOf(items) as unknown as Reply) : items;
  }

  #scratch(size: number): Buffer {
    let spare = this.#spare?.deref();
    if (spare === undefined || spare.length < size) {
      spare = Buffer.allocUnsafeSlow(size);
      this.#spare = new WeakRef(spare);
    }
    return spare.subarray(0, size);
  }

  #count(size: number): void {
    this.#replySize += size;
    if (this.#replySize > this.#maxReplySize) {
      throw new ProtocolError(`A reply is larger than maxReplySize (${this.#maxReplySize} bytes).`);
    }
  }

  #countElements(count: number): void {
    this.#replyElements += count;
    if (this.#replyElements > MAX_ELEMENTS) {
      throw new ProtocolError(`A reply has more than ${MAX_ELEMENTS} elements. Read it in parts.`);
    }
  }

  #error(text: string): ReplyError {
    this.#countElements(ELEMENTS_PER_ERROR);
    return new ReplyError(text);
  }

  #keepLine(chunk: Buffer, start: number, end: number): void {
    this.#lineSize += end - start;
    if (this.#lineSize > MAX_LINE) throw malformed(`a line is longer than ${MAX_LINE} bytes`);
    this.#lineParts.push(Buffer.from(chunk.subarray(start, end)));
  }

  #unknownType(type: number): ProtocolError {
    const first = String.fromCharCode(type);
    if (first === 'H')
      return new ProtocolError('The peer answers like an HTTP server, not Redis. Check the port.');
    if (first === '\x15') return new ProtocolError('The peer expects TLS. Use a rediss:// URL.');
    return malformed(`no Redis reply starts with byte 0x${type.toString(16)}`);
  }
}
