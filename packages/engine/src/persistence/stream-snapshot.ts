import { INT64_MAX, type Int64 } from '../values/int64';
import { orderedMap } from '../values/ordered-map';
import type { Stream } from '../values/stream';
import { compareIds, formatId, type StreamId } from '../values/stream-id';
import { IDMP_NOTE, SEEN_NOTE } from './format';
import type { LogRecord } from './reader';

/** A counter can grow past the largest number that commands accept, so it is capped there. */
const counter = (value: Int64): string => String(value > INT64_MAX ? INT64_MAX : value);

/** Every mention of an entry by a group or a producer, with the command that restores it. */
function* references(key: string, stream: Stream): Generator<[StreamId, string[]]> {
  for (const { name, pending } of stream.groups.values()) {
    const inTurn = pending.valuesArray().sort((a, b) => a.turn - b.turn);
    for (const { id, consumer, deliveredAt, deliveries } of inTurn) {
      const command = consumer
        ? ['XCLAIM', key, name, consumer.name, '0', formatId(id), 'TIME', String(deliveredAt), 'JUSTID']
        : ['XNACK', key, name, 'FAIL', 'IDS', '1', formatId(id)];
      yield [id, [...command, 'RETRYCOUNT', counter(deliveries), 'FORCE']];
    }
  }
  for (const [producer, messages] of stream.producers.messages) {
    for (const [message, id] of messages) yield [id, ['XIDMPRECORD', key, producer, message, formatId(id)]];
  }
}

/**
 * Only an entry that exists can be claimed, yet a pending entry outlives its deletion. So the stream first
 * gets stand-ins for the deleted entries, is emptied once they are claimed, and then gets its real ones.
 */
export function* streamRecords(key: string, stream: Stream): Generator<LogRecord> {
  const { groups, producers } = stream;
  const standIns = orderedMap<StreamId, undefined>(compareIds);
  const ofDeleted: string[][] = [];
  const ofPresent: string[][] = [];
  for (const [id, command] of references(key, stream)) {
    const isPresent = stream.get(id);
    (isPresent ? ofPresent : ofDeleted).push(command);
    if (!isPresent) standIns.set(id, undefined);
  }
  // XADD is what creates the stream, so there must be at least one stand-in.
  if (standIns.size === 0) standIns.set({ ms: 0, seq: 1 }, undefined);

  for (const id of standIns.keys()) yield ['XADD', key, formatId(id), '', ''];
  const { seconds, maxSize } = producers;
  // Left out where it can be, since Redis before 8.6 does not know the command.
  if (seconds !== 100 || maxSize !== 100) {
    yield ['XCFGSET', key, 'IDMP-DURATION', String(seconds), 'IDMP-MAXSIZE', String(maxSize)];
  }
  // A new group's count of entries read is capped by the stream's count of entries added.
  yield ['XSETID', key, formatId(standIns.maxKey() as StreamId), 'ENTRIESADDED', String(INT64_MAX)];
  for (const { name, lastId, entriesRead = -1 } of groups.values()) {
    yield ['XGROUP', 'CREATE', key, name, formatId(lastId), 'ENTRIESREAD', counter(entriesRead)];
  }
  yield* ofDeleted;
  yield ['XTRIM', key, 'MAXLEN', '0'];
  yield ['XSETID', key, '0-0', 'ENTRIESADDED', '0'];

  for (const entry of stream.range()) yield ['XADD', key, formatId(entry), ...entry.fields];
  yield* ofPresent;
  for (const group of groups.values()) {
    for (const { name, seenAt, activeAt } of group.consumers.values()) {
      yield ['XGROUP', 'CREATECONSUMER', key, group.name, name];
      yield `${SEEN_NOTE}${seenAt}:${activeAt}`;
    }
  }
  yield [
    ...['XSETID', key, formatId(stream.lastId), 'ENTRIESADDED', counter(stream.entriesAdded)],
    ...['MAXDELETEDID', formatId(stream.maxDeletedId)],
  ];
  if (producers.added > 0) yield `${IDMP_NOTE}${producers.added}:${producers.duplicates}`;
}
