import { push, type Reply } from '../protocol/reply';
import { matchesGlob } from '../values/glob';
import { MultiMap } from '../values/multi-map';

export type SubscriptionKind = 'channel' | 'pattern' | 'shard';

export interface Subscriber {
  deliver(message: Reply): void;
}

export class PubSub {
  readonly subscribers: Record<SubscriptionKind, MultiMap<Subscriber>> = {
    channel: new MultiMap(),
    pattern: new MultiMap(),
    shard: new MultiMap(),
  };

  /** Returns the number of deliveries. */
  publish(channel: string, message: string): number {
    let count = deliver(this.subscribers.channel.valuesOf(channel), ['message', channel, message]);
    for (const { key: pattern, values } of this.subscribers.pattern.rows()) {
      if (matchesGlob(pattern, channel)) count += deliver(values, ['pmessage', pattern, channel, message]);
    }
    return count;
  }

  publishToShard(channel: string, message: string): number {
    return deliver(this.subscribers.shard.valuesOf(channel), ['smessage', channel, message]);
  }
}

function deliver(subscribers: Set<Subscriber> | undefined, items: string[]): number {
  if (!subscribers) return 0;
  const { size } = subscribers;
  const message = push(items);
  for (const subscriber of subscribers) subscriber.deliver(message);
  return size;
}

/** One client's subscriptions. */
export class Subscriptions {
  readonly names: Record<SubscriptionKind, Set<string>> = {
    channel: new Set(),
    pattern: new Set(),
    shard: new Set(),
  };
  size = 0;

  constructor(
    private readonly pubsub: PubSub,
    private readonly subscriber: Subscriber,
  ) {}

  /** The figure in a confirmation. Redis counts shard channels apart from the rest. */
  count(kind: SubscriptionKind): number {
    return kind === 'shard' ? this.names.shard.size : this.size - this.names.shard.size;
  }

  add(kind: SubscriptionKind, name: string): void {
    if (this.names[kind].has(name)) return;
    this.names[kind].add(name);
    this.size++;
    this.pubsub.subscribers[kind].add(name, this.subscriber);
  }

  remove(kind: SubscriptionKind, name: string): void {
    if (!this.names[kind].delete(name)) return;
    this.size--;
    this.pubsub.subscribers[kind].remove(name, this.subscriber);
  }

  clear(): void {
    for (const kind of ['channel', 'pattern', 'shard'] as const) {
      for (const name of this.names[kind]) this.remove(kind, name);
    }
  }
}
