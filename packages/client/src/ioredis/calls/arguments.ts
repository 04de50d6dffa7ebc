import { types } from 'node:util';
import { exists, getKeyIndexes } from '@ioredis/commands';
import { type Argument, type Call, type CallSettings, toArgument } from '../../internals';
import type { Method } from './method';

export type ArgumentTransformer = (args: unknown[]) => unknown[];

/** One call of a method, with its arguments as they go on the wire. */
export interface MethodCall extends Call {
  readonly method: Method;
  readonly args: Argument[];
}

/** Spreads an object or a Map that stands alone at `position`. */
const pairsAt =
  (position: number): ArgumentTransformer =>
  (args) => {
    const pairs = args[position];
    const isCollection = typeof pairs === 'object' && pairs !== null && !types.isUint8Array(pairs);
    if (!isCollection || args.length !== position + 1) return args;
    const flat = args.slice(0, position);
    for (const [name, value] of types.isMap(pairs) ? pairs : Object.entries(pairs)) flat.push(name, value);
    return flat;
  };

export const argumentTransformers = new Map([
  ['mset', pairsAt(0)],
  ['msetnx', pairsAt(0)],
  ['hset', pairsAt(1)],
  ['hmset', pairsAt(1)],
]);

/** Programs written for ioredis rely on it to make text of anything, such as a Date or a boolean. */
function wireForm(value: unknown): Argument {
  if (value === null || value === undefined) return '';
  if (typeof value === 'number' && !Number.isFinite(value)) return `${value}`;
  // Every digit of a large integer, so that a key or a value is the one that ioredis wrote.
  if (Number.isInteger(value) && !Number.isSafeInteger(value)) return `${BigInt(value as number)}`;
  return toArgument(value) ?? String(value);
}

/** Uses the very table that ioredis does, so that both reach the same keys. */
function addPrefix(id: string, args: Argument[], prefix: string | Buffer): void {
  if (!exists(id)) return;
  for (const at of getKeyIndexes(id, args as (string | Buffer)[])) {
    const key = args[at];
    if (key === undefined) continue;
    args[at] =
      typeof key === 'string' && typeof prefix === 'string'
        ? prefix + key
        : Buffer.concat([Buffer.from(prefix), Buffer.from(key)]);
  }
}

/** Array.prototype.flat takes several times as long. */
function flattened(given: unknown[]): unknown[] {
  const flat: unknown[] = [];
  for (const arg of given) {
    if (Array.isArray(arg)) for (const item of arg) flat.push(item);
    else flat.push(arg);
  }
  return flat;
}

/** Takes ownership of `given`. */
export function wireArguments(
  method: Method,
  given: unknown[],
  prefix: string | Buffer | undefined,
): Argument[] {
  let args = given.some(Array.isArray) ? flattened(given) : given;
  const { script } = method;
  if (script === undefined) args = argumentTransformers.get(method.name)?.(args) ?? args;
  else if (typeof script.numberOfKeys === 'number') args.unshift(script.lua, script.numberOfKeys);
  else args.unshift(script.lua);
  for (let at = 0; at < args.length; at++) if (typeof args[at] !== 'string') args[at] = wireForm(args[at]);
  if (prefix) addPrefix(method.id, args as Argument[], prefix);
  return args as Argument[];
}

export function methodCall(method: Method, args: Argument[], settings: CallSettings): MethodCall {
  return { command: method.command, args, settings, method };
}
