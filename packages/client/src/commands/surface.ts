import type { Command } from './command';
import { rawCommand } from './raw';
import { runScript } from './script';
import type { MethodOf } from './signatures';
import { type Commands, commands } from './table';
import type { Format, Shaped } from './types';

export type ResultOf<Name extends keyof Commands, F extends Format> = Shaped<
  Commands[Name]['types']['result'],
  F
>;

export type { RawArguments } from './types';

/** Every command as a method that gives a promise of its reply. */
export type CommandMethods<F extends Format> = {
  [Name in keyof Commands]: MethodOf<Name, Promise<ResultOf<Name, F>>>;
};

/** The commands whose replies WATCH can guard. */
export type ReadMethods<F extends Format> = {
  [Name in keyof Commands as Commands[Name]['access'] extends 'read' ? Name : never]: MethodOf<
    Name,
    Promise<ResultOf<Name, F>>
  >;
};

export const accept = Symbol('accept');
export const refuse = Symbol('refuse');

/** Something that offers the commands as methods: the client, a batch, or `tx`. */
export interface Surface {
  [accept](command: Command, args: unknown[]): unknown;
  /** Reports a call that is wrong before it has a command. */
  [refuse](error: unknown): unknown;
}

function methodFor(command: Command): (this: Surface, ...args: unknown[]) => unknown {
  return function (...args) {
    return this[accept](command, args);
  };
}

function call(this: Surface, name: unknown, ...args: unknown[]): unknown {
  let command: Command;
  try {
    command = rawCommand(name);
  } catch (error) {
    return this[refuse](error);
  }
  return this[accept](command, args);
}

const methods: PropertyDescriptorMap = {};
const define = (name: string, value: unknown): void => {
  methods[name] = { value, writable: true, configurable: true };
};
for (const [name, command] of Object.entries(commands)) define(name, methodFor(command as Command));
define('run', methodFor(runScript));
define('call', call);

/** Gives a class every command, `run` and `call`. */
export function installCommands(target: { prototype: Surface }): void {
  Object.defineProperties(target.prototype, methods);
}
