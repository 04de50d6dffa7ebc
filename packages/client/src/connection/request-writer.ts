import type { Socket } from 'node:net';
import Denque from 'denque';
import { Encoder } from '../resp/encoder';
import { nextTick, setImmediate } from '../timers';
import type { Connection } from './connection';
import type { Request, Wire } from './request';
import type { Session } from './session';

/** Writing before the tick ends lets the server work while the client prepares more. */
const COMMANDS_PER_WRITE = 16;
/** While the server has much to do, fewer and larger writes save both sides time. */
const MAX_COMMANDS_PER_WRITE = 256;
const FEW_REQUESTS = 4;
const BYTES_PER_WRITE = 8 * 1024;
/** A few long commands are quick to encode, and a write for each would cost more than they do. */
const MAX_WRITE = 48 * 1024;
/** Small enough that a slow link shows progress between writes. */
const MAX_GATHERED_WRITE = 512 * 1024;
/** A server that reads as fast as this writes would otherwise keep the event loop here. */
const MAX_BURST = 4 * 1024 * 1024;
/** A peer can read without answering, and each unanswered request keeps its arguments in memory. */
const MAX_UNANSWERED_BYTES = 16 * 1024 * 1024;
const MAX_UNANSWERED_REQUESTS = 65_536;

export interface WriterEvents {
  /** A request was written while no reply was owed, or the socket took more bytes. */
  progressed(): void;
  /** After each round of writing. */
  flushed(isNoLongerCongested: boolean): void;
}

/** Encodes a connection's requests as fast as its socket takes them, and keeps them in order until answered. */
export class RequestWriter implements Wire {
  readonly encoder: Encoder = new Encoder();
  readonly session: Session;
  readonly connection: Connection;
  readonly #socket: Socket;
  readonly #events: WriterEvents;
  readonly #writesAtOnce: boolean;
  readonly #unsent = new Denque<Request>();
  readonly #sent = new Denque<Request>();
  /** The last of `#sent`, while only part of it is encoded. */
  #partial: Request | undefined;
  #unansweredBytes = 0;
  #unflushedWeight = 0;
  /** The most requests that were under way together since the connection was last idle. */
  #depth = 0;
  /** `finishing` starts no further request. */
  #state: 'open' | 'finishing' | 'stopped' = 'open';
  #isSocketReady = false;
  #isFlushPlanned = false;
  #hasNewReplies = false;
  #isCongested = false;

  constructor(socket: Socket, connection: Connection, events: WriterEvents, writesAtOnce = false) {
    this.#writesAtOnce = writesAtOnce;
    this.#socket = socket;
    this.connection = connection;
    this.session = connection.session;
    this.#events = events;
  }

  get isEmpty(): boolean {
    return this.#sent.isEmpty() && this.#unsent.isEmpty();
  }

  /** True when the last round of writing had to leave something waiting. */
  get isCongested(): boolean {
    return this.#isCongested;
  }

  /** The request that the next reply belongs to. */
  get oldest(): Request | undefined {
    return this.#sent.peekFront();
  }

  /** Every unanswered request, in order. */
  get requests(): Request[] {
    return this.#sent.toArray().concat(this.#unsent.toArray());
  }

