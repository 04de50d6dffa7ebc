import type { Command, Session } from '../execution/session';
import type { Entry } from '../keyspace/contents';
import { Double, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { LongDouble } from '../values/float';
import { add, fitsInt64, INT64_MAX, INT64_MIN, type Int64, subtract } from '../values/int64';
import { addFloats, addInt64, fail, isExpiryUnit, Options, toInt64, toLongDouble } from './arguments';
import { command, KEY } from './define';
import { expireKey, expiryTimeOf, persistKey } from './string-options';

function save({ db }: Session, key: string, entry: Entry | undefined, text: string, event: string): Entry {
  const saved = entry ?? db.add(key, text);
  saved.value = text;
  db.changed(key, 'string', event);
  return saved;
}

function increment(session: Session, key: string, amount: Int64): Int64 {
  const entry = session.db.findString(key);
  const sum = addInt64(entry ? toInt64(entry.value.toString()) : 0, amount);
  save(session, key, entry, String(sum), 'incrby');
  return sum;
}

/** What INCREX needs of integers and of floats. */
interface Arithmetic<T> {
  event: string;
  min: T;
  max: T;
  /** `what` names the argument in an error. */
  parse(text: string, what?: string): T;
  add(a: T, b: T): T;
  subtract(a: T, b: T): T;
  exceeds(a: T, b: T): boolean;
  reply(value: T): Reply;
}

const INTEGERS: Arithmetic<Int64> = {
  event: 'incrby',
  min: INT64_MIN,
  max: INT64_MAX,
  parse: (text, what = 'value') => toInt64(text, `${what} is not an integer or out of range`),
  add,
  subtract: (a, b) => (fitsInt64(subtract(a, b)) ? subtract(a, b) : fail('applied increment would overflow')),
  exceeds: (a, b) => a > b,
  reply: (value) => value,
};

const FLOATS: Arithmetic<LongDouble> = {
  event: 'incrbyfloat',
  min: LongDouble.MAX.negated(),
  max: LongDouble.MAX,
  parse(text, what = 'value') {
    const value = toLongDouble(text, `${what} is not a valid float`);
    if (value.isFinite || what.endsWith('BOUND')) return value;
    return fail(`${what === 'value' ? what : 'BYFLOAT increment'} cannot be Infinity`);
  },
  add: (a, b) => a.plus(b),
  subtract(a, b) {
    const difference = a.plus(b.negated());
    return difference.isFinite ? difference : fail('applied increment would be Infinity');
  },
  exceeds: (a, b) => a.exceeds(b),
  reply: (value) => new Double(value.toString()),
};

type Given = Map<string, [word: string, value: string]>;

function parseIncrex(args: Args): Given {
  const given: Given = new Map();
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const word = options.word();
    const isFlag = ['saturate', 'persist', 'enx'].includes(word);
    let slot = word;
    if (word === 'byint' || word === 'byfloat') slot = 'by';
    else if (isExpiryUnit(word) || word === 'persist') slot = 'expiry';
    else if (!isFlag && word !== 'lbound' && word !== 'ubound') throw SYNTAX_ERROR;
    if (given.has(slot)) throw SYNTAX_ERROR;
    const value = isFlag ? '' : options.value();
    given.set(slot, [word, value]);
    if (given.has('enx') && given.get('expiry')?.[0] === 'persist') throw SYNTAX_ERROR;
    if (slot === 'by') (word === 'byint' ? INTEGERS : FLOATS).parse(value, 'Increment');
  }
  return given;
}

function incrementWithin<T>(session: Session, args: Args, given: Given, math: Arithmetic<T>): Reply {
  const [min, max] = [['lbound', math.min] as const, ['ubound', math.max] as const].map(([name, limit]) => {
    const text = given.get(name)?.[1];
    return text === undefined ? limit : math.parse(text, name.toUpperCase());
  }) as [T, T];
  if (math.exceeds(min, max)) fail("LBOUND can't be greater than UBOUND");
  const [expiry = '', amount] = given.get('expiry') ?? [];
  if (given.has('enx') && !expiry) fail('ENX flag requires an expiration');
  const expiresAt = isExpiryUnit(expiry) ? expiryTimeOf(session, args, { expiry, amount }) : undefined;

  const found = session.db.findString(args[1]);
  const current = math.parse(found?.value.toString() ?? '0');
  let result = math.add(current, math.parse(given.get('by')?.[1] ?? '1'));
  if (math.exceeds(result, max) || math.exceeds(min, result)) {
    if (!given.has('saturate')) return [math.reply(current), math.reply(math.parse('0'))];
    result = math.exceeds(result, max) ? max : min;
  }
  const reply: Reply = [math.reply(result), math.reply(math.subtract(result, current))];
  const setsExpiry = expiresAt !== undefined && !(given.has('enx') && found?.expiresAt !== undefined);
  if (setsExpiry && session.server.keyspace.hasPassed(expiresAt)) {
    if (found) expireKey(session, found, expiresAt);
    return reply;
  }
  const entry = save(session, args[1], found, String(result), math.event);
  session.journal?.state(session.db, ['SET', args[1], String(result), 'KEEPTTL']);
  if (setsExpiry) expireKey(session, entry, expiresAt);
  else if (expiry === 'persist') persistKey(session, entry);
  return reply;
}

const FLAGS = 'write denyoom fast';

export const counterCommands: Command[] = [
  command('incr', 2, FLAGS, KEY, (session, args) => increment(session, args[1], 1)),
  command('decr', 2, FLAGS, KEY, (session, args) => increment(session, args[1], -1)),
  command('incrby', 3, FLAGS, KEY, (session, args) => increment(session, args[1], toInt64(args[2]))),
  command('decrby', 3, FLAGS, KEY, (session, args) => {
    const amount = toInt64(args[2]);
    return amount === INT64_MIN ? fail('decrement would overflow') : increment(session, args[1], -amount);
  }),
  command('incrbyfloat', 3, FLAGS, KEY, (session, args) => {
    const entry = session.db.findString(args[1]);
    const sum = addFloats(toLongDouble(entry?.value.toString() ?? '0'), toLongDouble(args[2]));
    save(session, args[1], entry, sum, 'incrbyfloat');
    session.journal?.state(session.db, ['SET', args[1], sum, 'KEEPTTL']);
    return sum;
  }),
  command('increx', -2, FLAGS, KEY, (session, args) => {
    const given = parseIncrex(args);
    return given.get('by')?.[0] === 'byfloat'
      ? incrementWithin(session, args, given, FLOATS)
      : incrementWithin(session, args, given, INTEGERS);
  }),
];
