import { prefixLength } from './binary-search';
import type { ConsumerGroup } from './consumer-group';
import { add, type Int64, subtract } from './int64';
import { compare, type OrderedMap, orderedMap } from './ordered-map';
import type { Producers } from './producers';
import { compareIds, isMinId, MAX_ID, MIN_ID, type StreamId } from './stream-id';
import { entryBytes, newNodeBytes } from './stream-node-size';

export interface StreamEntry extends StreamId {
  readonly fields: readonly string[];
}

/** Entries are grouped as in Redis's nodes, because trimming with `~` removes whole nodes only. */
interface Block {
  readonly firstId: StreamId;
  readonly firstFields: readonly string[];
  lastId: StreamId;
  entries: StreamEntry[];
  /** How many entries were appended. Like `bytes`, this still counts deleted entries. */
  added: number;
  bytes: number;
}

/** What becomes of consumer groups' references to a deleted entry. */
export type ReferencePolicy = 'keepref' | 'delref' | 'acked';

export interface Trim {
  maxLength?: number;
  minId?: StreamId;
  approximate: boolean;
  /** The most entries to remove; 0 for no limit. */
  limit: number;
  policy: ReferencePolicy;
}

/** The index of the first entry at or after the id. */
const lowerBound = (entries: readonly StreamEntry[], id: StreamId): number =>
  prefixLength(entries.length, (i) => compareIds(entries[i] as StreamEntry, id) < 0);

export class Stream {
  readonly type = 'stream';
  readonly groups: OrderedMap<string, ConsumerGroup> = orderedMap(compare);
  readonly #blocks: OrderedMap<StreamId, Block> = orderedMap(compareIds);
  #tail: Block | undefined;
  size = 0;
  lastId = MIN_ID;
  maxDeletedId = MIN_ID;
  entriesAdded: Int64 = 0;

  constructor(public producers: Producers) {}

  get blockCount(): number {
    return this.#blocks.size;
  }

  get first(): StreamEntry | undefined {
    return this.#blocks.nextHigherPair(undefined)?.[1].entries[0] ?? this.range(MIN_ID, MAX_ID, 1)[0];
  }

  entriesByBlock(): (readonly StreamEntry[])[] {
    return this.#blocks.valuesArray().flatMap(({ entries }) => (entries.length > 0 ? [entries] : []));
  }

  get last(): StreamEntry | undefined {
    return this.range(MIN_ID, MAX_ID, 1, true)[0];
  }

