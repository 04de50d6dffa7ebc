import { randomBytes } from 'node:crypto';
import type { Clock } from '../keyspace/clock';
import { Keyspace } from '../keyspace/keyspace';
import { Notifier } from '../keyspace/notifications';
import type { CommandTable } from './command';
import { type Config, defaultConfig } from './config';
import { Gate } from './gate';
import { Pause } from './pause';
import { PubSub } from './pubsub';
import type { Session } from './session';
import { Stats } from './stats';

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
  readonly keyspace: Keyspace;
  readonly pause: Pause;
  stats = new Stats();
  lastSessionId = 0;
  /** Whether other machines can connect, in which case the password must stay. */
  exposed = false;

  constructor(
    readonly commands: CommandTable,
    clock: Clock,
  ) {
    const notifier = new Notifier((channel, message) => this.pubsub.publish(channel, message));
    this.keyspace = new Keyspace(clock, notifier, () => this.gate.settle());
    this.pause = new Pause(clock);
  }

  configure(changes: Partial<Config>): void {
    Object.assign(this.config, changes);
    this.keyspace.notifier.configure(this.config['notify-keyspace-events']);
  }

  close(): void {
    for (const session of this.sessions) session.close();
    this.pause.end();
    this.keyspace.stop();
  }
}
