import type { Database } from '../keyspace/database';
import type { Keyspace } from '../keyspace/keyspace';
import { Watch } from '../keyspace/watch';
import { Frames, type Protocol, type Reply } from '../protocol/reply';
import type { BlockedCommand } from './blocking';
import type { Args, CommandSpec } from './command-spec';
import type { Config } from './config';
import { type PubSub, Subscriptions } from './pubsub';
import type { User } from './user';

/** The other end of a client: a socket, a script or a log being replayed. */
export interface Peer {
  readonly address: string;
  readonly localAddress: string;
  send(reply: Reply): void;
  /** The client has stopped waiting, and takes requests again. */
  resume(): void;
  /** Ends the connection once what was sent has been written. */
  close(): void;
}

export class Transaction<C extends CommandSpec = CommandSpec> {
  readonly queue: [C, Args][] = [];
  bytes = 0;
  /** What running the queue may add to Node's heap. */
  heapBytes = 0;
  /** A command was refused while queueing, so EXEC must run none. */
  aborted = false;

  abort(): void {
    this.aborted = true;
    this.queue.length = this.bytes = this.heapBytes = 0;
  }
}

/** One client's CLIENT TRACKING settings. */
export interface Tracking {
  mode: 'bcast' | 'optin' | 'optout' | undefined;
  prefixes: string[];
  noLoop: boolean;
  /** The client that gets the messages, if not this one. */
  redirect: Client | undefined;
  /** CLIENT CACHING has made the next command an exception to the mode. */
  excepted: boolean;
}

/** What a client needs of its server. */
export interface ClientHost {
  readonly config: Config;
  readonly keyspace: Keyspace;
  readonly pubsub: PubSub;
  /** The client whose request is running. */
  readonly currentClient: Client | undefined;
  lastClientId: number;
  disconnect(client: Client): void;
}

/** One client's state. */
export class Client {
  readonly id: number;
  createdAt: number;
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
  /** ASKING: the next command or transaction may use a slot that this node is importing. */
  asking = false;
  /** READONLY: a cluster replica serves this client's reads. */
  readsFromReplica = false;
  /** The replication offset after this client's last write, which WAIT waits for. */
  writeOffset = 0;
  /** How many of the next requests get no reply (CLIENT REPLY). */
  silentFor = 0;
  /** False inside EXEC and scripts, where blocking commands answer at once. */
  canBlock = true;
  closeAfterReply = false;
  closed = false;
  transaction: Transaction | undefined;
  waiter: BlockedCommand | undefined;
  /**
   * A request to submit again later. CLIENT PAUSE holds it back or, while `preparing`, its command's
   * `prepare` or the suspension of its script does.
   */
  postponed: Args | undefined;
  preparing = false;
  lastCommand: CommandSpec | undefined;
  lastActiveAt: number;
  #deferred: Reply[] | undefined;

  constructor(
    readonly server: ClientHost,
    readonly peer: Peer,
  ) {
    this.id = ++server.lastClientId;
    this.createdAt = this.lastActiveAt = server.keyspace.clock.now();
    this.db = server.keyspace.databases[0] as Database;
    this.authenticated = server.config.requirepass === '';
    this.subscriptions = new Subscriptions(server.pubsub, this);
  }

  get now(): number {
    return this.server.keyspace.now;
  }

  get takesRequests(): boolean {
    return !this.waiter && !this.postponed && !this.closed;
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
    if (this.asking && !this.transaction && this.lastCommand?.name !== 'asking') this.asking = false;
    if (this.closeAfterReply) this.close();
  }

  /** Sends an unrequested message. One that the client's own command caused follows that command's reply. */
  deliver(message: Reply): void {
    if (this.server.currentClient !== this) {
      this.peer.send(message);
      return;
    }
    this.#deferred ??= [];
    this.#deferred.push(message);
  }

  /** Closes this client on the order of `caller`, who still gets its reply. */
  kill(caller: Client): void {
    if (this === caller) this.closeAfterReply = true;
    else this.close();
  }

  close(): void {
    this.server.disconnect(this);
  }
}
