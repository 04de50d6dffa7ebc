import type { Int64 } from './int64';
import { compare, type OrderedMap, orderedMap } from './ordered-map';
import { compareIds, type StreamId } from './stream-id';

/** An entry that was delivered and not yet acknowledged. */
export interface Pending {
  readonly id: StreamId;
  /** Nobody, after XNACK. */
  consumer: Consumer | undefined;
  deliveredAt: number;
  deliveries: Int64;
  /** Orders the deliveries of one millisecond. */
  turn: number;
}

export type PendingList = OrderedMap<StreamId, Pending>;

export class Consumer {
  readonly pending: PendingList = orderedMap(compareIds);
  activeAt = -1;

  constructor(
    readonly name: string,
    public seenAt: number,
  ) {}
}

export class ConsumerGroup {
  readonly pending: PendingList = orderedMap(compareIds);
  readonly consumers: OrderedMap<string, Consumer> = orderedMap(compare);
  #byAge: OrderedMap<Pending, undefined> | undefined;
  #turns = 0;

  constructor(
    readonly name: string,
    public lastId: StreamId,
    /** Undefined when deletions have made it unknowable. */
    public entriesRead: Int64 | undefined,
  ) {}

  /** Pending entries, longest idle first. Only XREADGROUP CLAIM needs this index, so it is built on first use. */
  oldestFirst(): IterableIterator<Pending> {
    if (!this.#byAge) {
      this.#byAge = orderedMap((a, b) => a.deliveredAt - b.deliveredAt || a.turn - b.turn);
      for (const pending of this.pending.values()) this.#byAge.set(pending, undefined);
    }
    return this.#byAge.keys();
  }

  /** Makes an entry pending for a consumer, taking it from whoever had it. */
  assign(id: StreamId, consumer: Consumer | undefined, deliveredAt: number, deliveries: Int64): Pending {
    let pending = this.pending.get(id);
    if (pending) {
      this.#byAge?.delete(pending);
      if (pending.consumer !== consumer) pending.consumer?.pending.delete(id);
      pending.consumer = consumer;
      pending.deliveredAt = deliveredAt;
      pending.deliveries = deliveries;
    } else {
      // A copy of the id, so that a trimmed entry's fields are not kept alive through it.
      pending = { id: { ms: id.ms, seq: id.seq }, consumer, deliveredAt, deliveries, turn: 0 };
      this.pending.set(pending.id, pending);
    }
    pending.turn = this.#turns++;
    consumer?.pending.set(pending.id, pending);
    this.#byAge?.set(pending, undefined);
    return pending;
  }

  acknowledge(id: StreamId): boolean {
    const pending = this.pending.get(id);
    if (!pending) return false;
    this.pending.delete(id);
    pending.consumer?.pending.delete(id);
    this.#byAge?.delete(pending);
    return true;
  }

  clone(): ConsumerGroup {
    const copy = new ConsumerGroup(this.name, this.lastId, this.entriesRead);
    for (const { name, seenAt, activeAt } of this.consumers.values()) {
      copy.consumers.set(name, Object.assign(new Consumer(name, seenAt), { activeAt }));
    }
    for (const { id, consumer, deliveredAt, deliveries, turn } of this.pending.values()) {
      copy.assign(id, consumer && copy.consumers.get(consumer.name), deliveredAt, deliveries).turn = turn;
    }
    copy.#turns = this.#turns;
    return copy;
  }
}
