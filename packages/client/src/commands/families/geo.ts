import type { Reply } from '../../resp/types';
import { type Reader, read, takes, write } from '../command';
import { collectionAt, type Flattener, groupsOf, listAt } from '../expanders';
import { firstKey, firstTwoKeys } from '../key-finders';
import {
  double,
  doubleOrNull,
  integer,
  listOf,
  orNull,
  stringOrNull,
  text,
  texts,
  tuple,
  unless,
} from '../readers';
import type { Trait } from '../traits';
import type { Both, Count, Integer, Key, Many, Numeric, Optional, Text, Value } from '../types';
import { every, replacesFirstKey, undoneBy } from '../undo';
import { skipWords, wordOf } from '../words';

/** A point on Earth, in degrees. */
export interface GeoPosition {
  longitude: number;
  latitude: number;
}

/** A member that a search found, with the details that were asked for. */
export interface GeoMatch<Member = string, N = number> {
  member: Member;
  /** Under WITHDIST: from the centre, in the unit of the search. */
  distance?: number;
  /** Under WITHHASH: its score in the sorted set. */
  hash?: N;
  /** Under WITHCOORD. */
  position?: GeoPosition;
}

/** Redis 6.2 knows only the lower-case ones. */
type Unit = 'M' | 'KM' | 'FT' | 'MI' | 'm' | 'km' | 'ft' | 'mi';
type Point = [longitude: Numeric, latitude: Numeric];
type Place = [...Point, member: Value];
type Places =
  readonly (GeoPosition & { readonly member: Value })[] | readonly Readonly<Place>[] | readonly Value[];
type Members = [key: Key, ...members: Many<Value>];

type Order = Both<[order: 'ASC' | 'DESC'], Count | [...Count, option: 'ANY']>;
type Search = [
  ...centre: [from: 'FROMMEMBER', member: Value] | [from: 'FROMLONLAT', ...Point],
  ...area:
    | [by: 'BYRADIUS', radius: Numeric, unit: Unit]
    | [by: 'BYBOX', width: Numeric, height: Numeric, unit: Unit],
  ...Order,
];
type Detail = 'WITHCOORD' | 'WITHDIST' | 'WITHHASH';
type AroundPoint = [key: Key, ...Point, radius: Numeric, unit: Unit, ...Order];
type AroundMember = [key: Key, member: Value, radius: Numeric, unit: Unit, ...Order];

const ADD_OPTIONS = new Set(['NX', 'XX', 'CH']);
const listedPlaces = groupsOf('longitude', 'latitude', 'member');
const flatPlaces: Flattener = (places, name) => listedPlaces(Array.isArray(places) ? places : [places], name);

const members = listAt(1, { mayBeEmpty: true });
const position = tuple<GeoPosition>({ longitude: double, latitude: double });

const matches = listOf((reply, call) => {
  const parts = Array.isArray(reply) ? reply : [reply as Reply];
  const match: GeoMatch<Text, Integer> = { member: text(parts[0]) };
  for (let i = 1; i < parts.length; i++) {
    const part = parts[i];
    if (Array.isArray(part)) match.position = position(part, call);
    else if (typeof part === 'number') match.hash = integer(part, call);
    else match.distance = double(part);
  }
  return match;
});

const found: Reader<Text[]> = unless(
  (reply) => !Array.isArray(reply),
  integer,
  unless((reply) => Array.isArray((reply as Reply[])[0]), matches, texts),
);

/** For a search whose options, from `from` on, may name keys to store the result in. */
const storesAfter = (from: number): Trait => ({
  keys(args) {
    const positions = [...firstKey(args)];
    for (let at = from; at < args.length - 1; at++) {
      const word = wordOf(args[at]);
      if (word === 'STORE' || word === 'STOREDIST') positions.push(++at);
    }
    return positions;
  },
});

export const geo = {
  /** Adds members at their positions. Gives how many are new; under CH, new or moved. */
  geoadd: write(
    'GEOADD',
    takes<
      [
        key: Key,
        ...Optional<[condition: 'NX' | 'XX']>,
        ...Optional<[option: 'CH']>,
        ...places: [...Place, ...more: Value[]] | [places: Places],
      ]
    >(collectionAt((args) => skipWords(args, ADD_OPTIONS, 1), flatPlaces)),
    integer,
    undoneBy((args) => [['scores', args[0], ...every(3, args, skipWords(args, ADD_OPTIONS, 1) + 2)]]),
  ),
  /** The positions of members, with null for each missing one. */
  geopos: read('GEOPOS', takes<Members>(members), listOf(orNull(position))),
  /** The standard geohash of each member, with null for each missing one. */
  geohash: read('GEOHASH', takes<Members>(members), listOf(stringOrNull)),
  /** How far apart two members are, in metres unless a unit is given; null if one is missing. */
  geodist: read(
    'GEODIST',
    takes<[key: Key, first: Value, second: Value, ...Optional<[unit: Unit]>]>(),
    doubleOrNull,
  ),
  /**
   * The members within a circle or a box.
   *
   * `key (FROMMEMBER member | FROMLONLAT longitude latitude) (BYRADIUS radius unit | BYBOX width height unit)
   * [ASC | DESC] [COUNT count [ANY]]`
   */
  geosearch: read('GEOSEARCH', takes<[key: Key, ...Search]>(), found),
  /** As `geosearch`, as objects with the details that WITHCOORD, WITHDIST and WITHHASH ask for. */
  geosearchWith: read(
    'GEOSEARCH',
    takes<[key: Key, ...Search, detail: Detail, ...more: Detail[]]>(),
    matches,
  ),
  /** Stores what `geosearch` would find, and gives how many. STOREDIST makes distances the scores. */
  geosearchstore: write(
    'GEOSEARCHSTORE',
    takes<[destination: Key, source: Key, ...Search, ...Optional<[option: 'STOREDIST']>]>(),
    integer,
    replacesFirstKey,
    { keys: firstTwoKeys },
  ),
  /** The members within a circle around a point: an older form of `geosearch`. */
  georadius: write('GEORADIUS', takes<AroundPoint>(), found, storesAfter(5)),
  /** As `georadius`, but allowed on a replica. */
  georadiusRo: read('GEORADIUS_RO', takes<AroundPoint>(), found),
  /** The members within a circle around a member: an older form of `geosearch`. */
  georadiusbymember: write('GEORADIUSBYMEMBER', takes<AroundMember>(), found, storesAfter(4)),
  /** As `georadiusbymember`, but allowed on a replica. */
  georadiusbymemberRo: read('GEORADIUSBYMEMBER_RO', takes<AroundMember>(), found),
};
