import { UsageError } from '../errors';
import { refuseSurplus } from '../options-check';
import { takes, write } from './command';
import { keysCountedAt } from './key-finders';
import { raw } from './readers';
import type { Trait } from './traits';
import type { Key, Value } from './types';

/** A Lua script with the types of its keys, arguments and reply. Run it with `run`. */
export interface Script<Keys extends Key[] = Key[], Args extends Value[] = Value[], Result = unknown> {
  readonly source: string;
  /** Exists only for the compiler. */
  readonly types?: { keys: Keys; args: Args; result: Result };
}

/**
 * Declares a Lua script once, for any client, pipeline or transaction.
 *
 * @example
 * const addCapped = defineScript<[counter: string], [cap: number], number>(lua);
 * await redis.run(addCapped, ['visits'], [100]);
 */
export function defineScript<Keys extends Key[] = Key[], Args extends Value[] = Value[], Result = unknown>(
  source: string,
  ...surplus: []
): Script<Keys, Args, Result> {
  refuseSurplus('defineScript()', surplus, ' Keys and arguments go to run().');
  if (typeof source !== 'string') throw new UsageError('defineScript() takes the Lua source as a string.');
  return { source };
}

/** What follows the script in `run`: either list may be left out when it can be empty. */
export type ScriptInput<Keys extends Key[], Args extends Value[]> = [] extends Args
  ? [] extends Keys
    ? [keys?: Readonly<Keys>, args?: Readonly<Args>]
    : [keys: Readonly<Keys>, args?: Readonly<Args>]
  : [keys: Readonly<Keys>, args: Readonly<Args>];

function expandRun([script, keys = [], args = [], ...surplus]: unknown[]): unknown[] {
  if (surplus.length > 0) refuseSurplus('run()', surplus, ' Options go to with().');
  const source = (script as Script | undefined)?.source;
  if (typeof source !== 'string' || !Array.isArray(keys) || !Array.isArray(args)) {
    throw new UsageError(
      'run() takes a script from defineScript(), an array of keys and an array of arguments.',
    );
  }
  return [source, keys.length, ...keys, ...args];
}

export const runsScript: Trait = { keys: keysCountedAt(1), runsScript: true };
export const runsReadOnlyScript: Trait = { keys: keysCountedAt(1), volatile: true };

/** Always EVAL: the connection shortens it to EVALSHA where that is safe. */
export const runScript = write('EVAL', takes(expandRun), raw, runsScript);
