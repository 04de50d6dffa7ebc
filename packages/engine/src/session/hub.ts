import { randomBytes } from 'node:crypto';
import type { Clock } from '../keyspace/clock';
import type { Storage } from '../keyspace/journal';
import { Keyspace } from '../keyspace/keyspace';
import { Meter } from '../keyspace/meter';
import { Notifier } from '../keyspace/notifications';
import type { ReplyError } from '../protocol/reply';
import type { CommandTable } from './command';
import { type Config, defaultConfig } from './config';
import { Gate } from './gate';
import { Pause } from './pause';
import { PubSub } from './pubsub';
import type { Session } from './session';
import { SlowLog } from './slow-log';
import { Stats } from './stats';
import { Tracker } from './tracking';
import type { User } from './user';

/** The Redis release whose replies the engine gives. */
export const REDIS_VERSION = '8.8.0';

/** One server without its sockets: everything that sessions share. */
export class Hub {
  readonly runId = randomBytes(20).toString('hex');
  readonly config: Config = defaultConfig();
  readonly pubsub = new PubSub();
  readonly gate: Gate = new Gate(this);
  /** Connected clients. Sessions of scripts and log replay are not listed. */
  readonly sessions = new Set<Session>();
  readonly monitors = new Set<Session>();
  /** ACL users besides `default`, who may do anything and whose password is `requirepass`. */
  readonly users = new Map<string, User>();
  readonly tracker: Tracker = new Tracker(this);
  readonly slowLog = new SlowLog();
  readonly keyspace: Keyspace;
  readonly pause: Pause;
  stats = new Stats();
  /** Present while `maxmemory` is set. */
  meter: Meter | undefined;
  /** Present in an engine with a folder. */
  storage: Storage | undefined;
  /** Present while a script has run past `busy-reply-threshold`, with what other clients are told. */
  busy: { session: Session; refusal: ReplyError } | undefined;
  /** Scripting's figures for INFO, once it is in use. */
  scriptInfo: (() => Record<string, number>) | undefined;
  lastSessionId = 0;
  /** Whether other machines can connect, in which case the password must stay. */
  exposed = false;

  constructor(
    readonly commands: CommandTable,
    clock: Clock,
  ) {
    const notifier = new Notifier((channel, message) => this.pubsub.publish(channel, message));
    this.keyspace = new Keyspace(clock, notifier, () => this.gate.settle());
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

  close(): void {
    for (const session of this.sessions) session.close();
    this.pause.end();
    this.keyspace.stop();
  }
}
