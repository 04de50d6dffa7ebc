import type { Command, Session } from '../execution/session';
import { map, NULL_ARRAY, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Block } from '../state/blocking';
import type { Args, KeySpec } from '../state/command-spec';
import type { Consumer, Pending } from '../values/consumer-group';
import { Stream, type StreamEntry } from '../values/stream';
import { formatId, MIN_ID, nextId, previousId, type StreamId } from '../values/stream-id';
import { fail, Options, toInteger, toTimeoutInMs } from './arguments';
import { replyForEach, requireRoom } from './collections';
import { command } from './define';
import {
  deliver,
  entryReply,
  type GroupAt,
  groupMoved,
  meetConsumer,
  oneMore,
  requireGroup,
  toId,
} from './stream-support';

interface Read {
  keys: string[];
  ids: string[];
  count: number;
  timeout?: number;
  group?: string;
  consumer: string;
  noAck?: boolean;
  minIdle?: number;
}

function parseRead(session: Session, args: Args, grouped: boolean): Read {
  const read: Read = { keys: [], ids: [], count: Infinity, consumer: '' };
  const options = new Options(args, 1);
  const requireGrouped = (word: string): unknown =>
    grouped ||
    fail(`The ${word.toUpperCase()} option is only supported by XREADGROUP. You called XREAD instead.`);
  for (let word = options.word(); word !== 'streams'; word = options.word()) {
    if (word === 'block') {
      read.timeout = toTimeoutInMs(session, options.value());
    } else if (word === 'count') {
      read.count = Math.max(toInteger(options.value()), 0) || Infinity;
    } else if (word === 'group' && options.remaining >= 2 && requireGrouped(word)) {
      read.group = options.value();
      read.consumer = options.value();
    } else if (word === 'noack' && requireGrouped(word)) {
      read.noAck = true;
    } else if (word === 'claim' && options.remaining > 0 && requireGrouped(word)) {
      read.minIdle = toInteger(options.value(), 'min-idle-time is not an integer or out of range');
      if (read.minIdle < 0) fail('min-idle-time must be a positive integer');
    } else {
      throw SYNTAX_ERROR;
    }
  }
  const { position, remaining } = options;
  if (remaining === 0) throw SYNTAX_ERROR;
  if (remaining % 2 !== 0) {
    const expected = grouped ? "ID or '>'" : "ID, '+', or '$'";
    fail(
      `Unbalanced '${args[0].toLowerCase()}' list of streams: for each stream key an ${expected} must be specified.`,
    );
  }
  if (grouped && read.group === undefined) fail('Missing GROUP option for XREADGROUP');
  read.keys = args.slice(position, position + remaining / 2);
  read.ids = args.slice(position + remaining / 2);
  return read;
}

function entriesAfter(stream: Stream | undefined, id: StreamId, count: number): StreamEntry[] {
  const start = nextId(id);
  return stream && start && count > 0 ? stream.range(start, undefined, count) : [];
}

const streamsReply = (session: Session, found: [string, Reply[]][]): Reply =>
  session.protocol === 3 ? map(found.flat()) : found;

function read(session: Session, args: Args): Reply | Block {
  const { keys, ids, count, timeout } = parseRead(session, args, false);
  const sources = keys.map((key, i) => {
    const stream = session.db.get(key, Stream);
    const text = ids[i] as string;
    if (text === '>')
      fail(
        'The > ID can be specified only when calling XREADGROUP using the GROUP <group> <consumer> option.',
      );
    if (text === '+') return { key, stream, after: (stream?.last && previousId(stream.last)) ?? MIN_ID };
    return { key, stream, after: text === '$' ? (stream?.lastId ?? MIN_ID) : toId(text) };
  });
  const found: [string, Reply[]][] = [];
  for (const { key, stream, after } of sources) {
    const entries = entriesAfter(stream, after, count);
    if (entries.length > 0) found.push([key, replyForEach(session, entries, entryReply)]);
  }
  if (found.length > 0) return streamsReply(session, found);
  if (timeout === undefined) return NULL_ARRAY;
  // `$` means the last id as of now, not as of each retry.
  const pinned = sources.map(({ after }, i) => (ids[i] === '$' ? formatId(after) : (ids[i] as string)));
  const retryArgs = [...args.slice(0, -keys.length), ...pinned];
  return session.block({ keys, type: 'stream', timeout, timeoutReply: NULL_ARRAY, retryArgs });
}

/** A consumer's own pending entries. One that was deleted comes with no fields. */
function readHistory(
  session: Session,
  at: GroupAt,
  consumer: Consumer,
  after: StreamId,
  count: number,
): Reply[] {
  const start = nextId(after);
  const history: Pending[] = [];
  for (const pending of start ? consumer.pending.values(start) : [])
    if (history.push(pending) >= count) break;
  return history.map(({ id, deliveries }) => {
    const entry = at.stream.get(id);
    if (!entry) return [formatId(id), NULL_ARRAY];
    deliver(session, at, { id, consumer, deliveredAt: session.now, deliveries: oneMore(deliveries) });
    return entryReply(entry);
  });
}

