import type { Command, Handler, Session } from '../execution/session';
import { arityError, OK, type Reply } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { ByteString } from '../values/byte-string';
import { digest, loadDigest } from '../values/digest';
import type { Int64 } from '../values/int64';
import { isString } from '../values/value';
import { fail, INT32_MAX, toInteger, toRange } from './arguments';
import { ALL_KEYS, command, countedKeys, KEY, NO_KEYS } from './define';
import {
  COMPARISONS,
  expireKey,
  expiryTimeOf,
  parseStringOptions,
  persistKey,
  type StringOptions,
  satisfies,
} from './string-options';

const DIGEST_OPTION = /^ifd(?:eq|ne)$/i;
const SET_OPTIONS = ['nx', 'xx', 'get', 'keepttl', ...COMPARISONS];

/** The string at the key in its editable form, created if missing. */
export function editString({ db }: Session, key: string): ByteString {
  const entry = db.findString(key) ?? db.add(key, '');
  if (typeof entry.value === 'string') entry.value = new ByteString(entry.value);
  return entry.value as ByteString;
}

function checkLength(session: Session, length: number): void {
  if (length > session.maxBulkBytes) fail('string exceeds maximum allowed size (proto-max-bulk-len)');
}

function write(
  session: Session,
  key: string,
  value: string,
  expiresAt?: Int64,
  keepExpiry = false,
  expiryFirst = false,
): void {
  const { db, journal } = session;
  const entry = db.put(key, value, keepExpiry || expiresAt !== undefined);
  if (expiresAt === undefined) {
    db.changed(key, 'string', 'set');
    journal?.state(db, keepExpiry ? ['SET', key, value, 'KEEPTTL'] : ['SET', key, value]);
    return;
  }
  db.setExpiry(entry, expiresAt);
  // For MSETEX, Redis sends the `expire` notification before `set`. Otherwise it comes after.
  if (expiryFirst) db.notify(key, 'generic', 'expire');
  db.changed(key, 'string', 'set');
  if (!expiryFirst) db.notify(key, 'generic', 'expire');
  journal?.state(db, ['SET', key, value, 'PXAT', String(expiresAt)]);
}

function allows(
  { db }: Session,
  key: string,
  { condition, comparison, operand = '' }: StringOptions,
): boolean {
  if (condition && (db.find(key) === undefined) !== (condition === 'nx')) return false;
  if (!comparison) return true;
  const current = db.getString(key);
  return current === undefined ? comparison.endsWith('ne') : satisfies(current, comparison, operand);
}

function set(session: Session, args: Args, value: string, options: StringOptions): Reply {
  const { db } = session;
  const key = args[1];
  const expiresAt = expiryTimeOf(session, args, options);
  const previous = options.get ? (db.getString(key) ?? null) : null;
  if (!allows(session, key, options)) return previous;
  if (expiresAt === undefined || !session.server.keyspace.hasPassed(expiresAt)) {
    write(session, key, value, expiresAt, options.expiry === 'keepttl');
  } else if (db.delete(key)) {
    session.journal?.state(db, ['DEL', key]);
  }
  return options.get ? previous : OK;
}

function setMany(session: Session, args: Args, start: number, end: number, options: StringOptions): number {
  if ((end - start) % 2 !== 0) throw arityError(args[0].toLowerCase());
  const expiresAt = expiryTimeOf(session, args, options);
  for (let i = start; i < end; i += 2) if (!allows(session, args[i] as string, options)) return 0;
  for (let i = start; i < end; i += 2) {
    write(session, args[i] as string, args[i + 1] as string, expiresAt, options.expiry === 'keepttl', true);
  }
  return 1;
}

const getRange: Handler = ({ db }, args) => {
  const start = toInteger(args[2]);
  const stop = toInteger(args[3]);
  const value = db.findString(args[1])?.value ?? '';
  if (start < 0 && stop < 0 && start > stop) return '';
  const absolute = (index: number): number => Math.max(index < 0 ? value.length + index : index, 0);
  return absolute(start) >= value.length ? '' : value.slice(absolute(start), absolute(stop) + 1);
};

/** For a command that needs XXH3 always, or only with IFDEQ or IFDNE among its options. */
function usingDigest(target: Command, optionsAt?: number): Command {
  target.prepare = (args) => {
    if (optionsAt === undefined) return loadDigest();
    for (let i = optionsAt; i < args.length; i++)
      if (DIGEST_OPTION.test(args[i] as string)) return loadDigest();
    return undefined;
  };
  return target;
}

