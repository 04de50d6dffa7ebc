import type { CallSettings } from '../../commands/command';
import { applyLimits } from '../../connection/limits';
import type { Endpoint } from '../../endpoint/endpoint';
import { ClosedError, ReplyError, UsageError } from '../../errors';
import { aFunction, anInteger, checkOptions } from '../../options-check';
import type { Router } from '../../routing/router';
import { backoff, now, sleep } from '../../timers';
import type { Events } from '../events';
import { type Kind, Link, type Topic, topicsByKind } from './link';
import { Inbox, type MessageHandler, type SubscribeOptions } from './subscription';

const RULES = { maxBuffered: anInteger(1), maxBufferedBytes: anInteger(1), onRestored: aFunction };

const isRedirect = (error: unknown): boolean =>
  error instanceof ReplyError && /^(MOVED|ASK|TRYAGAIN|CLUSTERDOWN)$/.test(error.code);

export interface SubscriberSettings {
  router: Router;
  binary: boolean;
  reconnectWait: number;
  events: Events;
}

/** Keeps the server's subscriptions equal to those that callers want, across reconnects and slot moves. */
export class Subscriber {
  readonly #settings: SubscriberSettings;
  readonly #topics = topicsByKind();
  readonly #links = new Map<Endpoint, Promise<Link>>();
  readonly #inboxes = new Set<Inbox>();
  readonly #orphans = new Set<Topic>();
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
  ): Promise<Inbox> {
    const list: unknown[] = [names].flat();
    if (list.length === 0 || list.some((name) => typeof name !== 'string')) {
      throw new UsageError('Subscribe to a name or an array of names, each a string.');
    }
    checkOptions('subscribe()', options, RULES);
    const topics = [...new Set(list as string[])].map((name) => this.#topic(kind, name));
    const { signal } = limits;
    const stop = (): Promise<void> => inbox.unsubscribe();
    const leave = async (): Promise<void> => {
      signal?.removeEventListener('abort', stop);
      this.#inboxes.delete(inbox);
      for (const topic of topics) topic.inboxes.delete(inbox);
      await Promise.all(topics.map((topic) => this.#prune(topic)));
    };
    const inbox: Inbox = new Inbox(handler, options, leave, this.#settings.events.report);
    this.#inboxes.add(inbox);
    for (const topic of topics) topic.inboxes.add(inbox);
    signal?.addEventListener('abort', stop);

    await new Promise((resolve, reject) => {
      const call = { resolve, reject, cancel: (reason: Error) => call.reject(reason) };
      applyLimits(call, limits);
      this.#attachAll(topics).then(call.resolve, call.reject);
    }).catch((error) => {
      void inbox.unsubscribe();
      throw error;
    });
    return inbox;
  }

  close(): void {
    this.#closing.abort();
    for (const inbox of [...this.#inboxes]) void inbox.unsubscribe();
  }

  #topic(kind: Kind, name: string): Topic {
    const topic = this.#topics[kind].get(name) ?? {
      kind,
      name,
      inboxes: new Set(),
      link: undefined,
      attaching: undefined,
    };
    this.#topics[kind].set(name, topic);
    return topic;
  }

  async #attachAll(topics: Topic[]): Promise<void> {
    const { router, reconnectWait } = this.#settings;
    const giveUpAt = now() + reconnectWait;
    for (let failures = 1; ; failures++) {
      try {
        await Promise.all(topics.map((topic) => this.#attach(topic, failures > 1)));
        return;
      } catch (error) {
        if (!(isRedirect(error) || router.isWorthWaiting(error)) || now() >= giveUpAt) throw error;
        await sleep(backoff(failures, 20, 500), this.#closing.signal);
      }
    }
  }

  async #attach(topic: Topic, isRetry: boolean): Promise<void> {
    if (this.#closing.signal.aborted) throw new ClosedError();
    if (topic.link !== undefined || topic.inboxes.size === 0) return;
    topic.attaching ??= this.#settings.router
      .endpointFor(topic.kind === 'shard' ? topic.name : undefined, isRetry)
      .then((endpoint) => this.#linkTo(endpoint))
      .then((link) => link.add(topic))
      .finally(() => {
        topic.attaching = undefined;
        void this.#prune(topic);
      });
    await topic.attaching;
  }

  #linkTo(endpoint: Endpoint): Promise<Link> {
    if (this.#closing.signal.aborted) throw new ClosedError();
    let link = this.#links.get(endpoint);
    if (link === undefined) {
      const linkClosed = (): void => void this.#links.delete(endpoint);
      const owner = { linkClosed, dropped: (topics: Topic[]) => void this.#restore(topics) };
      link = endpoint.dialer.dial(2).then((connection) => {
        if (connection.failure) throw connection.failure;
        return new Link(connection, this.#settings.binary, owner);
      });
      link.catch(linkClosed);
      this.#links.set(endpoint, link);
    }
    return link;
  }

  /** Unsubscribes a topic that nobody listens to any more. */
  async #prune(topic: Topic): Promise<void> {
    const topics = this.#topics[topic.kind];
    if (topic.inboxes.size > 0 || topic.attaching !== undefined || topics.get(topic.name) !== topic) return;
    topics.delete(topic.name);
    await topic.link?.remove(topic);
  }

  async #restore(topics: Topic[]): Promise<void> {
    for (const topic of topics) this.#orphans.add(topic);
    if (this.#isRestoring) return;
    this.#isRestoring = true;
    const affected = new Set<Inbox>();
    for (let round = 1; this.#orphans.size > 0 && !this.#closing.signal.aborted; round++) {
      await sleep(backoff(round, 20, 500), this.#closing.signal);
      const errors = new Set<Error>();
      await Promise.all([...this.#orphans].map((topic) => this.#reattach(topic, affected, errors)));
      // A client that only listens has no other way to learn that it has gone deaf.
      if (!this.#closing.signal.aborted)
        for (const error of errors) this.#settings.events.emit('error', error);
    }
    this.#isRestoring = false;
    for (const inbox of affected) if (this.#inboxes.has(inbox)) inbox.restored();
  }

  async #reattach(topic: Topic, affected: Set<Inbox>, errors: Set<Error>): Promise<void> {
    try {
      await this.#attach(topic, true);
      for (const inbox of topic.inboxes) affected.add(inbox);
    } catch (error) {
      if (error instanceof ReplyError && error.code === 'NOPERM') {
        for (const inbox of [...topic.inboxes]) inbox.fail(error);
      } else {
        errors.add(error as Error);
      }
    }
    if (topic.link !== undefined || topic.inboxes.size === 0) this.#orphans.delete(topic);
  }
}
