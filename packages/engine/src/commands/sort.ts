import type { Command, Session } from '../execution/session';
import type { Database } from '../keyspace/database';
import { type Reply, SYNTAX_ERROR, WRONG_TYPE } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { parseDouble } from '../values/float';
import { Hash } from '../values/hash';
import { List } from '../values/list';
import { MemberSet } from '../values/member-set';
import { compare } from '../values/ordered-map';
import { SortedSet } from '../values/sorted-set';
import { isString, type Value } from '../values/value';
import { fail, Options, toInteger } from './arguments';
import { requireRoom, storeResult } from './collections';
import { command } from './define';

interface Sort {
  descending: boolean;
  alpha: boolean;
  /** A BY pattern with no `*` leaves the order as it is. */
  unsorted: boolean;
  offset: number;
  count: number;
  by?: string;
  gets: string[];
  target?: string;
}

function parseSort(args: Args, canStore: boolean): Sort {
  const sort: Sort = { descending: false, alpha: false, unsorted: false, offset: 0, count: -1, gets: [] };
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'asc' || word === 'desc') sort.descending = word === 'desc';
    else if (word === 'alpha') sort.alpha = true;
    else if (word === 'get') sort.gets.push(options.value());
    else if (word === 'store' && canStore) sort.target = options.value();
    else if (word === 'limit' && options.remaining >= 2) {
      sort.offset = Math.max(toInteger(options.value()), 0);
      sort.count = toInteger(options.value());
    } else if (word === 'by') {
      sort.by = options.value();
      sort.unsorted ||= !sort.by.includes('*');
    } else throw SYNTAX_ERROR;
  }
  return sort;
}

/** Follows a pattern such as `weight:*` or `user:*->name` for one element. */
function follow(db: Database, pattern: string, element: string): string | undefined {
  if (pattern === '#') return element;
  const star = pattern.indexOf('*');
  if (star < 0) return undefined;
  const arrow = pattern.indexOf('->', star);
  const field = arrow < 0 ? '' : pattern.slice(arrow + 2);
  const value = db.find(
    pattern.slice(0, star) + element + pattern.slice(star + 1, field ? arrow : undefined),
  )?.value;
  if (field) return value instanceof Hash ? db.liveField(value, field)?.value : undefined;
  return isString(value) ? value.toString() : undefined;
}

function elementsOf(value: Value = new List(), start?: number, end?: number): string[] {
  if (value instanceof List) return value.slice(start, end);
  if (value instanceof MemberSet) return value.members();
  if (value instanceof SortedSet) return value.slice(start, end).map((member) => member.key);
  throw WRONG_TYPE;
}

function ordered(db: Database, elements: string[], { by = '#', alpha, descending }: Sort): string[] {
  const weigh = (text: string | undefined): string | number => {
    // The prefix puts a missing weight before an empty one.
    if (alpha) return text === undefined ? '' : ` ${text}`;
    return parseDouble(text ?? '0') ?? fail("One or more scores can't be converted into double");
  };
  const direction = descending ? -1 : 1;
  return elements
    .map((element) => ({ element, weight: weigh(follow(db, by, element)) }))
    .sort((a, b) => direction * (compare(a.weight, b.weight) || (alpha ? 0 : compare(a.element, b.element))))
    .map(({ element }) => element);
}

/** The elements that LIMIT selects. With nothing to sort, only those are read. */
function page(session: Session, value: Value | undefined, sort: Sort): string[] {
  const { db } = session;
  const { offset, count, unsorted, target } = sort;
  const limit = count < 0 ? Infinity : offset + count;
  if (unsorted && (value instanceof List || value instanceof SortedSet)) {
    const { size } = value;
    const end = Math.min(limit, size);
    requireRoom(session, Math.max(end - offset, 0), 'listed');
    return sort.descending
      ? elementsOf(value, size - end, size - offset).reverse()
      : elementsOf(value, offset, end);
  }
  if (value !== undefined && !isString(value)) requireRoom(session, value.size, 'built');
  let elements = elementsOf(value);
  if (!unsorted) elements = ordered(db, elements, sort);
  // A set has no order of its own, and what is stored or given to a script must not depend on chance.
  else if (target !== undefined || session.isScript)
    elements = ordered(db, elements, { ...sort, by: '#', alpha: true });
  return elements.slice(offset, limit);
}

/** BY and GET can reach any key, so only a user who may read them all can use these. */
function checkPatterns(session: Session, { by, gets }: Sort): void {
  const { user } = session.caller;
  if (!user || user.keyPatterns.get('*')?.includes('R')) return;
  if (by?.includes('*')) fail('BY option of SORT denied due to insufficient ACL permissions.');
  if (gets.length > 0) fail('GET option of SORT denied due to insufficient ACL permissions.');
}

function run(session: Session, args: Args, canStore: boolean): Reply {
  const { db } = session;
  const sort = parseSort(args, canStore);
  const { gets, target } = sort;
  checkPatterns(session, sort);
  const elements = page(session, db.find(args[1])?.value, sort);
  requireRoom(session, elements.length * gets.length, 'listed');
  const found = elements.flatMap((element) =>
    gets.length > 0 ? gets.map((pattern) => follow(db, pattern, element) ?? null) : element,
  );
  if (target === undefined) return found;
  return storeResult(session, target, new List(found.map((item) => item ?? '')), 'sortstore');
}

function sortKeys(args: Args): string[] {
  const at = args.findLastIndex((arg, i) => i > 1 && i < args.length - 1 && arg.toLowerCase() === 'store');
  return at < 0 ? [args[1]] : [args[1], args[at + 1] as string];
}

export const sortCommands: Command[] = [
  command('sort', -2, 'write denyoom', [1, 1, 1, sortKeys], (session, args) => run(session, args, true)),
  command('sort_ro', -2, 'readonly', [1, 1, 1, (args) => [args[1]]], (session, args) =>
    run(session, args, false),
  ),
];
