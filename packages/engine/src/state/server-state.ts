import { randomBytes } from 'node:crypto';
import type { Clock } from '../keyspace/clock';
import type { Storage } from '../keyspace/journal';
import { Keyspace } from '../keyspace/keyspace';
import { Meter } from '../keyspace/meter';
import { Notifier } from '../keyspace/notifications';
import type { ReplyError } from '../protocol/reply';
import type { Client, ClientHost } from './client';
import type { CommandSpec, CommandTable } from './command-spec';
import { type Config, defaultConfig } from './config';
import { Pause } from './pause';
import { PubSub } from './pubsub';
import { SlowLog } from './slow-log';
import { Stats } from './stats';
import { Tracker } from './tracking';
import type { User } from './user';

/** The Redis release whose replies the engine gives. */
export const REDIS_VERSION = '8.8.0';

/** One server without its sockets: everything that clients share. `C` is the type of its commands. */
export class ServerState<C extends CommandSpec = CommandSpec> implements ClientHost {
  readonly runId = randomBytes(20).toString('hex');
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
  currentClient: Client | undefined;
  stats = new Stats();
  /** Present while `maxmemory` is set. */
  meter: Meter | undefined;
  /** Present in an engine with a folder. */
  storage: Storage | undefined;
  /** Present while a script has run past `busy-reply-threshold`, with what other clients are told. */
  busy: { client: Client; refusal: ReplyError } | undefined;
  /** Scripting's figures for INFO, once it is in use. */
  scriptInfo: (() => Record<string, number>) | undefined;
  lastClientId = 0;
  /** Whether other machines can connect, in which case the password must stay. */
  exposed = false;

  constructor(
    readonly commands: CommandTable<C>,
    clock: Clock,
  ) {
    const notifier = new Notifier((channel, message) => this.pubsub.publish(channel, message));
    this.keyspace = new Keyspace(clock, notifier);
    this.pause = new Pause(this.keyspace);
  }

  configure(changes: Partial<Config>): void {
    Object.assign(this.config, changes);
    this.keyspace.notifier.configure(this.config['notify-keyspace-events']);
    this.tracker.trim();
    const { observers, databases } = this.keyspace;
    if (this.meter) observers.delete(this.meter);
    this.meter = this.config.maxmemory > 0 ? (this.meter ?? new Meter(databases)) : undefined;
    if (this.meter) observers.add(this.meter);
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
    this.keyspace.stop();
  }
}
