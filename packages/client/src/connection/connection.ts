import type { Socket } from 'node:net';
import { Deadline } from '../deadline';
import { reportConnection } from '../diagnostics';
import { ConnectionError, ProtocolError, TimeoutError } from '../errors';
import { Decoder, type ReplySink } from '../resp/decoder';
import type { Decoding, Reply } from '../resp/types';
import { LostConnectionError } from '../retry';
import { wallClock } from '../timers';
import { type ConnectionOwner, NO_RESENDS, type PushSink, type Supervisor } from './owner';
import { decodeRead, nextReadBuffer } from './read-buffer';
import type { Request } from './request';
import { RequestWriter } from './request-writer';
import { Session } from './session';
import { type Monitored, SilenceMonitor } from './silence-monitor';
import {
  type Address,
  closeSocket,
  connectHint,
  formatAddress,
  openSocket,
  type SocketSettings,
} from './socket';

/** The server sends nothing while it runs a transaction, so a long transaction is allowed more silence. */
const COMMANDS_PER_SILENT_MS = 100;
/** How long a connection that is being given up waits for a reply that may be on its way. */
const LAST_REPLY_WAIT = 250;
/** A request this large can be on its way for long, in buffers that the client cannot see into. */
const LARGE_REQUEST = 32 * 1024;

export interface ConnectionSettings extends SocketSettings {
  readonly connectTimeout: number;
  readonly silenceTimeout: number;
  readonly maxReplySize: number;
  /** Writes a lone request during its call, for callers that go on with other work in the same tick. */
  readonly writesAtOnce?: boolean;
}

/**
 * - `retiring`: starts no further request, and closes once those under way are answered.
 * - `suspended`: was silent for too long. It writes nothing more, but late replies still reach their requests.
 */
type State = 'connecting' | 'ready' | 'retiring' | 'suspended' | 'closed';

/** One socket and the replies that it owes. It is never revived. */
export class Connection implements ReplySink, Monitored {
  readonly address: string;
  readonly session: Session = new Session();
  readonly #server: Address;
  readonly #settings: ConnectionSettings;
  readonly #supervisor: Supervisor;
  readonly #socket: Socket;
  readonly #writer: RequestWriter;
  readonly #decoder: Decoder;
  readonly #monitor: SilenceMonitor;
  #state: State = 'connecting';
  #owner: ConnectionOwner = NO_RESENDS;
  #pushSink: PushSink | undefined;
  #failure: Error | undefined;
  /** When the socket last gave bytes, or began to take them. */
  #activeAt = wallClock();
  /**
   * When the connection was last known to work. A reply may have waited while the process was frozen, so this
   * is the time of the activity before the latest read.
   */
  #aliveAt = this.#activeAt;
  #hasUnflushed = false;
  /** Silence that is excused while a large request is on its way; undefined until the server was asked. */
  #uploadTime: number | undefined;
  /** The server has said, on another connection, that the oldest request is not blocked. */
  #hasStoppedBlocking = false;

