import type { Socket } from 'node:net';
import { submit } from '../execution/command-executor';
import type { Command } from '../execution/session';
import { Session } from '../execution/session';
import { setImmediate } from '../keyspace/clock';
import { storeOf } from '../persistence/commands';
import type { Store } from '../persistence/store';
import { encode } from '../protocol/encode';
import { NO_REPLY, type Reply, ReplyError } from '../protocol/reply';
import { RequestParser } from '../protocol/request-parser';
import type { Peer } from '../state/client';
import { MAX_UNSENT_BYTES } from '../state/config';
import { HEAP_FULL, reserveHeap } from '../state/heap';
import type { ServerState } from '../state/server-state';
import { isPush, UnstoredOutput } from './unstored-output';

/** Replies are written once in a turn of the event loop, or sooner when this many bytes have gathered. */
const WRITE_BYTES = 256 * 1024;

const MANY_ARGUMENTS = 10_000;
const ARGUMENT_HEAP_BYTES = 32;

export const formatAddress = (host = '', port = 0): string =>
  `${host.includes(':') ? `[${host}]` : host}:${port}`;

/** A web page can make a browser post to a local port. The lines of its body must not run as commands. */
const isHttp = (name: string): boolean =>
  (name.length === 4 || name.length === 5) && /^(?:post|host:)$/i.test(name);

/** Gets the first look at each request while `isActive`. */
export interface Interceptor {
  readonly isActive: boolean;
  /** Whether it has taken the request over. */
  intercept(connection: Connection, request: readonly string[]): boolean;
}

/** One client's socket. Whatever goes wrong here ends this connection and nothing else. */
export class Connection implements Peer {
  readonly address: string;
  readonly localAddress: string;
  readonly session: Session;
  /** Called once, just before the next reply is sent. */
  beforeReply: ((reply: Reply) => void) | undefined;
  readonly #socket: Socket;
  readonly #parser: RequestParser;
  readonly #interceptor: Interceptor | undefined;
  readonly #store: Store | undefined;
  #unstored: UnstoredOutput | undefined;
  /** The database that was selected at the last reply. */
  #db = 0;
  #output = '';
  /** Whether `#pump` is running or about to, and so will write the output. */
  #pumping = false;
  /** The client is not reading its replies, so its requests wait. */
  #congested = false;
  /** Tracking's invalidations keep coming to a congested client, so they have a limit of their own. */
  #bytesPushedWhileCongested = 0;
  /** How many `holdRequests` calls are still waiting. While any is, no request is taken. */
  #holds = 0;
  /** How many `holdOutput` calls are still waiting. */
  #outputHolds = 0;
  #isFlushPlanned = false;

