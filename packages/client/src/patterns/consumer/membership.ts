import { hostname } from 'node:os';
import type { Client } from '../../client/client';
import type { PendingEntry, StreamGroupInfo } from '../../commands/public-types';
import { BatchError, PipewatchError, ReplyError } from '../../errors';
import { isOutOfMemory } from '../../retry';
import { now } from '../../timers';
import { FAR_ID } from './ids';
import type { ConsumedEntry, ConsumerSettings } from './options';

export const NAME_PREFIX = 'pipewatch:';
const PAGE = 1000;
/** Allows for the server's idle times being whole milliseconds. */
const ROUNDING = 2;

/** The group or its stream was deleted. */
export function isGone(error: unknown): boolean {
  if (error instanceof BatchError) return isGone(error.cause);
  return (
    error instanceof ReplyError &&
    (error.code === 'NOGROUP' || /no longer exists|no such key|requires the key to exist/.test(error.message))
  );
}

/** A `catch` handler that gives `fallback` where the group or its stream was deleted. */
export function ifGone<T>(fallback: T): (error: unknown) => T {
  return (error) => {
    if (isGone(error)) return fallback;
    throw error;
  };
}

/** Some of this consumer's pending entries, and when the server said so. */
export interface PendingSnapshot {
  entries: PendingEntry[];
  at: number;
}

/** One consumer's place in its group, and its claims on entries. */
export class Membership {
  /** Never used twice, so that whatever is pending under it was delivered to this very object. */
  readonly name = `${NAME_PREFIX}${hostname()}:${process.pid}:${crypto.randomUUID().slice(0, 8)}`;
  readonly stream: string;
  readonly group: string;

  constructor(
    readonly redis: Client,
    readonly settings: ConsumerSettings,
  ) {
    this.stream = settings.stream;
    this.group = settings.group;
  }

  async createGroup(after: string, ...options: [] | ['MKSTREAM']): Promise<void> {
    try {
      await this.redis.xgroupCreate(this.stream, this.group, after, ...options);
    } catch (error) {
      if (error instanceof ReplyError && error.code === 'BUSYGROUP') return;
      // A full server refuses the command before it looks for the group.
      if (!isOutOfMemory(error) || (await this.groupInfo().catch(ifGone(undefined))) === undefined)
        throw error;
    }
  }

  /** The group as XINFO GROUPS shows it, if it exists. */
  async groupInfo(): Promise<StreamGroupInfo | undefined> {
    return (await this.redis.xinfoGroups(this.stream)).find(({ name }) => name === this.group);
  }

  /** Marks this consumer as alive, and gives the stream's key as the server knows it: with any key prefix. */
  async markAlive(): Promise<string> {
    const { group, name, stream } = this;
    const reply = await this.redis.call<unknown[]>(
      'XREADGROUP',
      'GROUP',
      group,
      name,
      'STREAMS',
      stream,
      FAR_ID,
    );
    return String(reply.flat()[0]);
  }

  /** Everything that is pending for this consumer. */
  async pending(): Promise<PendingSnapshot> {
    const entries: PendingEntry[] = [];
    for (let start = '-'; ; start = `(${entries.at(-1)?.id}`) {
      const page = await this.redis.xpendingRange(this.stream, this.group, start, '+', PAGE, this.name);
      entries.push(...page);
      if (page.length < PAGE) return { entries, at: now() };
    }
  }

  /** Which consumer holds an entry; undefined when it is not pending at all. */
  async claimOn(id: string): Promise<PendingEntry | undefined> {
    return (await this.redis.xpendingRange(this.stream, this.group, id, id, 1).catch(ifGone([])))[0];
  }

  /**
   * Claims entries again, and gives their ids. XCLAIM does not ask whose an entry is, but a takeover resets the
   * idle time: asking for all that has built up leaves alone an entry that changed hands since it was seen.
   */
  async reclaim(
    { entries, at }: PendingSnapshot,
    ...options: [] | ['IDLE' | 'RETRYCOUNT', number]
  ): Promise<string[]> {
    const since = Math.floor(now() - at) - ROUNDING;
    const batch = this.redis.pipeline();
    for (const { id, idle } of entries) {
      batch.xclaimJustId(this.stream, this.group, this.name, idle + Math.max(0, since), [id], ...options);
    }
    return ((await batch.exec()) as string[][]).flat();
  }

  /** Stores an entry's count of deliveries before its handler runs. False if it is no longer this consumer's. */
  async recordDelivery({ id, deliveries }: ConsumedEntry): Promise<boolean> {
    for (;;) {
      const claim = await this.claimOn(id);
      // No other consumer can get an entry that was trimmed away, so this copy is its last chance.
      if (claim === undefined) return (await this.fieldsOf([id]))[0] === undefined;
      if (claim.consumer !== this.name) return false;
      if (claim.deliveries >= deliveries) return true;
      if ((await this.reclaim({ entries: [claim], at: now() }, 'RETRYCOUNT', deliveries)).length > 0)
        return true;
    }
  }

  /** Undefined for an entry that was deleted. */
  async fieldsOf(ids: string[]): Promise<(Record<string, string> | undefined)[]> {
    const batch = this.redis.pipeline();
    for (const id of ids) batch.xrange(this.stream, id, id);
    return ((await batch.exec()) as ConsumedEntry[][]).map(([entry]) => entry?.fields);
  }

  /** Fetches pending entries. Those that were deleted meanwhile are reported and taken off the list. */
  async load(pending: PendingEntry[], addedDeliveries: number): Promise<ConsumedEntry[]> {
    const found = await this.fieldsOf(pending.map(({ id }) => id));
    const entries: ConsumedEntry[] = [];
    const deleted: string[] = [];
    for (const [index, { id, deliveries }] of pending.entries()) {
      const fields = found[index];
      if (fields === undefined) deleted.push(id);
      else entries.push({ id, fields, deliveries: deliveries + addedDeliveries });
    }
    if (deleted.length > 0 && (await this.redis.xack(this.stream, this.group, deleted)) > 0) {
      const message = `Entries of "${this.stream}" were deleted or trimmed before "${this.group}" acknowledged them`;
      this.settings.report(new PipewatchError(`${message}: ${deleted.join(', ')}.`));
    }
    return entries;
  }
}
