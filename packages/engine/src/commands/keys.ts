import type { Command, Handler, Session } from '../execution/session';
import type { Entry } from '../keyspace/contents';
import type { Database } from '../keyspace/database';
import { frequencyOf } from '../keyspace/eviction';
import { error, OK, type Reply, Status, SYNTAX_ERROR } from '../protocol/reply';
import type { Int64 } from '../values/int64';
import { isString, typeOf, type Value } from '../values/value';
import { databaseAt, fail, NO_SUCH_KEY, Options, toInt32 } from './arguments';
import { countArgs, requireRoom } from './collections';
import { ALL_KEYS, command, container, KEY, NO_KEYS, SUBCOMMAND_KEY, TWO_KEYS } from './define';
import { encodingOf } from './encoding';
import { globFilter, parseScanOptions, toCursor } from './scanning';

const POLICY_NOTE =
  'Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust.';
const SAME_OBJECT = error('source and destination objects are the same');

/** For commands that describe a key without counting as an access to it. */
export function inspect({ db, server }: Session, key: string): Entry | undefined {
  server.keyspace.touching = false;
  return db.find(key);
}

/** Puts a value under a new name, and returns the value that it replaced. */
export function place(
  db: Database,
  key: string,
  value: Value,
  expiresAt: Int64 | undefined,
): Value | undefined {
  const replaced = db.peek(key)?.value;
  db.remove(key);
  db.setExpiry(db.add(key, value), expiresAt);
  return replaced;
}

function transfer(from: Database, entry: Entry, to: Database, key: string, verb: 'rename' | 'move'): void {
  from.remove(entry.key);
  const replaced = place(to, key, entry.value, entry.expiresAt);
  from.changed(entry.key, 'generic', `${verb}_from`);
  to.changed(key, 'generic', `${verb}_to`);
  if (replaced !== undefined) to.notifyOverwritten(key, replaced, entry.value);
}

function rename({ db }: Session, from: string, to: string, replace: boolean): number {
  const entry = db.find(from);
  if (!entry) throw NO_SUCH_KEY;
  if (from === to || (!replace && db.find(to))) return 0;
  transfer(db, entry, db, to, 'rename');
  return 1;
}

function namesOf(session: Session, entries: Entry[]): string[] {
  requireRoom(session, entries.length, 'listed');
  return entries.map((entry) => entry.key);
}

const del: Handler = ({ db }, args) => countArgs(args, 1, (key) => db.delete(key));

const object = (name: string, describe: (session: Session, entry: Entry) => Reply): Command =>
  command(`object|${name}`, 3, 'readonly', SUBCOMMAND_KEY, (session, args) => {
    const entry = inspect(session, args[2]);
    return entry ? describe(session, entry) : null;
  });

export const keyCommands: Command[] = [
  command('del', -2, 'write', ALL_KEYS, del),
  command('unlink', -2, 'write fast', ALL_KEYS, del),
  command('exists', -2, 'readonly fast', ALL_KEYS, (session, args) =>
    countArgs(args, 1, (key) => inspect(session, key)),
  ),
  command('touch', -2, 'readonly fast', ALL_KEYS, ({ db, server }, args) => {
    server.keyspace.touching = true;
    return countArgs(args, 1, (key) => db.find(key));
  }),
  command('type', 2, 'readonly fast', KEY, (session, args) => {
    const entry = inspect(session, args[1]);
    return new Status(entry ? typeOf(entry.value) : 'none');
  }),
  command('rename', 3, 'write', TWO_KEYS, (session, args) => {
    rename(session, args[1], args[2], true);
    return OK;
  }),
  command('renamenx', 3, 'write fast', TWO_KEYS, (session, args) => rename(session, args[1], args[2], false)),
  command('move', 3, 'write fast', KEY, (session, args) => {
    const target = databaseAt(session, toInt32(args[2]));
    if (target === session.db) throw SAME_OBJECT;
    const entry = session.db.find(args[1]);
    if (!entry || target.find(args[1])) return 0;
    transfer(session.db, entry, target, args[1], 'move');
    return 1;
  }),
  command('copy', -3, 'write denyoom', TWO_KEYS, (session, args) => {
    let target = session.db;
    let replace = false;
    for (const options = new Options(args, 3); options.remaining > 0; ) {
      const word = options.word();
      if (word === 'replace') replace = true;
      else if (word === 'db') target = databaseAt(session, toInt32(options.value()));
      else throw SYNTAX_ERROR;
    }
    if (target === session.db && args[1] === args[2]) throw SAME_OBJECT;
    const entry = session.db.find(args[1]);
    if (!entry || (target.find(args[2]) && !replace)) return 0;
    if (!isString(entry.value)) requireRoom(session, entry.value.size, 'built');
    const copy = typeof entry.value === 'string' ? entry.value : entry.value.clone();
    const replaced = place(target, args[2], copy, entry.expiresAt);
    target.changed(args[2], 'generic', 'copy_to');
    if (replaced !== undefined) target.notifyOverwritten(args[2], replaced, copy);
    return 1;
  }),
  command('keys', 2, 'readonly', NO_KEYS, (session, args) => {
    const { db } = session;
    const matches = globFilter(args[1]);
    return namesOf(
      session,
      db.entries.rows().filter(({ key }) => matches(key) && db.peek(key)),
    );
  }),
  command('scan', -2, 'readonly', NO_KEYS, (session, args) => {
    const { db } = session;
    const start = toCursor(args[1]);
    const { count, matches, type } = parseScanOptions(args, 2);
    const { cursor, rows } = db.entries.scan(start, count);
    const found = rows.filter(
      ({ key, value }) => matches(key) && db.peek(key) && (type ?? typeOf(value)) === typeOf(value),
    );
    return [String(cursor), namesOf(session, found)];
  }),
  command('randomkey', 1, 'readonly', NO_KEYS, ({ db }) => {
    for (let tries = db.entries.size; tries > 0; tries--) {
      const { key } = db.entries.random() as Entry;
      if (db.peek(key)) return key;
    }
    // Expired keys are left only during a pause or on a replica, where looking at them does not remove them.
    return db.entries.keys().find((key) => db.peek(key)) ?? null;
  }),
  container('object', [
    object('encoding', ({ server }, entry) => encodingOf(entry.value, server.config)),
    object('idletime', ({ server }, entry) =>
      server.config['maxmemory-policy'].endsWith('lfu')
        ? fail(`An LFU maxmemory policy is selected, idle time not tracked. ${POLICY_NOTE}`)
        : Math.max(server.keyspace.second - entry.accessedAt, 0),
    ),
    object('refcount', () => 1),
    object('freq', ({ server }, entry) =>
      server.config['maxmemory-policy'].endsWith('lfu')
        ? frequencyOf(entry)
        : fail(`An LFU maxmemory policy is not selected, access frequency not tracked. ${POLICY_NOTE}`),
    ),
  ]),
];