export const stringCommands: Command[] = [
  command('get', 2, 'readonly fast', KEY, ({ db }, args) => db.getString(args[1]) ?? null),
  usingDigest(
    command('set', -3, 'write denyoom', KEY, (session, args) => {
      if (args.length > 3) return set(session, args, args[2], parseStringOptions(args, 3, SET_OPTIONS));
      write(session, args[1], args[2]);
      return OK;
    }),
    3,
  ),
  command('setnx', 3, 'write denyoom fast', KEY, (session, args) =>
    setMany(session, args, 1, 3, { condition: 'nx' }),
  ),
  command('setex', 4, 'write denyoom', KEY, (session, args) =>
    set(session, args, args[3], { expiry: 'ex', amount: args[2] }),
  ),
  command('psetex', 4, 'write denyoom', KEY, (session, args) =>
    set(session, args, args[3], { expiry: 'px', amount: args[2] }),
  ),
  command('getset', 3, 'write denyoom fast', KEY, (session, args) =>
    set(session, args, args[2], { get: true }),
  ),
  command('getdel', 2, 'write fast', KEY, ({ db }, args) => {
    const value = db.getString(args[1]) ?? null;
    db.delete(args[1]);
    return value;
  }),
  command('getex', -2, 'write fast', KEY, (session, args) => {
    const options = parseStringOptions(args, 2, ['persist']);
    const entry = session.db.findString(args[1]);
    if (!entry) return null;
    const expiresAt = expiryTimeOf(session, args, options);
    if (expiresAt !== undefined) expireKey(session, entry, expiresAt);
    else if (options.expiry) persistKey(session, entry);
    return entry.value.toString();
  }),
  usingDigest(
    command('delex', -2, 'write fast', KEY, ({ db, journal }, args) => {
      if (args.length !== 2 && args.length !== 4) throw arityError('delex');
      const value = db.find(args[1])?.value;
      if (value === undefined) return 0;
      if (args.length === 4) {
        if (!isString(value)) return fail('Key should be of string type if conditions are specified');
        const comparison = args[2].toLowerCase();
        if (!COMPARISONS.includes(comparison)) fail('Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE');
        if (!satisfies(value.toString(), comparison, args[3])) return 0;
      }
      journal?.state(db, ['DEL', args[1]]);
      return Number(db.delete(args[1]));
    }),
    2,
  ),
  usingDigest(
    command('digest', 2, 'readonly fast', KEY, ({ db }, args) => {
      const value = db.getString(args[1]);
      return value === undefined ? null : digest(value);
    }),
  ),
  command('mget', -2, 'readonly fast', ALL_KEYS, ({ db }, args) =>
    args.slice(1).map((key) => {
      const value = db.find(key)?.value;
      return isString(value) ? value.toString() : null;
    }),
  ),
  command('mset', -3, 'write denyoom', [1, -1, 2], (session, args) => {
    setMany(session, args, 1, args.length, {});
    return OK;
  }),
  command('msetnx', -3, 'write denyoom', [1, -1, 2], (session, args) =>
    setMany(session, args, 1, args.length, { condition: 'nx' }),
  ),
  command('msetex', -4, 'write denyoom', countedKeys(1, NO_KEYS, 2), (session, args) => {
    const end = 2 + 2 * toRange(args[1], 1, INT32_MAX, 'invalid numkeys value');
    if (end > args.length) fail('wrong number of key-value pairs');
    return setMany(session, args, 2, end, parseStringOptions(args, end, ['nx', 'xx', 'keepttl']));
  }),
  command('strlen', 2, 'readonly fast', KEY, ({ db }, args) => db.findString(args[1])?.value.length ?? 0),
  command('getrange', 4, 'readonly', KEY, getRange),
  command('substr', 4, 'readonly', KEY, getRange),
  command('append', 3, 'write denyoom fast', KEY, (session, args) => {
    const { db } = session;
    const length = db.findString(args[1])?.value.length;
    checkLength(session, (length ?? 0) + args[2].length);
    if (length === undefined) db.add(args[1], args[2]);
    else editString(session, args[1]).write(length, args[2]);
    db.changed(args[1], 'string', 'append');
    return (length ?? 0) + args[2].length;
  }),
  command('setrange', 4, 'write denyoom', KEY, (session, args) => {
    const offset = toInteger(args[2]);
    if (offset < 0) fail('offset is out of range');
    const length = session.db.findString(args[1])?.value.length ?? 0;
    if (args[3] === '') return length;
    checkLength(session, offset + args[3].length);
    const value = editString(session, args[1]);
    value.write(offset, args[3]);
    session.db.changed(args[1], 'string', 'setrange');
    return value.length;
  }),
];
