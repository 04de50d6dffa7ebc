import { constants } from 'node:buffer';
import { crc32 } from 'node:zlib';
import { BLOCK_NOTE } from './format';
import type { LogFile } from './log-file';

const WINDOW_BYTES = 2 ** 20;
/** Redis reads a note with a buffer of this size. */
const MAX_LINE_BYTES = 1024;
const BLOCK_HEADER = new RegExp(`^${BLOCK_NOTE}(\\d+):([0-9a-f]{8})$`);

/** A command, or the text of a note. */
export type LogRecord = string[] | string;

/** Reads a file record by record, and tells a write that was cut short from damage. */
export class LogReader {
  /** Where the next record starts. */
  offset = 0;
  /** Where the last block starts, if the file ends inside it. */
  tornBlockAt: number | undefined;
  readonly #file: LogFile;
  readonly #end: number;
  #window: Buffer = Buffer.alloc(0);
  #windowAt = 0;
  #at = 0;

  constructor(file: LogFile) {
    this.#file = file;
    // After a power cut, a file can have its new length and zeros in place of the new bytes.
    let end = file.size;
    for (let last = -1; last < 0 && end > 0; end += last + 1) {
      const tail = file.read(Math.max(end - 4096, 0), end);
      last = tail.findLastIndex((byte) => byte !== 0);
      end -= tail.length;
    }
    this.#end = end;
  }

  damage(reason: string, offset = this.offset): Error {
    return new Error(`${this.#file.path} is damaged at offset ${offset}: ${reason}. It was left as it is.`);
  }

  /** Gives undefined at the end of the file, also if the file ends inside a record. */
  next(): LogRecord | undefined {
    if (this.offset === 0 && this.#text(0, Math.min(5, this.#end)) === 'REDIS') {
      throw new Error(
        `${this.#file.path} starts with an RDB snapshot, which the engine cannot read. Have Redis rewrite it with "aof-use-rdb-preamble no".`,
      );
    }
    const line = this.#line(/^(?:#.*|\*\d*)\r?$/s, 'a command');
    if (line === undefined) return undefined;
    if (line.startsWith(BLOCK_NOTE)) this.#checkBlock(line);
    const record = line.startsWith('#') ? line : this.#arguments(line);
    if (record) this.offset = this.#at;
    return record;
  }

  #arguments(header: string): string[] | undefined {
    const count = Number(header.slice(1));
    if (count === 0) throw this.damage('a command has no name');
    const args: string[] = [];
    while (args.length < count) {
      const line = this.#line(/^\$\d*\r?$/, "an argument's length");
      if (line === undefined) return undefined;
      const length = Number(line.slice(1));
      if (!(length <= constants.MAX_STRING_LENGTH)) throw this.damage('an argument is impossibly long');
      const end = this.#at + length;
      if (end + 2 > this.#end) {
        if (this.tornBlockAt === undefined && this.#hasBlockAhead())
          throw this.damage('an argument runs over the blocks after it');
        return undefined;
      }
      args.push(this.#text(this.#at, end));
      if (this.#text(end, end + 2) !== '\r\n') throw this.damage('an argument does not end where it should');
      this.#at = end + 2;
    }
    return args;
  }

  /** @param shape What the line, or as much of it as was written, must look like. */
  #line(shape: RegExp, what: string): string | undefined {
    const start = this.#at;
    if (start === this.#end) return undefined;
    const limit = Math.min(start + MAX_LINE_BYTES, this.#end);
    const from = this.#cover(start, limit);
    const bytes = this.#window;
    let length = 0;
    while (start + length < limit && bytes[from + length] !== 10) length++;
    const line = bytes.toString('latin1', from, from + length);
    const isCut = start + length === this.#end;
    if (!shape.test(line) || !(isCut || (line.endsWith('\r') && bytes[from + length] === 10))) {
      throw this.damage(`expected ${what}`);
    }
    if (isCut) return undefined;
    this.#at = start + length + 1;
    return line.slice(0, -1);
  }

  #checkBlock(header: string): void {
    const [, length, checksum = ''] = BLOCK_HEADER.exec(header) ?? [];
    if (length === undefined) throw this.damage("a block's header is malformed");
    if (this.tornBlockAt !== undefined) throw this.damage("a block's length is wrong", this.tornBlockAt);
    const end = this.#at + Number(length);
    const present = Math.min(end, this.#end);
    let sum = 0;
    for (let at = this.#at; at < present; at += WINDOW_BYTES) {
      const size = Math.min(present - at, WINDOW_BYTES);
      const from = this.#cover(at, at + size);
      sum = crc32(this.#window.subarray(from, from + size), sum);
    }
    if (end > present) this.tornBlockAt = this.offset;
    else if (sum !== Number.parseInt(checksum, 16))
      throw this.damage(`the block from there to offset ${end} does not match its checksum`);
  }

  #hasBlockAhead(): boolean {
    for (const chunk of this.#file.chunks(this.#at, this.#end))
      if (chunk.includes(`\n${BLOCK_NOTE}`)) return true;
    return false;
  }

  #text(start: number, end: number): string {
    const from = this.#cover(start, end);
    return this.#window.toString('latin1', from, from + end - start);
  }

  /** Moves the window over the range if need be, and gives the range's place in it. */
  #cover(start: number, end: number): number {
    if (start < this.#windowAt || end > this.#windowAt + this.#window.length) {
      this.#window = this.#file.read(start, Math.max(end, Math.min(start + WINDOW_BYTES, this.#end)));
      this.#windowAt = start;
    }
    return start - this.#windowAt;
  }
}
