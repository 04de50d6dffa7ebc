import type { Command, Session } from '../execution/session';
import { NULL_ARRAY, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { ConsumerGroup, Pending } from '../values/consumer-group';
import { INT64_MAX, type Int64, subtract } from '../values/int64';
import { Stream } from '../values/stream';
import { compareIds, formatId, MIN_ID, type StreamId } from '../values/stream-id';
import { fail, Options, toAtLeast, toInt64, toInteger, toKeyword, toRange } from './arguments';
import { requireRoom } from './collections';
import { command, KEY } from './define';
import {
  deliver,
  entryReply,
  forget,
  groupMoved,
  meetConsumer,
  oneMore,
  parseId,
  requireGroup,
  toId,
  toRangeEnd,
  toRangeStart,
} from './stream-support';

/** XAUTOCLAIM looks at this many pending entries for each that it may claim. */
const ATTEMPTS_PER_CLAIM = 10;

function summarize({ pending, consumers }: ConsumerGroup): Reply {
  if (pending.size === 0) return [0, null, null, NULL_ARRAY];
  const owners = consumers.valuesArray().filter((consumer) => consumer.pending.size > 0);
  return [
    pending.size,
    formatId(pending.minKey() as StreamId),
    formatId(pending.maxKey() as StreamId),
    owners.map((consumer) => [consumer.name, String(consumer.pending.size)]),
  ];
}

function listPending(session: Session, args: Args): Reply {
  if (args.length === 3) return summarize(requireGroup(session, args[1], args[2]).group);
  if (args.length < 6 || args.length > 9) throw SYNTAX_ERROR;
  const hasIdle = args[3].toLowerCase() === 'idle';
  const minIdle = hasIdle ? toInteger(args[4]) : 0;
  const [from, to, limit, owner] = args.slice(hasIdle ? 5 : 3);
  if (limit === undefined) throw SYNTAX_ERROR;
  const count = toInteger(limit);
  const start = toRangeStart(from as string);
  const end = toRangeEnd(to as string);
  const { group } = requireGroup(session, args[1], args[2]);
  const list = owner === undefined ? group.pending : group.consumers.get(owner)?.pending;
  const found: Reply[] = [];
  for (const { id, consumer, deliveredAt, deliveries } of list?.values(start) ?? []) {
    if (found.length >= count || compareIds(id, end) > 0) break;
    requireRoom(session, 1, 'built');
    const idle = Math.max(session.now - deliveredAt, 0);
    if (!consumer) found.push([formatId(id), '', -1, deliveries]);
    else if (idle >= minIdle) found.push([formatId(id), consumer.name, idle, deliveries]);
  }
  return found;
}

const isIdle = ({ consumer, deliveredAt }: Pending, minIdle: number, now: number): boolean =>
  !consumer || minIdle <= 0 || now - deliveredAt >= minIdle;

function claim(session: Session, args: Args): Reply {
  const { now } = session;
  const at = requireGroup(session, args[1], args[2]);
  const minIdle = toInteger(args[4], 'Invalid min-idle-time argument for XCLAIM');
  const ids: StreamId[] = [];
  for (let id = parseId(args[5]); id; id = parseId(args[5 + ids.length] ?? '')) ids.push(id);

  let force = false;
  let justId = false;
  let time = now;
  let retries: Int64 = -1;
  let lastId = MIN_ID;
  for (const options = new Options(args, 5 + ids.length); options.remaining > 0; ) {
    const word = options.word();
    const number = (): Int64 =>
      toInt64(options.value(), `Invalid ${word.toUpperCase()} option argument for XCLAIM`);
    const hasValue = options.remaining > 0;
    if (word === 'force') force = true;
    else if (word === 'justid') justId = true;
    else if (word === 'idle' && hasValue) time = now - Number(number());
    else if (word === 'time' && hasValue) time = Number(number());
    else if (word === 'retrycount' && hasValue) retries = number();
    else if (word === 'lastid' && hasValue) lastId = toId(options.value());
    else fail(`Unrecognized XCLAIM option '${options.last}'`);
  }
  if (compareIds(lastId, at.group.lastId) > 0) {
    at.group.lastId = lastId;
    groupMoved(session, at);
  }

  const deliveredAt = time < 0 || time > now ? now : time;
  const consumer = meetConsumer(session, at, args[3]);
  const claimed: Reply[] = [];
  for (const id of ids) {
    const entry = at.stream.get(id);
    const pending = at.group.pending.get(id);
    if (!entry) forget(session, at, id);
    if (!entry || !(pending ? isIdle(pending, minIdle, now) : force)) continue;
    const before = pending?.deliveries ?? 1;
    const deliveries = retries >= 0 ? retries : justId ? before : oneMore(before);
    deliver(session, at, { id, consumer, deliveredAt, deliveries });
    consumer.activeAt = now;
    claimed.push(justId ? formatId(id) : entryReply(entry));
  }
  return claimed;
}

function autoClaim(session: Session, args: Args): Reply {
  const { now } = session;
  const minIdle = toInteger(args[4], 'Invalid min-idle-time argument for XAUTOCLAIM');
  const start = toRangeStart(args[5]);
  let count = 100;
  let justId = false;
  for (const options = new Options(args, 6); options.remaining > 0; ) {
    if (toKeyword(options.value(), 'count', 'justid') === 'justid') justId = true;
    else count = toRange(options.value(), 1, INT64_MAX / 16n, 'COUNT must be > 0');
  }
  const at = requireGroup(session, args[1], args[2]);
  requireRoom(session, Math.min(count, at.group.pending.size), 'delivered');
  const consumer = meetConsumer(session, at, args[3]);
  const claimed: Reply[] = [];
  const deleted: string[] = [];
  let pending = at.group.pending.getPairOrNextHigher(start)?.[1];
  for (let attempts = count * ATTEMPTS_PER_CLAIM; pending && attempts > 0; attempts--) {
    const { id, deliveries } = pending;
    const entry = at.stream.get(id);
    if (!entry) {
      forget(session, at, id);
      deleted.push(formatId(id));
    } else if (isIdle(pending, minIdle, now)) {
      deliver(session, at, {
        id,
        consumer,
        deliveredAt: now,
        deliveries: justId ? deliveries : oneMore(deliveries),
      });
      consumer.activeAt = now;
      claimed.push(justId ? formatId(id) : entryReply(entry));
    }
    pending = at.group.pending.nextHigherPair(id)?.[1];
    if (claimed.length + deleted.length >= count) break;
  }
  return [formatId(pending?.id ?? MIN_ID), claimed, deleted];
}

/** XNACK leaves entries pending with no owner, first in line to be claimed. */
function release(session: Session, args: Args): Reply {
  const { stream, group } = requireGroup(session, args[1], args[2]);
  const mode = args[3].toLowerCase();
  if (!['silent', 'fail', 'fatal'].includes(mode)) fail('mode must be SILENT, FAIL, or FATAL');
  let texts: string[] | undefined;
  let force = false;
  let retries: Int64 | undefined;
  for (const options = new Options(args, 4); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'ids' && options.remaining > 0) {
      const count = toAtLeast(options.value(), 1, 'numids must be a positive integer');
      if (count > options.remaining) fail("number of IDs doesn't match numids");
      texts = options.values(count);
    } else if (word === 'retrycount' && options.remaining > 0) {
      retries = toInt64(options.value());
      if (retries < 0) fail('Invalid RETRYCOUNT value, must be >= 0');
    } else if (word === 'force') force = true;
    else fail(`Unrecognized XNACK option '${options.last}'`);
  }
  const ids = (texts ?? fail('syntax error, expected IDS keyword')).map((text) => toId(text));
  let released = 0;
  for (const id of ids) {
    const pending = group.pending.get(id);
    if (!pending && !(force && stream.get(id))) continue;
    let deliveries = pending?.deliveries ?? 0;
    if (mode === 'fatal') deliveries = INT64_MAX;
    if (mode === 'silent' && deliveries > 0) deliveries = subtract(deliveries, 1);
    group.assign(id, undefined, 0, retries ?? deliveries);
    released++;
  }
  if (released > 0) session.db.amended(args[1]);
  return released;
}

export const streamPendingCommands: Command[] = [
  command('xack', -4, 'write fast', KEY, ({ db }, args) => {
    const group = db.get(args[1], Stream)?.groups.get(args[2]);
    if (!group) return 0;
    const ids = args.slice(3).map((text) => toId(text));
    const acknowledged = ids.filter((id) => group.acknowledge(id)).length;
    if (acknowledged > 0) db.amended(args[1]);
    return acknowledged;
  }),
  command('xnack', -7, 'write fast', KEY, release),
  command('xpending', -3, 'readonly', KEY, listPending),
  command('xclaim', -6, 'write fast', KEY, claim),
  command('xautoclaim', -6, 'write fast', KEY, autoClaim),
];
