import type { Reply } from '../../resp/types';
import type { Call } from '../command';
import { keyName } from '../prefix';
import {
  hash,
  integer,
  listOf,
  orNull,
  type PartReader,
  pairsOf,
  report,
  string,
  stringOrNull,
  strings,
  tuple,
} from '../readers';
import type { Integer, Text } from '../types';

/** One entry of a stream. */
export interface StreamEntry<V = string> {
  id: string;
  fields: Record<string, V>;
}

/** An entry as a consumer group delivers it. */
export interface DeliveredEntry<V = string, N = number> {
  id: string;
  /** Null for an entry that was deleted or trimmed while it was pending. */
  fields: Record<string, V> | null;
  /** Under CLAIM: the milliseconds since it was last delivered. */
  idle?: N;
  /** Under CLAIM: how often it was delivered before. */
  deliveries?: N;
}

/** What a group has delivered and not had acknowledged. */
export interface PendingSummary<N = number> {
  count: N;
  firstId: string | null;
  lastId: string | null;
  consumers: { name: string; count: N }[];
}

/** An entry that was delivered and not acknowledged. */
export interface PendingEntry<N = number> {
  id: string;
  consumer: string;
  /** The milliseconds since it was last delivered. */
  idle: N;
  deliveries: N;
}

/** What every report on a stream has. The optional parts came with Redis 7.0. */
interface StreamFacts<N> {
  length: N;
  radixTreeKeys: N;
  radixTreeNodes: N;
  lastGeneratedId: string;
  maxDeletedEntryId?: string;
  entriesAdded?: N;
  recordedFirstEntryId?: string;
}

/** What `xinfoStream` gives. */
export interface StreamInfo<V = string, N = number> extends StreamFacts<N> {
  groups: N;
  firstEntry: StreamEntry<V> | null;
  lastEntry: StreamEntry<V> | null;
}

/** What every report on a group has. The optional parts came with Redis 7.0. */
interface GroupFacts<N> {
  name: string;
  lastDeliveredId: string;
  entriesRead?: N | null;
  /** How many entries are still to be delivered; null when Redis cannot tell. */
  lag?: N | null;
}

/** One item of `xinfoGroups`. */
export interface StreamGroupInfo<N = number> extends GroupFacts<N> {
  consumers: N;
  pending: N;
}

/** One item of `xinfoConsumers`. */
export interface StreamConsumerInfo<N = number> {
  name: string;
  pending: N;
  /** The milliseconds since it last asked for entries. */
  idle: N;
  /** The milliseconds since it last got any. Redis 7.2. */
  inactive?: N;
}

interface Delivery<N> {
  id: string;
  /** A Unix time in milliseconds. */
  deliveredAt: N;
  deliveries: N;
}

interface ConsumerDetails<N> {
  name: string;
  seenTime: N;
  activeTime?: N;
  pelCount: N;
  pending: Delivery<N>[];
}

interface GroupDetails<N> extends GroupFacts<N> {
  pelCount: N;
  pending: (Delivery<N> & { consumer: string })[];
  consumers: ConsumerDetails<N>[];
}

/** What `xinfoStreamFull` gives. */
export interface StreamDetails<V = string, N = number> extends StreamFacts<N> {
  entries: StreamEntry<V>[];
  groups: GroupDetails<N>[];
}

function entry(reply: Reply | undefined): StreamEntry<Text> {
  const parts = reply as Reply[];
  return { id: string(parts[0]), fields: hash(parts[1]) };
}

function deliveredEntry(reply: Reply | undefined, call: Call): DeliveredEntry<Text, Integer> {
  const parts = reply as Reply[];
  const id = string(parts[0]);
  const fields = parts[1] === null ? null : hash(parts[1]);
  if (parts.length === 2) return { id, fields };
  return { id, fields, idle: integer(parts[2], call), deliveries: integer(parts[3], call) };
}

export const entries = listOf(entry);

function byStream<Entry>(read: PartReader<Entry[]>): PartReader<{ key: Text; entries: Entry[] }[]> {
  return pairsOf((key, list, call) => ({ key: keyName(key, call), entries: read(list, call) }));
}

export const entriesByStream = byStream(entries);
export const deliveriesByStream = byStream(listOf(deliveredEntry));

/** For a deleted entry Redis 6.2 gives a null with no id, and later versions give nothing. */
export const claimedEntries: PartReader<StreamEntry<Text>[]> = (reply, call) =>
  entries(
    (reply as Reply[]).filter((item) => item !== null),
    call,
  );

export const autoclaimedEntries: PartReader<{
  cursor: string;
  entries: StreamEntry<Text>[];
  deletedIds: string[];
}> = (reply, call) => {
  const [cursor, claimed, deleted] = reply as Reply[];
  return {
    cursor: string(cursor),
    entries: claimedEntries(claimed, call),
    deletedIds: strings(deleted, call),
  };
};

export const autoclaimedIds: PartReader<{ cursor: string; ids: string[]; deletedIds: string[] }> = (
  reply,
  call,
) => {
  const [cursor, claimed, deleted] = reply as Reply[];
  return { cursor: string(cursor), ids: strings(claimed, call), deletedIds: strings(deleted, call) };
};

export const pendingSummary = tuple<PendingSummary<Integer>>({
  count: integer,
  firstId: stringOrNull,
  lastId: stringOrNull,
  consumers: listOf(tuple({ name: string, count: integer })),
});

export const pendingEntries = listOf(
  tuple<PendingEntry<Integer>>({ id: string, consumer: string, idle: integer, deliveries: integer }),
);

export const streamInfo = report<StreamInfo<Text, Integer>>({
  firstEntry: orNull(entry),
  lastEntry: orNull(entry),
});
export const groupInfos = listOf(report<StreamGroupInfo<Integer>>());
export const consumerInfos = listOf(report<StreamConsumerInfo<Integer>>());

const consumerDetails = report<ConsumerDetails<Integer>>({
  pending: listOf(tuple({ id: string, deliveredAt: integer, deliveries: integer })),
});
const groupDetails = report<GroupDetails<Integer>>({
  pending: listOf(tuple({ id: string, consumer: string, deliveredAt: integer, deliveries: integer })),
  consumers: listOf(consumerDetails),
});
export const streamDetails = report<StreamDetails<Text, Integer>>({ entries, groups: listOf(groupDetails) });
