import type { Command, Session } from '../execution/session';
import { accessCountFor } from '../keyspace/eviction';
import { OK, type Reply, ReplyError, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { ELEMENT_BYTES, heapBytesOfText } from '../state/heap';
import { type ElementListener, FormatError } from '../values/dump/bytes';
import { deserialize, isIntact, serialize } from '../values/dump/payload';
import { add, fitsInt64 } from '../values/int64';
import { isString, type Value } from '../values/value';
import { fail, invalidExpiry, Options, toInt64, toInteger } from './arguments';
import { requireRoom } from './collections';
import { command, KEY } from './define';
import { place } from './keys';
import { defaultProducers } from './stream-support';

const BYTES_BETWEEN_CHECKS = 2 ** 20;

/** A payload may be compressed, so the size of its value shows only as it is read. */
function heapGuard(session: Session): ElementListener {
  let bytes = 0;
  let checkAt = 0;
  return (textBytes) => {
    bytes += ELEMENT_BYTES.built + heapBytesOfText(textBytes);
    if (bytes < checkAt) return;
    checkAt = bytes + BYTES_BETWEEN_CHECKS;
    requireRoom(session, bytes, 'byte');
  };
}

function toValue(session: Session, payload: string): Value {
  if (!isIntact(payload)) fail('DUMP payload version or checksum are wrong');
  try {
    return deserialize(payload, defaultProducers(session), heapGuard(session));
  } catch (thrown) {
    if (thrown instanceof FormatError) fail('Bad data format');
    throw thrown;
  }
}

function restore(session: Session, args: Args): Reply {
  const { db, journal } = session;
  const { keyspace } = session.server;
  const key = args[1];
  const given = new Set<string>();
  let idle = 0;
  let frequency = 0;
  for (const options = new Options(args, 4); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'idletime' && !given.has('freq')) {
      idle = toInteger(options.value());
      if (idle < 0) fail('Invalid IDLETIME value, must be >= 0');
    } else if (word === 'freq' && !given.has('idletime')) {
      frequency = toInteger(options.value());
      if (frequency < 0 || frequency > 255) fail('Invalid FREQ value, must be >= 0 and <= 255');
    } else if (word !== 'replace' && word !== 'absttl') throw SYNTAX_ERROR;
    given.add(word);
  }
  if (!given.has('replace') && db.find(key)) throw new ReplyError('BUSYKEY Target key name already exists.');
  const ttl = toInt64(args[2]);
  if (ttl < 0) fail('Invalid TTL value, must be >= 0');
  const value = toValue(session, args[3]);
  const expiresAt = ttl === 0 ? undefined : add(ttl, given.has('absttl') ? 0 : session.now);
  if (!fitsInt64(expiresAt ?? 0)) throw invalidExpiry(args);
  if (expiresAt !== undefined && keyspace.hasPassed(expiresAt)) {
    if (db.delete(key)) journal?.state(db, ['DEL', key]);
    return OK;
  }
  const replaced = place(db, key, value, expiresAt);
  const entry = db.entries.get(key);
  if (entry)
    Object.assign(entry, { accessedAt: entry.accessedAt - idle, accessCount: accessCountFor(frequency) });
  db.changed(key, 'generic', 'restore');
  if (replaced !== undefined) db.notifyOverwritten(key, replaced, value);
  journal?.state(db, ['RESTORE', key, String(expiresAt ?? 0), args[3], 'REPLACE', 'ABSTTL']);
  return OK;
}

export const dumpCommands: Command[] = [
  command('dump', 2, 'readonly', KEY, (session, args) => {
    const entry = session.db.find(args[1]);
    if (entry && !isString(entry.value)) requireRoom(session, entry.value.size, 'built');
    return entry ? serialize(entry.value) : null;
  }),
  command('restore', -4, 'write denyoom', KEY, restore),
];
