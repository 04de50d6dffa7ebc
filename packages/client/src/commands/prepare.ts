import { types } from 'node:util';
import { UsageError } from '../errors';
import type { Argument } from '../resp/types';
import { copyBytes } from './byte-copies';
import type { Call, CallSettings, Command } from './command';
import { keyPositions } from './key-positions';

function numberText(value: number): string | undefined {
  if (Number.isSafeInteger(value)) return `${value}`;
  if (Number.isNaN(value)) return undefined;
  if (!Number.isFinite(value)) return value > 0 ? '+inf' : '-inf';
  // Between 2^53 and 1e21, JavaScript prints rounded digits that look like an exact integer.
  return Number.isInteger(value) && Math.abs(value) < 1e21 ? `${BigInt(value)}` : `${value}`;
}

/** The wire form of a value; undefined if it has none. */
export function toArgument(value: unknown): Argument | undefined {
  if (typeof value === 'string') return value;
  if (typeof value === 'number') return numberText(value);
  if (typeof value === 'bigint') return `${value}`;
  if (types.isUint8Array(value)) return copyBytes(value);
  return undefined;
}

function describe(value: unknown): string {
  if (Array.isArray(value)) return 'an array, where Redis takes one value';
  if (typeof value === 'function') return 'a function. Commands take no callbacks: await the promise';
  if (types.isPromise(value)) return 'a promise. Await it first';
  if (types.isTypedArray(value)) {
    return `a ${value[Symbol.toStringTag]}. Give bytes as a Uint8Array, and a vector as a Float32Array`;
  }
  if (typeof value === 'object' && value !== null) {
    return "an object. Store it as JSON.stringify(value), and give options as Redis does: 'EX', 60";
  }
  return typeof value === 'symbol' ? 'a symbol' : String(value);
}

export function badValue(what: string, value: unknown): UsageError {
  return new UsageError(`${what} must be a string, number, bigint or Buffer, but it is ${describe(value)}.`);
}

export function withPrefix(key: Argument, prefix: string): Argument {
  if (prefix === '') return key;
  return typeof key === 'string' ? prefix + key : Buffer.concat([Buffer.from(prefix), key]);
}

function applyPrefix(command: Command, args: Argument[], prefix: string): void {
  if (command.applyPrefix !== undefined) {
    command.applyPrefix(args, prefix);
    return;
  }
  const positions = keyPositions(command, args);
  if (positions === undefined) {
    throw new UsageError(
      `The key prefix cannot be applied to ${command.name}, because the server does not say where its keys are. ` +
        "State them with defineCommand(), or give full key names through with({ keyPrefix: '' }).",
    );
  }
  for (const at of positions) args[at] = withPrefix(args[at] as Argument, prefix);
}

/** Checks and flattens a method's arguments. Takes ownership of `given`. */
export function prepareArguments(command: Command, given: unknown[], prefix: string): Argument[] {
  const flat = command.expand === undefined ? given : command.expand(given);
  for (let i = 0; i < flat.length; i++) {
    const value = flat[i];
    if (typeof value === 'string') continue;
    flat[i] = toArgument(value);
    if (flat[i] === undefined) throw badValue(`Argument ${i + 1} of ${command.name}`, value);
  }
  const args = flat as Argument[];
  command.check?.(args);
  if (command.subcommand !== undefined) args.unshift(command.subcommand);
  if (prefix !== '') applyPrefix(command, args, prefix);
  return args;
}

/** The keys of a command that has `completeWith` get their prefix later, in `completeCall`. */
export function prepare(command: Command, given: unknown[], settings: CallSettings): Call {
  const prefix = command.completeWith === undefined ? settings.keyPrefix : '';
  return { command, args: prepareArguments(command, given, prefix), settings };
}

export const isIncomplete = ({ command }: Call): boolean => command.completeWith !== undefined;

/** The call as `prepare` would have made it, had it been given the complete `command`. */
export function completeCall(call: Call, command: Command): Call {
  const { settings } = call;
  const args = [...call.args];
  if (settings.keyPrefix !== '') applyPrefix(command, args, settings.keyPrefix);
  return { command, args, settings };
}
