import type { EventEmitter } from 'node:events';
import { type Client, UsageError } from '../../index';
import {
  type Argument,
  Barrier,
  type CallSettings,
  type Core,
  coreOf,
  nextTick,
  type Sender,
} from '../../internals';
import { closedError, reworded, rootCause } from '../errors';
import type { RedisOptions } from '../options';
import { Turns } from './turns';

export type RedisStatus = 'wait' | 'connecting' | 'connect' | 'ready' | 'close' | 'reconnecting' | 'end';

/** The instance that users hold. */
export interface Instance extends EventEmitter {
  status: RedisStatus;
  connect(): Promise<void>;
}

/** Opens and closes the native client behind an instance, and reports its state as ioredis does. */
export abstract class Lifecycle {
  readonly instance: Instance;
  /** Those of the server, or of each node. */
  readonly options: RedisOptions;
  readonly turns: Turns = new Turns();
  /** Counted since the instance was last ready. */
  retryAttempts = 0;
  /** How often the connection has closed. */
  closings = 0;
  /** Runs each time that the instance becomes ready, before any listener. */
  onReady: () => void = () => {};
  #status: RedisStatus = 'wait';
  #client: Client | undefined;
  #core: Core | undefined;
  #connecting: { resolve(): void; reject(error: Error): void }[] = [];
  #closing: Promise<void> | undefined;

  constructor(instance: Instance, options: RedisOptions) {
    this.instance = instance;
    this.options = options;
  }

  abstract readonly isCluster: boolean;
  protected abstract createClient(): Client;
  /** Starts to connect, or cuts the pause before the next attempt short. */
  protected abstract open(): void;
  /** Drops the connections and makes new ones. */
  abstract reconnect(): void;
  /** Ends a command that is blocked on the connection that all calls share. */
  abstract hangUp(reason: Error): void;
  /** The connection that all calls share, to the primary that has `key`. */
  abstract primaryOf(key: Argument): Sender;
  /** Moves to another database. The calls made so far have been answered. */
  abstract select(db: number): Promise<void>;

  /** The selected database. */
  get db(): number {
    return this.options.db ?? 0;
  }

  get protocol(): number {
    return this.options.pipewatch?.protocol ?? this.options.protocol ?? 3;
  }

  get status(): RedisStatus {
    return this.#status;
  }

  get isConnected(): boolean {
    return this.#status === 'ready' || this.#status === 'connect';
  }

  /** True from `disconnect` until the next `connect`. */
  get isEnding(): boolean {
    return this.#closing !== undefined || this.#status === 'end';
  }

  get client(): Client {
    if (this.#client === undefined) this.use(this.createClient());
    return this.#client as Client;
  }

  get core(): Core {
    return this.#core ?? coreOf(this.client);
  }

  connect(): Promise<void> {
    if (this.#closing !== undefined) this.#ended();
    if (this.#status === 'connecting' || this.isConnected)
      return Promise.reject(new UsageError('Redis is already connecting/connected'));
    if (this.#status === 'end') {
      this.retryAttempts = 0;
      this.#client = this.#core = undefined;
    }
    this.setStatus('connecting');
    return new Promise((resolve, reject) => {
      this.#connecting.push({ resolve, reject });
      this.open();
    });
  }

  /** Lets the commands under way finish for `timeout` ms, if there is a connection for them to finish on. */
  disconnect(timeout: number = this.options.disconnectTimeout ?? 0): Promise<void> {
    if (this.isEnding) return this.#closing ?? Promise.resolve();
    const { isConnected } = this;
    this.turns.failWaiting(closedError());
    const closing = this.closeClients(isConnected ? timeout : 0).then(() => {
      if (this.#closing === closing) this.#ended();
    });
    this.#closing = closing;
    if (!isConnected && this.#status !== 'connecting') this.#ended();
    return closing;
  }

  /** Resolves once the calls made so far to the server of `keys` have been answered. */
  afterEarlierCalls(settings: CallSettings, keys: readonly Argument[] = [], via?: Sender): Promise<void> {
    return new Promise((resolve, reject) =>
      this.core.dispatcher.submit(
        new Barrier(keys, settings, resolve, (error) => reject(reworded(error))),
        via,
      ),
    );
  }

  /** The same for the calls to every server. */
  afterAllCalls(settings: CallSettings): Promise<unknown> {
    return this.afterEarlierCalls(settings);
  }

  /** Unlike `emit`, this does not throw when nobody listens. */
  reportError(error: Error): void {
    if (this.isEnding) return;
    const { instance } = this;
    const cause = rootCause(error);
    nextTick(() => {
      if (instance.listenerCount('error') > 0) instance.emit('error', cause);
      else console.error('[pipewatch] An error event has no listener:', error.message);
    });
  }

  protected async closeClients(timeout: number): Promise<void> {
    await this.client.close({ timeout });
  }

  protected use(client: Client): void {
    this.#client = client;
    this.#core = coreOf(client);
  }

  /** False for a client of an earlier `connect`, or of another database. */
  protected isInUse(client: Client): boolean {
    return client === this.#client && !this.isEnding;
  }

  /** Listeners run later, so that they cannot break into a change of state. */
  protected setStatus(status: RedisStatus, ...details: unknown[]): void {
    this.#status = this.instance.status = status;
    nextTick(() => this.instance.emit(status, ...details));
    if (status === 'connecting' && !this.options.pipewatch?.unref) this.core.holdProcess();
    if (status !== 'close') return;
    this.closings++;
    for (const { reject } of this.#connecting.splice(0)) reject(closedError());
  }

  protected connected(): void {
    this.setStatus('connect');
    nextTick(() => {
      if (this.#status !== 'connect' || this.isEnding) return;
      this.retryAttempts = 0;
      this.setStatus('ready');
      this.onReady();
      for (const { resolve } of this.#connecting.splice(0)) resolve();
    });
  }

  /** Reports the loss of the connection. Gives the pause before the next attempt, or undefined for the end. */
  protected lost(
    strategy: RedisOptions['retryStrategy'],
    reason: Error | undefined,
    onGivenUp?: () => void,
  ): number | undefined {
    this.setStatus('close');
    const delay = strategy?.call(this.instance, ++this.retryAttempts, reason);
    if (typeof delay !== 'number') {
      onGivenUp?.();
      void this.disconnect();
    }
    if (this.isEnding) return undefined;
    this.setStatus('reconnecting', delay);
    return delay as number;
  }

  #ended(): void {
    this.#closing = undefined;
    if (this.#status !== 'close' && this.#status !== 'reconnecting') this.setStatus('close');
    this.setStatus('end');
  }
}
