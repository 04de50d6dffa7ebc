import {
  closeSync,
  constants,
  fstatSync,
  ftruncateSync,
  openSync,
  readSync,
  renameSync,
  writevSync,
} from 'node:fs';

/** An open file that knows where it ends. Every call is synchronous, so no command can come in between. */
export class LogFile {
  readonly fd: number;
  size: number;

  /** Creates the file if there is none. */
  constructor(public path: string) {
    this.fd = openSync(path, constants.O_RDWR | constants.O_CREAT);
    this.size = fstatSync(this.fd).size;
  }

  read(start: number, end: number): Buffer {
    const bytes = Buffer.allocUnsafe(end - start);
    for (let at = 0; at < bytes.length; ) {
      const count = readSync(this.fd, bytes, at, bytes.length - at, start + at);
      if (count === 0) throw new Error(`${this.path} has been shortened by another program.`);
      at += count;
    }
    return bytes;
  }

  /** The range in pieces of at most 1 MB. */
  *chunks(start: number, end: number): Generator<Buffer> {
    for (let at = start; at < end; at += 2 ** 20) yield this.read(at, Math.min(at + 2 ** 20, end));
  }

  /** If this throws, `size` is unchanged, and some of the bytes may lie beyond it. */
  append(parts: readonly Buffer[]): void {
    let at = this.size;
    const rest = [...parts];
    while (rest.length > 0) {
      // A disk that fills up takes what it can and reports the error on the next call.
      let written = writevSync(this.fd, rest, at);
      at += written;
      for (let part = rest[0]; part && written >= part.length; part = rest[0]) {
        written -= part.length;
        rest.shift();
      }
      if (rest[0]) rest[0] = rest[0].subarray(written);
    }
    this.size = at;
  }

  truncate(size = this.size): void {
    ftruncateSync(this.fd, size);
    this.size = size;
  }

  rename(path: string): void {
    renameSync(this.path, path);
    this.path = path;
  }

  close(): void {
    closeSync(this.fd);
  }
}