function claimIdle(
  session: Session,
  at: GroupAt,
  consumer: Consumer,
  minIdle: number,
  count: number,
): Reply[] {
  const { now } = session;
  const idle: [Pending, StreamEntry][] = [];
  for (const pending of at.group.oldestFirst()) {
    if (now - pending.deliveredAt < minIdle) break;
    const entry = at.stream.get(pending.id);
    if (entry && idle.push([pending, entry]) >= count) break;
  }
  return idle.map(([{ id, deliveredAt, deliveries }, entry]) => {
    deliver(session, at, { id, consumer, deliveredAt: now, deliveries: oneMore(deliveries) });
    consumer.activeAt = now;
    return [...entryReply(entry), now - deliveredAt, deliveries];
  });
}

function readNew(
  session: Session,
  at: GroupAt,
  consumer: Consumer,
  { count, noAck, minIdle }: Read,
): Reply[] {
  const { stream, group } = at;
  const replies = minIdle === undefined ? [] : claimIdle(session, at, consumer, minIdle, count);
  const entries = entriesAfter(stream, group.lastId, count - replies.length);
  for (const entry of entries) {
    stream.advance(group, entry);
    replies.push(minIdle === undefined ? entryReply(entry) : [...entryReply(entry), 0, 0]);
    if (noAck) continue;
    deliver(session, at, { id: entry, consumer, deliveredAt: session.now, deliveries: 1 });
    consumer.activeAt = session.now;
  }
  if (entries.length > 0) groupMoved(session, at);
  return replies;
}

/** When a pending entry, present or still to come, can first have been idle long enough to claim. */
function nextClaimTime(groups: GroupAt[], minIdle: number, now: number): number {
  let earliest = now;
  for (const { stream, group } of groups) {
    for (const { id, deliveredAt } of group.oldestFirst()) {
      if (!stream.get(id)) continue;
      earliest = Math.min(earliest, deliveredAt);
      break;
    }
  }
  return earliest + Math.max(minIdle, 1);
}

/** The most entries that a read can deliver from one stream: its history after an id, or else what is new. */
function mostDelivered(
  { stream, group, after }: GroupAt & { after?: StreamId },
  { count, consumer, minIdle }: Read,
): number {
  if (after) return Math.min(count, group.consumers.get(consumer)?.pending.size ?? 0);
  const claimable = minIdle === undefined ? 0 : group.pending.size;
  return Math.min(count, claimable + entriesAfter(stream, group.lastId, count).length);
}

function readGroup(session: Session, args: Args): Reply | Block {
  const request = parseRead(session, args, true);
  const { keys, ids, timeout, minIdle } = request;
  const sources = keys.map((key, i) => {
    const at = requireGroup(session, key, request.group as string, ' in XREADGROUP with GROUP option');
    const text = ids[i] as string;
    if (text === '$' || text === '+') {
      fail(
        `The ${text} ID is meaningless in the context of XREADGROUP: you want to read the history of this consumer by specifying a proper ID, or use the > ID to get new messages. The ${text} ID would just return an empty result set.`,
      );
    }
    return { ...at, after: text === '>' ? undefined : toId(text) };
  });
  // For all streams at once: a refusal after the first delivery would lose that delivery.
  requireRoom(
    session,
    sources.reduce((total, source) => total + mostDelivered(source, request), 0),
    'delivered',
  );
  const found: [string, Reply[]][] = [];
  for (const source of sources) {
    const consumer = meetConsumer(session, source, request.consumer);
    const entries = source.after
      ? readHistory(session, source, consumer, source.after, request.count)
      : readNew(session, source, consumer, request);
    if (source.after || entries.length > 0) found.push([source.key, entries]);
  }
  if (found.length > 0) return streamsReply(session, found);
  if (timeout === undefined) return NULL_ARRAY;
  const retryAt = minIdle === undefined ? undefined : nextClaimTime(sources, minIdle, session.now);
  return session.block({ keys, timeout, timeoutReply: NULL_ARRAY, retryOnAnyChange: true, retryAt });
}

const keysAfterStreams = (from: number): KeySpec => [
  0,
  0,
  0,
  (args) => {
    const start = args.findIndex((arg, i) => i >= from && arg.toLowerCase() === 'streams') + 1;
    return start === 0 ? [] : args.slice(start, start + ((args.length - start) >> 1));
  },
];

export const streamReadCommands: Command[] = [
  command('xread', -4, 'readonly blocking', keysAfterStreams(1), read),
  command('xreadgroup', -7, 'write blocking', keysAfterStreams(4), readGroup),
];
