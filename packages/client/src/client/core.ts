import { type CacheSettings, type CacheStats, ReadCache } from '../cache/read-cache';
import { type CallSettings, PLAIN } from '../commands/command';
import { isIncomplete } from '../commands/prepare';
import type { EndpointSettings } from '../endpoint/settings';
import { ClosedError } from '../errors';
import { Dispatcher } from '../routing/dispatcher';
import type { KeepAlive } from '../routing/keep-alive';
import type { Router } from '../routing/router';
import type { Executor } from '../transactions/batch';
import { TransactionContext } from '../transactions/context';
import { multiExecutor, pipelineExecutor } from '../transactions/executors';
import { Updates } from '../transactions/group/update';
import type { Client } from './client';
import type { Events } from './events';
import { type MonitorHandler, ServerMonitor } from './monitor';
import type { CommonOptions } from './options';
import { Subscriber, type SubscriberSettings } from './pubsub/subscriber';
import type { SubscribeOptions } from './pubsub/subscription';

const DEFAULT_CACHE_BYTES = 32 * 1024 * 1024;

/** The state that a client shares with all the views that `with()` makes of it. */
export class Core {
  readonly dispatcher: Dispatcher;
  readonly events: Events;
  readonly transactions: TransactionContext;
  readonly updates: Updates;
  readonly runPipeline: Executor;
  readonly runMulti: Executor;
  /** A client holds this function and not the object, which a deep Proxy would wrap and a log would print. */
  readonly self = (): Core => this;
  /** The client that `createClient` or `createCluster` gave. */
  root!: Client;
  /** A trace's subscriber may keep a call's arguments, so their memory cannot be reused then. */
  readonly recyclesArguments: boolean;
  readonly #cacheSettings: CacheSettings;
  #cache: ReadCache | undefined;
  readonly #keepAlive: KeepAlive;
  readonly #reconnectWait: number;
  /** A connection decodes all its messages one way, so text and binary each have their own. */
  readonly #subscribers = new Map<boolean, Subscriber>();
  readonly #closing = new AbortController();
  #closed: Promise<void> | undefined;

  constructor(
    router: Router,
    settings: EndpointSettings,
    events: Events,
    keepAlive: KeepAlive,
    { traceArguments = false, maxCacheBytes = DEFAULT_CACHE_BYTES }: CommonOptions,
  ) {
    this.dispatcher = new Dispatcher(router, keepAlive, {
      database: settings.db,
      withArguments: traceArguments,
    });
    this.#keepAlive = keepAlive;
    this.events = events;
    this.transactions = new TransactionContext(
      this.dispatcher,
      settings.mode === 'cluster',
      settings.maxTransactionConnections,
    );
    this.updates = new Updates(this.transactions);
    this.runPipeline = this.#completing(pipelineExecutor(this.transactions));
    this.runMulti = this.#completing(multiExecutor(this.transactions));
    this.#reconnectWait = settings.reconnectWait;
    this.recyclesArguments = !traceArguments;
    this.#cacheSettings = {
      maxCacheBytes,
      silenceTimeout: settings.silenceTimeout,
      isCluster: settings.mode === 'cluster',
    };
  }

  get cacheStats(): CacheStats {
    return this.#cache?.stats ?? { hits: 0, misses: 0, entries: 0, bytes: 0 };
  }

  /** Made when first asked for, as it has to look at every write from then on. */
  cache(): ReadCache {
    this.#cache ??= new ReadCache(this.dispatcher, this.#cacheSettings);
    return this.#cache;
  }

  /** Keeps the process alive until the client closes, even if it never connects. */
  holdProcess(): void {
    this.#keepAlive.hold();
  }

  assertOpen(settings = PLAIN): void {
    if (this.dispatcher.refuses(settings)) throw new ClosedError();
  }

  subscriber(binary: boolean): Subscriber {
    this.assertOpen();
    let subscriber = this.#subscribers.get(binary);
    if (subscriber === undefined) {
      subscriber = new Subscriber(this.#listening(binary));
      this.#subscribers.set(binary, subscriber);
    }
    return subscriber;
  }

  monitor(
    handler: MonitorHandler<string | Buffer> | undefined,
    options: SubscribeOptions,
    settings: CallSettings,
  ): Promise<ServerMonitor> {
    this.assertOpen();
    const signals = [this.#closing.signal, ...(settings.signals ?? [])];
    return new ServerMonitor(this.#listening(settings.binary), handler, options, signals).start(settings);
  }

  close(timeout: number): Promise<void> {
    this.#closing.abort();
    this.#cache?.clear();
    for (const subscriber of this.#subscribers.values()) subscriber.close();
    const drained = this.dispatcher.close(timeout);
    this.#closed ??= drained.then(() => {
      this.transactions.tasks.cancelAll(new ClosedError());
      this.events.emit('close');
    });
    return this.#closed;
  }

  #completing(execute: Executor): Executor {
    return (calls, settings, options) =>
      calls.some(isIncomplete)
        ? this.dispatcher.withComplete(calls, settings, (complete, admitted) =>
            execute(complete, admitted, options),
          )
        : execute(calls, settings, options);
  }

  #listening(binary: boolean): SubscriberSettings {
    const { router } = this.dispatcher;
    return {
      router,
      binary,
      reconnectWait: this.#reconnectWait,
      events: this.events,
      keepAlive: this.#keepAlive,
    };
  }
}