  add(request: Request): void {
    const goesAtOnce = this.#writesAtOnce && this.#isAlone();
    this.#unsent.push(request);
    this.#unflushedWeight += request.weight;
    const enough = Math.min(Math.max(this.#sent.length >> 1, COMMANDS_PER_WRITE), MAX_COMMANDS_PER_WRITE);
    if (goesAtOnce || this.#unflushedWeight >= enough) {
      this.flush();
    } else if (!this.#isFlushPlanned) {
      this.#isFlushPlanned = true;
      // Calls that follow from replies come in one tick. Those of other events, such as HTTP requests, come one
      // by one, and while the server has work they can wait for the rest of the event loop's turn.
      if (this.#hasNewReplies || this.#sent.isEmpty()) nextTick(this.#plannedFlush);
      else setImmediate(this.#plannedFlush);
      this.#hasNewReplies = false;
    }
  }

  /** The oldest request is answered. */
  removeOldest(): void {
    const request = this.#sent.shift() as Request;
    this.#unansweredBytes -= request.wireSize;
    this.#hasNewReplies = true;
    if (request === this.#partial) this.#partial = undefined;
  }

  finish(): void {
    if (this.#state === 'open') this.#state = 'finishing';
  }

  /** Writes nothing more, and hands over the requests that it had not begun. */
  stop(): Request[] {
    this.#state = 'stopped';
    this.#isSocketReady = false;
    const unsent = this.#unsent.toArray();
    this.#unsent.clear();
    return unsent;
  }

  clear(): void {
    this.stop();
    this.#sent.clear();
  }

  readonly socketReady = (): void => {
    if (this.#isSocketReady || this.#state === 'stopped') return;
    this.#isSocketReady = true;
    this.#events.progressed();
    this.flush();
  };

  flush(): void {
    this.#unflushedWeight = 0;
    const { encoder } = this;
    const socket = this.#socket;
    for (let written = 0; this.#isSocketReady; ) {
      if (socket.writableLength === 0) encoder.recycle();
      this.#encode();
      if (encoder.size === 0) break;
      written += this.#writeSome();
      if (socket.writableLength >= socket.writableHighWaterMark) {
        this.#isSocketReady = false;
      } else if (written >= MAX_BURST) {
        this.#isSocketReady = false;
        setImmediate(this.socketReady);
      }
    }
    const wasCongested = this.#isCongested;
    this.#isCongested = !this.#isSocketReady || this.#partial !== undefined || !this.#unsent.isEmpty();
    this.#events.flushed(wasCongested && !this.#isCongested);
  }

  readonly #plannedFlush = (): void => {
    this.#isFlushPlanned = false;
    this.flush();
  };

  /** A large argument is a piece of its own, and goes in one system call with the framing around it. */
  #writeSome(): number {
    const { encoder } = this;
    const socket = this.#socket;
    const first = encoder.take() as Uint8Array;
    let written = first.length;
    if (encoder.size === 0) {
      socket.write(first);
      return written;
    }
    socket.cork();
    for (let piece: Uint8Array | undefined = first; piece !== undefined; ) {
      socket.write(piece);
      piece = written < MAX_GATHERED_WRITE ? encoder.take() : undefined;
      written += piece?.length ?? 0;
    }
    socket.uncork();
    return written;
  }

  /** True for a request on an idle connection that has lately had too few at a time to gain by gathering them. */
  #isAlone(): boolean {
    const ahead = this.#sent.length + this.#unsent.length;
    const isAlone = ahead === 0 && this.#depth < FEW_REQUESTS;
    this.#depth = ahead === 0 ? 0 : Math.max(this.#depth, ahead);
    return isAlone;
  }

  #encode(): void {
    const { encoder } = this;
    let { size } = encoder;
    for (let commands = 0; size < (commands < COMMANDS_PER_WRITE ? MAX_WRITE : BYTES_PER_WRITE); ) {
      const request = this.#partial ?? this.#startNext();
      if (request === undefined) return;
      commands += request.size;
      const progress = request.encode(this, size + BYTES_PER_WRITE);
      const added = encoder.size - size;
      size += added;
      request.wireSize += added;
      this.#unansweredBytes += added;
      this.#partial = progress === 'done' ? undefined : request;
      if (progress === 'awaiting-reply') return;
    }
  }

  #startNext(): Request | undefined {
    if (this.#state !== 'open' || this.#unansweredBytes >= MAX_UNANSWERED_BYTES) return undefined;
    if (this.#sent.length >= MAX_UNANSWERED_REQUESTS) return undefined;
    let request: Request | undefined;
    do {
      request = this.#unsent.shift();
      request?.checkSignals();
    } while (request?.isObsolete);
    if (request === undefined) return undefined;
    request.wireSize = 0;
    if (this.#sent.push(request) === 1) this.#events.progressed();
    return request;
  }
}
