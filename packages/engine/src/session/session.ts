import type { Database } from '../keyspace/database';
import type { Journal } from '../keyspace/journal';
import { Watch } from '../keyspace/watch';
import { Frames, type Protocol, type Reply } from '../protocol/reply';
import { type Args, Block, type Command } from './command';
import type { Hub } from './hub';
import { Subscriptions } from './pubsub';
import type { Tracking } from './tracking';
import type { User } from './user';
import type { Waiter } from './waiter';

/** The other end of a session: a socket, a script or a log being replayed. */
export interface Peer {
  readonly address: string;
  readonly localAddress: string;
  send(reply: Reply): void;
  /** The session has stopped waiting, and takes requests again. */
  resume(): void;
  /** Ends the connection once what was sent has been written. */
  close(): void;
}

export class Transaction {
  readonly queue: [Command, Args][] = [];
  bytes = 0;
  /** A command was refused while queueing, so EXEC must run none. */
  aborted = false;
}

/** One client's state, and each handler's way to everything else. */
export class Session {
  readonly id: number;
  readonly createdAt: number;
  readonly watch = new Watch();
  readonly subscriptions: Subscriptions;
  db: Database;
  protocol: Protocol = 2;
  authenticated: boolean;
  /** Undefined for the default user. */
  user: User | undefined;
  tracking: Tracking | undefined;
  name = '';
  libraryName = '';
  libraryVersion = '';
  noTouch = false;
  noEvict = false;
  /** How many of the next requests get no reply (CLIENT REPLY). */
  silentFor = 0;
  /** False inside EXEC and scripts, where blocking commands answer at once. */
  canBlock = true;
  closeAfterReply = false;
  closed = false;
  transaction: Transaction | undefined;
  waiter: Waiter | undefined;
  /** A request held back by CLIENT PAUSE or, while `preparing`, by its command's `prepare`. */
  postponed: Args | undefined;
  preparing = false;
  lastCommand: Command | undefined;
  lastActiveAt: number;
  #deferred: Reply[] | undefined;

  constructor(
    readonly hub: Hub,
    readonly peer: Peer,
  ) {
    this.id = ++hub.lastSessionId;
    this.createdAt = this.lastActiveAt = hub.keyspace.clock.now();
    this.db = hub.keyspace.databases[0] as Database;
    this.authenticated = hub.config.requirepass === '';
    this.subscriptions = new Subscriptions(hub.pubsub, this);
  }

  get now(): number {
    return this.hub.keyspace.now;
  }

  get journal(): Journal | undefined {
    return this.hub.keyspace.journal;
  }

  get maxBulkBytes(): number {
    return this.hub.config['proto-max-bulk-len'];
  }

  get takesRequests(): boolean {
    return !this.waiter && !this.postponed && !this.closed;
  }

  /** Waits, or where waiting is not allowed answers as on a timeout. */
  block(options: Block['options']): Reply | Block {
    return this.canBlock ? new Block(options) : options.timeoutReply;
  }

  /** Answers the current request. */
  reply(reply: Reply): void {
    // Confirmations of subscriptions are pushes, which CLIENT REPLY does not silence.
    if (this.silentFor === 0 || reply instanceof Frames) this.peer.send(reply);
    if (this.silentFor > 0) this.silentFor--;
    if (this.#deferred) {
      for (const message of this.#deferred) this.peer.send(message);
      this.#deferred = undefined;
    }
    if (this.tracking && !this.transaction && this.lastCommand?.name !== 'client|caching')
      this.tracking.excepted = false;
    if (this.closeAfterReply) this.close();
  }

  /** Sends an unrequested message. One that the client's own command caused follows that command's reply. */
  deliver(message: Reply): void {
    if (this.hub.gate.current !== this) {
      this.peer.send(message);
      return;
    }
    this.#deferred ??= [];
    this.#deferred.push(message);
  }

  /** Leaves every mode that ties the session to shared state. */
  detach(): void {
    this.transaction = undefined;
    this.watch.clear();
    this.subscriptions.clear();
    this.hub.monitors.delete(this);
    this.hub.tracker.stop(this);
  }

  /** Closes this session on a client's order. The client that gave it still gets its reply. */
  kill(caller: Session): void {
    if (this === caller) this.closeAfterReply = true;
    else this.close();
  }

  close(): void {
    if (this.closed) return;
    this.closed = true;
    this.waiter?.cancel();
    this.detach();
    this.hub.sessions.delete(this);
    this.peer.close();
  }
}
