import type { Monitor, MonitoredCommand } from '../index';
import { Base, scanStreamOf, session, start } from './base';
import { methodNamed } from './calls/method';
import type { Cluster } from './cluster';
import type { Command } from './command';
import { withCallback } from './commander';
import { closedError } from './errors';
import { REDIS_DEFAULTS, type RedisOptions } from './options';
import { parseArguments } from './parse-options';
import type { ScanStream, ScanStreamOptions } from './scan-stream';
import { ServerLifecycle } from './state/server-lifecycle';
import { Session } from './state/session';
import type { Callback, RedisEvents } from './types';

type Arguments =
  | [options?: RedisOptions]
  | [portOrUrl: number | string, options?: RedisOptions]
  | [port: number, host: string, options?: RedisOptions];

export interface Redis {
  on<Name extends keyof RedisEvents>(event: Name, listener: (...args: RedisEvents[Name]) => void): this;
  on(...args: Parameters<Base['on']>): this;
  once<Name extends keyof RedisEvents>(event: Name, listener: (...args: RedisEvents[Name]) => void): this;
  once(...args: Parameters<Base['once']>): this;
}

/** A client for one server, or for a primary behind Sentinel, with the API of ioredis. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the interface only narrows inherited methods.
export class Redis extends Base {
  /** Taken for the options that a new instance is not given. */
  static defaultOptions: RedisOptions = REDIS_DEFAULTS;
  /** These two are set by the entry point. */
  declare static Cluster: typeof Cluster;
  declare static Command: typeof Command;
  readonly isCluster: boolean = false;
  readonly options: RedisOptions;

  constructor(...args: Arguments) {
    super();
    const options = parseArguments(args, Redis.defaultOptions);
    const readFrom = options.sentinels && options.role?.startsWith('slave') ? 'replica' : 'primary';
    this.options = options;
    if (options.monitor) reportCommands(this);
    start(this, new Session(new ServerLifecycle(this, options), readFrom), options);
  }

  static createClient(...args: Arguments): Redis {
    return new Redis(...args);
  }

  get mode(): 'normal' | 'subscriber' | 'monitor' {
    return this[session].mode;
  }

  /** Attempts to reconnect since the instance was last ready. */
  get retryAttempts(): number {
    return this[session].lifecycle.retryAttempts;
  }

  /** The same as `disconnect()`. */
  end(): void {
    this.disconnect();
  }

  /** A new instance with the same options, and connections of its own. */
  duplicate(override?: RedisOptions): Redis {
    return new Redis({ ...this.options, ...override });
  }

  /** Gives a new instance that emits `monitor` for each command that the server runs. */
  monitor(callback?: Callback<Redis>): Promise<Redis> {
    const monitor = this.duplicate({ monitor: true, lazyConnect: false });
    const started = new Promise<Redis>((resolve, reject) => {
      const fail = (error: Error): void => {
        monitor.disconnect();
        reject(error);
      };
      monitor.once('error', fail).once('end', () => reject(closedError()));
      monitor.once('monitoring', () => resolve(monitor.off('error', fail)));
    });
    return withCallback(started, callback);
  }

  scanStream(options?: ScanStreamOptions): ScanStream {
    return scanStreamOf(this, methodNamed('scan', false), [], options);
  }

  scanBufferStream(options?: ScanStreamOptions): ScanStream {
    return scanStreamOf(this, methodNamed('scan', true), [], options);
  }
}

function reportCommands(redis: Redis): void {
  let monitor: Promise<Monitor | undefined> | undefined;
  const report = ({ time, args, source, database }: MonitoredCommand): unknown =>
    redis.emit('monitor', time.toFixed(6), args, source, String(database));
  const restart = async (earlier: typeof monitor): Promise<Monitor | undefined> => {
    await (await earlier)?.stop();
    const started = await redis.native
      .monitor(report)
      .catch((error) => void redis[session].lifecycle.reportError(error));
    if (started) redis.emit('monitoring');
    return started;
  };
  redis.on('ready', () => {
    monitor = restart(monitor);
  });
}
