import { list } from '@ioredis/commands';
import { UsageError } from '../index';
import { nextTick } from '../internals';
import { Method, methodNamed } from './calls/method';
import type { ScriptDefinition } from './options';
import type { Callback } from './types';

export const accept = Symbol('accept');

/** Something that offers the commands as methods: an instance, or a pipeline. */
export interface Commander {
  [accept](method: Method, args: unknown[], callback: Callback | undefined): unknown;
}

export type CommandFunction = (this: Commander, ...args: unknown[]) => unknown;

const popCallback = (args: unknown[]): Callback | undefined =>
  typeof args[args.length - 1] === 'function' ? (args.pop() as Callback) : undefined;

function functionFor(method: Method): CommandFunction {
  return function (...args) {
    return this[accept](method, args, popCallback(args));
  };
}

function callFunction(isBinary: boolean): CommandFunction {
  return function (name, ...args) {
    return this[accept](methodNamed(String(name), isBinary), args, popCallback(args));
  };
}

/** A command's method and its Buffer twin, by name. */
export function twinsOf(name: string, script?: ScriptDefinition): Record<string, CommandFunction> {
  if (script !== undefined && typeof script.lua !== 'string')
    throw new UsageError(`The definition of ${name} needs its Lua source as lua.`);
  const command = script === undefined ? name : 'eval';
  return {
    [name]: functionFor(new Method(command, false, script)),
    [`${name}Buffer`]: functionFor(new Method(command, true, script)),
  };
}

export const BUILTIN_COMMANDS: readonly string[] = [...list.filter((name) => name !== 'monitor'), 'sentinel'];

const functions: Record<string, CommandFunction> = Object.assign(
  { call: callFunction(false), callBuffer: callFunction(true), send_command: callFunction(false) },
  ...BUILTIN_COMMANDS.map((name) => twinsOf(name)),
);

/** Gives a class every command that it does not define itself. */
export function installCommands({ prototype }: { prototype: Commander }): void {
  for (const [name, value] of Object.entries(functions)) {
    if (!Object.hasOwn(prototype, name))
      Object.defineProperty(prototype, name, { value, writable: true, configurable: true, enumerable: true });
  }
}

/** What a callback throws is an uncaught exception, and not a rejection of the command's promise. */
export function callBack(
  callback: Callback<never>,
  ...outcome: [error: Error | null, result?: unknown]
): void {
  try {
    callback(...(outcome as [Error | null]));
  } catch (thrown) {
    nextTick(() => {
      throw thrown;
    });
  }
}

export function withCallback<Result>(promise: Promise<Result>, callback: unknown): Promise<Result> {
  if (typeof callback === 'function') {
    promise.then(
      (result) => callBack(callback as Callback, null, result),
      (error: Error) => callBack(callback as Callback, error),
    );
  }
  return promise;
}
