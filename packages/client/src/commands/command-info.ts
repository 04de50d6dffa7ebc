import type { Argument, Reply } from '../resp/types';
import { anyTime } from './blocking';
import type { Access, Description } from './command';
import { type KeyFinder, keysBetween, keysOfAll, noKeys, positionsIn } from './key-finders';
import { first, type Merge, sum } from './merges';
import { hash } from './readers';
import { indexOfWord, wordOf } from './words';

/** One command in the reply of COMMAND INFO. Positions count the command's name. Redis 6.2 ends before `tips`. */
type Info = [
  name: string,
  arity: number,
  flags: string[],
  firstKey: number,
  lastKey: number,
  step: number,
  categories?: string[],
  tips?: string[],
  keySpecs?: Reply[],
  subcommands?: Info[],
];

/** A command as a server describes it, with its subcommands by their names in upper case. */
export interface ServerDescription extends Description {
  readonly subcommands?: ReadonlyMap<string, Description>;
}

type Args = readonly Argument[];
type Fields = Record<string, Reply>;

const MERGES: Record<string, Merge> = {
  'response_policy:all_succeeded': first,
  'response_policy:agg_sum': sum,
};

const fieldsOf = (reply: Reply | undefined): Fields => hash(reply) as unknown as Fields;

/** One half of a key specification, such as `{ type: 'index', index: 1 }`. */
function halfOf(reply: Reply | undefined): Fields {
  const { type, spec } = fieldsOf(reply);
  return { ...fieldsOf(spec), type: type as Reply };
}

/** Where the search for keys starts; -1 if the keyword is absent. */
function startOf(begin: Fields, args: Args): number {
  if (begin.type === 'index') return Number(begin.index) - 1;
  const [keyword, from] = [wordOf(begin.keyword), Number(begin.startfrom)];
  const at =
    from >= 0
      ? indexOfWord(args, keyword, Math.max(from - 1, 0))
      : args.findLastIndex((arg, position) => position <= args.length + from && wordOf(arg) === keyword);
  return at < 0 ? at : at + 1;
}

function keysFrom(start: number, find: Fields, args: Args): number[] {
  const step = Number(find.keystep);
  if (find.type === 'keynum') {
    const from = start + Number(find.firstkey);
    return positionsIn(args, from, from + Number(wordOf(args[start + Number(find.keynumidx)])) * step, step);
  }
  const [last, limit] = [Number(find.lastkey), Number(find.limit)];
  const end = limit > 1 ? start + Math.floor((args.length - start) / limit) : args.length;
  return positionsIn(args, start, (last < 0 ? end + last : start + last) + 1, step);
}

function keysOf([, , flags, firstKey, lastKey, step, , , keySpecs = []]: Info): KeyFinder | 'unknown' {
  const specs = keySpecs.map(fieldsOf).map((spec) => ({
    flags: spec.flags as string[],
    begin: halfOf(spec.begin_search),
    find: halfOf(spec.find_keys),
  }));
  const isVague = specs.some(
    ({ flags, begin, find }) =>
      flags.includes('incomplete') ||
      flags.includes('not_key') ||
      begin.type === 'unknown' ||
      find.type === 'unknown',
  );
  if (isVague) return 'unknown';
  if (!flags.includes('movablekeys'))
    return firstKey > 0 ? keysBetween(firstKey - 1, lastKey > 0 ? lastKey - 1 : lastKey, step) : noKeys;
  // A module may work its keys out in code, and then specifies only those that do not move.
  if (!specs.some(({ begin, find }) => begin.type === 'keyword' || find.type === 'keynum')) return 'unknown';
  return keysOfAll(
    ...specs.map(({ begin, find }) => (args: Args) => {
      const start = startOf(begin, args);
      return start < 0 ? [] : keysFrom(start, find, args);
    }),
  );
}

function accessOf([name, , flags]: Info, keys: KeyFinder | 'unknown'): Access {
  if (!flags.includes('readonly')) return 'write';
  // The search module may list an index's name as a key, but its replies depend on the indexed keys.
  return keys === 'unknown' || keys === noKeys || /^ft\./i.test(name) ? 'query' : 'read';
}

function describe(info: Info): Description {
  const [, , flags, , , , , tips = []] = info;
  const keys = keysOf(info);
  const includesReplicas = tips.includes('request_policy:all_nodes');
  const isForAll = keys === noKeys && (includesReplicas || tips.includes('request_policy:all_shards'));
  const merge = isForAll ? tips.map((tip) => MERGES[tip]).find(Boolean) : undefined;
  return {
    access: accessOf(info, keys),
    traits: {
      keys,
      blockingTime: flags.includes('blocking') ? anyTime : undefined,
      broadcast: merge && { merge, includesReplicas },
      // Redis 6.2 has a flag where later versions have the tip.
      volatile: tips.includes('nondeterministic_output') || flags.includes('random'),
      hasSecrets: flags.includes('admin'),
    },
  };
}

/** Reads the reply of COMMAND INFO for one name. Undefined if the server has no such command. */
export function readCommandInfo(reply: Reply): ServerDescription | undefined {
  const info = (reply as unknown as (Info | null)[])[0];
  if (!Array.isArray(info)) return undefined;
  const subcommands = (info[9] ?? []).map((sub) => [wordOf(sub[0].split('|')[1]), describe(sub)] as const);
  return { ...describe(info), subcommands: new Map(subcommands) };
}
