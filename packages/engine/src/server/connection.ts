import type { Socket } from 'node:net';
import { encode } from '../protocol/encode';
import { type Reply, ReplyError } from '../protocol/reply';
import { RequestParser } from '../protocol/request-parser';
import { MAX_UNSENT_BYTES } from '../session/config';
import type { Hub } from '../session/hub';
import { type Peer, Session } from '../session/session';

/** Replies are written once for each read, or sooner when this many bytes have gathered. */
const WRITE_BYTES = 256 * 1024;

export const formatAddress = (host = '', port = 0): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;

/** A web page can make a browser post to a local port. The lines of its body must not run as commands. */
const isHttp = (name: string): boolean =>
  (name.length === 4 || name.length === 5) && /^(?:post|host:)$/i.test(name);

/** One client's socket. Whatever goes wrong here ends this connection and nothing else. */
export class Connection implements Peer {
  readonly address: string;
  readonly localAddress: string;
  readonly session: Session;
  readonly #socket: Socket;
  readonly #parser: RequestParser;
  #output = '';
  /** Whether `#pump` is running or about to, and so will write the output. */
  #pumping = false;
  /** The client is not reading its replies, so its requests wait. */
  #congested = false;

  constructor(hub: Hub, socket: Socket) {
    this.address = formatAddress(socket.remoteAddress, socket.remotePort);
    this.localAddress = formatAddress(socket.localAddress, socket.localPort);
    this.session = new Session(hub, this);
    this.#socket = socket;
    this.#parser = new RequestParser(this.session);
    hub.sessions.add(this.session);

    socket.on('data', (chunk: Buffer) => {
      if (this.session.closed) return;
      this.#parser.feed(chunk);
      this.#pump();
    });
    socket.on('drain', () => {
      if (!this.#congested) return;
      this.#congested = false;
      this.#pump();
    });
    socket.on('end', () => this.#pump());
    for (const event of ['error', 'close']) socket.on(event, () => this.session.close());
  }

  send(reply: Reply): void {
    try {
      this.#output += encode(reply, this.session.protocol);
    } catch {
      // The reply is longer than V8's longest string.
      this.#drop();
    }
    if (this.#output.length >= WRITE_BYTES) this.#flush();
    this.resume();
  }

  resume(): void {
    if (this.#pumping) return;
    this.#pumping = true;
    // A promise, because fake timers can replace nextTick and queueMicrotask.
    void Promise.resolve().then(() => this.#pump());
  }

  close(): void {
    this.#flush();
    // What the kernel has not taken is given up: a client that does not read must not keep its socket.
    if (this.#socket.writableLength > 0 && !this.session.closeAfterReply) this.#socket.destroy();
    else this.#socket.destroySoon();
  }

  #pump(): void {
    const { session } = this;
    const { gate, config } = session.hub;
    this.#pumping = true;
    try {
      const { postponed } = session;
      if (postponed && !session.closed && !session.preparing) {
        session.postponed = undefined;
        gate.submit(session, postponed);
      }
      while (session.takesRequests && !this.#congested) {
        const request = this.#parser.next();
        if (!request) break;
        if (isHttp(request[0] as string)) session.close();
        else gate.submit(session, request);
      }
    } catch (thrown) {
      if (thrown instanceof ReplyError) this.send(thrown);
      session.close();
    }
    this.#flush();
    this.#pumping = false;
    // A client that has hung up still gets what it sent run, unless that means waiting on others.
    if (this.#socket.readableEnded && !session.preparing) session.close();
    if (this.#parser.heldBytes + (session.transaction?.bytes ?? 0) > config['client-query-buffer-limit'])
      this.#drop();
  }

  /** The only place where bytes leave the engine. */
  #flush(): void {
    const output = this.#output;
    const socket = this.#socket;
    this.#output = '';
    if (output === '' || !socket.writable) return;
    socket.write(output, 'latin1');
    if (socket.writableLength <= MAX_UNSENT_BYTES) return;
    // Holding back requests stops replies, but not the messages of a subscriber or monitor.
    const { session } = this;
    if (session.subscriptions.size > 0 || session.hub.monitors.has(session)) this.#drop();
    else this.#congested = true;
  }

  #drop(): void {
    this.#socket.destroy();
    this.session.close();
  }
}