  constructor(server: ServerState<Command>, socket: Socket, interceptor?: Interceptor) {
    this.address = formatAddress(socket.remoteAddress, socket.remotePort);
    this.localAddress = formatAddress(socket.localAddress, socket.localPort);
    this.session = new Session(server, this);
    this.#socket = socket;
    this.#parser = new RequestParser(this.session);
    this.#interceptor = interceptor;
    this.#store = storeOf(server);
    server.clients.add(this.session);
    server.idleTimeout.watch();

    socket.on('data', (chunk: Buffer) => {
      if (this.session.closed) return;
      this.#parser.feed(chunk);
      this.#pump();
    });
    socket.on('drain', () => {
      if (!this.#congested) return;
      this.#congested = false;
      this.#bytesPushedWhileCongested = 0;
      this.#pump();
    });
    socket.on('end', () => this.#pump());
    for (const event of ['error', 'close']) socket.on(event, () => this.session.close());
  }

  send(reply: Reply): void {
    if (reply === NO_REPLY) return;
    const { beforeReply, session } = this;
    if (beforeReply && !isPush(reply)) {
      this.beforeReply = undefined;
      beforeReply(reply);
    }
    if (session.closed) return;
    session.server.idleTimeout.watch();
    try {
      const text = encode(reply, session.protocol);
      if (this.#store) this.#sendOnceStored(this.#store, text, reply);
      else this.#output += text;
      if (this.#congested && isPush(reply)) this.#bytesPushedWhileCongested += text.length;
    } catch {
      // The reply is longer than V8's longest string.
      this.#flush();
      this.#drop();
    }
    if (this.#bytesPushedWhileCongested > MAX_UNSENT_BYTES) this.#drop();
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
    if (this.#unstored) return;
    this.#outputHolds = 0;
    this.#flush();
    // What the kernel has not taken is given up: a client that does not read must not keep its socket.
    if (this.#socket.writableLength > 0 && !this.session.closeAfterReply) this.#socket.destroy();
    else this.#socket.destroySoon();
  }

  /** Takes no further request until the promise resolves. */
  async holdRequests(until: Promise<void>): Promise<void> {
    this.#holds++;
    await until;
    this.#holds--;
    this.resume();
  }

  /** Takes no further request, and sends no further output, until the promise resolves. */
  holdOutput(until: Promise<void>): void {
    this.#flush();
    this.#unstored?.markHold();
    this.#outputHolds++;
    void this.holdRequests(
      until.then(() => {
        this.#outputHolds--;
      }),
    );
  }

  #pump(): void {
    const { session } = this;
    const { config } = session.server;
    const interceptor = this.#interceptor;
    this.#pumping = true;
    try {
      const { postponed } = session;
      if (postponed && !session.closed && !session.preparing) {
        session.postponed = undefined;
        submit(session, postponed);
      }
      while (session.takesRequests && !this.#congested && !this.#isWaiting) {
        const request = this.#parser.next();
        if (!request) {
          const { heldArguments } = this.#parser;
          // One request can be too much for the heap before it is even whole.
          if (heldArguments > MANY_ARGUMENTS && !reserveHeap(heldArguments * ARGUMENT_HEAP_BYTES))
            throw HEAP_FULL;
          break;
        }
        if (isHttp(request[0] as string)) session.close();
        else if (!(interceptor?.isActive && interceptor.intercept(this, request))) submit(session, request);
      }
    } catch (thrown) {
      if (thrown instanceof ReplyError) this.send(thrown);
      session.close();
    }
    this.#flushSoon();
    this.#pumping = false;
    // The requests of a client that has hung up still run, up to one that blocks or is paused.
    if (this.#socket.readableEnded && !session.preparing && !this.#isWaiting) session.close();
    if (this.#parser.heldBytes + (session.transaction?.bytes ?? 0) > config['client-query-buffer-limit']) {
      this.#flush();
      this.#drop();
    }
  }

  get #isWaiting(): boolean {
    return this.#holds > 0 || (this.#unstored !== undefined && this.#unstored.size >= WRITE_BYTES);
  }

  /** Holds output until the file has the current group of writes. Reads and messages may show those too. */
  #sendOnceStored(store: Store, text: string, reply: Reply): void {
    if (!this.#unstored) {
      const unstored = new UnstoredOutput();
      this.#unstored = unstored;
      store.afterCommit((failure) => {
        this.#unstored = undefined;
        if (failure === 'unknown' || (failure && !unstored.canBeUndone)) return this.#drop();
        try {
          const { beforeHold, rest } = unstored.release(failure);
          this.#write(beforeHold);
          this.#output += rest;
        } catch {
          return this.#drop();
        }
        if (this.session.closed) this.close();
        else this.#flush();
        this.resume();
      });
    }
    const { db, lastCommand } = this.session;
    // This EXEC ran a SELECT. If it were reported as aborted, the client would be wrong about its database.
    if (db.index !== this.#db && lastCommand?.name === 'exec') this.#unstored.canBeUndone = false;
    this.#db = db.index;
    this.#unstored.add(text, reply, this.session);
  }

  /** As in Redis, replies wait until every ready socket is read, so that their clients are woken together. */
  #flushSoon(): void {
    if (this.#isFlushPlanned || this.#output === '') return;
    this.#isFlushPlanned = true;
    setImmediate(this.#plannedFlush);
  }

  readonly #plannedFlush = (): void => {
    this.#isFlushPlanned = false;
    this.#flush();
  };

  #flush(): void {
    const output = this.#output;
    const socket = this.#socket;
    const { session } = this;
    if (output === '') return;
    if (this.#outputHolds <= 0) {
      this.#output = '';
      this.#write(output);
    }
    if (socket.writableLength + this.#output.length <= MAX_UNSENT_BYTES) return;
    // Holding back requests stops replies, but not the messages of a subscriber or monitor.
    if (session.subscriptions.size > 0 || session.server.monitors.has(session)) this.#drop();
    else if (this.#outputHolds <= 0) this.#congested = true;
  }

  /** The only place where bytes leave the engine. */
  #write(text: string): void {
    if (text !== '' && this.#socket.writable) this.#socket.write(text, 'latin1');
  }

  #drop(): void {
    this.#socket.destroy();
    this.session.close();
  }
}
