/** V8 copies a substring shorter than this; a longer one keeps its whole parent alive. */
const COPIED_LENGTH = 13;
const MIN_RUN = 256;
const MAX_RUN = 4096;
/** Beyond this size a value is worth a native call of its own. */
const MAX_SHARED_VALUE = 512;

/**
 * Cuts values out of a chunk of replies. A native call per value is most of the cost of a long array, so
 * a run of bytes is converted once and neighbouring values are cut from it. A value keeps its run alive,
 * so a run reaches little further than the reply that it was made for.
 */
export class Slicer {
  #chunk: Buffer = Buffer.alloc(0);
  #chunkEnd = 0;
  #replyStart = 0;

  #text = '';
  #textStart = 0;
  #textEnd = 0;

  #bytes: ArrayBufferLike = new ArrayBuffer(0);
  /** Added to a position in the chunk, gives the position in `#bytes`. */
  #bytesShift = 0;
  #bytesEnd = 0;

  beginChunk(chunk: Buffer, end: number, insideReply: boolean): void {
    this.#chunk = chunk;
    this.#chunkEnd = end;
    this.#replyStart = insideReply ? -MAX_RUN : 0;
    this.#textEnd = this.#bytesEnd = 0;
  }

  beginReply(start: number): void {
    this.#replyStart = start;
  }

  text(start: number, end: number, inArray: boolean): string {
    const size = end - start;
    const isCopied = size < COPIED_LENGTH;
    if (!isCopied && (!inArray || size > MAX_SHARED_VALUE))
      return this.#chunk.toString(undefined, start, end);
    if (end > this.#textEnd || (!isCopied && this.#textStart < this.#replyStart)) {
      this.#textStart = start;
      this.#textEnd = this.#runEnd(start, end);
      this.#text = this.#chunk.toString(undefined, start, this.#textEnd);
    }
    // Positions in the text equal those in the bytes only while each byte made one character.
    return this.#text.length === this.#textEnd - this.#textStart
      ? this.#text.substring(start - this.#textStart, end - this.#textStart)
      : this.#chunk.toString(undefined, start, end);
  }

  /** Always a copy: the chunk's memory is reused by the next read. */
  bytes(start: number, end: number, inArray: boolean): Buffer {
    if (!inArray || end - start > MAX_SHARED_VALUE) return this.#copy(start, end);
    if (end > this.#bytesEnd) {
      this.#bytesEnd = this.#runEnd(start, end);
      const run = this.#copy(start, this.#bytesEnd);
      this.#bytes = run.buffer;
      this.#bytesShift = run.byteOffset - start;
    }
    return Buffer.from(this.#bytes, start + this.#bytesShift, end - start);
  }

  #runEnd(start: number, end: number): number {
    const size = Math.min(MAX_RUN, Math.max(MIN_RUN, 2 * (end - this.#replyStart)));
    return Math.min(this.#chunkEnd, Math.max(end, start + size));
  }

  #copy(start: number, end: number): Buffer {
    const copy = Buffer.allocUnsafe(end - start);
    this.#chunk.copy(copy, 0, start, end);
    return copy;
  }
}
