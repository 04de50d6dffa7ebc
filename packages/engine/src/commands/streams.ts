import type { Command, Session } from '../execution/session';
import { NULL_ARRAY, OK, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { ConsumerGroup } from '../values/consumer-group';
import type { Int64 } from '../values/int64';
import { type ReferencePolicy, Stream } from '../values/stream';
import { compareIds, isMinId, MIN_ID, type StreamId } from '../values/stream-id';
import { fail, Options, toAtLeast, toInt64, toInteger, toKeyword } from './arguments';
import { replyForEach } from './collections';
import { command, KEY } from './define';
import { entryReply, isPolicy, requireStream, toId, toRangeEnd, toRangeStart } from './stream-support';

const range = (name: string, reverse: boolean): Command =>
  command(name, -4, 'readonly', KEY, (session, args) => {
    const start = toRangeStart(args[reverse ? 3 : 2]);
    const end = toRangeEnd(args[reverse ? 2 : 3]);
    let count = Infinity;
    for (const options = new Options(args, 4); options.remaining > 0; ) {
      toKeyword(options.value(), 'count');
      count = toInteger(options.value());
    }
    const stream = session.db.get(args[1], Stream);
    if (!stream) return [];
    if (count <= 0) return NULL_ARRAY;
    return replyForEach(session, stream.range(start, end, count, reverse), entryReply);
  });

/** The `[policy] IDS n id...` of XDELEX and XACKDEL. */
function parseDeletion(args: Args, position: number): { policy: ReferencePolicy; ids: string[] } {
  let policy: ReferencePolicy | undefined;
  let ids: string[] | undefined;
  for (const options = new Options(args, position); options.remaining > 0; ) {
    const word = options.word();
    if (isPolicy(word) && !policy) {
      policy = word;
      continue;
    }
    if (word !== 'ids') throw SYNTAX_ERROR;
    const count = toAtLeast(options.value(), 1, 'Number of IDs must be a positive integer');
    if (count > options.remaining) fail('The `numids` parameter must match the number of arguments');
    ids = options.values(count);
  }
  return { policy: policy ?? 'keepref', ids: ids ?? fail('IDS option is required') };
}

const MISSING = -1;
const DELETED = 1;
const STILL_REFERENCED = 2;

/** XDELEX, or with a group XACKDEL. */
function deleteEntries(session: Session, args: Args, acknowledging: boolean): Reply {
  const { db } = session;
  const stream = db.get(args[1], Stream);
  const { policy, ids } = parseDeletion(args, acknowledging ? 3 : 2);
  const group: ConsumerGroup | undefined = acknowledging ? stream?.groups.get(args[2]) : undefined;
  if (!stream || (acknowledging && !group)) return ids.map(() => MISSING);
  const { size } = stream;
  const outcomes = ids
    .map((text) => toId(text))
    .map((id) => {
      if (group && !group.acknowledge(id)) return MISSING;
      if (group || policy === 'delref') db.amended(args[1]);
      if (policy === 'acked' && stream.isReferenced(id)) return STILL_REFERENCED;
      if (policy === 'delref') stream.dropReferences(id);
      return stream.delete(id) || group ? DELETED : MISSING;
    });
  if (stream.size < size) db.changed(args[1], 'stream', 'xdel');
  return outcomes;
}

function setLastId(session: Session, args: Args): Reply {
  const id = toId(args[2]);
  let entriesAdded: Int64 | undefined;
  let maxDeletedId: StreamId = MIN_ID;
  for (const options = new Options(args, 3); options.remaining > 0; ) {
    if (toKeyword(options.value(), 'entriesadded', 'maxdeletedid') === 'entriesadded') {
      entriesAdded = toInt64(options.value());
      if (entriesAdded < 0) fail('entries_added must be positive');
    } else {
      maxDeletedId = toId(options.value());
      if (compareIds(id, maxDeletedId) < 0) {
        fail('The ID specified in XSETID is smaller than the provided max_deleted_entry_id');
      }
    }
  }
  const stream = requireStream(session, args[1]);
  if (compareIds(id, stream.maxDeletedId) < 0) {
    fail('The ID specified in XSETID is smaller than current max_deleted_entry_id');
  }
  if (compareIds(id, stream.last ?? MIN_ID) < 0) {
    fail('The ID specified in XSETID is smaller than the target stream top item');
  }
  if (entriesAdded !== undefined && entriesAdded < stream.size) {
    fail('The entries_added specified in XSETID is smaller than the target stream length');
  }
  stream.lastId = id;
  stream.entriesAdded = entriesAdded ?? stream.entriesAdded;
  if (!isMinId(maxDeletedId)) stream.maxDeletedId = maxDeletedId;
  session.db.amended(args[1], 'xsetid');
  return OK;
}

export const streamCommands: Command[] = [
  command('xlen', 2, 'readonly fast', KEY, ({ db }, args) => db.get(args[1], Stream)?.size ?? 0),
  range('xrange', false),
  range('xrevrange', true),
  command('xdel', -3, 'write fast', KEY, ({ db }, args) => {
    const stream = db.get(args[1], Stream);
    if (!stream) return 0;
    const ids = args.slice(2).map((text) => toId(text));
    const removed = ids.filter((id) => stream.delete(id)).length;
    if (removed > 0) db.changed(args[1], 'stream', 'xdel');
    return removed;
  }),
  command('xdelex', -5, 'write fast', KEY, (session, args) => deleteEntries(session, args, false)),
  command('xackdel', -6, 'write fast', KEY, (session, args) => deleteEntries(session, args, true)),
  command('xsetid', -3, 'write denyoom fast', KEY, setLastId),
];
