import { EventEmitter } from 'node:events';
import type { Client } from '../index';
import { ignore } from '../internals';
import { type Method, methodNamed } from './calls/method';
import type { Command } from './command';
import {
  accept,
  BUILTIN_COMMANDS,
  type CommandFunction,
  installCommands,
  twinsOf,
  withCallback,
} from './commander';
import { closedError } from './errors';
import type { ScriptDefinition } from './options';
import { Pipeline } from './pipeline';
import { ScanStream, type ScanStreamOptions } from './scan-stream';
import type { RedisStatus } from './state/lifecycle';
import type { Session } from './state/session';
import { traceConnect } from './state/tracing';
import type { Callback, ChainableCommander, RedisCommander, RedisKey } from './types';

type Commands = readonly (readonly unknown[])[];
type KeyScans = {
  [Name in `${'s' | 'h' | 'z'}scan${'' | 'Buffer'}Stream`]: (
    key: RedisKey,
    options?: ScanStreamOptions,
  ) => ScanStream;
};

/** Hidden under symbols, so that no name given to `defineCommand` can clash with them. */
export const session = Symbol('session');
const Batch = Symbol('Batch');

export interface Base extends RedisCommander, KeyScans {}

/** What `Redis` and `Cluster` have in common. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: the code below the class supplies the interface's methods.
export abstract class Base extends EventEmitter {
  status: RedisStatus = 'wait';
  /** @internal */
  declare [session]: Session;
  /** @internal The class of this instance's pipelines, which gains the commands that the instance does. */
  [Batch]: typeof Pipeline = Pipeline;

  /** The Pipewatch client behind this instance, on the same connections. `select` and `connect` give another. */
  get native(): Client {
    return this[session].lifecycle.client;
  }

  /** Needed only with `lazyConnect`, or after the end. Resolves when the instance is ready. */
  connect(callback?: Callback<void>): Promise<void> {
    return withCallback(traceConnect(this[session].lifecycle), callback);
  }

  /** Closes the connections, or with `reconnect` replaces them. */
  disconnect(reconnect = false): void {
    const { lifecycle, sender } = this[session];
    if (reconnect) lifecycle.reconnect();
    else void lifecycle.disconnect();
    if (!reconnect && sender.isBlocked) lifecycle.hangUp(closedError());
  }

  pipeline(commands?: Commands): ChainableCommander {
    return new this[Batch](this[session], false).addBatch(commands ?? []) as unknown as ChainableCommander;
  }

  /** With `pipeline: false`, the commands that follow on the instance itself make up the transaction. */
  multi(options: { pipeline: false }): Promise<'OK'>;
  multi(commands?: Commands | { pipeline: true }, options?: { pipeline: true }): ChainableCommander;
  multi(first?: Commands | { pipeline: boolean }, second?: { pipeline: boolean }): unknown {
    const [commands, options] = Array.isArray(first)
      ? [first, second]
      : [[], second ?? (first as typeof second)];
    if (options?.pipeline === false) return this[session].call(methodNamed('multi', false), []);
    return new this[Batch](this[session], true).addBatch(commands);
  }

  /** Makes a Lua script a method of this instance and of its pipelines, with a Buffer twin. */
  defineCommand(name: string, definition: ScriptDefinition): void {
    addMethods(this, twinsOf(name, { ...definition }));
  }

  /** Makes a method of a command that has none, such as a module's. */
  addBuiltinCommand(name: string): void {
    addMethods(this, twinsOf(name));
  }

  createBuiltinCommand(name: string): Record<'string' | 'buffer', (...args: unknown[]) => Promise<unknown>> {
    const [string, buffer] = Object.values(twinsOf(name));
    return { string, buffer } as ReturnType<Base['createBuiltinCommand']>;
  }

  getBuiltinCommands(): string[] {
    return [...BUILTIN_COMMANDS];
  }

  /** As in ioredis, a `Command` is sent without the key prefix. */
  sendCommand(command: Command): Promise<unknown> {
    const method = methodNamed(command.name, !command.replyEncoding);
    this[session].call(method, [...command.args], '').then(command.resolve, command.reject);
    return command.promise;
  }

  /** @internal */
  [accept](method: Method, args: unknown[], callback: Callback | undefined): Promise<unknown> {
    const state = this[session];
    let result = state.call(method, args);
    if (state.lifecycle.options.showFriendlyErrorStack) result = withStackOfCall(result);
    return callback === undefined ? result : withCallback(result, callback);
  }
}

function withStackOfCall(result: Promise<unknown>): Promise<unknown> {
  const site = { stack: '' };
  Error.captureStackTrace(site, Base.prototype[accept]);
  return result.catch((error: Error) => {
    // The first two lines are a heading and the command's method.
    error.stack = [String(error), ...site.stack.split('\n').slice(2)].join('\n');
    throw error;
  });
}

function addMethods(instance: Base, methods: Record<string, CommandFunction>): void {
  if (instance[Batch] === Pipeline) instance[Batch] = class extends Pipeline {};
  Object.assign(instance[Batch].prototype, methods);
  Object.assign(instance, methods);
}

/** The last step of a constructor. */
export function start(
  instance: Base,
  state: Session,
  {
    scripts,
    lazyConnect,
  }: { scripts?: Record<string, ScriptDefinition> | undefined; lazyConnect?: boolean | undefined },
): void {
  Object.defineProperty(instance, session, { value: state });
  // Made now, so that the constructor throws for a bad option.
  state.lifecycle.client;
  for (const [name, definition] of Object.entries(scripts ?? {})) instance.defineCommand(name, definition);
  if (!lazyConnect) instance.connect().catch(ignore);
}

export function scanStreamOf(
  instance: Base,
  method: Method,
  key: RedisKey[],
  options?: ScanStreamOptions,
): ScanStream {
  return new ScanStream((...args) => instance[session].call(method, [...key, ...args]), options);
}

installCommands(Base);
for (const name of ['sscan', 'hscan', 'zscan']) {
  for (const twin of ['', 'Buffer']) {
    const method = methodNamed(name, twin !== '');
    Object.assign(Base.prototype, {
      [`${name}${twin}Stream`](this: Base, key: RedisKey, options?: ScanStreamOptions): ScanStream {
        return scanStreamOf(this, method, [key], options);
      },
    });
  }
}
