import type { Session } from '../execution/session';
import { error, type Reply, ReplyError } from '../protocol/reply';
import { Consumer, type ConsumerGroup, type Pending } from '../values/consumer-group';
import { add, INT64_MAX, type Int64, parseUint64, UINT64_MAX } from '../values/int64';
import { Producers } from '../values/producers';
import { type ReferencePolicy, Stream, type StreamEntry } from '../values/stream';
import { formatId, MAX_ID, MIN_ID, nextId, previousId, type StreamId } from '../values/stream-id';
import { fail, NO_SUCH_KEY } from './arguments';

const INVALID_ID = error('Invalid stream ID specified as stream command argument');

const MAX_ID_LENGTH = 127;

export function parseId(text: string, defaultSeq: Int64 = 0): StreamId | undefined {
  if (text.length > MAX_ID_LENGTH) return undefined;
  const dash = text.indexOf('-');
  const ms = parseUint64(dash < 0 ? text : text.slice(0, dash));
  const seq = dash < 0 ? defaultSeq : parseUint64(text.slice(dash + 1));
  return ms === undefined || seq === undefined ? undefined : { ms, seq };
}

export function toId(text: string, defaultSeq?: Int64): StreamId {
  const id = parseId(text, defaultSeq);
  if (!id) throw INVALID_ID;
  return id;
}

/** An id, `-` or `+`. */
export function toIdOrEnd(text: string, defaultSeq?: Int64): StreamId {
  if (text === '-') return MIN_ID;
  return text === '+' ? MAX_ID : toId(text, defaultSeq);
}

const isExclusive = (text: string): boolean => text.length > 1 && text[0] === '(';

export const toRangeStart = (text: string): StreamId =>
  isExclusive(text)
    ? (nextId(toId(text.slice(1))) ?? fail('invalid start ID for the interval'))
    : toIdOrEnd(text);

export const toRangeEnd = (text: string): StreamId =>
  isExclusive(text)
    ? (previousId(toId(text.slice(1), UINT64_MAX)) ?? fail('invalid end ID for the interval'))
    : toIdOrEnd(text, UINT64_MAX);

export const isPolicy = (word: string): word is ReferencePolicy =>
  word === 'keepref' || word === 'delref' || word === 'acked';

export const entryReply = (entry: StreamEntry): Reply[] => [formatId(entry), entry.fields];

export const defaultProducers = ({ server }: Session): Producers =>
  new Producers(server.config['stream-idmp-duration'], server.config['stream-idmp-maxsize']);

export function createStream(session: Session, key: string): Stream {
  const stream = new Stream(defaultProducers(session));
  session.db.add(key, stream);
  return stream;
}

export function requireStream({ db }: Session, key: string): Stream {
  const stream = db.get(key, Stream);
  if (!stream) throw NO_SUCH_KEY;
  return stream;
}

/** A consumer group, with where it lives. */
export interface GroupAt {
  key: string;
  stream: Stream;
  group: ConsumerGroup;
}

export function requireGroup({ db }: Session, key: string, name: string, context = ''): GroupAt {
  const stream = db.get(key, Stream);
  const group = stream?.groups.get(name);
  if (!stream || !group)
    throw new ReplyError(`NOGROUP No such key '${key}' or consumer group '${name}'${context}`);
  return { key, stream, group };
}

export function groupOf(stream: Stream, key: string, name: string): ConsumerGroup {
  const group = stream.groups.get(name);
  if (!group) throw new ReplyError(`NOGROUP No such consumer group '${name}' for key name '${key}'`);
  return group;
}

/** Finds or creates a consumer, and marks it as seen. */
export function meetConsumer({ db, now, journal }: Session, { key, group }: GroupAt, name: string): Consumer {
  let consumer = group.consumers.get(name);
  if (!consumer) {
    consumer = new Consumer(name, now);
    group.consumers.set(name, consumer);
    db.amended(key, 'xgroup-createconsumer');
    journal?.state(db, ['XGROUP', 'CREATECONSUMER', key, group.name, name]);
  }
  consumer.seenAt = now;
  return consumer;
}

/** Hands an entry to a consumer. The journal gets an XCLAIM that sets exactly this state. */
export function deliver(
  { db, journal }: Session,
  { key, group }: GroupAt,
  { id, consumer, deliveredAt, deliveries }: Omit<Pending, 'turn'> & { consumer: Consumer },
): void {
  group.assign(id, consumer, deliveredAt, deliveries);
  db.amended(key);
  journal?.state(db, [
    ...['XCLAIM', key, group.name, consumer.name, '0', formatId(id)],
    ...['TIME', String(deliveredAt), 'RETRYCOUNT', String(deliveries), 'FORCE', 'JUSTID'],
  ]);
}

/** Drops a pending entry that is no longer in the stream. */
export function forget({ db, journal }: Session, { key, group }: GroupAt, id: StreamId): void {
  if (!group.acknowledge(id)) return;
  db.amended(key);
  journal?.state(db, ['XACK', key, group.name, formatId(id)]);
}

export function groupMoved({ db, journal }: Session, { key, group }: GroupAt): void {
  db.amended(key);
  journal?.state(db, [
    ...['XGROUP', 'SETID', key, group.name, formatId(group.lastId)],
    ...['ENTRIESREAD', String(group.entriesRead ?? -1)],
  ]);
}

export const oneMore = (deliveries: Int64): Int64 =>
  deliveries === INT64_MAX ? deliveries : add(deliveries, 1);
