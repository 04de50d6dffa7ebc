import { crc32 } from 'node:zlib';
import type { Effect } from '../keyspace/journal';

// A note is a line that starts with '#'. Redis skips it, so it can hold what no command can express.
/** `#CRC:length:checksum` opens a block of that many bytes. */
export const BLOCK_NOTE = '#CRC:';
/** Takes the place of `BLOCK_NOTE` once a block has been cut short, so that it is no longer checked. */
export const CUT_NOTE = '#CUT:';
/** `#SEEN:seen:active` gives the times of the consumer that the command before it names. */
export const SEEN_NOTE = '#SEEN:';
/** `#IDMP:added:duplicates` gives the counters of the stream that the command before it names. */
export const IDMP_NOTE = '#IDMP:';

/** Text becomes bytes at this length, so that a block of any size stays clear of V8's longest string. */
const TEXT_BYTES = 256 * 1024;

/** Commands on their way into the file. A block selects its own database, so it can follow any other. */
export class BlockBuilder {
  #parts: Buffer[] = [];
  #partBytes = 0;
  #text = '';
  #db = -1;

  get size(): number {
    return this.#partBytes + this.#text.length;
  }

  /** Adds one atomic step. */
  step(effects: readonly Effect[]): void {
    if (effects.length > 1) this.#encode(['MULTI']);
    for (const { db, args } of effects) this.command(db, args);
    if (effects.length > 1) this.#encode(['EXEC']);
  }

  command(db: number, args: readonly string[]): void {
    if (db !== this.#db) this.#encode(['SELECT', String(db)]);
    this.#db = db;
    this.#encode(args);
  }

  note(text: string): void {
    this.#text += `${text}\r\n`;
  }

  /** The block's bytes, in parts. The builder is then empty. */
  take(): Buffer[] {
    this.#seal();
    const checksum = this.#parts.reduce((sum, part) => crc32(part, sum), 0);
    const header = `${BLOCK_NOTE}${this.size}:${checksum.toString(16).padStart(8, '0')}\r\n`;
    const parts = [Buffer.from(header), ...this.#parts];
    this.#parts = [];
    this.#partBytes = 0;
    this.#db = -1;
    return parts;
  }

  #encode(args: readonly string[]): void {
    this.#text += `*${args.length}\r\n`;
    for (const arg of args) {
      this.#text += `$${arg.length}\r\n`;
      if (this.#text.length + arg.length < TEXT_BYTES) this.#text += arg;
      else this.#seal(arg);
      this.#text += '\r\n';
    }
  }

  #seal(tail = ''): void {
    for (const text of [this.#text, tail]) {
      if (text === '') continue;
      this.#parts.push(Buffer.from(text, 'latin1'));
      this.#partBytes += text.length;
    }
    this.#text = '';
  }
}
