/** V8 copies a substring shorter than this; a longer one keeps its whole parent alive. */
export const COPIED_LENGTH = 13;
/**
 * Bytes to convert at once for a reply that is one short value. The replies after it are likely to be short
 * too.
 */
const RUN_OF_REPLIES = 256;
const MAX_RUN = 4096;
/** Beyond this size a value is worth a native call of its own. */
const MAX_SHARED_VALUE = 512;
/** The bytes between two values of an array, as in "\r\n$24\r\n". */
const FRAMING = 8;
const USUAL_VALUE = 24;

/** How many UTF-16 units each byte of UTF-8 begins. */
const CHARS_BEGUN = new Uint8Array(256).fill(1).fill(0, 0x80, 0xc0).fill(2, 0xf0);

/** The innermost array that a value belongs to. */
export interface OpenArray {
  length: number;
  filled: number;
  depth: number;
}

/** What `subarray` would construct, without the argument checks that cost as much again. */
const BufferView = Reflect.get(Buffer, Symbol.species) as new (
  memory: ArrayBufferLike,
  offset: number,
  length: number,
) => Buffer;

/**
 * Cuts values out of a chunk of replies. A native call per value is most of the cost of a long array, so
 * a run of bytes is converted once and neighbouring values are cut from it. A value keeps its run alive,
 * so a run reaches little further than the reply that it was made for.
 */
export class Slicer {
  #chunk: Buffer = Buffer.alloc(0);
  #chunkEnd = 0;
  /** Where the present stretch of small values began. The longer it is, the longer it is likely to go on. */
  #stretchStart = 0;

  #text = '';
  #textStart = 0;
  #textEnd = 0;
  /** A position in the chunk and the same one in `#text`, for a run with characters of several bytes. */
  #byte = 0;
  #char = 0;
  /** Where the first replacement character is, which stands for an unknown number of bytes. */
  #countable = 0;

  #bytes: ArrayBufferLike = new ArrayBuffer(0);
  /** Added to a position in the chunk, gives the position in `#bytes`. */
  #bytesShift = 0;
  #bytesEnd = 0;

  beginChunk(chunk: Buffer, end: number): void {
    this.#chunk = chunk;
    this.#chunkEnd = end;
    this.#stretchStart = this.#textEnd = this.#bytesEnd = 0;
  }

  beginReply(start: number): void {
    this.#stretchStart = start;
  }

  text(start: number, end: number, array: OpenArray | undefined): string {
    const size = end - start;
    const isCopied = size < COPIED_LENGTH;
    if (!isCopied && (array === undefined || size > MAX_SHARED_VALUE)) {
      this.#stretchStart = end;
      return this.#chunk.toString(undefined, start, end);
    }
    if (end > this.#textEnd || (!isCopied && this.#textStart < this.#stretchStart)) {
      this.#byte = this.#textStart = start;
      this.#char = 0;
      this.#textEnd = this.#runEnd(start, end, array);
      this.#text = this.#chunk.toString(undefined, start, this.#textEnd);
      this.#countable = this.#text.indexOf('\ufffd') >>> 0;
    }
    if (this.#text.length === this.#textEnd - this.#textStart)
      return this.#text.substring(start - this.#textStart, end - this.#textStart);
    const first = this.#charAt(start);
    const last = this.#charAt(end);
    return last < this.#countable
      ? this.#text.substring(first, last)
      : this.#chunk.toString(undefined, start, end);
  }

  /** Always a copy: the chunk's memory is reused by the next read. */
  bytes(start: number, end: number, array: OpenArray | undefined): Buffer {
    if (array === undefined || end - start > MAX_SHARED_VALUE) {
      this.#stretchStart = end;
      return this.#copy(start, end);
    }
    if (end > this.#bytesEnd) {
      this.#bytesEnd = this.#runEnd(start, end, array);
      const run = this.#copy(start, this.#bytesEnd);
      this.#bytes = run.buffer;
      this.#bytesShift = run.byteOffset - start;
    }
    return new BufferView(this.#bytes, start + this.#bytesShift, end - start);
  }

  /** RESP counts bytes, and `substring` characters. Positions must be asked for in rising order. */
  #charAt(position: number): number {
    const chunk = this.#chunk;
    let char = this.#char;
    for (let at = this.#byte; at < position; at++) char += CHARS_BEGUN[chunk[at] as number] as number;
    this.#byte = position;
    this.#char = char;
    return char;
  }

  #runEnd(start: number, end: number, array: OpenArray | undefined): number {
    let size = RUN_OF_REPLIES;
    if (array !== undefined) {
      size = (array.length - array.filled) * (Math.max(end - start, USUAL_VALUE) + FRAMING);
      if (array.depth > 1) size = Math.max(size, 2 * (start - this.#stretchStart));
    }
    return Math.min(this.#chunkEnd, Math.max(end, start + Math.min(size, MAX_RUN)));
  }

  #copy(start: number, end: number): Buffer {
    const copy = Buffer.allocUnsafe(end - start);
    this.#chunk.copy(copy, 0, start, end);
    return copy;
  }
}