  /** The id must be above `lastId`. A block limit of 0 means none. */
  append(id: StreamId, fields: string[], maxBlockEntries: number, maxBlockBytes: number): void {
    let textLength = 0;
    for (const text of fields) textLength += text.length;
    let block = this.#tail;
    if (
      !block ||
      block.added >= (maxBlockEntries || Infinity) ||
      block.bytes + textLength >= (maxBlockBytes || Infinity)
    ) {
      block = this.#tail = {
        firstId: id,
        firstFields: fields,
        lastId: id,
        entries: [],
        added: 0,
        bytes: newNodeBytes(fields),
      };
      this.#blocks.set(id, block);
    }
    block.entries.push({ ms: id.ms, seq: id.seq, fields });
    block.added++;
    block.bytes += entryBytes(block, id, fields);
    block.lastId = this.lastId = id;
    this.entriesAdded = add(this.entriesAdded, 1);
    this.size++;
  }

  get(id: StreamId): StreamEntry | undefined {
    const entries = this.#blocks.getPairOrNextLower(id)?.[1].entries ?? [];
    const entry = entries[lowerBound(entries, id)];
    return entry && compareIds(entry, id) === 0 ? entry : undefined;
  }

  /** Up to `count` entries between two ids, both included. */
  range(start = MIN_ID, end = MAX_ID, count = Infinity, reverse = false): StreamEntry[] {
    const found: StreamEntry[] = [];
    const blocks = reverse
      ? this.#blocks.entriesReversed(end)
      : this.#blocks.entries(this.#blocks.getPairOrNextLower(start)?.[0]);
    for (const [, { entries }] of blocks) {
      let i = reverse ? Math.min(lowerBound(entries, end), entries.length - 1) : lowerBound(entries, start);
      for (; i >= 0 && i < entries.length; i += reverse ? -1 : 1) {
        const entry = entries[i] as StreamEntry;
        if (reverse && compareIds(entry, end) > 0) continue;
        if (reverse ? compareIds(entry, start) < 0 : compareIds(entry, end) > 0) return found;
        if (found.push(entry) >= count) return found;
      }
    }
    return found;
  }

  delete(id: StreamId): boolean {
    if (!this.get(id)) return false;
    const [, block] = this.#blocks.getPairOrNextLower(id) as [StreamId, Block];
    block.entries.splice(lowerBound(block.entries, id), 1);
    this.size--;
    if (block.entries.length === 0) this.#drop(block);
    if (compareIds(id, this.maxDeletedId) > 0) this.maxDeletedId = id;
    return true;
  }

  #drop(block: Block): void {
    this.#blocks.delete(block.firstId);
    if (block === this.#tail) this.#tail = this.#blocks.nextLowerPair(undefined)?.[1];
  }

  /** Whether some group has yet to read or acknowledge the entry. */
  isReferenced(id: StreamId): boolean {
    return this.groups
      .valuesArray()
      .some((group) => compareIds(group.lastId, id) < 0 || group.pending.has(id));
  }

  dropReferences(id: StreamId): void {
    for (const group of this.groups.values()) group.acknowledge(id);
  }

  /** Returns how many entries it removed. */
  trim({ maxLength = 0, minId, approximate, limit, policy }: Trim): number {
    const before = this.size;
    let block = this.#blocks.nextHigherPair(undefined)?.[1];
    for (; block && this.size > maxLength; block = this.#blocks.nextHigherPair(block.firstId)?.[1]) {
      const { entries } = block;
      if (limit && before - this.size + entries.length > limit) break;
      const isWhole = minId ? compareIds(block.lastId, minId) < 0 : this.size - entries.length >= maxLength;
      // Redis goes entry by entry under the other policies, and then trims exactly.
      if (approximate && policy === 'keepref' && !isWhole) break;
      const candidates = minId ? lowerBound(entries, minId) : entries.length;
      let kept = 0;
      let i = 0;
      for (; i < candidates && this.size > maxLength; i++) {
        const entry = entries[i] as StreamEntry;
        if (policy === 'acked' && this.isReferenced(entry)) {
          entries[kept++] = entry;
          continue;
        }
        if (policy === 'delref') this.dropReferences(entry);
        this.size--;
      }
      entries.splice(kept, i - kept);
      // As in Redis, a block whose deleted last entry is at or above MINID stays, even if empty.
      if (isWhole && entries.length === 0) this.#drop(block);
      if (minId && !isWhole) break;
    }
    return before - this.size;
  }

  /** Moves a group's position on to an entry that is being delivered to it. */
  advance(group: ConsumerGroup, id: StreamId): void {
    const isCountable =
      compareIds(group.lastId, this.first ?? MIN_ID) >= 0 && !this.#hasGapsFrom(group.lastId);
    group.entriesRead =
      group.entriesRead !== undefined && isCountable ? add(group.entriesRead, 1) : this.entriesUpTo(id);
    group.lastId = { ms: id.ms, seq: id.seq };
  }

  /** How many entries a group has yet to read, unless deletions make that unknowable. */
  lag(group: ConsumerGroup): Int64 | undefined {
    const { first } = this;
    if (!first) return 0;
    if (compareIds(group.lastId, first) < 0 && compareIds(this.maxDeletedId, first) < 0) return this.size;
    const isCountable = group.entriesRead !== undefined && !this.#hasGapsFrom(group.lastId);
    const read = isCountable ? group.entriesRead : this.entriesUpTo(group.lastId);
    return read === undefined ? undefined : subtract(this.entriesAdded, read);
  }

  #hasGapsFrom(id: StreamId): boolean {
    return !isMinId(this.maxDeletedId) && compareIds(id, this.maxDeletedId) <= 0;
  }

  /** How many entries were ever added up to an id, unless deletions make that unknowable. */
  entriesUpTo(id: StreamId): Int64 | undefined {
    if (!isMinId(id) && compareIds(id, this.maxDeletedId) < 0) return undefined;
    if (compareIds(id, this.lastId) === 0) return this.entriesAdded;
    const first = this.first ?? MIN_ID;
    const order = compareIds(id, first);
    if (order > 0 || compareIds(this.maxDeletedId, first) >= 0) return undefined;
    return subtract(this.entriesAdded, order < 0 ? this.size : this.size - 1);
  }

  clone(): Stream {
    const copy = new Stream(this.producers.clone());
    for (const block of this.#blocks.values()) {
      copy.#tail = { ...block, entries: [...block.entries] };
      copy.#blocks.set(block.firstId, copy.#tail);
    }
    for (const group of this.groups.values()) copy.groups.set(group.name, group.clone());
    const { size, lastId, maxDeletedId, entriesAdded } = this;
    return Object.assign(copy, { size, lastId, maxDeletedId, entriesAdded });
  }
}
