/** A string that is edited in place, so that APPEND, SETRANGE and SETBIT do not copy all of it. */
export class ByteString {
  #storage: Buffer;
  length: number;

  constructor(text: string) {
    // Not from Buffer's shared pool, of which one small value would keep 8 KB alive.
    this.#storage = Buffer.alloc(text.length, text, 'latin1');
    this.length = text.length;
  }

  /** Bytes past the end read as zero. */
  at(index: number): number {
    return this.#storage[index] ?? 0;
  }

  setByte(index: number, byte: number): void {
    this.#storage[index] = byte;
  }

  /** Pads with zeros up to `length`, and tells whether that made it longer. */
  extend(length: number): boolean {
    if (length <= this.length) return false;
    if (length > this.#storage.length) {
      const larger = Buffer.alloc(Math.max(length, Math.ceil(this.#storage.length * 1.5)));
      this.#storage.copy(larger);
      this.#storage = larger;
    }
    this.length = length;
    return true;
  }

  write(offset: number, text: string): void {
    this.extend(offset + text.length);
    this.#storage.write(text, offset, 'latin1');
  }

  slice(start: number, end: number): string {
    return this.#storage.toString('latin1', start, Math.min(end, this.length));
  }

  toString(): string {
    return this.slice(0, this.length);
  }

  clone(): ByteString {
    return new ByteString(this.toString());
  }
}
