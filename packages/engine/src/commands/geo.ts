import type { Command, Session } from '../execution/session';
import { double, formatDouble, NULL_ARRAY, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import {
  coveringRanges,
  distance,
  MAX_LATITUDE,
  type Point,
  toGeohash,
  toPoint,
  toScore,
} from '../values/geohash';
import { type Scored, SortedSet } from '../values/sorted-set';
import { fail, Options, toDouble, toInteger } from './arguments';
import { requireRoom, storeResult } from './collections';
import { command, KEY, TWO_KEYS } from './define';
import { addMembers } from './sorted-sets';

const METRES = new Map(Object.entries({ m: 1, km: 1000, ft: 0.3048, mi: 1609.34 }));

const toUnit = (text: string): number =>
  METRES.get(text.toLowerCase()) ?? fail('unsupported unit provided. please use M, KM, FT, MI');

const coordinates = ({ longitude, latitude }: Point): Reply => [double(longitude), double(latitude)];

function readPoint(options: Options): Point {
  const [longitude, latitude] = options.values(2).map((text) => toDouble(text)) as [number, number];
  if (Math.abs(longitude) <= 180 && Math.abs(latitude) <= MAX_LATITUDE) return { longitude, latitude };
  const show = (value: number): string => (Number.isFinite(value) ? value.toFixed(6) : formatDouble(value));
  return fail(`invalid longitude,latitude pair ${show(longitude)},${show(latitude)}`);
}

function addPoints(session: Session, args: Args): Reply {
  const options = new Options(args, 2);
  const flags: string[] = [];
  while (/^(?:nx|xx|ch)$/i.test(args[options.position] ?? '')) flags.push(options.word());
  if (options.remaining % 3 !== 0 || (flags.includes('nx') && flags.includes('xx'))) throw SYNTAX_ERROR;
  const request = ['ZADD', args[1], ...flags];
  while (options.remaining > 0) request.push(String(toScore(readPoint(options))), options.value());
  const { changes } = session.server.keyspace.counters;
  const reply = addMembers(session, request as readonly string[] as Args, false);
  if (session.server.keyspace.counters.changes > changes) session.journal?.state(session.db, request);
  return reply;
}

function pointsOf({ db }: Session, key: string, names: string[]): (Point | undefined)[] {
  const members = db.get(key, SortedSet);
  return names.map((name) => members?.get(name)).map((member) => member && toPoint(member.score));
}

/** Measured from the centre, in metres. */
interface Shape {
  isBox: boolean;
  halfWidth: number;
  halfHeight: number;
  unit: number;
}

function readShape(options: Options, isBox: boolean): Shape {
  const width = toDouble(options.value(), `need numeric ${isBox ? 'width' : 'radius'}`);
  const height = isBox ? toDouble(options.value(), 'need numeric height') : width;
  if (width < 0 || height < 0) fail(`${isBox ? 'height or width' : 'radius'} cannot be negative`);
  const unit = toUnit(options.value());
  const scale = isBox ? unit / 2 : unit;
  return { isBox, halfWidth: width * scale, halfHeight: height * scale, unit };
}

interface Found extends Scored {
  point: Point;
  metres: number;
}

function* within(
  members: SortedSet,
  centre: Point,
  { isBox, halfWidth, halfHeight }: Shape,
): Generator<Found> {
  for (const bounds of coveringRanges(centre, halfWidth, halfHeight)) {
    const [start, end] = bounds.map((bound) => members.countWhile(({ score }) => score < bound)) as [
      number,
      number,
    ];
    // In batches, so that COUNT ANY reads little more than it returns.
    for (let from = start; from < end; from += 256) {
      for (const { key, score } of members.slice(from, Math.min(from + 256, end))) {
        const point = toPoint(score);
        const metres = distance(centre, point);
        const corner = { longitude: centre.longitude, latitude: point.latitude };
        const isInside = isBox
          ? distance(corner, centre) <= halfHeight && distance(point, corner) <= halfWidth
          : metres <= halfWidth;
        if (isInside) yield { key, score, point, metres };
      }
    }
  }
}

interface Search {
  origin?: 'frommember' | 'fromlonlat';
  centre?: Point;
  shape?: Shape;
  count?: number;
  order?: string;
  target?: string;
  /** ANY, STOREDIST and the WITH options. */
  flags: Set<string>;
}

function parseSearch(args: Args, members: SortedSet | undefined): Search {
  const name = args[0].toLowerCase();
  const isRadius = name.startsWith('georadius');
  const search: Search = { flags: new Set(), target: name === 'geosearchstore' ? args[1] : undefined };
  const options = new Options(args, search.target === undefined ? 2 : 3);
  const readCentre = (origin: Search['origin']): void => {
    search.origin = origin;
    if (origin === 'fromlonlat') {
      search.centre = readPoint(options);
      return;
    }
    const member = options.value();
    if (members)
      search.centre = toPoint(members.get(member)?.score ?? fail('could not decode requested zset member'));
  };
  if (isRadius) {
    readCentre(name.includes('bymember') ? 'frommember' : 'fromlonlat');
    // Without a key to find the member in, Redis does not read the radius.
    if (search.centre) search.shape = readShape(options, false);
    else options.values(2);
  }
  while (options.remaining > 0) {
    const word = options.word();
    const isBox = word === 'bybox';
    if (/^(?:withdist|withhash|withcoord|any)$/.test(word)) search.flags.add(word);
    else if (word === 'asc' || word === 'desc') search.order = word;
    else if (word === 'count') {
      search.count = toInteger(options.value());
      if (search.count <= 0) fail('COUNT must be > 0');
    } else if (word === 'storedist' && name === 'geosearchstore') search.flags.add(word);
    else if ((word === 'store' || word === 'storedist') && isRadius && !name.endsWith('_ro')) {
      search.target = options.value();
      search.flags[word === 'store' ? 'delete' : 'add']('storedist');
    } else if (isRadius) throw SYNTAX_ERROR;
    else if ((word === 'frommember' || word === 'fromlonlat') && (search.origin ?? word) === word)
      readCentre(word);
    else if ((isBox || word === 'byradius') && (search.shape?.isBox ?? isBox) === isBox) {
      if (options.remaining < (isBox ? 3 : 2)) throw SYNTAX_ERROR;
      search.shape = readShape(options, isBox);
    } else throw SYNTAX_ERROR;
  }
  if (search.target !== undefined && [...search.flags].some((flag) => flag.startsWith('with'))) {
    const what = isRadius ? 'STORE option in GEORADIUS' : 'GEOSEARCHSTORE';
    fail(`${what} is not compatible with WITHDIST, WITHHASH and WITHCOORD options`);
  }
  if (!search.origin) fail(`exactly one of FROMMEMBER or FROMLONLAT can be specified for ${args[0]}`);
  if (!isRadius && !search.shape) fail(`exactly one of BYRADIUS and BYBOX can be specified for ${args[0]}`);
  if (search.flags.has('any') && !search.count) fail('the ANY argument requires COUNT argument');
  return search;
}

function search(session: Session, args: Args): Reply {
  const name = args[0].toLowerCase();
  const members = session.db.get(args[name === 'geosearchstore' ? 2 : 1], SortedSet);
  const { centre, shape, count, order, target, flags } = parseSearch(args, members);
  let found: Found[] = [];
  for (const each of members && centre && shape ? within(members, centre, shape) : []) {
    requireRoom(session, 1, 'built');
    if (found.push(each) === count && flags.has('any')) break;
  }
  if (order || (count && !flags.has('any')))
    found.sort((a, b) => (order === 'desc' ? b.metres - a.metres : a.metres - b.metres));
  found = found.slice(0, count);
  requireRoom(session, found.length * (flags.has('withcoord') ? 2 : 1), 'built');
  const unit = shape?.unit ?? 1;
  if (target !== undefined) {
    const scored = flags.has('storedist')
      ? found.map(({ key, metres }) => ({ key, score: metres / unit }))
      : found;
    return storeResult(
      session,
      target,
      SortedSet.of(scored),
      name === 'geosearchstore' ? name : 'georadiusstore',
    );
  }
  return found.map(({ key, score, point, metres }) => {
    const item: Reply[] = [key];
    if (flags.has('withdist')) item.push((metres / unit).toFixed(4));
    if (flags.has('withhash')) item.push(BigInt(Math.trunc(score)));
    if (flags.has('withcoord')) item.push(coordinates(point));
    return item.length > 1 ? item : key;
  });
}

const radius = (name: string, arity: number): Command[] => {
  const find = (args: Args): string[] => {
    const at = args.findLastIndex(
      (arg, i) => i >= arity && i < args.length - 1 && /^store(?:dist)?$/i.test(arg),
    );
    return at < 0 ? [args[1]] : [args[1], args[at + 1] as string];
  };
  return [
    command(name, -arity, 'write denyoom', [1, 1, 1, find], search),
    command(`${name}_ro`, -arity, 'readonly', KEY, search),
  ];
};

export const geoCommands: Command[] = [
  command('geoadd', -5, 'write denyoom', KEY, addPoints),
  command('geopos', -2, 'readonly', KEY, (session, args) =>
    pointsOf(session, args[1], args.slice(2)).map((point) => (point ? coordinates(point) : NULL_ARRAY)),
  ),
  command('geohash', -2, 'readonly', KEY, (session, args) =>
    pointsOf(session, args[1], args.slice(2)).map((point) => (point ? toGeohash(point) : null)),
  ),
  command('geodist', -4, 'readonly', KEY, (session, args) => {
    if (args.length > 5) throw SYNTAX_ERROR;
    const unit = toUnit(args[4] ?? 'm');
    const [from, to] = pointsOf(session, args[1], args.slice(2, 4));
    return from && to ? (distance(from, to) / unit).toFixed(4) : null;
  }),
  command('geosearch', -7, 'readonly', KEY, search),
  command('geosearchstore', -8, 'write denyoom', TWO_KEYS, search),
  ...radius('georadius', 6),
  ...radius('georadiusbymember', 5),
];
