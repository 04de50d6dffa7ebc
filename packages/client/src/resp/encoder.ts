import Denque from 'denque';
import type { Argument } from './types';

const SLAB_SIZE = 64 * 1024;
const MAX_KEPT_SLAB = 1024 * 1024;
/** Up to this length, copying in a loop is cheaper than a call into native code. */
const SHORT_TEXT = 48;
/** Room for a type byte, ten digits and two line ends. */
const FRAMING = 15;
/** Small enough that a slow link shows progress between pieces. */
const MAX_PIECE = 256 * 1024;

/** Byte arguments of this size or more go to the socket without being copied again. */
export const BORROWED_SIZE = 64 * 1024;

const CR = 13;
const LF = 10;
const ZERO = 48;
const ARRAY = 42;
const BULK = 36;

function writeHeader(slab: Buffer, start: number, type: number, count: number): number {
  let at = start;
  slab[at++] = type;
  if (count < 10) {
    slab[at++] = ZERO + count;
  } else {
    for (let rest = count; rest > 0; rest = (rest / 10) | 0) at++;
    for (let rest = count, digit = at; rest > 0; rest = (rest / 10) | 0) slab[--digit] = ZERO + (rest % 10);
  }
  return writeLineEnd(slab, at);
}

function writeLineEnd(slab: Buffer, at: number): number {
  slab[at] = CR;
  slab[at + 1] = LF;
  return at + 2;
}

/** Turns commands into bytes, many commands to one piece of memory. */
export class Encoder {
  #slab: Buffer = Buffer.allocUnsafeSlow(0);
  /** A slab too large to keep, which is used again unless it is collected first. */
  #spare: WeakRef<Buffer> | undefined;
  #start = 0;
  #end = 0;
  readonly #sealed = new Denque<Uint8Array>();
  #sealedSize = 0;

  /** Bytes encoded and not yet taken. */
  get size(): number {
    return this.#sealedSize + this.#end - this.#start;
  }

  command(name: string, args: readonly Argument[]): void {
    this.#reserve(FRAMING);
    this.#end = writeHeader(this.#slab, this.#end, ARRAY, args.length + 1);
    this.#text(name);
    for (let i = 0; i < args.length; i++) {
      const arg = args[i] as Argument;
      if (typeof arg === 'string') this.#text(arg);
      else this.#bytes(arg);
    }
  }

  /** The next piece to write. It stays valid until `recycle`. */
  take(): Uint8Array | undefined {
    if (this.#sealedSize === 0) this.#seal();
    const piece = this.#sealed.shift();
    if (piece !== undefined) this.#sealedSize -= piece.length;
    return piece;
  }

  /** Reuses the memory of the pieces taken so far. Call it only once they are all written. */
  recycle(): void {
    if (this.size > 0) return;
    this.#start = this.#end = 0;
    if (this.#slab.length <= MAX_KEPT_SLAB) return;
    this.#spare = new WeakRef(this.#slab);
    this.#slab = Buffer.allocUnsafeSlow(0);
  }

  #text(text: string): void {
    const { length } = text;
    if (length <= SHORT_TEXT) {
      this.#reserve(length + FRAMING);
      const slab = this.#slab;
      let at = writeHeader(slab, this.#end, BULK, length);
      let allBits = 0;
      for (let i = 0; i < length; i++) {
        const code = text.charCodeAt(i);
        allBits |= code;
        slab[at++] = code;
      }
      if (allBits < 128) {
        this.#end = writeLineEnd(slab, at);
        return;
      }
    }
    const size = Buffer.byteLength(text);
    this.#reserve(size + FRAMING);
    const at = writeHeader(this.#slab, this.#end, BULK, size);
    this.#slab.write(text, at, size, size === length ? 'latin1' : 'utf8');
    this.#end = writeLineEnd(this.#slab, at + size);
  }

  #bytes(bytes: Uint8Array): void {
    const borrowed = bytes.length >= BORROWED_SIZE;
    this.#reserve(borrowed ? FRAMING : bytes.length + FRAMING);
    this.#end = writeHeader(this.#slab, this.#end, BULK, bytes.length);
    if (borrowed) {
      this.#seal();
      this.#enqueue(bytes, 0, bytes.length);
    } else {
      this.#slab.set(bytes, this.#end);
      this.#end += bytes.length;
    }
    this.#end = writeLineEnd(this.#slab, this.#end);
  }

  #reserve(size: number): void {
    if (this.#end + size <= this.#slab.length) return;
    this.#seal();
    const spare = this.#spare?.deref();
    this.#spare = undefined;
    this.#slab =
      spare !== undefined && spare.length >= size ? spare : Buffer.allocUnsafeSlow(size + SLAB_SIZE);
    this.#start = this.#end = 0;
  }

  #seal(): void {
    this.#enqueue(this.#slab, this.#start, this.#end);
    this.#start = this.#end;
  }

  #enqueue(bytes: Uint8Array, start: number, end: number): void {
    for (let at = start; at < end; at += MAX_PIECE) {
      this.#sealed.push(bytes.subarray(at, Math.min(end, at + MAX_PIECE)));
    }
    this.#sealedSize += end - start;
  }
}
