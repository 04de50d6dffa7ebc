import type { Socket } from 'node:net';
import Denque from 'denque';
import { PLAIN } from '../commands/command';
import { type ConnectionEvent, connectionChannel } from '../diagnostics';
import { ConnectionError, ProtocolError, type ReplyError, TimeoutError } from '../errors';
import { Decoder, type ReplySink } from '../resp/decoder';
import { Encoder } from '../resp/encoder';
import type { Decoding, Reply } from '../resp/types';
import { nextTick, setImmediate, setTimeout } from '../timers';
import { CommandRequest } from './command-request';
import { ignore, ownQuery } from './direct';
import { MultiRequest } from './multi-request';
import { decodeRead, nextReadBuffer } from './read-buffer';
import type { Request, Wire } from './request';
import { ScriptCache } from './script-cache';
import { type Address, connectHint, formatAddress, openSocket, type SocketSettings } from './socket';
import { Watchdog, type Watched } from './watchdog';

/** Writing before the tick ends lets the server work while the client prepares more. */
const COMMANDS_PER_WRITE = 32;
const BYTES_PER_WRITE = 8 * 1024;
/** A few long commands are quick to encode, and a write for each would cost more than they do. */
const MAX_WRITE = 48 * 1024;
/** A server that reads as fast as this writes would otherwise keep the event loop here. */
const MAX_BURST = 4 * 1024 * 1024;
/** A transaction runs in silence, for a time that grows with its length. */
const COMMANDS_PER_SILENT_MS = 100;
/** How long a connection that has hung up waits for a reply that may be on its way. */
const HANG_UP_GRACE = 250;

const ASKING = ownQuery('ASKING');

export interface ConnectionSettings extends SocketSettings {
  readonly connectTimeout: number;
  readonly silenceTimeout: number;
  readonly maxReplySize: number;
}

export interface ConnectionOwner {
  /** A request has all its replies. The owner completes it, or sends it elsewhere. */
  answered(request: Request, connection: Connection): void;
  /** Called once. The owner fails or resends the `unfinished` requests, which are in order. */
  closed(error: Error, unfinished: Request[], connection: Connection): void;
}

/** Follows a connection for its whole life, whoever owns it. */
export interface Supervisor {
  /** A reply is overdue, though not yet by enough to give up. */
  slow(): void;
  gone(): void;
}

/** Sees replies before the requests do. For subscribers, whose messages answer no request. */
export interface Listener {
  readonly binary: boolean;
  /** True if it took the reply. */
  take(reply: Reply): boolean;
}

/** One socket and the queue of replies it owes. It is never revived. */
export class Connection implements ReplySink, Watched, Wire {
  readonly address: string;
  readonly encoder = new Encoder();
  readonly scripts = new ScriptCache();
  multiRefusal: ReplyError | undefined;
  owner: ConnectionOwner;
  listener: Listener | undefined;
  /** Why it takes no more requests. */
  failure: Error | undefined;

  readonly #settings: ConnectionSettings;
  readonly #supervisor: Supervisor;
  readonly #socket: Socket;
  readonly #decoder: Decoder;
  readonly #watchdog: Watchdog;
  readonly #unsent = new Denque<Request>();
  readonly #sent = new Denque<Request>();
  /** The last of `#sent`, while only part of it is encoded. */
  #halfEncoded: Request | undefined;
  /** Stands in the reply queue for each ASKING. */
  #asking: CommandRequest | undefined;
  #unflushed = 0;
  #flushPlanned = false;
  #writable = false;
  #ready = false;
  #closed = false;

