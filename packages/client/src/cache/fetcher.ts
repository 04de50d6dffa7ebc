import type { Call } from '../commands/command';
import { keyId } from '../commands/key-positions';
import type { Connection } from '../connection/connection';
import { askHere, ownQuery } from '../connection/internal-commands';
import type { Argument, Reply } from '../resp/types';
import type { Dispatcher } from '../routing/dispatcher';
import { now } from '../timers';
import { getIdOf } from './read-id';
import type { SharedMisses } from './shared-misses';
import type { Entry, Slot, Store } from './store';
import {
  firstExpiry,
  isUnknownCommand,
  MISSING,
  sharedCall,
  TrackedRead,
  type TrackedReply,
  type Validity,
} from './tracked-read';
import { Tracker } from './tracker';

const HPTTL = ownQuery('HPTTL');

export interface FetchContext {
  readonly dispatcher: Dispatcher;
  readonly store: Store;
  readonly underWay: SharedMisses;
  readonly maxUnheard: number;
  readonly isCluster: boolean;
}

/** Sends the reads that the cache cannot answer, and keeps their replies. */
export class Fetcher {
  readonly #context: FetchContext;
  readonly #trackers = new WeakMap<Connection, Tracker>();

  constructor(context: FetchContext) {
    this.#context = context;
  }

  fetch(call: Call, id: string, keys: Argument[]): Promise<Reply> {
    const slot = this.#context.store.reserve(id, [...new Set(keys.map(keyId))]);
    return this.#send(slot, call, call.args, keys, (answer) => this.#keep(slot, keys[0] as Argument, answer));
  }

