import { query, takes, write } from '../command';
import { checked, findCounted, listAt, spliced, withCount } from '../expanders';
import { first, trueOnAll } from '../merges';
import { asIs, integers, listOf, ok, raw, report, string } from '../readers';
import { runsReadOnlyScript, runsScript } from '../script';
import { keyless, toEveryPrimary } from '../traits';
import type { Both, CountedArray, FlushMode, Key, Many, Optional, Value } from '../types';

/** A library of functions that the server has loaded. */
export interface FunctionLibrary {
  libraryName: string;
  engine: string;
  functions: { name: string; description: string | null; flags: string[] }[];
  /** Given under WITHCODE. */
  libraryCode?: string;
}

type Input =
  [] | [count: number, ...keysAndArgs: Value[]] | [...keys: CountedArray<Key>, ...args: Many<Value>];

const keysAndArgs = checked((args, name) => {
  if (args.length === 1) return [args[0], 0];
  const at = findCounted(args, 1, Array.isArray);
  if (at < 0) return args;
  const keys = args[at] as unknown[];
  const rest = args[at + 1];
  const flat = args.length === at + 2 && Array.isArray(rest) ? spliced(args, at + 1, 1, rest) : args;
  return withCount(flat, [1, at], keys, keys.length, name);
});

const library = report<FunctionLibrary>({ functions: listOf(report()) });

export const scripting = {
  /** Runs Lua source with keys and arguments. For a script that is used again, see `defineScript`. */
  eval: write('EVAL', takes<[source: Key, ...Input]>(keysAndArgs), raw, runsScript),
  /** As `eval`, for a script that only reads. Redis 7.0. */
  evalRo: query('EVAL_RO', takes<[source: Key, ...Input]>(keysAndArgs), raw, runsReadOnlyScript),
  /** Runs a script that the server has cached, by its SHA-1. */
  evalsha: write('EVALSHA', takes<[sha1: string, ...Input]>(keysAndArgs), raw, runsScript),
  /** As `evalsha`, for a script that only reads. Redis 7.0. */
  evalshaRo: query('EVALSHA_RO', takes<[sha1: string, ...Input]>(keysAndArgs), raw, runsReadOnlyScript),
  /** Caches a script without running it, and gives its SHA-1. */
  scriptLoad: write('SCRIPT LOAD', takes<[source: Key]>(), string, toEveryPrimary()),
  /** For each SHA-1, 1 if the server has that script, else 0. */
  scriptExists: query('SCRIPT EXISTS', takes<Many<string>>(listAt(0)), integers, toEveryPrimary(trueOnAll)),
  /** Empties the server's script cache. */
  scriptFlush: write('SCRIPT FLUSH', takes<FlushMode>(), ok, toEveryPrimary()),
  /** Stops the running script, if it has not written yet. Send it from another client. */
  scriptKill: write('SCRIPT KILL', takes<[]>(), ok, toEveryPrimary(first, 'NOTBUSY')),

  /** Calls a loaded function with keys and arguments. Redis 7.0. */
  fcall: write('FCALL', takes<[name: string, ...Input]>(keysAndArgs), raw, runsScript),
  /** As `fcall`, for a function flagged `no-writes`. Redis 7.0. */
  fcallRo: query('FCALL_RO', takes<[name: string, ...Input]>(keysAndArgs), raw, runsReadOnlyScript),
  /** Loads a library of functions, and gives its name. Redis 7.0. */
  functionLoad: write(
    'FUNCTION LOAD',
    takes<[...Optional<[option: 'REPLACE']>, source: Key]>(),
    string,
    toEveryPrimary(),
  ),
  /** The loaded libraries with their functions. Redis 7.0. */
  functionList: query(
    'FUNCTION LIST',
    takes<Both<[option: 'LIBRARYNAME', pattern: string], [option: 'WITHCODE']>>(),
    listOf(library),
    keyless,
  ),
  /** Removes a library. Redis 7.0. */
  functionDelete: write('FUNCTION DELETE', takes<[library: string]>(), ok, toEveryPrimary()),
  /** Removes every library. Redis 7.0. */
  functionFlush: write('FUNCTION FLUSH', takes<FlushMode>(), ok, toEveryPrimary()),
  /** Every library in the server's own format, for `functionRestore`. Always a Buffer. Redis 7.0. */
  functionDump: query('FUNCTION DUMP', takes<[]>(), asIs<Buffer>(), { alwaysBinary: true }, keyless),
  /** Loads the libraries that `functionDump` gave. Redis 7.0. */
  functionRestore: write(
    'FUNCTION RESTORE',
    takes<[dump: Uint8Array, ...Optional<[policy: 'FLUSH' | 'APPEND' | 'REPLACE']>]>(),
    ok,
    toEveryPrimary(),
  ),
  /** Stops the running function, if it has not written yet. Send it from another client. Redis 7.0. */
  functionKill: write('FUNCTION KILL', takes<[]>(), ok, toEveryPrimary(first, 'NOTBUSY')),
};
