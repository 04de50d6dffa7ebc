/** V8 copies a substring shorter than this; a longer one keeps its whole parent alive. */
const COPIED_LENGTH = 13;
/** The run for a reply that is one short value. The replies after it are likely to be the same. */
const RUN_OF_REPLIES = 256;
const MAX_RUN = 4096;
/** Beyond this size a value is worth a native call of its own. */
const MAX_SHARED_VALUE = 512;
/** The bytes between two values of an array, as in "\r\n$24\r\n". */
const FRAMING = 8;
const REPLACEMENT = 0xfffd;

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
 *
 * `left` is the number of values that the innermost array still needs, this one included; 0 outside arrays.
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

  text(start: number, end: number, left: number): string {
    const size = end - start;
    const isCopied = size < COPIED_LENGTH;
    if (!isCopied && (left === 0 || size > MAX_SHARED_VALUE)) {
      this.#stretchStart = end;
      return this.#chunk.toString(undefined, start, end);
    }
    if (end > this.#textEnd || (!isCopied && this.#textStart < this.#stretchStart)) {
      this.#byte = this.#textStart = start;
      this.#char = 0;
      this.#textEnd = this.#runEnd(start, end, left);
      this.#text = this.#chunk.toString(undefined, start, this.#textEnd);
    }
    if (this.#text.length === this.#textEnd - this.#textStart)
      return this.#text.substring(start - this.#textStart, end - this.#textStart);
    const first = this.#charAt(start);
    const last = this.#charAt(end);
    return last < 0 ? this.#chunk.toString(undefined, start, end) : this.#text.substring(first, last);
  }

  /** Always a copy: the chunk's memory is reused by the next read. */
  bytes(start: number, end: number, left: number): Buffer {
    if (left === 0 || end - start > MAX_SHARED_VALUE) {
      this.#stretchStart = end;
      return this.#copy(start, end);
    }
    if (end > this.#bytesEnd) {
      this.#bytesEnd = this.#runEnd(start, end, left);
      const run = this.#copy(start, this.#bytesEnd);
      this.#bytes = run.buffer;
      this.#bytesShift = run.byteOffset - start;
    }
    return new BufferView(this.#bytes, start + this.#bytesShift, end - start);
  }

  /** RESP counts bytes, and `substring` characters. -1 after a replacement, whose width is not known. */
  #charAt(position: number): number {
    const text = this.#text;
    let byte = this.#byte;
    let char = this.#char;
    while (byte < position) {
      const code = text.charCodeAt(char++);
      if (code === REPLACEMENT) {
        this.#byte = this.#textEnd;
        this.#char = -1;
        return -1;
      }
      byte += code < 0x80 ? 1 : code < 0x800 || (code & 0xf800) === 0xd800 ? 2 : 3;
    }
    this.#byte = byte;
    this.#char = char;
    return char;
  }

  #runEnd(start: number, end: number, left: number): number {
    const expected = left === 0 ? RUN_OF_REPLIES : left * (end - start + FRAMING);
    const size = Math.min(MAX_RUN, Math.max(expected, 2 * (start - this.#stretchStart)));
    return Math.min(this.#chunkEnd, Math.max(end, start + size));
  }

  #copy(start: number, end: number): Buffer {
    const copy = Buffer.allocUnsafe(end - start);
    this.#chunk.copy(copy, 0, start, end);
    return copy;
  }
}
