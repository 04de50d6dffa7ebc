import { hash } from 'node:crypto';
import type { Command, Session } from '../execution/session';
import { arityError, error, OK, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { add, UINT64_MAX } from '../values/int64';
import { type ReferencePolicy, Stream, type Trim } from '../values/stream';
import { compareIds, formatId, isMinId, nextId, type StreamId } from '../values/stream-id';
import { fail, Options, toInteger } from './arguments';
import { command, KEY } from './define';
import { createStream, isPolicy, requireStream, toId } from './stream-support';

const ID_TOO_SMALL = error('The ID specified in XADD is equal or smaller than the target stream top item');

interface Request {
  trim?: Trim;
  mustExist?: boolean;
  /** Missing for `*`. */
  id?: StreamId;
  picksSequence?: boolean;
  producer?: string;
  /** Missing for IDMPAUTO. */
  message?: string;
  fieldsAt: number;
}

function parseProducer(request: Request, word: string, options: Options): void {
  if (request.producer) fail('syntax error, IDMP/IDMPAUTO specified multiple times');
  request.producer =
    options.value() || fail(`syntax error, ${word.toUpperCase()} requires a non-empty producer ID`);
  if (word === 'idmp')
    request.message = options.value() || fail('syntax error, IDMP requires a non-empty idempotent ID');
}

/** XADD and XTRIM share their options. */
function parseRequest({ server }: Session, args: Args, adding: boolean): Request {
  const request: Request = { fieldsAt: args.length };
  let limit: number | undefined;
  let policy: ReferencePolicy | undefined;
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const word = options.word();
    const { remaining } = options;
    if (adding && word === '*') {
      request.fieldsAt = options.position;
      break;
    }
    if ((word === 'maxlen' || word === 'minid') && remaining > 0) {
      if (request.trim) fail('syntax error, MAXLEN and MINID options at the same time are not compatible');
      const sign = remaining > 1 && /^[~=]$/.test(args[options.position] as string) ? options.value() : '=';
      request.trim = { approximate: sign === '~', limit: 0, policy: 'keepref' };
      if (word === 'minid') request.trim.minId = toId(options.value());
      else request.trim.maxLength = toInteger(options.value());
      if ((request.trim.maxLength ?? 0) < 0) fail('The MAXLEN argument must be >= 0.');
    } else if (word === 'limit' && remaining > 0) {
      limit = toInteger(options.value());
      if (limit < 0) fail('The LIMIT argument must be >= 0.');
    } else if (isPolicy(word) && !policy) {
      policy = word;
    } else if (!adding) {
      throw SYNTAX_ERROR;
    } else if (word === 'nomkstream') {
      request.mustExist = true;
    } else if ((word === 'idmpauto' && remaining > 0) || (word === 'idmp' && remaining > 1)) {
      parseProducer(request, word, options);
    } else {
      request.picksSequence = /^[^-]*-\*$/.test(word);
      request.id = toId(request.picksSequence ? word.slice(0, -2) : word);
      if (request.producer) fail('syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs');
      request.fieldsAt = options.position;
      break;
    }
  }
  const { trim } = request;
  if (limit && !trim) fail('syntax error, LIMIT cannot be used without specifying a trimming strategy');
  if (!adding && !trim) fail('syntax error, XTRIM must be called with a trimming strategy');
  if (limit !== undefined && !trim?.approximate)
    fail('syntax error, LIMIT cannot be used without the special ~ option');
  if (trim?.approximate)
    trim.limit = limit ?? Math.min(100 * server.config['stream-node-max-entries'] || 10_000, 1e6);
  if (trim && policy) trim.policy = policy;
  return request;
}

function chooseId(last: StreamId, { id, picksSequence }: Request, now: number): StreamId {
  const next =
    nextId(last) ?? fail('The stream has exhausted the last possible ID, unable to add more items');
  if (!id) return now > last.ms ? { ms: now, seq: 0 } : next;
  if (picksSequence && id.ms === last.ms && last.seq !== UINT64_MAX)
    return { ms: id.ms, seq: add(last.seq, 1) };
  if (compareIds(id, last) <= 0) throw ID_TOO_SMALL;
  return id;
}

