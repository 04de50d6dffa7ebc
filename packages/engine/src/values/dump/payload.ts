import { parseDouble } from '../float';
import { Hash } from '../hash';
import { List } from '../list';
import { MemberSet } from '../member-set';
import type { Producers } from '../producers';
import { SortedSet } from '../sorted-set';
import { isString, type Value } from '../value';
import {
  type ElementListener,
  ensure,
  littleEndian,
  Reader,
  writeDouble,
  writeLength,
  writeMany,
  writeString,
} from './bytes';
import { checksum } from './checksum';
import { readIntset, readListpack, readZiplist } from './packed';
import { readStream, StreamLayout, writeStream } from './streams';

/** The RDB version of Redis 8.8. A payload is one value in that format, this number and a checksum. */
const VERSION = 14;
const FOOTER_BYTES = 10;

const Layout = {
  string: 0,
  list: 1,
  set: 2,
  hash: 4,
  zset: 5,
  intset: 11,
  zsetZiplist: 12,
  hashZiplist: 13,
  listOfZiplists: 14,
  hashListpack: 16,
  zsetListpack: 17,
  listOfListpacks: 18,
  setListpack: 20,
  expiringHash: 24,
  expiringHashListpack: 25,
} as const;

/** A node of a list that holds one large element instead of a listpack. */
const PLAIN_NODE = 1;

function inRows(elements: string[], width: number): [string, string, string?][] {
  ensure(elements.length % width === 0);
  return Array.from(
    { length: elements.length / width },
    (_, i) => elements.slice(i * width, (i + 1) * width) as [string, string],
  );
}

/** Refuses an empty collection, and one that is smaller than its rows because a member was repeated. */
function whole<T extends { size: number }>(collection: T, rows: unknown[]): T {
  ensure(rows.length > 0 && collection.size === rows.length);
  return collection;
}

const toList = (items: string[]): List => whole(new List(items), items);
const toSet = (members: string[]): MemberSet => whole(MemberSet.of(members), members);

function toSortedSet(rows: [string, string | number, unknown?][]): SortedSet {
  const members = rows.map(([key, given]) => {
    const score = typeof given === 'string' ? parseDouble(given) : given;
    ensure(score !== undefined && !Number.isNaN(score));
    return { key, score };
  });
  return whole(SortedSet.of(members), rows);
}

function toHash(rows: [string, string, (string | number)?][]): Hash {
  const hash = new Hash();
  for (const [key, value, time = 0] of rows) {
    const expiresAt = Number(time);
    ensure(Number.isSafeInteger(expiresAt) && expiresAt >= 0);
    hash.setExpiry(hash.set(key, value), expiresAt || undefined);
  }
  return whole(hash, rows);
}

function readExpiringHash(input: Reader): Hash {
  const earliest = Number(input.integer(8));
  return toHash(
    input.many(() => {
      const offset = Number(input.length());
      return [input.string(), input.string(), offset && earliest + offset - 1];
    }),
  );
}

const READERS: Record<number, (input: Reader) => Value> = {
  [Layout.string]: (input) => input.string(),
  [Layout.list]: (input) => toList(input.many(() => input.string())),
  [Layout.listOfZiplists]: (input) => toList(input.many(() => readZiplist(input)).flat()),
  [Layout.listOfListpacks]: (input) =>
    toList(input.many(() => (input.length() === PLAIN_NODE ? input.string() : readListpack(input))).flat()),
  [Layout.set]: (input) => toSet(input.many(() => input.string())),
  [Layout.intset]: (input) => toSet(readIntset(input)),
  [Layout.setListpack]: (input) => toSet(readListpack(input)),
  [Layout.zset]: (input) => toSortedSet(input.many(() => [input.string(), input.take(8).readDoubleLE()])),
  [Layout.zsetZiplist]: (input) => toSortedSet(inRows(readZiplist(input), 2)),
  [Layout.zsetListpack]: (input) => toSortedSet(inRows(readListpack(input), 2)),
  [Layout.hash]: (input) => toHash(input.many(() => [input.string(), input.string()])),
  [Layout.hashZiplist]: (input) => toHash(inRows(readZiplist(input), 2)),
  [Layout.hashListpack]: (input) => toHash(inRows(readListpack(input), 2)),
  [Layout.expiringHash]: readExpiringHash,
  [Layout.expiringHashListpack]: (input) => {
    input.take(8);
    return toHash(inRows(readListpack(input), 3));
  },
};

function writeHash(hash: Hash): [number, string] {
  const earliest = hash.nextToExpire?.expiresAt;
  if (earliest === undefined)
    return [Layout.hash, writeMany(hash.rows(), ({ key, value }) => writeString(key) + writeString(value))];
  const fields = writeMany(
    hash.rows(),
    ({ key, value, expiresAt }) =>
      writeLength(expiresAt === undefined ? 0 : expiresAt - earliest + 1) +
      writeString(key) +
      writeString(value),
  );
  return [Layout.expiringHash, littleEndian(earliest) + fields];
}

function write(value: Value): [layout: number, body: string] {
  if (isString(value)) return [Layout.string, writeString(value.toString())];
  if (value.type === 'list') return [Layout.list, writeMany(value.slice(), writeString)];
  if (value.type === 'set') return [Layout.set, writeMany(value.keys(), writeString)];
  if (value.type === 'hash') return writeHash(value);
  if (value.type === 'stream') return [StreamLayout.withProducers, writeStream(value)];
  return [Layout.zset, writeMany(value.slice(), ({ key, score }) => writeString(key) + writeDouble(score))];
}

export function withFooter(body: string): string {
  const payload = body + littleEndian(VERSION, 2);
  return payload + checksum(payload);
}

export const bodyOf = (payload: string, onElement?: ElementListener): Reader =>
  new Reader(Buffer.from(payload.slice(0, -FOOTER_BYTES), 'latin1'), onElement);

export function serialize(value: Value): string {
  const [layout, body] = write(value);
  return withFooter(String.fromCharCode(layout) + body);
}

export function isIntact(payload: string): boolean {
  const footer = Buffer.from(payload.slice(-FOOTER_BYTES), 'latin1');
  if (footer.length < FOOTER_BYTES || footer.readUInt16LE() > VERSION) return false;
  return checksum(payload.slice(0, -8)) === payload.slice(-8);
}

/** Throws a `FormatError` for a malformed value. `producers` serves a stream that brings no settings of its own. */
export function deserialize(payload: string, producers: Producers, onElement: ElementListener): Value {
  const input = bodyOf(payload, onElement);
  const layout = input.byte();
  if (Object.values<number>(StreamLayout).includes(layout)) return readStream(input, layout, producers);
  const read = READERS[layout];
  ensure(read);
  return read(input);
}