  constructor(
    address: Address,
    settings: ConnectionSettings,
    owner: ConnectionOwner,
    supervisor: Supervisor,
  ) {
    this.address = formatAddress(address);
    this.owner = owner;
    this.#settings = settings;
    this.#supervisor = supervisor;
    this.#decoder = new Decoder(this, settings.maxReplySize);
    this.#watchdog = new Watchdog(this, Math.min(settings.connectTimeout, settings.silenceTimeout));
    this.#watchdog.restart();

    const onread = {
      buffer: () => nextReadBuffer(this.#decoder),
      callback: (size: number, buffer: Uint8Array) => this.#read(size, buffer),
    };
    this.#socket = openSocket(address, settings, onread, this.#resume)
      .on('drain', this.#resume)
      .on('error', (cause) => this.destroy(this.#broken(cause)))
      .on('close', () => this.destroy(this.#broken()));
  }

  get isIdle(): boolean {
    return this.#sent.isEmpty() && this.#unsent.isEmpty();
  }

  /** True while it owes a reply other than the handshake's. */
  get isBusy(): boolean {
    return this.#ready && !this.isIdle;
  }

  get isOverdue(): boolean {
    return this.#overdueBy(this.#watchdog.silence) > 0;
  }

  /** The handshake is over. */
  markReady(): void {
    this.#ready = true;
    this.#report('ready');
  }

  send(request: Request): void {
    if (this.failure !== undefined) {
      request.fail(this.failure);
      return;
    }
    this.#unsent.push(request);
    this.#unflushed += request.weight;
    if (this.#unflushed >= COMMANDS_PER_WRITE) {
      this.#flush();
    } else if (!this.#flushPlanned) {
      this.#flushPlanned = true;
      nextTick(this.#plannedFlush);
    }
  }

  /** Starts no further request, and closes once those under way are answered. */
  retire(reason: Error): void {
    this.failure ??= reason;
    if (this.#sent.isEmpty()) this.destroy(reason);
  }

  /** Ends the sending side. Redis then gives up a blocked command, and a reply under way still arrives. */
  hangUp(reason: Error): void {
    this.retire(reason);
    if (this.#closed) return;
    this.#socket.end();
    setTimeout(() => this.destroy(reason), HANG_UP_GRACE).unref();
  }

  destroy(error: Error): void {
    if (this.#closed) return;
    this.#closed = true;
    this.#writable = false;
    this.failure ??= error;
    this.#watchdog.stop();
    this.#socket.destroy();
    const unfinished = this.#sent.toArray().concat(this.#unsent.toArray());
    this.#sent.clear();
    this.#unsent.clear();
    this.#report('closed', this.failure);
    this.#supervisor.gone();
    this.owner.closed(
      this.failure,
      unfinished.filter((request) => !request.settled),
      this,
    );
  }

  decoding(): Decoding {
    if (this.listener !== undefined) return this.listener.binary ? 'bytes' : 'text';
    return this.#sent.peekFront()?.decoding ?? 'text';
  }

  onReply(reply: Reply): void {
    if (this.#closed || this.listener?.take(reply)) return;
    const request = this.#sent.peekFront();
    if (request === undefined) {
      // Redis speaks unasked only to say why it is closing the connection.
      if (reply instanceof Error) throw this.#broken(reply);
      throw new ProtocolError('The server sent a reply that answers no command.');
    }
    if (!request.receive(reply, this)) return;
    this.#sent.shift();
    if (request.refusal !== undefined && request instanceof CommandRequest && request.missedScript) {
      request.rewind();
      this.send(request);
    } else if (request !== this.#asking) {
      this.owner.answered(request, this);
    }
    if (this.failure !== undefined) this.retire(this.failure);
  }

  onSilence(ms: number): void {
    const { connectTimeout, silenceTimeout } = this.#settings;
    const overdue = this.#overdueBy(ms);
    const patience = this.#sent.peekFront()?.settings.timeout ?? 0;
    const limit = this.#ready ? Math.max(silenceTimeout, patience) : connectTimeout;
    if (overdue >= limit) {
      const option = this.#ready ? 'silenceTimeout' : 'connectTimeout';
      this.destroy(this.#broken(new TimeoutError(`no answer for ${limit} ms (${option})`)));
    } else if (overdue > 0) {
      this.#supervisor.slow();
    }
  }

  #overdueBy(silence: number): number {
    const request = this.#sent.peekFront();
    return request
      ? silence - request.blocksFor - Math.floor(request.size / COMMANDS_PER_SILENT_MS)
      : silence;
  }

  readonly #resume = (): void => {
    if (this.#writable || this.#closed) return;
    this.#writable = this.#watchdog.heard = true;
    this.#flush();
  };

  readonly #plannedFlush = (): void => {
    this.#flushPlanned = false;
    this.#flush();
  };

  #flush(): void {
    this.#unflushed = 0;
    const { encoder } = this;
    const socket = this.#socket;
    for (let written = 0; this.#writable; ) {
      if (socket.writableLength === 0) encoder.recycle();
      this.#encode();
      const piece = encoder.take();
      if (piece === undefined) return;
      socket.write(piece);
      written += piece.length;
      if (socket.writableLength >= socket.writableHighWaterMark) {
        this.#writable = false;
      } else if (written >= MAX_BURST) {
        this.#writable = false;
        setImmediate(this.#resume);
      }
    }
  }

  #encode(): void {
    const { encoder } = this;
    for (let commands = 0; encoder.size < (commands < COMMANDS_PER_WRITE ? MAX_WRITE : BYTES_PER_WRITE); ) {
      const request = this.#halfEncoded ?? this.#nextUnsent();
      if (request === undefined) return;
      commands += request.size;
      this.#halfEncoded = request.write(this, encoder.size + BYTES_PER_WRITE) ? undefined : request;
    }
  }

  #nextUnsent(): Request | undefined {
    while (this.failure === undefined) {
      const request = this.#unsent.shift();
      if (request === undefined) break;
      if (this.multiRefusal !== undefined && request instanceof MultiRequest)
        request.refuse(this.multiRefusal);
      // A dropped transaction still goes, emptied: it ends the watches, and learns if MULTI is allowed again.
      if (request.settled && !(request instanceof MultiRequest)) continue;
      if (request.needsAsking) this.#writeAsking();
      request.wasSent = true;
      if (this.#sent.push(request) === 1) this.#watchdog.restart();
      return request;
    }
    return undefined;
  }

  #writeAsking(): void {
    this.#asking ??= new CommandRequest(ASKING, [], PLAIN, ignore, ignore);
    // Already settled, so that it is never sent again by itself.
    this.#asking.settled = true;
    this.#asking.write(this);
    if (this.#sent.push(this.#asking) === 1) this.#watchdog.restart();
  }

  #read(size: number, buffer: Uint8Array): boolean {
    this.#watchdog.heard = true;
    try {
      decodeRead(this.#decoder, buffer, size);
    } catch (thrown) {
      const error =
        thrown instanceof ConnectionError
          ? thrown
          : new ProtocolError(`A reply could not be read: ${(thrown as Error).message}`, thrown);
      // Sent again, the request that drew this reply would break the next connection too.
      if (error instanceof ProtocolError) this.#sent.peekFront()?.fail(error);
      this.destroy(error);
    }
    return true;
  }

  #broken(cause?: Error): ConnectionError {
    const what = this.#ready
      ? `Lost the connection to ${this.address}`
      : `Could not connect to ${this.address}`;
    const code = (cause as NodeJS.ErrnoException | undefined)?.code;
    // Node gives no message when every address of a host fails.
    const why = cause === undefined ? 'the server closed it' : cause.message.trim() || code;
    const hint = this.#ready ? '' : connectHint(cause, this.#settings);
    return new ConnectionError(`${what}: ${why}.${hint}`, { cause });
  }

  #report(state: ConnectionEvent['state'], error?: Error): void {
    if (connectionChannel.hasSubscribers) {
      connectionChannel.publish({ state, address: this.address, error } satisfies ConnectionEvent);
    }
  }
}