function trimStream({ db, journal }: Session, key: string, stream: Stream, trim: Trim): number {
  const removed = stream.trim(trim);
  if (removed === 0) return 0;
  db.changed(key, 'stream', 'xtrim');
  // What `~` removes depends on the blocks, which a replay may form differently. The length left does not.
  journal?.state(db, [
    'XTRIM',
    key,
    'MAXLEN',
    String(stream.size),
    ...(trim.policy === 'keepref' ? [] : [trim.policy]),
  ]);
  return removed;
}

/** IDMPAUTO takes a message's content for its identity, whatever the order of its fields. */
function contentId(fields: string[]): string {
  const parts = fields.flatMap((field, i) => (i % 2 === 0 ? JSON.stringify([field, fields[i + 1]]) : []));
  return hash('sha256', parts.sort().join(), 'base64');
}

function addEntry(session: Session, args: Args): Reply {
  const { db, now, journal } = session;
  const { config } = session.server;
  const key = args[1];
  const request = parseRequest(session, args, true);
  const fields = args.slice(request.fieldsAt);
  if (fields.length === 0 || fields.length % 2 !== 0) throw arityError('xadd');
  if (request.id && !request.picksSequence && isMinId(request.id)) {
    fail('The ID specified in XADD must be greater than 0-0');
  }
  const stream = db.get(key, Stream) ?? (request.mustExist ? undefined : createStream(session, key));
  if (!stream) return null;

  const { producer } = request;
  const message = producer && (request.message ?? contentId(fields));
  const original = producer && message && stream.producers.find(producer, message, now);
  if (original) {
    stream.producers.duplicates++;
    return formatId(original);
  }

  const id = chooseId(stream.lastId, request, now);
  const text = formatId(id);
  stream.append(id, fields, config['stream-node-max-entries'], config['stream-node-max-bytes']);
  db.changed(key, 'stream', 'xadd');
  journal?.state(db, ['XADD', key, text, ...fields]);
  if (producer && message) {
    stream.producers.forgetStale(now);
    stream.producers.remember(producer, message, id);
    journal?.state(db, ['XIDMPRECORD', key, producer, message, text]);
  }
  if (request.trim) trimStream(session, key, stream, request.trim);
  return text;
}

const PRODUCER_SETTINGS = new Map([
  ['idmp-duration', { property: 'seconds', max: 86_400, unit: 'seconds' } as const],
  ['idmp-maxsize', { property: 'maxSize', max: 10_000, unit: 'entries' } as const],
]);

function configureProducers(session: Session, args: Args): Reply {
  const { producers } = requireStream(session, args[1]);
  const changes = new Map<'seconds' | 'maxSize', number>();
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const word = options.word();
    const setting = PRODUCER_SETTINGS.get(word);
    if (!setting || options.remaining === 0) throw SYNTAX_ERROR;
    if (changes.has(setting.property)) fail(`${word.toUpperCase()} specified multiple times`);
    const value = toInteger(options.value());
    if (value < 1 || value > setting.max)
      fail(`${word.toUpperCase()} must be between 1 and ${setting.max} ${setting.unit}`);
    changes.set(setting.property, value);
  }
  if (changes.size === 0) fail('At least one parameter must be specified');
  for (const [property, value] of changes) {
    if (producers[property] === value) continue;
    producers[property] = value;
    producers.messages.clear();
    session.db.amended(args[1]);
  }
  return OK;
}

export const streamAddCommands: Command[] = [
  command('xadd', -5, 'write denyoom fast', KEY, addEntry),
  command('xtrim', -4, 'write', KEY, (session, args) => {
    const { trim } = parseRequest(session, args, false);
    const stream = session.db.get(args[1], Stream);
    return stream ? trimStream(session, args[1], stream, trim as Trim) : 0;
  }),
  command('xcfgset', -2, 'write fast', KEY, configureProducers),
  command('xidmprecord', 5, 'write denyoom fast', KEY, (session, args) => {
    const stream = requireStream(session, args[1]);
    const id = toId(args[4]);
    if (args[2] === '') fail('producer ID must be non-empty');
    if (args[3] === '') fail('idempotent ID must be non-empty');
    if (!stream.get(id)) fail('No such message in stream');
    // A replay skips the check: the message may have been forgotten under other limits, and then added again.
    const { loading } = session.server.keyspace;
    const known = loading ? undefined : stream.producers.find(args[2], args[3], session.now);
    if (known && compareIds(known, id) !== 0)
      fail('IID already exists for this producer with a different stream ID');
    if (known) return OK;
    stream.producers.remember(args[2], args[3], id);
    session.db.amended(args[1]);
    return OK;
  }),
];
