import type { Connection, ConnectionOwner, Listener } from '../../connection/connection';
import { ask, ownQuery, PING, tell } from '../../connection/direct';
import type { Request } from '../../connection/request';
import type { Reply } from '../../resp/types';
import { clearInterval, setInterval } from '../../timers';
import type { Inbox } from './subscription';

export type Kind = 'channel' | 'pattern' | 'shard';

/** One channel or pattern, however many callers listen to it. */
export interface Topic {
  readonly kind: Kind;
  readonly name: string;
  readonly inboxes: Set<Inbox>;
  link: Link | undefined;
  /** Set while a SUBSCRIBE is being arranged. */
  attaching: Promise<void> | undefined;
}

const COMMANDS = {
  channel: [ownQuery('SUBSCRIBE'), ownQuery('UNSUBSCRIBE')],
  pattern: [ownQuery('PSUBSCRIBE'), ownQuery('PUNSUBSCRIBE')],
  shard: [ownQuery('SSUBSCRIBE'), ownQuery('SUNSUBSCRIBE')],
} as const;

/** A quiet channel and a dead peer look alike, until one is asked. */
const HEARTBEAT = 2000;

export const topicsByKind = (): Record<Kind, Map<string, Topic>> => ({
  channel: new Map(),
  pattern: new Map(),
  shard: new Map(),
});

export interface LinkOwner {
  /** These topics are no longer subscribed here. */
  dropped(topics: Topic[]): void;
  linkClosed(): void;
}

/** One subscribed RESP2 connection. Each command names one topic, so that each has one reply. */
export class Link implements ConnectionOwner, Listener {
  readonly binary: boolean;
  readonly #connection: Connection;
  readonly #owner: LinkOwner;
  readonly #topics = topicsByKind();
  /** Sharded channels with a SUNSUBSCRIBE of ours under way, once for each. */
  readonly #leaving: string[] = [];
  readonly #heartbeat: NodeJS.Timeout;

  constructor(connection: Connection, binary: boolean, owner: LinkOwner) {
    this.binary = binary;
    this.#connection = connection;
    this.#owner = owner;
    connection.owner = this;
    connection.listener = this;
    this.#heartbeat = setInterval(() => connection.isIdle && tell(connection, PING), HEARTBEAT).unref();
  }

  async add(topic: Topic): Promise<void> {
    const topics = this.#topics[topic.kind];
    // A message can arrive in the same read as the confirmation.
    topics.set(topic.name, topic);
    try {
      await ask(this.#connection, COMMANDS[topic.kind][0], [topic.name]);
      if (this.#connection.failure) throw this.#connection.failure;
      topic.link = this;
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

  take(reply: Reply): boolean {
    if (!Array.isArray(reply)) return false;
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

  closed(error: Error, unfinished: Request[]): void {
    clearInterval(this.#heartbeat);
    for (const request of unfinished) request.fail(error);
    this.#owner.linkClosed();
    this.#drop(Object.values(this.#topics).flatMap((topics) => [...topics.values()]));
  }

  #deliver(topic: Topic | undefined, message: unknown, channel: string, pattern: string | undefined): true {
    if (topic) for (const inbox of topic.inboxes) inbox.deliver(message as string | Buffer, channel, pattern);
    return true;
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
    for (const topic of topics) topic.link = undefined;
    if (topics.length > 0) this.#owner.dropped(topics);
  }
}
