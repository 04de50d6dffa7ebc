import type { Client } from '../../client/client';
import type { DeliveredEntry } from '../../commands/public-types';
import { AbortError, OutcomeUnknownError, PipewatchError } from '../../errors';
import { now, sleep } from '../../timers';
import type { Acknowledger } from './acknowledger';
import type { Lifetime } from './lifetime';
import { isGone, type Membership } from './membership';
import type { ConsumedEntry } from './options';
import type { Workers } from './workers';

/** Milliseconds of work to fetch at a time. More would keep entries from idle consumers and slow `stop`. */
const PREFETCH_TIME = 100;
const MAX_GROWTH = 4;
const MAX_BLOCK = 1000;
const MAX_ACK_BACKLOG = 64;
const MISSING_STREAM_POLL = 100;

interface Read {
  count: number;
  /** Never rejects, as it may be awaited late. */
  outcome: Promise<DeliveredEntry[] | Error>;
}

/** The one loop that brings entries to the workers: new entries, those of a lost reply, and those of dead consumers. */
export class StreamReader {
  /** Entries may be pending under this consumer's name although the reply that carried them was lost. */
  mayHaveUnreceived = false;
  readonly #member: Membership;
  readonly #lifetime: Lifetime;
  readonly #workers: Workers;
  readonly #acks: Acknowledger;
  readonly #blocking: Client;
  readonly #blockTime: number;
  readonly #reads: Read[] = [];
  #size: number;
  #hasBacklog = false;
  #takeOverAt = 0;
  /** Until this time, a read that was lost with its connection may yet reach the server and take entries. */
  #lateReadUntil = 0;

  constructor(member: Membership, lifetime: Lifetime, workers: Workers, acks: Acknowledger) {
    this.#member = member;
    this.#lifetime = lifetime;
    this.#workers = workers;
    this.#acks = acks;
    const { concurrency, batchSize, claimAfter } = member.settings;
    // The client's own timeout is meant for commands that answer at once.
    this.#blocking = member.redis.with({ signal: lifetime.draining, timeout: Number.POSITIVE_INFINITY });
    this.#blockTime = Math.min(MAX_BLOCK, Math.ceil(claimAfter / 4));
    this.#size = Math.min(concurrency, batchSize);
  }

