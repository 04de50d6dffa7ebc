import { addAbortListener, removeAbortListener } from '../../abort';
import { withoutContext } from '../../async-context';
import type { CallSettings } from '../../commands/command';
import { type ActiveLimit, limitCall } from '../../deadline';
import type { Endpoint } from '../../endpoint/endpoint';
import { ClosedError, ReplyError, UsageError } from '../../errors';
import { aFunction, anInteger, checkOptions } from '../../options-check';
import { retry, retryDelay } from '../../retry';
import type { KeepAlive } from '../../routing/keep-alive';
import type { Router } from '../../routing/router';
import { sleep } from '../../timers';
import type { Events } from '../events';
import { type Kind, SubscriberConnection, type Topic, topicsByKind } from './subscriber-connection';
import { Listener, type MessageHandler, type SubscribeOptions } from './subscription';

export const SUBSCRIBE_RULES = {
  maxBuffered: anInteger(1),
  maxBufferedBytes: anInteger(1),
  onRestored: aFunction,
};

export interface SubscriberSettings {
  router: Router;
  binary: boolean;
  reconnectWait: number;
  events: Events;
  keepAlive: KeepAlive;
}

/** Keeps the server's subscriptions equal to those that callers want, across reconnects and slot moves. */
export class Subscriber {
  readonly #settings: SubscriberSettings;
  readonly #topics = topicsByKind();
  readonly #connections = new Map<Endpoint, Promise<SubscriberConnection>>();
  readonly #listeners = new Set<Listener>();
  readonly #dropped = new Set<Topic>();
  readonly #closing = new AbortController();
  #isRestoring = false;

  constructor(settings: SubscriberSettings) {
    this.#settings = settings;
  }

  async subscribe(
    kind: Kind,
    names: string | readonly string[],
    handler: MessageHandler<string | Buffer> | undefined,
    options: SubscribeOptions,
    limits: CallSettings,
  ): Promise<Listener> {
    const list: unknown[] = [names].flat();
    if (list.length === 0 || list.some((name) => typeof name !== 'string')) {
      throw new UsageError('Subscribe to a name or an array of names, each a string.');
    }
    checkOptions('subscribe()', options, SUBSCRIBE_RULES);
    const topics = [...new Set(list as string[])].map((name) => this.#topic(kind, name));
    const { signals = [] } = limits;
    const { keepAlive } = this.#settings;
    const onAbort = { aborted: () => void listener.unsubscribe() };
    const leave = async (): Promise<void> => {
      for (const signal of signals) removeAbortListener(signal, onAbort);
      this.#listeners.delete(listener);
      for (const topic of topics) topic.listeners.delete(listener);
      await Promise.all(topics.map((topic) => this.#prune(topic)));
      keepAlive.release();
    };
    const listener: Listener = new Listener(handler, options, leave, this.#settings.events.report);
    this.#listeners.add(listener);
    for (const topic of topics) topic.listeners.add(listener);
    for (const signal of signals) addAbortListener(signal, onAbort);
    keepAlive.hold();

    let limit: ActiveLimit | undefined;
    try {
      await new Promise((resolve, reject) => {
        limit = limitCall({ cancel: reject }, limits);
        this.#attachAll(topics).then(resolve, reject);
      });
    } catch (error) {
      void listener.unsubscribe();
      throw error;
    } finally {
      limit?.clear();
    }
    return listener;
  }

  close(): void {
    this.#closing.abort();
    for (const listener of [...this.#listeners]) void listener.unsubscribe();
  }

  #topic(kind: Kind, name: string): Topic {
    const topic = this.#topics[kind].get(name) ?? {
      kind,
      name,
      listeners: new Set(),
      connection: undefined,
      attaching: undefined,
    };
    this.#topics[kind].set(name, topic);
    return topic;
  }

  #attachAll(topics: Topic[]): Promise<unknown> {
    const { signal } = this.#closing;
    const attach = (attempt: number): Promise<unknown> =>
      Promise.all(topics.map((topic) => this.#attach(topic, attempt > 1)));
    return retry(attach, { limit: this.#settings.reconnectWait, signal });
  }

  async #attach(topic: Topic, isRetry: boolean): Promise<void> {
    if (this.#closing.signal.aborted) throw new ClosedError();
    if (topic.connection !== undefined || topic.listeners.size === 0) return;
    topic.attaching ??= this.#settings.router
      .endpointFor(topic.kind === 'shard' ? topic.name : undefined, isRetry)
      .then((endpoint) => this.#connectionTo(endpoint))
      .then((connection) => connection.add(topic))
      .finally(() => {
        topic.attaching = undefined;
        void this.#prune(topic);
      });
    await topic.attaching;
  }

  #connectionTo(endpoint: Endpoint): Promise<SubscriberConnection> {
    if (this.#closing.signal.aborted) throw new ClosedError();
    let opening = this.#connections.get(endpoint);
    if (opening === undefined) {
      const closed = (): void => void this.#connections.delete(endpoint);
      const dropped = (topics: Topic[]): void => withoutContext(() => void this.#restore(topics));
      opening = endpoint.dial().then((connection) => {
        if (connection.failure) throw connection.failure;
        return new SubscriberConnection(connection, this.#settings.binary, { closed, dropped });
      });
      opening.catch(closed);
      this.#connections.set(endpoint, opening);
    }
    return opening;
  }

  /** Unsubscribes a topic that nobody listens to any more. */
  async #prune(topic: Topic): Promise<void> {
    const topics = this.#topics[topic.kind];
    if (topic.listeners.size > 0 || topic.attaching !== undefined || topics.get(topic.name) !== topic) return;
    topics.delete(topic.name);
    await topic.connection?.remove(topic);
  }

  async #restore(topics: Topic[]): Promise<void> {
    for (const topic of topics) this.#dropped.add(topic);
    if (this.#isRestoring) return;
    this.#isRestoring = true;
    const affected = new Set<Listener>();
    for (let round = 1; this.#dropped.size > 0 && !this.#closing.signal.aborted; round++) {
      await sleep(retryDelay(round), this.#closing.signal);
      const errors = new Set<Error>();
      await Promise.all([...this.#dropped].map((topic) => this.#reattach(topic, affected, errors)));
      // A client that only listens has no other way to learn that its subscriptions are down.
      if (!this.#closing.signal.aborted)
        for (const error of errors) this.#settings.events.emit('error', error);
    }
    this.#isRestoring = false;
    for (const listener of affected) if (this.#listeners.has(listener)) listener.restored();
  }

  async #reattach(topic: Topic, affected: Set<Listener>, errors: Set<Error>): Promise<void> {
    try {
      await this.#attach(topic, true);
      for (const listener of topic.listeners) affected.add(listener);
    } catch (error) {
      if (error instanceof ReplyError && error.code === 'NOPERM') {
        for (const listener of [...topic.listeners]) listener.fail(error);
      } else {
        errors.add(error as Error);
      }
    }
    if (topic.connection !== undefined || topic.listeners.size === 0) this.#dropped.delete(topic);
  }
}
