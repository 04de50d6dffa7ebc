import type { Command } from '../execution/session';
import { NO_REPLY, OK, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { databaseAt, fail, toInt32, toInteger, toKeyword, toTimeoutInMs } from './arguments';
import { command, NO_KEYS } from './define';

function checkFlushMode(args: Args): void {
  if (args.length > 2) throw SYNTAX_ERROR;
  if (args.length === 2) toKeyword(args[1], 'sync', 'async');
}

export const databaseCommands: Command[] = [
  command('dbsize', 1, 'readonly fast', NO_KEYS, ({ db }) => db.entries.size),
  command('flushdb', -1, 'write', NO_KEYS, ({ db, server }, args) => {
    checkFlushMode(args);
    db.flush();
    server.tracker.invalidateAll();
    return OK;
  }),
  command('flushall', -1, 'write', NO_KEYS, ({ server }, args) => {
    checkFlushMode(args);
    for (const db of server.keyspace.databases) db.flush();
    server.tracker.invalidateAll();
    return OK;
  }),
  command('swapdb', 3, 'write fast', NO_KEYS, (session, args) => {
    const [first, second] = [
      toInt32(args[1], 'invalid first DB index'),
      toInt32(args[2], 'invalid second DB index'),
    ];
    const [one, other] = [databaseAt(session, first), databaseAt(session, second)];
    if (one === other) return OK;
    one.swap(other);
    session.server.tracker.invalidateAll();
    return OK;
  }),
];

export const serverCommands: Command[] = [
  command('time', 1, 'loading stale fast', NO_KEYS, ({ now, server }) => [
    String(Math.floor(now / 1000)),
    String((now % 1000) * 1000 + (server.keyspace.clock.microseconds?.(now) ?? 0)),
  ]),
  command('role', 1, 'noscript loading stale fast', NO_KEYS, () => ['master', 0, []]),
  command('monitor', 1, 'admin noscript loading stale', NO_KEYS, (session) => {
    if (!session.canBlock) fail("MONITOR isn't allowed for DENY BLOCKING client");
    if (session.server.monitors.has(session)) return NO_REPLY;
    session.server.monitors.add(session);
    return OK;
  }),
  // A standalone engine has no replicas, so waiting for one lasts until the timeout.
  command('wait', 3, 'blocking', NO_KEYS, (session, args) => {
    const replicas = toInteger(args[1]);
    const timeout = toTimeoutInMs(session, args[2]);
    return replicas <= 0 ? 0 : session.block({ keys: [], timeout, timeoutReply: 0 });
  }),
];
