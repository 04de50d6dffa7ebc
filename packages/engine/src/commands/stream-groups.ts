import type { Command, Session } from '../execution/session';
import { OK, type Reply, ReplyError, record } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { ConsumerGroup, type Pending, type PendingList } from '../values/consumer-group';
import type { Int64 } from '../values/int64';
import { Stream } from '../values/stream';
import { formatId, MIN_ID } from '../values/stream-id';
import { fail, Options, subcommandError, toInt64, toInteger } from './arguments';
import { replyForEach } from './collections';
import { command, container, SUBCOMMAND_KEY } from './define';
import {
  createStream,
  entryReply,
  type GroupAt,
  groupOf,
  meetConsumer,
  requireStream,
  toId,
  toIdOrEnd,
} from './stream-support';

const KEY_REQUIRED =
  'The XGROUP subcommand requires the key to exist. Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.';

function parseGroupOptions(args: Args, creating: boolean): { makeStream: boolean; entriesRead?: Int64 } {
  let makeStream = false;
  let entriesRead: Int64 = -1;
  for (const options = new Options(args, 5); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'mkstream' && creating) makeStream = true;
    else if (word === 'entriesread' && options.remaining > 0) entriesRead = toInt64(options.value());
    else throw subcommandError(args);
    if (entriesRead < -1) fail('value for ENTRIESREAD must be positive or -1');
  }
  return { makeStream, entriesRead: entriesRead < 0 ? undefined : entriesRead };
}

const atMostAdded = (stream: Stream, entriesRead: Int64 | undefined): Int64 | undefined =>
  entriesRead !== undefined && entriesRead > stream.entriesAdded ? stream.entriesAdded : entriesRead;

const streamAt = ({ db }: Session, args: Args): Stream => db.get(args[2], Stream) ?? fail(KEY_REQUIRED);

function groupAt(session: Session, args: Args): GroupAt {
  const stream = streamAt(session, args);
  return { key: args[2], stream, group: groupOf(stream, args[2], args[3]) };
}

const xgroup = container('xgroup', [
  command('xgroup|create', -5, 'write denyoom', SUBCOMMAND_KEY, (session, args) => {
    const { makeStream, entriesRead } = parseGroupOptions(args, true);
    const existing = makeStream ? session.db.get(args[2], Stream) : streamAt(session, args);
    if (args.length > 8) throw subcommandError(args);
    const id = args[4] === '$' ? (existing?.lastId ?? MIN_ID) : toId(args[4]);
    const stream = existing ?? createStream(session, args[2]);
    if (stream.groups.has(args[3])) throw new ReplyError('BUSYGROUP Consumer Group name already exists');
    stream.groups.set(args[3], new ConsumerGroup(args[3], id, atMostAdded(stream, entriesRead)));
    if (existing) session.db.amended(args[2], 'xgroup-create');
    else session.db.changed(args[2], 'stream', 'xgroup-create');
    return OK;
  }),
  command('xgroup|setid', -5, 'write', SUBCOMMAND_KEY, (session, args) => {
    const { entriesRead } = parseGroupOptions(args, false);
    const { stream, group } = groupAt(session, args);
    if (args.length > 7) throw subcommandError(args);
    group.lastId = args[4] === '$' ? stream.lastId : toIdOrEnd(args[4]);
    group.entriesRead = atMostAdded(stream, entriesRead);
    session.db.amended(args[2], 'xgroup-setid');
    return OK;
  }),
  command('xgroup|destroy', 4, 'write', SUBCOMMAND_KEY, (session, args) => {
    if (!streamAt(session, args).groups.delete(args[3])) return 0;
    session.db.amended(args[2], 'xgroup-destroy');
    session.db.wake(args[2]);
    return 1;
  }),
  command('xgroup|createconsumer', 5, 'write denyoom', SUBCOMMAND_KEY, (session, args) => {
    const at = groupAt(session, args);
    if (at.group.consumers.has(args[4])) return 0;
    meetConsumer(session, at, args[4]);
    return 1;
  }),
  command('xgroup|delconsumer', 5, 'write', SUBCOMMAND_KEY, (session, args) => {
    const { group } = groupAt(session, args);
    const ids = group.consumers.get(args[4])?.pending.keysArray();
    if (!ids) return 0;
    for (const id of ids) group.acknowledge(id);
    group.consumers.delete(args[4]);
    session.db.amended(args[2], 'xgroup-delconsumer');
    return ids.length;
  }),
]);

