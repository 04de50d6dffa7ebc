import type { Command, Session } from '../execution/session';
import { arityError, map, OK } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { type Field, Hash } from '../values/hash';
import { addFloats, addInt64, fail, toInt64, toLongDouble } from './arguments';
import { countArgs, requireRoom } from './collections';
import { command, KEY } from './define';
import { randomElements } from './random-picks';
import { scanCollection } from './scanning';

function fieldsOf(session: Session, key: string): Field[] {
  const hash = session.db.get(key, Hash);
  requireRoom(session, 2 * (hash?.size ?? 0), 'listed');
  return hash?.rows().filter((field) => session.db.isLive(field)) ?? [];
}

const fieldAt = ({ db }: Session, args: Args): Field | undefined =>
  db.liveField(db.get(args[1], Hash), args[2]);

function setFields({ db }: Session, args: Args): number {
  if (args.length % 2 !== 0) throw arityError(args[0].toLowerCase());
  const hash = db.obtain(args[1], Hash);
  const { size } = hash;
  for (let i = 2; i < args.length; i += 2) hash.set(args[i] as string, args[i + 1] as string);
  db.changed(args[1], 'hash', 'hset');
  return hash.size - size;
}

function updateField({ db }: Session, args: Args, value: string, event: string): Field {
  const field = db.obtain(args[1], Hash).set(args[2], value, true);
  db.changed(args[1], 'hash', event);
  return field;
}

export const hashCommands: Command[] = [
  command('hset', -4, 'write denyoom fast', KEY, setFields),
  command('hmset', -4, 'write denyoom fast', KEY, (session, args) => {
    setFields(session, args);
    return OK;
  }),
  command('hsetnx', 4, 'write denyoom fast', KEY, (session, args) =>
    fieldAt(session, args) ? 0 : setFields(session, args),
  ),
  command('hget', 3, 'readonly fast', KEY, (session, args) => fieldAt(session, args)?.value ?? null),
  command('hexists', 3, 'readonly fast', KEY, (session, args) => (fieldAt(session, args) ? 1 : 0)),
  command('hstrlen', 3, 'readonly fast', KEY, (session, args) => fieldAt(session, args)?.value.length ?? 0),
  command('hmget', -3, 'readonly fast', KEY, ({ db }, args) => {
    const hash = db.get(args[1], Hash);
    return args.slice(2).map((name) => db.liveField(hash, name)?.value ?? null);
  }),
  // As in Redis, HLEN and HRANDFIELD include expired fields until those are removed.
  command('hlen', 2, 'readonly fast', KEY, ({ db }, args) => db.get(args[1], Hash)?.size ?? 0),
  command('hkeys', 2, 'readonly', KEY, (session, args) =>
    fieldsOf(session, args[1]).map((field) => field.key),
  ),
  command('hvals', 2, 'readonly', KEY, (session, args) =>
    fieldsOf(session, args[1]).map((field) => field.value),
  ),
  command('hgetall', 2, 'readonly', KEY, (session, args) => {
    const items: string[] = [];
    for (const { key, value } of fieldsOf(session, args[1])) items.push(key, value);
    return map(items);
  }),
  command('hdel', -3, 'write fast', KEY, ({ db }, args) => {
    const hash = db.get(args[1], Hash);
    if (!hash) return 0;
    const removed = countArgs(args, 2, (name) => hash.delete(name));
    if (removed > 0) db.shrunk(args[1], hash, 'hdel');
    return removed;
  }),
  command('hincrby', 4, 'write denyoom fast', KEY, (session, args) => {
    const amount = toInt64(args[3]);
    const sum = addInt64(
      toInt64(fieldAt(session, args)?.value ?? '0', 'hash value is not an integer'),
      amount,
    );
    updateField(session, args, String(sum), 'hincrby');
    return sum;
  }),
  command('hincrbyfloat', 4, 'write denyoom fast', KEY, (session, args) => {
    const amount = toLongDouble(args[3]);
    if (!amount.isFinite) fail('value is NaN or Infinity');
    const sum = addFloats(
      toLongDouble(fieldAt(session, args)?.value ?? '0', 'hash value is not a float'),
      amount,
    );
    const { expiresAt } = updateField(session, args, sum, 'hincrbyfloat');
    session.journal?.state(
      session.db,
      expiresAt === undefined
        ? ['HSET', args[1], args[2], sum]
        : ['HSETEX', args[1], 'KEEPTTL', 'FIELDS', '1', args[2], sum],
    );
    return sum;
  }),
  command('hrandfield', -2, 'readonly', KEY, (session, args) =>
    randomElements(
      session,
      args,
      'withvalues',
      () => session.db.get(args[1], Hash),
      (field) => [field.key, field.value],
    ),
  ),
  command('hscan', -3, 'readonly', KEY, (session, args) =>
    scanCollection<Field, Hash>(
      session,
      args,
      () => session.db.get(args[1], Hash),
      (hash) => hash.rows(),
      (field) => field.value,
      (field) => session.db.isLive(field),
    ),
  ),
];
