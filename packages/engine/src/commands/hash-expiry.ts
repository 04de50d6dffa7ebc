import type { Command, Session } from '../execution/session';
import { arityError, type Reply } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { type Field, Hash } from '../values/hash';
import {
  type ExpiryUnit,
  fail,
  INT32_MAX,
  invalidExpiry,
  isExpiryUnit,
  Options,
  toAtLeast,
  toExpiryTime,
  toInt64,
  toRange,
} from './arguments';
import { command, KEY } from './define';
import { EXPIRY_CONDITIONS, permitsExpiry } from './key-expiry';

const LATEST_EXPIRY = 2 ** 46 - 1;

const NO_FIELD = -2;
const NO_EXPIRY = -1;
const UNCHANGED = 0;
const CHANGED = 1;
const DELETED = 2;

function toFieldExpiry(session: Session, args: Args, unit: ExpiryUnit, text: string): number {
  const amount = toInt64(text);
  if (amount < 0) fail('invalid expire time, must be >= 0');
  const time = toExpiryTime(session, args, unit, amount);
  if (time > LATEST_EXPIRY) throw invalidExpiry(args);
  return Number(time);
}

/** The `FIELDS n field...` of a command that has no other option. */
function fieldNames(args: Args, badCount = 'Number of fields must be a positive integer'): string[] {
  if (args[2].toLowerCase() !== 'fields')
    fail('Mandatory argument FIELDS is missing or not at the right position');
  if (toAtLeast(args[3], 1, badCount) !== args.length - 4) {
    fail('The `numfields` parameter must match the number of arguments');
  }
  return args.slice(4);
}

/** Gives fields an expiry time, or deletes them if it has passed. */
class FieldExpiry {
  readonly #names: string[] = [];
  readonly #deletes: boolean;

  constructor(
    private readonly session: Session,
    private readonly key: string,
    private readonly hash: Hash,
    /** Undefined removes the expiry. */
    private readonly time: number | undefined,
  ) {
    this.#deletes = time !== undefined && session.server.keyspace.hasPassed(time);
  }

  apply(field: Field): number {
    if (this.time === undefined && field.expiresAt === undefined) return NO_EXPIRY;
    this.#names.push(field.key);
    if (this.#deletes) this.hash.delete(field.key);
    else this.hash.setExpiry(field, this.time);
    return this.#deletes ? DELETED : CHANGED;
  }

  announce(): void {
    const { session, key, time } = this;
    const { db, journal } = session;
    const names = this.#names;
    if (names.length === 0) return;
    if (this.#deletes) {
      db.shrunk(key, this.hash, 'hdel');
      journal?.state(db, ['HDEL', key, ...names]);
      return;
    }
    db.fieldExpiryChanged(key);
    db.changed(key, 'hash', time === undefined ? 'hpersist' : 'hexpire');
    journal?.state(db, [
      ...(time === undefined ? ['HPERSIST', key] : ['HPEXPIREAT', key, String(time)]),
      ...['FIELDS', String(names.length), ...names],
    ]);
  }
}

function eachField(
  { db }: Session,
  hash: Hash,
  names: string[],
  visit: (field: Field) => Reply,
  missing: Reply = NO_FIELD,
): Reply[] {
  return names.map((name) => {
    const field = db.liveField(hash, name);
    return field ? visit(field) : missing;
  });
}

const hashAt = ({ db }: Session, args: Args): Hash => db.get(args[1], Hash) ?? new Hash();

const expire = (name: string, unit: ExpiryUnit): Command =>
  command(name, -6, 'write fast', KEY, (session, args) => {
    const hash = hashAt(session, args);
    const time = toFieldExpiry(session, args, unit, args[2]);
    let condition: string | undefined;
    let conditions = 0;
    let names: string[] | undefined;
    for (const options = new Options(args, 3); options.remaining > 0; ) {
      const word = options.word();
      if (word === 'fields') {
        if (names) fail('FIELDS keyword specified multiple times');
        if (options.remaining < 2) fail('FIELDS requires at least numfields and one field argument');
        const count = toRange(
          options.value(),
          1,
          INT32_MAX,
          'Parameter `numFields` should be greater than 0',
        );
        if (count > options.remaining) fail('wrong number of arguments');
        names = options.values(count);
      } else if (EXPIRY_CONDITIONS.includes(word)) {
        conditions++;
        condition = word;
      } else {
        fail(`unknown argument: ${options.last}`);
      }
    }
    if (!names) fail('missing FIELDS argument');
    if (conditions > 1) fail('Multiple condition flags specified');
    const expiry = new FieldExpiry(session, args[1], hash, time);
    const replies = eachField(session, hash, names, (field) =>
      condition && !permitsExpiry(condition, field.expiresAt, time) ? UNCHANGED : expiry.apply(field),
    );
    expiry.announce();
    return replies;
  });

const timeToLive = (name: string, unit: ExpiryUnit): Command =>
  command(name, -5, 'readonly fast', KEY, (session, args) =>
    eachField(session, hashAt(session, args), fieldNames(args), ({ expiresAt }) => {
      if (expiresAt === undefined) return NO_EXPIRY;
      const ms = unit.endsWith('at') ? expiresAt : expiresAt - session.now;
      return unit.startsWith('p') ? ms : Math.ceil(ms / 1000);
    }),
  );

interface Access {
  /** Field names; for HSETEX, each followed by its value. */
  items: string[];
  condition?: string;
  /** A unit, `keepttl` or `persist`. */
  expiry?: string;
  time?: number;
}

/** The options of HGETEX and HSETEX. */
function parseAccess(session: Session, args: Args, setting: boolean): Access {
  const keyword = setting ? 'keepttl' : 'persist';
  const access: Access = { items: [] };
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'fields') {
      if (access.items.length > 0) fail('FIELDS keyword specified multiple times');
      if (options.remaining === 0) throw arityError(args[0].toLowerCase());
      const count = toRange(options.value(), 1, INT32_MAX, 'invalid number of fields') * (setting ? 2 : 1);
      if (count > options.remaining) fail('wrong number of arguments');
      access.items = options.values(count);
    } else if (isExpiryUnit(word) || word === keyword) {
      if (access.expiry)
        fail(`Only one of EX, PX, EXAT, PXAT or ${keyword.toUpperCase()} arguments can be specified`);
      access.expiry = word;
      if (!isExpiryUnit(word)) continue;
      if (options.remaining === 0) fail('missing expire time');
      access.time = toFieldExpiry(session, args, word, options.value());
    } else if (setting && (word === 'fnx' || word === 'fxx')) {
      if (access.condition) fail('Only one of FXX or FNX arguments can be specified');
      access.condition = word;
    } else {
      fail(`unknown argument: ${options.last}`);
    }
  }
  if (access.items.length === 0) fail('missing FIELDS argument');
  return access;
}