function firstPending(list: PendingList, count: number): Pending[] {
  const found: Pending[] = [];
  for (const pending of list.values()) if (found.push(pending) >= count) break;
  return found;
}

const progressOf = (stream: Stream, group: ConsumerGroup): Record<string, Reply> => ({
  'last-delivered-id': formatId(group.lastId),
  'entries-read': group.entriesRead ?? null,
  lag: stream.lag(group) ?? null,
});

function describeGroupFully(session: Session, stream: Stream, group: ConsumerGroup, count: number): Reply {
  const consumers = group.consumers.valuesArray();
  return record({
    name: group.name,
    ...progressOf(stream, group),
    'pel-count': group.pending.size,
    'nacked-count': consumers.reduce((unowned, { pending }) => unowned - pending.size, group.pending.size),
    pending: replyForEach(session, firstPending(group.pending, count), (pending) => [
      formatId(pending.id),
      pending.consumer?.name ?? '',
      pending.deliveredAt,
      pending.deliveries,
    ]),
    consumers: replyForEach(session, consumers, ({ name, seenAt, activeAt, pending }) =>
      record({
        name,
        'seen-time': seenAt,
        'active-time': activeAt,
        'pel-count': pending.size,
        pending: replyForEach(session, firstPending(pending, count), (each) => [
          formatId(each.id),
          each.deliveredAt,
          each.deliveries,
        ]),
      }),
    ),
  });
}

function describeStream(session: Session, args: Args): Reply {
  const stream = requireStream(session, args[2]);
  const isFull = args.length > 3;
  const hasCount = args.length === 6 && args[4].toLowerCase() === 'count';
  if (isFull && (args[3].toLowerCase() !== 'full' || (args.length > 4 && !hasCount)))
    throw subcommandError(args);
  const given = hasCount ? toInteger(args[5]) : -1;
  const count = given < 0 ? 10 : given || Infinity;

  const { first, last, producers, groups } = stream;
  producers.forgetStale(session.now);
  const details: Record<string, Reply> = isFull
    ? {
        entries: replyForEach(session, stream.range(undefined, undefined, count), entryReply),
        groups: replyForEach(session, groups.valuesArray(), (group) =>
          describeGroupFully(session, stream, group, count),
        ),
      }
    : {
        groups: groups.size,
        'first-entry': first ? entryReply(first) : null,
        'last-entry': last ? entryReply(last) : null,
      };
  return record({
    length: stream.size,
    'radix-tree-keys': stream.blockCount,
    // The engine has no radix tree, so it reports a node for each block and one for the root.
    'radix-tree-nodes': stream.blockCount + 1,
    'last-generated-id': formatId(stream.lastId),
    'max-deleted-entry-id': formatId(stream.maxDeletedId),
    'entries-added': stream.entriesAdded,
    'recorded-first-entry-id': formatId(first ?? MIN_ID),
    'idmp-duration': producers.seconds,
    'idmp-maxsize': producers.maxSize,
    'pids-tracked': producers.messages.size,
    'iids-tracked': [...producers.messages.values()].reduce((total, known) => total + known.size, 0),
    'iids-added': producers.added,
    'iids-duplicates': producers.duplicates,
    ...details,
  });
}

const xinfo = container('xinfo', [
  command('xinfo|stream', -3, 'readonly', SUBCOMMAND_KEY, describeStream),
  command('xinfo|groups', 3, 'readonly', SUBCOMMAND_KEY, (session, args) => {
    const stream = requireStream(session, args[2]);
    return replyForEach(session, stream.groups.valuesArray(), (group) =>
      record({
        name: group.name,
        consumers: group.consumers.size,
        pending: group.pending.size,
        ...progressOf(stream, group),
      }),
    );
  }),
  command('xinfo|consumers', 4, 'readonly', SUBCOMMAND_KEY, (session, args) => {
    const { consumers } = groupOf(requireStream(session, args[2]), args[2], args[3]);
    return replyForEach(session, consumers.valuesArray(), ({ name, pending, seenAt, activeAt }) =>
      record({
        name,
        pending: pending.size,
        idle: Math.max(session.now - seenAt, 0),
        inactive: activeAt < 0 ? -1 : session.now - activeAt,
      }),
    );
  }),
]);

export const streamGroupCommands: Command[] = [xgroup, xinfo];
