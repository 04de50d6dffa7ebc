import { randomBytes } from 'node:crypto';
import type { Clock } from '../keyspace/clock';
import { Evictor } from '../keyspace/eviction';
import type { Storage } from '../keyspace/journal';
import { Keyspace } from '../keyspace/keyspace';
import { Meter } from '../keyspace/meter';
import { Notifier } from '../keyspace/notifications';
import type { ReplyError } from '../protocol/reply';
import type { Client, ClientHost } from './client';
import type { CommandSpec, CommandTable } from './command-spec';
import { type Config, defaultConfig } from './config';
import { IdleTimeout } from './idle-timeout';
import { Pause } from './pause';
import { PubSub } from './pubsub';
import { SlowLog } from './slow-log';
import { Stats } from './stats';
import { ALONE, type Topology } from './topology';
import { Tracker } from './tracking';
import type { User } from './user';

/** The Redis release whose replies the engine gives. */
export const REDIS_VERSION = '8.8.0';

export const randomId = (): string => randomBytes(20).toString('hex');

/** One server without its sockets: everything that clients share. `C` is the type of its commands. */
export class ServerState<C extends CommandSpec = CommandSpec> implements ClientHost {
  runId: string = randomId();
  readonly config: Config = defaultConfig();
  readonly pubsub = new PubSub();
  /** Connected clients. Those of scripts and log replay are not listed. */
  readonly clients = new Set<Client>();
  readonly monitors = new Set<Client>();
  /** ACL users besides `default`, who may do anything and whose password is `requirepass`. */
  readonly users = new Map<string, User>();
  readonly tracker: Tracker = new Tracker(this);
  readonly slowLog = new SlowLog();
  readonly keyspace: Keyspace;
  readonly pause: Pause;
  readonly idleTimeout: IdleTimeout;
  currentClient: Client | undefined;
  stats = new Stats();
  /** Present while `maxmemory` is set. */
  meter: Meter | undefined;
  #evictor: Evictor | undefined;
  /** Whether `maxmemory` was exceeded as the request began. Like Redis's, it holds for a whole transaction or script. */
  isFull = false;
  /** Whether the running request has written, or is an EXEC whose writes have been given room in the heap. */
  isUnderWay = false;
  /** The time and the count of changes at the last save, or else at the start. */
  lastSave: { at: number; changes: number };
  /** Present in an engine with a folder. */
  storage: Storage | undefined;
  /** Present while a script has run past `busy-reply-threshold`, with what other clients are told. */
  busy: { client: Client; refusal: ReplyError } | undefined;
  /** Scripting's figures for INFO, once it is in use. */
  scriptInfo: (() => Record<string, number>) | undefined;
  topology: Topology = ALONE;
  lastClientId = 0;
  /** How often a test has reset it. */
  resets = 0;
  /** Whether other machines can connect, in which case the password must stay. */
  exposed = false;

  constructor(
    readonly commands: CommandTable<C>,
    clock: Clock,
    /** The Redis release that it stands in for. */
    readonly version: string = REDIS_VERSION,
  ) {
    const notifier = new Notifier((channel, message) => this.pubsub.publish(channel, message));
    this.keyspace = new Keyspace(clock, notifier);
    this.pause = new Pause(this.keyspace);
    this.idleTimeout = new IdleTimeout(this, clock);
    this.lastSave = { at: this.keyspace.now, changes: 0 };
  }

  configure(changes: Partial<Config>): void {
    Object.assign(this.config, changes);
    this.keyspace.notifier.configure(this.config['notify-keyspace-events']);
    this.tracker.trim();
    const { observers, databases } = this.keyspace;
    if (this.meter) observers.delete(this.meter);
    this.meter = this.config.maxmemory > 0 ? (this.meter ?? new Meter(databases)) : undefined;
    if (this.meter) observers.add(this.meter);
    const policy = this.config['maxmemory-policy'];
    this.#evictor =
      this.meter && policy !== 'noeviction' ? new Evictor(databases, this.meter, policy) : undefined;
    this.idleTimeout.stop();
    this.idleTimeout.watch();
  }

  /** Before each request, as in Redis: makes room under `maxmemory`, and notes whether that failed. */
  checkMemory(): void {
    this.evict();
    this.isFull = this.meter !== undefined && this.meter.total() > this.config.maxmemory;
  }

  /** Makes room under `maxmemory`, as far as the policy allows. */
  evict(): void {
    const { keyspace } = this;
    if (!this.#evictor || keyspace.paused || keyspace.isReplica || this.busy || this.storage?.refusal) return;
    this.#evictor.evictDownTo(this.config.maxmemory);
    keyspace.journal?.commit();
  }

  /** Takes a client out of every mode that ties it to shared state. */
  detach(client: Client): void {
    client.transaction = undefined;
    client.watch.clear();
    client.subscriptions.clear();
    this.monitors.delete(client);
    this.tracker.stop(client);
  }

  disconnect(client: Client): void {
    if (client.closed) return;
    client.closed = true;
    client.waiter?.cancel();
    this.detach(client);
    this.clients.delete(client);
    client.peer.close();
  }

  close(): void {
    for (const client of this.clients) client.close();
    this.pause.end();
    this.idleTimeout.stop();
    this.keyspace.stop();
  }
}
