import { withoutContext } from '../async-context';
import { keyId } from '../commands/key-positions';
import type { Connection } from '../connection/connection';
import { askHere, ownQuery } from '../connection/internal-commands';
import type { PushSink } from '../connection/owner';
import type { Argument, Decoding, Reply } from '../resp/types';
import { now, sleep } from '../timers';
import { ownCopy } from './own-copy';

/** The longest that a connection may go unheard before its cached replies are no longer served. */
export const MAX_UNHEARD = 2000;

const PTTL = ownQuery('PTTL');

export interface TrackerEvents {
  invalidate(keyName: string): void;
  /** The server was flushed or no longer serves its keys, or the connection is lost. */
  invalidateAll(tracker: Tracker): void;
}

/** Takes the invalidations that come on one connection, and knows until when none was missed. */
export class Tracker implements PushSink {
  readonly decoding: Decoding = 'bytes';
  readonly isSubscriber = false;
  readonly connection: Connection;
  readonly #events: TrackerEvents;
  readonly #maxUnheard: number;
  /** Every write that the server ran before this time, by `now`, has been reported. */
  #confirmedAt = Number.NEGATIVE_INFINITY;
  #confirmedKey: Argument = '';
  #entries = 0;
  #isPinging = false;
  #isTracking = false;
  #hasFieldExpiry = true;

  constructor(connection: Connection, maxUnheard: number, events: TrackerEvents) {
    this.connection = connection;
    this.#events = events;
    this.#maxUnheard = maxUnheard;
    connection.sendPushesTo(this);
  }

  /** True once the server has accepted CLIENT TRACKING. */
  get isTracking(): boolean {
    return this.#isTracking;
  }

  /** False once the server has shown that it lacks HPTTL. */
  get hasFieldExpiry(): boolean {
    return this.#hasFieldExpiry;
  }

  /** Whether its entries may be served at `time`, to a caller who must see every write made before `since`. */
  isCurrent(time: number, since: number): boolean {
    const confirmedAt = this.#confirmedAt;
    return (
      confirmedAt > since && time - confirmedAt < this.#maxUnheard && this.connection.failure === undefined
    );
  }

  trackingAccepted(): void {
    this.#isTracking = true;
  }

  fieldExpiryMissing(): void {
    this.#hasFieldExpiry = false;
  }

  /** A read of `key`, sent at `sentAt`, has succeeded. Redis sends invalidations in order with replies. */
  confirm(sentAt: number, key: Argument): void {
    this.#confirmedKey = typeof key === 'string' ? ownCopy(key) : key;
    this.#confirmedAt = Math.max(this.#confirmedAt, sentAt);
  }

  entryAdded(): void {
    this.#entries++;
    if (!this.#isPinging) withoutContext(() => void this.#pingWhileNeeded());
  }

  entryRemoved(): void {
    this.#entries--;
  }

  take([kind, keys]: Reply[]): boolean {
    if (String(kind) !== 'invalidate') return false;
    if (Array.isArray(keys)) for (const key of keys) this.#events.invalidate(keyId(key as Buffer));
    else this.#events.invalidateAll(this);
    return true;
  }

  /** A connection with nothing to report looks like a dead one, until it is asked. */
  async #pingWhileNeeded(): Promise<void> {
    const { connection } = this;
    this.#isPinging = true;
    while (this.#entries > 0 && connection.failure === undefined) {
      const sentAt = now();
      const dueIn = this.#confirmedAt + this.#maxUnheard / 2 - sentAt;
      if (dueIn > 0) await sleep(dueIn, undefined, true);
      else await this.#ping(sentAt);
    }
    this.#isPinging = false;
    if (connection.failure !== undefined) this.#events.invalidateAll(this);
  }

  /** Names a key, which a cluster node refuses once it is demoted or cut off. Such a node would report no writes. */
  async #ping(sentAt: number): Promise<void> {
    const key = this.#confirmedKey;
    await askHere(this.connection, PTTL, [key]).then(
      () => this.confirm(sentAt, key),
      () => this.#events.invalidateAll(this),
    );
  }
}
