import { Consumer, ConsumerGroup, type Pending } from '../consumer-group';
import { INT64_MAX, type Int64, narrow, parseInt64, subtract } from '../int64';
import type { Producers } from '../producers';
import { Stream, type StreamEntry } from '../stream';
import { compareIds, MIN_ID, type StreamId } from '../stream-id';
import { bigEndian, ensure, littleEndian, Reader, writeLength, writeMany, writeString } from './bytes';
import { readListpack, writeListpack } from './packed';

/** Each layout adds to the one before. */
export const StreamLayout = { redis5: 15, withCounters: 19, withActiveTimes: 21, withProducers: 27 } as const;

const DELETED = 1;
const SAME_FIELDS = 2;

const readId = (input: Reader): StreamId => ({ ms: input.length(), seq: input.length() });
const readRawId = (input: Reader): StreamId => ({ ms: input.uint64(), seq: input.uint64() });
const readTime = (input: Reader): number => Number(input.integer(8));
const writeId = ({ ms, seq }: StreamId): string => writeLength(ms) + writeLength(seq);
const writeRawId = ({ ms, seq }: StreamId): string => bigEndian(ms) + bigEndian(seq);

/** A node lists its entries relative to a base id and to a shared list of field names. */
function readNode(input: Reader, stream: Stream): void {
  const base = readRawId(new Reader(input.blob()));
  const elements = readListpack(input);
  let at = 0;
  const take = (count: Int64): string[] => {
    ensure(count >= 0 && count <= elements.length - at);
    at += Number(count);
    return elements.slice(at - Number(count), at);
  };
  const integer = (): Int64 => {
    const value = parseInt64(take(1)[0] as string);
    ensure(value !== undefined);
    return value;
  };
  const offsetFrom = (origin: Int64): Int64 => narrow(BigInt.asUintN(64, BigInt(origin) + BigInt(integer())));

  take(2);
  const names = take(integer());
  take(1);
  const { size } = stream;
  while (at < elements.length) {
    const flags = Number(integer());
    const id = { ms: offsetFrom(base.ms), seq: offsetFrom(base.seq) };
    const fields =
      flags & SAME_FIELDS
        ? take(names.length).flatMap((value, i) => [names[i] as string, value])
        : take(2 * Number(integer()));
    take(1);
    if (flags & DELETED) continue;
    ensure(fields.length > 0 && compareIds(id, stream.lastId) > 0);
    // Each node becomes one block: a limit of 1 starts a block at the node's first entry, and 0 continues it.
    stream.append(id, fields, stream.size === size ? 1 : 0, 0);
  }
}

function readGroup(input: Reader, layout: number, stream: Stream): void {
  const group = new ConsumerGroup(input.string(), readId(input), undefined);
  const entriesRead = layout >= StreamLayout.withCounters ? input.length() : stream.entriesUpTo(group.lastId);
  if (entriesRead !== undefined && entriesRead <= INT64_MAX) group.entriesRead = entriesRead;
  ensure(stream.groups.set(group.name, group));
  input.many(() => {
    input.onElement(0);
    group.assign(readRawId(input), undefined, readTime(input), input.length());
  });
  let unplaced = group.pending.size;
  const place = (consumer: Consumer | undefined): void => {
    const pending = group.pending.get(readRawId(input));
    ensure(pending && !pending.consumer);
    group.assign(pending.id, consumer, pending.deliveredAt, pending.deliveries);
    unplaced--;
  };
  input.many(() => {
    const consumer = new Consumer(input.string(), readTime(input));
    consumer.activeAt = layout >= StreamLayout.withActiveTimes ? readTime(input) : consumer.seenAt;
    ensure(group.consumers.set(consumer.name, consumer));
    input.many(() => place(consumer));
  });
  if (layout >= StreamLayout.withProducers) input.many(() => place(undefined));
  ensure(unplaced === 0);
}

function readProducers(input: Reader, producers: Producers): void {
  producers.seconds = Number(input.length());
  producers.maxSize = Number(input.length());
  input.many(() => {
    const producer = input.string();
    input.many(() => producers.remember(producer, input.string(), readId(input)));
  });
  producers.added = Number(input.length());
  producers.duplicates = Number(input.length());
}

export function readStream(input: Reader, layout: number, producers: Producers): Stream {
  const stream = new Stream(producers);
  input.many(() => readNode(input, stream));
  ensure(input.length() === stream.size);
  const lastId = readId(input);
  ensure(compareIds(lastId, stream.lastId) >= 0);
  stream.lastId = lastId;
  if (layout >= StreamLayout.withCounters) {
    // The first id, which the entries already give.
    readId(input);
    stream.maxDeletedId = readId(input);
    stream.entriesAdded = input.length();
  }
  input.many(() => readGroup(input, layout, stream));
  if (layout >= StreamLayout.withProducers) readProducers(input, producers);
  return stream;
}

function writeNode(entries: readonly StreamEntry[]): string {
  const base = entries[0] as StreamEntry;
  const names = base.fields.filter((_, i) => i % 2 === 0);
  const body = entries.flatMap(({ ms, seq, fields }) => [
    ...[0, subtract(ms, base.ms), subtract(seq, base.seq), fields.length / 2],
    ...fields,
    fields.length + 4,
  ]);
  const listpack = writeListpack([entries.length, 0, names.length, ...names, 0, ...body]);
  return writeString(writeRawId(base)) + writeString(listpack);
}

function writeGroup({ name, lastId, entriesRead, pending, consumers }: ConsumerGroup): string {
  const all = pending.valuesArray();
  const writeIds = (list: Pending[]): string => writeMany(list, ({ id }) => writeRawId(id));
  return [
    writeString(name) + writeId(lastId) + writeLength(entriesRead ?? -1),
    writeMany(
      all,
      (each) => writeRawId(each.id) + littleEndian(each.deliveredAt) + writeLength(each.deliveries),
    ),
    writeMany(consumers.valuesArray(), (consumer) => {
      const times = littleEndian(consumer.seenAt) + littleEndian(consumer.activeAt);
      return writeString(consumer.name) + times + writeIds(consumer.pending.valuesArray());
    }),
    writeIds(all.filter(({ consumer }) => !consumer).sort((a, b) => a.turn - b.turn)),
  ].join('');
}

/** In the newest layout. */
export function writeStream(stream: Stream): string {
  const { seconds, maxSize, messages, added, duplicates } = stream.producers;
  return [
    writeMany(stream.entriesByBlock(), writeNode),
    writeLength(stream.size),
    ...[stream.lastId, stream.first ?? MIN_ID, stream.maxDeletedId].map(writeId),
    writeLength(stream.entriesAdded),
    writeMany(stream.groups.valuesArray(), writeGroup),
    writeLength(seconds) + writeLength(maxSize),
    writeMany(
      [...messages],
      ([producer, known]) =>
        writeString(producer) + writeMany([...known], ([message, id]) => writeString(message) + writeId(id)),
    ),
    writeLength(added) + writeLength(duplicates),
  ].join('');
}