function setWithExpiry(session: Session, args: Args): Reply {
  const { db } = session;
  const key = args[1];
  const { items, condition, expiry, time } = parseAccess(session, args, true);
  const existing = hashAt(session, args);
  if (condition && items.some((name, i) => i % 2 === 0 && existing.has(name) === (condition === 'fnx')))
    return 0;
  const hash = db.obtain(key, Hash);
  const change = new FieldExpiry(session, key, hash, time);
  for (let i = 0; i < items.length; i += 2) {
    const field = hash.set(items[i] as string, items[i + 1] as string, expiry !== undefined);
    if (time !== undefined) change.apply(field);
  }
  db.changed(key, 'hash', 'hset');
  session.journal?.state(
    db,
    expiry === 'keepttl'
      ? ['HSETEX', key, 'KEEPTTL', 'FIELDS', String(items.length / 2), ...items]
      : ['HSET', key, ...items],
  );
  change.announce();
  return 1;
}

export const hashExpiryCommands: Command[] = [
  expire('hexpire', 'ex'),
  expire('hpexpire', 'px'),
  expire('hexpireat', 'exat'),
  expire('hpexpireat', 'pxat'),
  timeToLive('httl', 'ex'),
  timeToLive('hpttl', 'px'),
  timeToLive('hexpiretime', 'exat'),
  timeToLive('hpexpiretime', 'pxat'),
  command('hpersist', -5, 'write fast', KEY, (session, args) => {
    const hash = hashAt(session, args);
    const change = new FieldExpiry(session, args[1], hash, undefined);
    const replies = eachField(session, hash, fieldNames(args), (field) => change.apply(field));
    change.announce();
    return replies;
  }),
  command('hsetex', -6, 'write denyoom fast', KEY, setWithExpiry),
  command('hgetex', -5, 'write fast', KEY, (session, args) => {
    const hash = hashAt(session, args);
    const { items, expiry, time } = parseAccess(session, args, false);
    const change = new FieldExpiry(session, args[1], hash, time);
    const read = (field: Field): string => {
      if (expiry) change.apply(field);
      return field.value;
    };
    const values = eachField(session, hash, items, read, null);
    change.announce();
    return values;
  }),
  command('hgetdel', -5, 'write fast', KEY, (session, args) => {
    const hash = hashAt(session, args);
    const { size } = hash;
    const values = fieldNames(args).map((name) => hash.delete(name)?.value ?? null);
    if (hash.size < size) session.db.shrunk(args[1], hash, 'hdel');
    return values;
  }),
];
