import { UsageError } from '../errors';
import {
  aBoolean,
  aFunction,
  anInteger,
  anObject,
  checkOptions,
  oneOf,
  refuseSurplus,
} from '../options-check';
import { anyTime } from './blocking';
import type { Access } from './command';
import { type KeyFinder, keyAt, keysBetween, keysCountedAt, keysOfAll } from './key-finders';
import { definitions, openCommand } from './raw';
import { raw } from './readers';
import type { Traits } from './traits';
import type { CommandDefinition, RawArguments } from './types';

/**
 * Where keys are among the arguments, counted from 0: at one position; from `first` to `last` (default -1, the
 * last argument); or after a count of them. `step` is the distance from one key to the next.
 */
export type KeyPlace =
  number | { first: number; last?: number; step?: number } | { countAt: number; step?: number };

/** The server is asked for `access` and `keys` unless both are given. */
export interface CommandOptions<Result = unknown> {
  /** `read`: changes nothing, and WATCH on its keys guards its reply. `query`: changes nothing. Else `write`. */
  access?: Access;
  keys?: readonly KeyPlace[];
  /** The server may hold the call, so it gets a connection of its own. */
  blocking?: boolean;
  /** The reply can change while the keys do not, so it is never cached. */
  volatile?: boolean;
  /** Makes the result from the reply that `call` would give. Annotate the parameter with the reply's type. */
  parse?(reply: unknown): Result;
}

const RULES = {
  access: oneOf('read', 'query', 'write'),
  keys: anObject,
  blocking: aBoolean,
  volatile: aBoolean,
  parse: aFunction,
};
const RANGE_RULES = { first: anInteger(0), last: anInteger(Number.MIN_SAFE_INTEGER), step: anInteger(1) };
const COUNT_RULES = { countAt: anInteger(0), step: anInteger(1) };

/** `shift` is 1 where a subcommand comes before the arguments. */
function finderFor(place: KeyPlace, shift: number): KeyFinder {
  if (Number.isInteger(place) && (place as number) >= 0) return keyAt((place as number) + shift);
  if (typeof place === 'object' && place !== null) {
    checkOptions('An item of keys', place, 'countAt' in place ? COUNT_RULES : RANGE_RULES);
    const { countAt, first, last = -1, step } = place as Record<string, number | undefined>;
    if (countAt !== undefined) return keysCountedAt(countAt + shift, step);
    if (first !== undefined) return keysBetween(first + shift, last < 0 ? last : last + shift, step);
  }
  throw new UsageError('Each item of keys is a position from 0, { first, last, step } or { countAt, step }.');
}

/**
 * Declares a command's types once, for `call` on any client, batch or `tx`.
 *
 * @example
 * const jsonGet = defineCommand<[key: string], User>('JSON.GET', { parse: JSON.parse });
 * const user = await redis.call(jsonGet, 'user:1');
 */
export function defineCommand<Args extends RawArguments = RawArguments, Result = unknown>(
  name: string,
  options?: CommandOptions<Result> & { access?: 'read' },
): CommandDefinition<Args, Result, 'read'>;
export function defineCommand<Args extends RawArguments = RawArguments, Result = unknown>(
  name: string,
  options: CommandOptions<Result>,
): CommandDefinition<Args, Result>;
export function defineCommand(name: string, options: CommandOptions = {}, ...surplus: []): CommandDefinition {
  refuseSurplus('defineCommand()', surplus);
  if (typeof name !== 'string')
    throw new UsageError("defineCommand() takes a name first, such as 'JSON.GET'.");
  checkOptions('defineCommand()', options, RULES);
  const { access, keys, blocking, volatile, parse } = options;
  const traits: Traits = {};
  if (keys !== undefined) {
    if (!Array.isArray(keys)) throw new UsageError('keys is an array of positions, such as [0].');
    const find = keysOfAll(...keys.map((place) => finderFor(place, /\s/.test(name.trim()) ? 1 : 0)));
    traits.keys = keys.length > 1 ? (args) => [...new Set(find(args))] : find;
  }
  if (access === 'read' && keys?.length === 0)
    throw new UsageError("A read needs keys for WATCH to guard. Without any, use access: 'query'.");
  if (blocking !== undefined) traits.blockingTime = blocking ? anyTime : undefined;
  if (volatile !== undefined) traits.volatile = volatile;
  const command = openCommand(name, parse ? (reply, call) => parse(raw(reply, call)) : raw, access, traits);
  const definition = Object.freeze({ name: command.name });
  definitions.set(definition, command);
  return definition;
}
