import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { connect as connectTls } from 'node:tls';

/** A reply with its wire type, which is its first byte. Text has one character for each byte. */
export interface Frame {
  type: string;
  value: string | Frame[] | null;
}

export type Plain = string | number | bigint | null | { error: string } | Plain[];

/** A reply as JSON would show it: integers as numbers, errors as `{ error }`, every aggregate as an array. */
export function plain({ type, value }: Frame): Plain {
  if (value === null) return null;
  if (typeof value !== 'string') return value.map(plain);
  if (type === ':') return Number.isSafeInteger(Number(value)) ? Number(value) : BigInt(value);
  return type === '-' ? { error: value } : value;
}

export const encodeRequest = (args: readonly (string | number)[]): string =>
  `*${args.length}\r\n${args.map((arg) => `$${String(arg).length}\r\n${arg}\r\n`).join('')}`;

/** The frame that starts at `at` and where it ends, unless it is incomplete. */
function parseFrame(text: string, at: number): [Frame, number] | undefined {
  const lineEnd = text.indexOf('\r\n', at);
  if (lineEnd < 0) return undefined;
  const type = text[at] as string;
  const line = text.slice(at + 1, lineEnd);
  let end = lineEnd + 2;
  if ('+-:,#('.includes(type)) return [{ type, value: line }, end];
  if (!'_$=*~>%'.includes(type)) throw new Error(`Not a reply: ${JSON.stringify(text.slice(at, lineEnd))}`);
  const length = Number(line);
  if (type === '_' || length < 0) return [{ type, value: null }, end];
  if (type === '$' || type === '=') {
    return text.length < end + length + 2
      ? undefined
      : [{ type, value: text.slice(end, end + length) }, end + length + 2];
  }
  const items: Frame[] = [];
  while (items.length < (type === '%' ? 2 * length : length)) {
    const item = parseFrame(text, end);
    if (!item) return undefined;
    items.push(item[0]);
    end = item[1];
  }
  return [{ type, value: items }, end];
}

/** A minimal RESP2 and RESP3 connection that shares no code with either package, so it can judge both. */
export class RawConnection {
  /** Resolves once the socket has closed, for whatever reason. */
  readonly closed: Promise<void>;
  #input = '';
  #isClosed = false;
  readonly #readers: { resolve(frame: Frame): void; reject(error: Error): void }[] = [];

  private constructor(readonly socket: Socket) {
    socket.setEncoding('latin1');
    socket.on('data', (text: string) => {
      this.#input += text;
      this.#serveReaders();
    });
    // Readers learn of a failure from the close that follows it.
    socket.on('error', () => {});
    this.closed = new Promise((resolve) => {
      socket.on('close', () => {
        this.#isClosed = true;
        this.#serveReaders();
        resolve();
      });
    });
  }

  static async open(server: { url: string }, protocol: 2 | 3 = 2): Promise<RawConnection> {
    const { hostname, port, protocol: scheme } = new URL(server.url);
    const address = { host: hostname, port: Number(port), noDelay: true };
    // The suite's certificates are self-signed.
    const socket =
      scheme === 'rediss:' ? connectTls({ ...address, rejectUnauthorized: false }) : connect(address);
    await once(socket, 'connect');
    const connection = new RawConnection(socket);
    if (protocol === 3) await connection.call('HELLO', 3);
    return connection;
  }

  writeBytes(bytes: string): void {
    this.socket.write(bytes, 'latin1');
  }

  /** Sends a request without reading its reply. */
  send(...args: (string | number)[]): void {
    this.writeBytes(encodeRequest(args));
  }

  readFrame(): Promise<Frame> {
    return new Promise((resolve, reject) => {
      this.#readers.push({ resolve, reject });
      this.#serveReaders();
    });
  }

  async read(): Promise<Plain> {
    return plain(await this.readFrame());
  }

  call(...args: (string | number)[]): Promise<Plain> {
    this.send(...args);
    return this.read();
  }

  close(): Promise<void> {
    this.socket.destroy();
    return this.closed;
  }

  #serveReaders(): void {
    while (this.#readers.length > 0) {
      const parsed = parseFrame(this.#input, 0);
      if (parsed) {
        this.#input = this.#input.slice(parsed[1]);
        this.#readers.shift()?.resolve(parsed[0]);
      } else if (this.#isClosed) {
        this.#readers.shift()?.reject(new Error('The connection closed before a reply came.'));
      } else {
        return;
      }
    }
  }
}