  /** Runs until the consumer drains. A group that is deleted is made again after the id `origin`. */
  async run(origin: string): Promise<void> {
    const lifetime = this.#lifetime;
    let failures = 0;
    while (!lifetime.draining.aborted || this.#reads.length > 0) {
      try {
        await this.#step();
        failures = 0;
      } catch (error) {
        // A later read must not overtake one whose reply was lost. Both are found again in the pending list.
        await Promise.all(this.#reads.splice(0).map(({ outcome }) => outcome));
        this.mayHaveUnreceived = true;
        const { concurrency, claimAfter } = this.#member.settings;
        if (concurrency === 1 && error instanceof OutcomeUnknownError)
          this.#lateReadUntil = now() + claimAfter;
        if (isGone(error)) await lifetime.retry(() => this.#rejoin(origin));
        else if (!this.#isOwnInterruption(error as Error)) lifetime.failed(error);
        if (failures++ > 0) await lifetime.pause(failures - 1);
      }
    }
  }

  #isOwnInterruption(error: Error): boolean {
    return (
      this.#lifetime.draining.aborted && (error instanceof AbortError || error.cause instanceof AbortError)
    );
  }

  async #step(): Promise<void> {
    const reads = this.#reads;
    if (reads.length === 0) {
      if (this.#workers.queued >= this.#size) return this.#workers.untilBelow(this.#size);
      if (this.#acks.backlog > MAX_ACK_BACKLOG) return this.#acks.flush();
      if (this.mayHaveUnreceived) return this.#recoverUnreceived();
      if (now() >= this.#takeOverAt) return this.#takeOver();
      this.#read();
    }
    // With a second read under way, the server prepares one batch while this process works on the other.
    if (reads.length === 1 && this.#shouldReadAhead()) this.#read();
    const { count, outcome } = reads.shift() as Read;
    const delivered = await outcome;
    if (delivered instanceof Error) throw delivered;
    this.#hasBacklog = delivered.length === count;
    const entries = delivered.map(({ id, fields }) => ({ id, fields, deliveries: 1 }) as ConsumedEntry);
    if (now() < this.#lateReadUntil) await this.#recoverUnreceived(entries);
    else this.#workers.add(entries);
  }

  #shouldReadAhead(): boolean {
    const { concurrency, batchSize } = this.#member.settings;
    return (
      this.#hasBacklog &&
      (this.#size > concurrency || this.#size === batchSize) &&
      this.#workers.queued < this.#size &&
      this.#acks.backlog <= MAX_ACK_BACKLOG &&
      !this.mayHaveUnreceived &&
      !this.#lifetime.draining.aborted &&
      now() >= this.#lateReadUntil &&
      now() < this.#takeOverAt
    );
  }

  #nextSize(): number {
    const { concurrency, batchSize } = this.#member.settings;
    const wanted = Math.min(Math.floor(this.#workers.measurePace() * PREFETCH_TIME), this.#size * MAX_GROWTH);
    this.#size = Math.min(batchSize, Math.max(concurrency, wanted));
    return this.#size;
  }

  #read(): void {
    const { redis, stream, group, name } = this.#member;
    const count = this.#nextSize();
    const reply = this.#hasBacklog
      ? redis.xreadgroup('GROUP', group, name, 'COUNT', count, 'STREAMS', stream, '>')
      : this.#blocking.xreadgroup(
          'GROUP',
          group,
          name,
          'COUNT',
          count,
          'BLOCK',
          this.#blockTime,
          'STREAMS',
          stream,
          '>',
        );
    const outcome = reply.then(
      (streams) => streams[0]?.entries ?? [],
      (error: Error) => error,
    );
    this.#reads.push({ count, outcome });
  }

  /** Passes on, in order, all that is pending for this consumer and that the workers do not have yet. */
  async #recoverUnreceived(justRead: ConsumedEntry[] = []): Promise<void> {
    this.mayHaveUnreceived = false;
    // Taken first: an entry that is acknowledged during the look-up must not look unreceived.
    const held = this.#workers.heldIds();
    const unreceived = (await this.#member.pending()).entries.filter(({ id }) => !held.has(id));
    const isKnown = unreceived.every(({ id }, index) => id === justRead[index]?.id);
    this.#workers.add(isKnown ? justRead : await this.#member.load(unreceived, 0));
  }

  async #takeOver(): Promise<void> {
    const member = this.#member;
    const { redis, stream, group, name } = member;
    const { claimAfter } = member.settings;
    const count = this.#nextSize();
    const held = this.#workers.heldIds();
    const idle = await redis.xpendingRange(stream, group, 'IDLE', claimAfter, '-', '+', count);
    const abandoned = idle.filter(({ id }) => !held.has(id));
    if (abandoned.length < count) this.#takeOverAt = now() + this.#blockTime;
    const entries = await member.load(abandoned, 1);
    if (entries.length === 0) return;
    // JUSTID leaves the count of deliveries alone. It goes up only for an entry whose handler really starts.
    const ids = entries.map(({ id }) => id);
    const won = new Set(await redis.xclaimJustId(stream, group, name, claimAfter, ids));
    this.#workers.add(entries.filter(({ id }) => won.has(id)));
  }

  /** Waits for a deleted stream rather than making it again: whoever deleted it wanted the key gone. */
  async #rejoin(origin: string): Promise<void> {
    const { redis, stream, group, settings } = this.#member;
    const { draining } = this.#lifetime;
    while (!draining.aborted && (await redis.exists(stream)) === 0)
      await sleep(MISSING_STREAM_POLL, draining);
    if (draining.aborted) return;
    await this.#member.createGroup(origin);
    settings.report(
      new PipewatchError(`The group "${group}" of "${stream}" was deleted, and has been made again.`, 'yes'),
    );
  }
}
