import { withoutContext } from '../../async-context';
import type { Connection } from '../../connection/connection';
import { ask, HELLO, ownQuery, PING, tell } from '../../connection/internal-commands';
import type { ConnectionOwner, PushSink } from '../../connection/owner';
import type { Request } from '../../connection/request';
import type { Decoding, Reply } from '../../resp/types';
import { clearInterval, setInterval } from '../../timers';
import type { Listener } from './subscription';

export type Kind = 'channel' | 'pattern' | 'shard';

/** One channel or pattern, however many callers listen to it. */
export interface Topic {
  readonly kind: Kind;
  readonly name: string;
  readonly listeners: Set<Listener>;
  connection: SubscriberConnection | undefined;
  /** Set while a SUBSCRIBE is being arranged. */
  attaching: Promise<void> | undefined;
}

const COMMANDS = {
  channel: [ownQuery('SUBSCRIBE'), ownQuery('UNSUBSCRIBE')],
  pattern: [ownQuery('PSUBSCRIBE'), ownQuery('PUNSUBSCRIBE')],
  shard: [ownQuery('SSUBSCRIBE'), ownQuery('SUNSUBSCRIBE')],
} as const;

/** Milliseconds between pings. Without them, a dead peer would look like a quiet channel. */
const HEARTBEAT = 2000;

export const topicsByKind = (): Record<Kind, Map<string, Topic>> => ({
  channel: new Map(),
  pattern: new Map(),
  shard: new Map(),
});

export interface SubscriberEvents {
  /** These topics are no longer subscribed here. */
  dropped(topics: Topic[]): void;
  closed(): void;
}

/** One connection that is used for subscriptions alone. Each command names one topic, so that each has one reply. */
export class SubscriberConnection implements ConnectionOwner, PushSink {
  readonly decoding: Decoding;
  readonly isSubscriber = true;
  readonly #connection: Connection;
  readonly #events: SubscriberEvents;
  readonly #topics = topicsByKind();
  /** Sharded channels with a SUNSUBSCRIBE of ours under way, once for each. */
  readonly #leaving: string[] = [];
  readonly #heartbeat: NodeJS.Timeout;

  constructor(connection: Connection, binary: boolean, events: SubscriberEvents) {
    this.decoding = binary ? 'bytes' : 'text';
    this.#connection = connection;
    this.#events = events;
    connection.handTo(this);
    connection.sendPushesTo(this);
    const beat = (): unknown => connection.isIdle && this.#ping();
    this.#heartbeat = withoutContext(() => setInterval(beat, HEARTBEAT).unref());
  }

  async add(topic: Topic): Promise<void> {
    const topics = this.#topics[topic.kind];
    // A message can arrive in the same read as the confirmation.
    topics.set(topic.name, topic);
    try {
      await ask(this.#connection, COMMANDS[topic.kind][0], [topic.name]);
      if (this.#connection.failure) throw this.#connection.failure;
      topic.connection = this;
    } catch (error) {
      topics.delete(topic.name);
      throw error;
    }
  }

  async remove({ kind, name }: Topic): Promise<void> {
    this.#topics[kind].delete(name);
    if (kind === 'shard') this.#leaving.push(name);
    // A failure means that the connection or the channel is gone, which unsubscribes just as well.
    await ask(this.#connection, COMMANDS[kind][1], [name]).catch(() => this.#stopLeaving(name));
  }

  take(reply: Reply[]): boolean {
    const name = String(reply[1]);
    switch (String(reply[0])) {
      case 'message':
        return this.#deliver(this.#topics.channel.get(name), reply[2], name, undefined);
      case 'smessage':
        return this.#deliver(this.#topics.shard.get(name), reply[2], name, undefined);
      case 'pmessage':
        return this.#deliver(this.#topics.pattern.get(name), reply[3], String(reply[2]), name);
      case 'sunsubscribe':
        return !this.#stopLeaving(name) && this.#slotMoved(name);
      default:
        return false;
    }
  }

  answered(request: Request): void {
    request.complete();
  }

  closed(error: Error, unanswered: Request[]): void {
    clearInterval(this.#heartbeat);
    for (const request of unanswered) request.fail(error);
    this.#events.closed();
    this.#drop(Object.values(this.#topics).flatMap((topics) => [...topics.values()]));
  }

  #deliver(topic: Topic | undefined, message: unknown, channel: string, pattern: string | undefined): true {
    if (topic)
      for (const listener of topic.listeners) listener.deliver(message as string | Buffer, channel, pattern);
    return true;
  }

  /** RESP2 lets a subscriber send only PING. HELLO needs no ACL permission. */
  #ping(): void {
    tell(this.#connection, this.#connection.session.hello?.protocol === 3 ? HELLO : PING);
  }

  #stopLeaving(name: string): boolean {
    const index = this.#leaving.indexOf(name);
    if (index >= 0) this.#leaving.splice(index, 1);
    return index >= 0;
  }

  /** The server ends a sharded subscription by itself when the slot leaves it. */
  #slotMoved(name: string): true {
    const topic = this.#topics.shard.get(name);
    this.#topics.shard.delete(name);
    if (topic) this.#drop([topic]);
    return true;
  }

  #drop(topics: Topic[]): void {
    for (const topic of topics) topic.connection = undefined;
    if (topics.length > 0) this.#events.dropped(topics);
  }
}