  /**
   * For an MGET within one cluster slot. It asks only for the keys that have no entry in `hits`. Invalidations come
   * in order with replies, so the hits that are still alive at the reply belong to the same state as the reply. If
   * one is not, the caller gets the second read of `SharedMisses`, which asks for all the keys.
   */
  fetchMissing(call: Call, id: string, hits: readonly (Entry | undefined)[], time: number): Promise<Reply> {
    const { store, underWay } = this.#context;
    const whole = store.reserve(id, call.args.map(keyId));
    const missing = call.args.filter((_, at) => hits[at] === undefined);
    const slots = missing.map((key) => store.reserve(getIdOf(key, call), [keyId(key)]));
    const reply = this.#send(whole, call, missing, missing, ({ reply, validity }) => {
      const values = reply as Reply[];
      if (validity !== undefined) whole.expiresAt = this.#jointExpiry(hits, validity);
      this.#drop(whole);
      for (const [at, slot] of slots.entries()) this.#keepValue(slot, values[at] as Reply, at, validity);
      let next = 0;
      return hits.map((hit) => (hit === undefined ? (values[next++] as Reply) : hit.reply));
    });
    reply.catch(() => {
      for (const slot of slots) store.abandon(slot);
    });
    return missing.length === hits.length ? reply : (underWay.join(id, time, call.settings) ?? reply);
  }

  /** For a read whose reply is not to be kept. */
  fetchOnly(call: Call): Promise<Reply> {
    return new Promise((resolve, reject) =>
      this.#context.dispatcher.submit(this.#untracked(sharedCall(call), resolve, reject)),
    );
  }

  /** Sends `call` with `args`, and lets later calls share what `conclude` makes of the answer. */
  #send(
    slot: Slot,
    call: Call,
    args: readonly Argument[],
    keys: readonly Argument[],
    conclude: (answer: TrackedReply) => Reply | Promise<Reply>,
  ): Promise<Reply> {
    const { dispatcher, store, underWay } = this.#context;
    const shared = sharedCall(call);
    const reply = new Promise<Reply>((resolve, reject) => {
      const answered = (answer: TrackedReply): void => {
        underWay.remove(slot);
        resolve(conclude(answer));
      };
      const failed = (error: Error): void => {
        underWay.remove(slot);
        store.abandon(slot);
        reject(error);
      };
      dispatcher.submit(new TrackedRead({ ...shared, args }, keys, this.#trackerOf, answered, failed));
    });
    if (store.isAlive(slot)) {
      const repeat = (): Promise<Reply> => this.#repeat(shared);
      underWay.add({ slot, sentAt: now(), settings: shared.settings, reply, repeat });
    }
    return reply;
  }

  /** Goes straight to the router, as every call that is held back was made after those that wait for this reply. */
  #repeat(call: Call): Promise<Reply> {
    const { dispatcher } = this.#context;
    return new Promise((resolve, reject) => {
      const request = this.#untracked(call, resolve, reject);
      dispatcher.beginTask();
      request.observe(dispatcher.endTask);
      dispatcher.router.send(request);
    });
  }

  #untracked(call: Call, resolve: (reply: Reply) => void, reject: (error: Error) => void): TrackedRead {
    return new TrackedRead(call, [], this.#trackerOf, ({ reply }) => resolve(reply), reject);
  }

  /** Until when `hits` and a reply that has just come are one state. In the past if they never were. */
  #jointExpiry(hits: readonly (Entry | undefined)[], { tracker, expiresAt }: Validity): number {
    const time = now();
    for (const hit of hits) {
      if (hit === undefined) continue;
      const holds =
        hit.tracker === tracker && time < hit.slot.expiresAt && this.#context.store.isAlive(hit.slot);
      if (!holds) return Number.NEGATIVE_INFINITY;
      expiresAt = Math.min(expiresAt, hit.slot.expiresAt);
    }
    return expiresAt;
  }

  #keep(slot: Slot, key: Argument, { reply, validity }: TrackedReply): Reply | Promise<Reply> {
    const { dispatcher, store } = this.#context;
    if (validity?.fieldNames.length === 0) slot.expiresAt = validity.expiresAt;
    if (validity === undefined || (validity.keyTtls.includes(MISSING) && !this.#keepsMissingKeys)) {
      this.#drop(slot);
    } else if (validity.fieldNames.length === 0) {
      store.fill(slot, reply, validity.tracker, validity.expiresAt);
    } else {
      dispatcher.beginTask();
      return firstFieldExpiry(key, validity).then((at) => {
        dispatcher.endTask();
        store.fill(slot, reply, validity.tracker, Math.min(at, validity.expiresAt));
        return reply;
      });
    }
    return reply;
  }

  /** Keeps the value at `index` of an MGET's reply as the reply to a GET. */
  #keepValue(slot: Slot, value: Reply, index: number, validity: Validity | undefined): void {
    const { store } = this.#context;
    const ttl = validity?.keyTtls[index] as Reply;
    // MGET also gives null for a key of another type, where GET fails.
    const isKept = value !== null || (ttl === MISSING && this.#keepsMissingKeys);
    if (validity === undefined || !isKept) store.abandon(slot);
    else store.fill(slot, value, validity.tracker, firstExpiry(validity.askedAt, [ttl]));
  }

  /** On a cluster, a missing key can be created on another node once its slot has moved, and nobody reports that. */
  get #keepsMissingKeys(): boolean {
    return !this.#context.isCluster;
  }

  /** For a read that is answered, and gets no entry. */
  #drop(slot: Slot): void {
    this.#context.underWay.repeatIfExpired(slot);
    this.#context.store.abandon(slot);
  }

  readonly #trackerOf = (connection: Connection): Tracker => {
    let tracker = this.#trackers.get(connection);
    if (tracker === undefined) {
      tracker = new Tracker(connection, this.#context.maxUnheard, this.#context.store);
      this.#trackers.set(connection, tracker);
    }
    return tracker;
  };
}

/** When the first field of a hash expires; in the past if that cannot be told. */
async function firstFieldExpiry(key: Argument, { tracker, fieldNames }: Validity): Promise<number> {
  const askedAt = now();
  const args = [key, 'FIELDS', `${fieldNames.length}`].concat(fieldNames);
  try {
    const ttls = (await askHere(tracker.connection, HPTTL, args)) as Reply[];
    return ttls.includes(MISSING) ? askedAt : firstExpiry(askedAt, ttls);
  } catch (error) {
    if (!isUnknownCommand(error as Error)) return askedAt;
    tracker.fieldExpiryMissing();
    return Number.POSITIVE_INFINITY;
  }
}