  constructor(address: Address, settings: ConnectionSettings, supervisor: Supervisor) {
    this.address = formatAddress(address);
    this.#server = address;
    this.#settings = settings;
    this.#supervisor = supervisor;
    this.#decoder = new Decoder(this, settings.maxReplySize);
    this.#monitor = new SilenceMonitor(this, Math.min(settings.connectTimeout, settings.silenceTimeout));

    const onread = {
      buffer: () => nextReadBuffer(this.#decoder),
      callback: (size: number, buffer: Uint8Array) => this.#read(size, buffer),
    };
    const closedByPeer = (): void => this.destroy(this.#broken());
    this.#socket = openSocket(address, settings, onread, () => this.#writer.socketReady())
      .on('drain', () => this.#writer.socketReady())
      .on('error', (cause) => this.destroy(this.#broken(cause)))
      .on('end', closedByPeer)
      .on('close', closedByPeer);
    this.#writer = new RequestWriter(
      this.#socket,
      this,
      {
        progressed: () => {
          this.#activeAt = wallClock();
          this.#monitor.restart();
        },
        flushed: (isNoLongerCongested) => {
          this.#hasUnflushed = false;
          this.#passBarriers();
          if (isNoLongerCongested) this.#owner.writable?.();
        },
      },
      settings.writesAtOnce,
    );
    this.#monitor.restart();
  }

  /** Why it takes no more requests. */
  get failure(): Error | undefined {
    return this.#failure;
  }

  get isReady(): boolean {
    return this.#state === 'ready';
  }

  get isIdle(): boolean {
    return this.#writer.isEmpty;
  }

  /** True while it owes a reply other than the handshake's. */
  get isBusy(): boolean {
    return this.#state !== 'connecting' && !this.isIdle;
  }

  /** True if a request sent now would not have to wait in memory. */
  get isWritable(): boolean {
    return this.#state === 'ready' && !this.#writer.isCongested;
  }

  get isOverdue(): boolean {
    return this.#overdueBy(this.#monitor.silence) > 0;
  }

  /** Milliseconds since the connection was known to work, including any for which the process was frozen. */
  get unheardFor(): number {
    return wallClock() - this.#aliveAt;
  }

  /** True if a request sent now would share a write with an earlier one. */
  get hasUnflushed(): boolean {
    return this.#hasUnflushed;
  }

  /** This end of the socket, as a server that it reaches directly shows it. */
  get localAddress(): string {
    const { localAddress: host, localPort: port } = this.#socket;
    return host === undefined ? `${this.address}:0` : formatAddress({ host, port: port as number });
  }

  /** The handshake is over. */
  markReady(): void {
    this.#state = 'ready';
    reportConnection({ state: 'ready', address: this.address });
  }

  handTo(owner: ConnectionOwner): void {
    this.#owner = owner;
  }

  sendPushesTo(sink: PushSink): void {
    this.#pushSink = sink;
  }

  send(request: Request): void {
    request.server = this.#server;
    this.#hasUnflushed = true;
    if (this.#failure === undefined) this.#writer.add(request);
    else request.fail(this.#failure);
  }

  /** A request that the server is not blocking has its reply due, whatever its blocking time. */
  noteBlocking(isBlocked: boolean): void {
    if (!isBlocked && !this.#hasStoppedBlocking) this.#monitor.restart();
    this.#hasStoppedBlocking = !isBlocked;
  }

  /** Starts no further request, and closes once those under way are answered. */
  retire(reason: Error): void {
    this.retireAfterReply(reason);
    this.#closeIfRetired();
  }

  /** Like `retire`, from within `answered`: the connection stays open until that call has returned. */
  retireAfterReply(reason: Error): void {
    this.#failure ??= reason;
    if (this.#state === 'ready' || this.#state === 'connecting') this.#state = 'retiring';
    this.#writer.finish();
  }

  /** Ends the sending side. Redis then gives up a blocked command, and a reply under way still arrives. */
  hangUp(reason: Error): void {
    this.retire(reason);
    if (this.#state === 'closed') return;
    this.#socket.end();
    new Deadline(LAST_REPLY_WAIT, () => this.destroy(reason));
  }

  /** Hands over the unanswered requests. Until `destroy`, late replies still reach those that were sent. */
  suspend(reason: Error): Request[] {
    const { requests } = this.#writer;
    this.#state = 'suspended';
    this.#failure ??= reason;
    this.#writer.stop();
    return requests;
  }

  /** Resolves when no late reply is arriving on a suspended connection. */
  async lateReplies(): Promise<void> {
    for (let activeAt = 0; activeAt !== this.#activeAt && !this.isIdle; ) {
      activeAt = this.#activeAt;
      await new Promise((resolve) => new Deadline(LAST_REPLY_WAIT, resolve));
    }
  }

  destroy(error: Error): void {
    if (this.#state === 'closed') return;
    const { requests } = this.#writer;
    const hasWritesInDoubt = requests.some((request) => request.mayHaveWritten);
    this.#state = 'closed';
    this.#failure ??= error;
    this.#monitor.stop();
    this.#writer.clear();
    closeSocket(this.#socket, hasWritesInDoubt);
    reportConnection({ state: 'closed', address: this.address, error: this.#failure });
    this.#supervisor.closed(this, hasWritesInDoubt);
    this.#owner.closed(this.#failure, requests, this);
  }

  decoding(isPush: boolean): Decoding {
    const sink = this.#pushSink;
    if (sink !== undefined && (isPush || sink.isSubscriber)) return sink.decoding;
    return this.#writer.oldest?.decoding ?? 'text';
  }

  onPush(push: Reply[]): void {
    // RESP3 confirms a SUBSCRIBE with a push, and RESP2 sends messages as replies.
    if (this.#pushSink?.isSubscriber) this.onReply(push);
    else this.#pushSink?.take(push);
  }

  onReply(reply: Reply): void {
    const sink = this.#pushSink;
    if (this.#state === 'closed' || (sink?.isSubscriber && Array.isArray(reply) && sink.take(reply))) return;
    if (sink?.takeLine !== undefined && typeof reply === 'string' && sink.takeLine(reply)) return;
    const request = this.#writer.oldest;
    if (request === undefined) {
      // Redis speaks unasked only to say why it is closing the connection.
      if (reply instanceof Error) throw this.#broken(reply);
      throw new ProtocolError('The server sent a reply that answers no command.');
    }
    // Receiving can cancel the request, and that can close the connection.
    if (!request.receive(reply) || this.#writer.oldest !== request) return;
    this.#writer.removeOldest();
    this.#owner.answered(request, this);
    this.#passBarriers();
    this.#closeIfRetired();
  }

  onSilence(ms: number): void {
    if (this.#state === 'suspended') return;
    const overdue = this.#overdueBy(ms);
    const limit = this.#silenceLimit();
    if (overdue < limit + (this.#uploadTime ?? 0)) {
      if (overdue > 0) this.#supervisor.slow();
    } else if (this.#uploadTime === undefined && (this.#writer.oldest?.wireSize ?? 0) >= LARGE_REQUEST) {
      void this.#askAboutUpload();
    } else {
      const option = this.#state === 'connecting' ? 'connectTimeout' : 'silenceTimeout';
      const error = this.#broken(new TimeoutError(`no answer for ${limit} ms (${option})`));
      if (this.#state === 'ready' && this.#owner.silent) this.#owner.silent(error, this);
      else this.destroy(error);
    }
  }

  #silenceLimit(): number {
    const { connectTimeout, silenceTimeout } = this.#settings;
    if (this.#state === 'connecting') return connectTimeout;
    const request = this.#writer.oldest;
    // A long timeout says that a command is slow. A blocking command's own time is allowed for already.
    return Math.max(silenceTimeout, request?.blocksFor === 0 ? (request.settings.timeout ?? 0) : 0);
  }

  #overdueBy(silence: number): number {
    const request = this.#writer.oldest;
    if (request === undefined || this.#hasStoppedBlocking) return silence;
    return silence - request.blocksFor - Math.floor(request.size / COMMANDS_PER_SILENT_MS);
  }

  async #askAboutUpload(): Promise<void> {
    this.#uploadTime = Number.POSITIVE_INFINITY;
    const upload = await this.#supervisor.checkUpload(this, this.#writer.oldest?.wireSize ?? 0);
    if (this.#uploadTime === undefined || this.#state === 'closed') return;
    this.#uploadTime = upload === 'arriving' ? undefined : upload;
    if (upload === 'arriving') this.#monitor.restart();
  }

  #closeIfRetired(): void {
    if (this.#state === 'retiring' && this.#writer.oldest === undefined) this.destroy(this.#failure as Error);
  }

  /** A barrier has no reply, so it is answered as soon as it is the oldest request. */
  #passBarriers(): void {
    const writer = this.#writer;
    for (let request = writer.oldest; request?.wireSize === 0; request = writer.oldest) {
      writer.removeOldest();
      this.#owner.answered(request, this);
    }
  }

  #read(size: number, buffer: Uint8Array): boolean {
    this.#aliveAt = this.#activeAt;
    this.#activeAt = wallClock();
    this.#uploadTime = undefined;
    this.#hasStoppedBlocking = false;
    this.#monitor.restart();
    try {
      decodeRead(this.#decoder, buffer, size);
    } catch (thrown) {
      const error =
        thrown instanceof ConnectionError
          ? thrown
          : new ProtocolError(`A reply could not be read: ${(thrown as Error).message}`, thrown);
      // Sent again, the request that drew this reply would break the next connection too.
      if (error instanceof ProtocolError) this.#writer.oldest?.fail(error);
      this.destroy(error);
    }
    if (this.#writer.isCongested) this.#writer.flush();
    return true;
  }

  #broken(cause?: Error): ConnectionError {
    const isConnecting = this.#state === 'connecting';
    const what = `${isConnecting ? 'Could not connect to' : 'Lost the connection to'} ${this.address}`;
    const code = (cause as NodeJS.ErrnoException | undefined)?.code;
    // Node gives no message when every address of a host fails.
    const why = cause === undefined ? 'the server closed it' : cause.message.trim() || code;
    const hint = isConnecting ? connectHint(cause, this.#settings) : '';
    return new (isConnecting ? ConnectionError : LostConnectionError)(`${what}: ${why}.${hint}`, { cause });
  }
}
