import type { CacheStats } from '../cache/read-cache';
import { hasLargeCopy, recycleCopies } from '../commands/byte-copies';
import type { Call, CallSettings, Command } from '../commands/command';
import { badValue, prepare, prepareArguments, toArgument, withPrefix } from '../commands/prepare';
import type { ScoredMember } from '../commands/public-types';
import type { Script, ScriptInput } from '../commands/script';
import { accept, type CommandMethods, installCommands, type RawArguments, refuse } from '../commands/surface';
import type { CommandDefinition, DefaultFormat, Format, Key, Value } from '../commands/types';
import { Barrier } from '../connection/barrier';
import { CommandRequest } from '../connection/command-request';
import type { ConnectionStatus } from '../endpoint/settings';
import { UsageError } from '../errors';
import {
  aFunction,
  anInteger,
  anObject,
  checkOptions,
  either,
  milliseconds,
  oneOf,
  refuseSurplus,
} from '../options-check';
import type { Argument } from '../resp/types';
import { ClientAtomicBatch } from '../transactions/atomic';
import type { Atomic } from '../transactions/atomic-types';
import { ClientBatch } from '../transactions/batch';
import type { Multi, Pipeline, WatchResult } from '../transactions/batch-types';
import { GroupCommit, type GroupPlan, ownPlanFor } from '../transactions/group/group-commit';
import type { Updater } from '../transactions/group/update';
import {
  type AlreadyCommitted,
  checkGroupOptions,
  checkUpdateOptions,
  checkWatchOptions,
  type UpdateOptions,
  type WatchOptions,
} from '../transactions/options';
import type { WatchJob } from '../transactions/watch/job';
import type { Tx } from '../transactions/watch/tx';
import { watchFor } from '../transactions/watch/watch';
import { BulkLoad, type BulkOptions, type BulkSource } from './bulk';
import type { Core } from './core';
import type { EventListener, EventName } from './events';
import type { Monitor, MonitorHandler } from './monitor';
import type { CallOptions, CallOptionsInForce } from './options';
import type { Kind } from './pubsub/subscriber-connection';
import type { MessageHandler, SubscribeOptions, Subscription } from './pubsub/subscription';
import { type ScanOptions, scanItems, scanKeys } from './scan';
import { callSettings } from './settings';

const DEFAULT_CLOSE_TIMEOUT = 10_000;
const NO_OPTIONS: WatchOptions = {};

type Choose<Flag, On, Off, Unchanged> = Flag extends true ? On : Flag extends false ? Off : Unchanged;

/** The format of a client after `with(options)`. */
export type FormatWith<F extends Format, Options extends CallOptions> = {
  text: Choose<Options['binary'], Buffer, string, F['text']>;
  integer: Choose<Options['bigint'], bigint, number, F['integer']>;
};

export type ClientStatus = ConnectionStatus | 'closing' | 'closed';

type Names = string | readonly string[];
type SubscribeArguments<F extends Format> =
  | [names: Names, handler: MessageHandler<F['text']>, options?: SubscribeOptions]
  | [names: Names, options?: SubscribeOptions];

export interface Client<F extends Format = DefaultFormat> extends CommandMethods<F> {
  /** Sends any command, a module's included. The reply has the shape that Redis gave it. */
  call<Result = unknown>(command: string, ...args: RawArguments): Promise<Result>;
  /** Sends a command from `defineCommand`. */
  call<Args extends RawArguments, Result>(
    command: CommandDefinition<Args, Result>,
    ...args: NoInfer<Args>
  ): Promise<Result>;
  /** Runs a script from `defineScript`. */
  run<Keys extends Key[], Args extends Value[], Result>(
    script: Script<Keys, Args, Result>,
    ...input: ScriptInput<NoInfer<Keys>, NoInfer<Args>>
  ): Promise<Result>;
}

/** A Redis client. Commands issued together are pipelined by themselves. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: installCommands supplies the interface's methods.
export class Client<F extends Format = DefaultFormat> {
  // No #private members here: they cannot be reached through a Proxy.
  private readonly getCore: () => Core;
  private readonly settings: CallSettings;

  /** @internal Use `createClient` or `createCluster`. The class serves `instanceof` and dependency injection. */
  constructor(getCore: () => Core, settings: CallSettings) {
    if (typeof getCore !== 'function')
      throw new UsageError('Make a client with createClient() or createCluster().');
    this.getCore = getCore;
    this.settings = settings;
  }

  /** For health checks. On a cluster it is `ready` only while no primary is known to be away. */
  get status(): ClientStatus {
    const { isClosed, isClosing, router } = this.getCore().dispatcher;
    return isClosed ? 'closed' : isClosing ? 'closing' : router.status;
  }

  /** The client that this view was made from, or itself. Key on it what all views should share. */
  get root(): Client {
    return this.getCore().root;
  }

  /** The options in force for calls made through this client or view. */
  get callOptions(): CallOptionsInForce {
    const { binary, bigint, cache, keyPrefix, readFrom, timeout, signals } = this.settings;
    return { binary, bigint, cache, keyPrefix, readFrom, timeout, signals: signals?.slice() };
  }

  /** How the cache behind `with({ cache: true })` is doing. */
  get cacheStats(): CacheStats {
    return this.getCore().cacheStats;
  }

  /** The same client and connections, with other options for the calls made through it. */
  with<const Options extends CallOptions>(options: Options): Client<FormatWith<F, Options>> {
    const settings = callSettings(this.settings, options);
    if (settings.cache) this.getCore().cache();
    return new Client(this.getCore, settings);
  }

  /** Collects commands to send together. Not atomic. */
  pipeline(...none: []): Pipeline<[], F> {
    refuseArguments('pipeline', none);
    return new ClientBatch(this.settings, this.getCore().runPipeline) as unknown as Pipeline<[], F>;
  }

  /** Collects commands to run with nothing in between. To decide on what you read, use `watch`. */
  multi(...none: []): Multi<[], F> {
    refuseArguments('multi', none);
    return new ClientBatch(this.settings, this.getCore().runMulti) as unknown as Multi<[], F>;
  }

  /** Collects commands to apply all or nothing. A failed command or an unmet `expect` undoes them all. */
  atomic(...none: []): Atomic<[], F> {
    refuseArguments('atomic', none);
    return new ClientAtomicBatch(this.settings, this.getCore().transactions.committer) as unknown as Atomic<
      [],
      F
    >;
  }

  /**
   * An optimistic transaction. The callback reads through `tx` and returns either `tx.multi()` with its writes,
   * which is committed, or any other value, which is passed on. If a key that it read changes first, it runs again.
   */
  watch<T>(
    keys: Key | readonly Key[],
    callback: (tx: Tx<F>) => T | Promise<T>,
    options?: WatchOptions & { once?: undefined },
  ): Promise<WatchResult<T>>;
  watch<T>(
    keys: Key | readonly Key[],
    callback: (tx: Tx<F>) => T | Promise<T>,
    options: WatchOptions,
  ): Promise<WatchResult<T> | AlreadyCommitted>;
  watch(
    keys: Key | readonly Key[],
    callback: unknown,
    options = NO_OPTIONS,
    ...surplus: []
  ): Promise<unknown> {
    try {
      refuseSurplus('watch(keys, callback, options)', surplus);
      if (typeof callback !== 'function') {
        throw new UsageError(
          'watch() takes a callback: watch([key], async (tx) => { await tx.get(key); return tx.multi().set(key, value); }).',
        );
      }
      if (options !== NO_OPTIONS) checkWatchOptions(options);
      const work = callback as WatchJob['work'];
      return watchFor(this.getCore().transactions, {
        keys: this.fullKeys(keys),
        work,
        options,
        settings: this.settings,
      });
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /**
   * Replaces a string key's value with what `updater` makes of it, and gives the new value.
   * `updater` may run more than once. Concurrent updates of one key share a transaction.
   */
  update(
    key: Key,
    updater: Updater<F['text']>,
    options?: UpdateOptions,
    ...surplus: []
  ): Promise<F['text'] | null> {
    try {
      refuseSurplus('update(key, updater, options)', surplus);
      if (options !== undefined) checkUpdateOptions(options);
      if (typeof updater !== 'function')
        throw new UsageError('update() takes a key and a function: (old) => next.');
      this.getCore().assertOpen(this.settings);
      return this.getCore().updates.submit(
        checkedKey(key),
        updater as Updater<string | Buffer>,
        options,
        this.settings,
      );
    } catch (error) {
      return Promise.reject(error);
    }
  }

  /** Makes a function whose concurrent calls share one `watch` transaction. `update` is built on it. */
  groupCommit<Request, Result>(
    plan: GroupPlan<Request, Result, F>,
    ...surplus: []
  ): (request: Request) => Promise<Result> {
    refuseSurplus('groupCommit(plan)', surplus);
    checkOptions('groupCommit()', plan, {
      keys: anObject,
      options: anObject,
      maxSize: anInteger(1),
      decide: aFunction,
    });
    if (!plan.keys || !plan.decide) throw new UsageError('groupCommit() needs keys and a decide function.');
    checkGroupOptions(plan.options ?? {});
    const settings = this.settings;
    const untyped = plan as unknown as GroupPlan<Request, Result>;
    const group = new GroupCommit(
      this.getCore().transactions,
      ownPlanFor(untyped),
      this.fullKeys(plan.keys),
      settings,
    );
    return (request, ...more: unknown[]) => {
      // map() passes an index and its array, which are no options.
      if (!Array.isArray(more[1])) refuseSurplus('The function from groupCommit()', more);
      return group.submit(request, settings);
    };
  }

  /** Sends any number of commands in bounded memory, and gives their count. Stops at the first failure. */
  async bulk(commands: BulkSource, options: BulkOptions = {}): Promise<number> {
    return new BulkLoad(this.getCore(), this.settings, options).run(commands);
  }

  /** Every matching key, of every primary on a cluster. As with SCAN, a key may come twice. */
  scanIterator(options?: ScanOptions): AsyncGenerator<F['text'], void, undefined> {
    return scanKeys(this.getCore().dispatcher, this.settings, options);
  }

  /** Every field of a hash, with its value. */
  hscanIterator(
    key: Key,
    options?: ScanOptions,
  ): AsyncGenerator<[field: F['text'], value: F['text']], void, undefined> {
    return scanItems(this.getCore().dispatcher, this.settings, 'hscan', key, options);
  }

  /** Every member of a set. */
  sscanIterator(key: Key, options?: ScanOptions): AsyncGenerator<F['text'], void, undefined> {
    return scanItems(this.getCore().dispatcher, this.settings, 'sscan', key, options);
  }

  /** Every member of a sorted set, with its score. */
  zscanIterator(key: Key, options?: ScanOptions): AsyncGenerator<ScoredMember<F['text']>, void, undefined> {
    return scanItems(this.getCore().dispatcher, this.settings, 'zscan', key, options);
  }

  /** Listens to channels, through a handler or with `for await`. Resolves once the server has confirmed. */
  subscribe(...args: SubscribeArguments<F>): Promise<Subscription<F['text']>> {
    return this.addSubscription('channel', args);
  }

  /** Like `subscribe`, for glob patterns. */
  psubscribe(...args: SubscribeArguments<F>): Promise<Subscription<F['text']>> {
    return this.addSubscription('pattern', args);
  }

  /** Like `subscribe`, for sharded channels. */
  ssubscribe(...args: SubscribeArguments<F>): Promise<Subscription<F['text']>> {
    return this.addSubscription('shard', args);
  }

  /**
   * Reports every command that the server runs, or that any primary of a cluster runs, through a handler or with
   * `for await`. Resolves once the servers have confirmed. It slows a busy server down.
   */
  monitor(handler: MonitorHandler<F['text']>, options?: SubscribeOptions): Promise<Monitor<F['text']>>;
  monitor(options?: SubscribeOptions): Promise<Monitor<F['text']>>;
  async monitor(...args: unknown[]): Promise<Monitor<F['text']>> {
    const handler =
      typeof args[0] === 'function' ? (args.shift() as MonitorHandler<string | Buffer>) : undefined;
    const [options = {}, ...surplus] = args;
    refuseSurplus('monitor()', surplus);
    return this.getCore().monitor(handler, options as SubscribeOptions, this.settings);
  }

  on<Name extends EventName>(name: Name, listener: EventListener<Name>): this {
    this.getCore().events.add(name, listener, false);
    return this;
  }

  once<Name extends EventName>(name: Name, listener: EventListener<Name>): this {
    this.getCore().events.add(name, listener, true);
    return this;
  }

  off<Name extends EventName>(name: Name, listener: EventListener<Name>): this {
    this.getCore().events.remove(name, listener);
    return this;
  }

  /** Optional: connects now, to find a wrong address or password at start-up. */
  async connect(...surplus: []): Promise<this> {
    refuseSurplus('connect()', surplus, ' Give the address and the options to createClient().');
    await new Promise((resolve) => this.getCore().dispatcher.submit(new Barrier([], this.settings, resolve)));
    return this;
  }

  /** Runs work of several steps. `close()` waits for it, and meanwhile still takes the calls of the view that it gets. */
  async finishBeforeClose<T>(work: (redis: Client<F>) => T | Promise<T>, ...surplus: []): Promise<T> {
    refuseSurplus('finishBeforeClose()', surplus);
    if (typeof work !== 'function')
      throw new UsageError('finishBeforeClose() takes a function: (redis) => ...');
    const core = this.getCore();
    core.assertOpen(this.settings);
    const finishing = { isOver: false };
    core.dispatcher.beginTask();
    try {
      return await work(new Client(this.getCore, { ...this.settings, finishing }));
    } finally {
      finishing.isOver = true;
      core.dispatcher.endTask();
    }
  }

  /**
   * Refuses new calls, ends subscriptions and blocked commands, lets the rest finish, and closes every
   * connection. What is not done after `timeout` ms (default 10,000) fails.
   */
  async close(options: { timeout?: number | undefined } = {}): Promise<void> {
    checkOptions('close()', options, { timeout: either(milliseconds, oneOf(0)) });
    await this.getCore().close(options.timeout ?? DEFAULT_CLOSE_TIMEOUT);
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** @internal */
  [accept](command: Command, given: unknown[]): Promise<unknown> {
    if (command.completeWith !== undefined) return this.acceptIncomplete(command, given);
    return new Promise((resolve) =>
      this.send(command, prepareArguments(command, given, this.settings.keyPrefix), resolve),
    );
  }

  /** @internal */
  [refuse](error: unknown): Promise<never> {
    return Promise.reject(error);
  }

  private async acceptIncomplete(command: Command, given: unknown[]): Promise<unknown> {
    const { settings } = this;
    return await this.getCore().dispatcher.withComplete(
      [prepare(command, given, settings)],
      settings,
      (calls, admitted) => {
        const view = admitted === settings ? this : new Client<F>(this.getCore, admitted);
        const [call] = calls as [Call];
        return new Promise((resolve) => view.send(call.command, call.args, resolve));
      },
    );
  }

  private send(command: Command, args: readonly Argument[], resolve: (result: unknown) => void): void {
    const { settings } = this;
    const core = this.getCore();
    if (settings.cache && core.cache().read({ command, args, settings }, resolve)) return;
    const request = new CommandRequest(command, args, settings, resolve);
    // After an error the bytes may still be on their way out.
    if (core.recyclesArguments && hasLargeCopy(args))
      request.observe((error) => error ?? recycleCopies(args));
    core.dispatcher.submit(request);
  }

  private async addSubscription(
    kind: Kind,
    [names, second, third, ...surplus]: SubscribeArguments<F>,
  ): Promise<Subscription<F['text']>> {
    if (typeof second === 'string')
      throw new UsageError("Give several names as one array: subscribe(['a', 'b']).");
    refuseSurplus('subscribe()', typeof second === 'function' ? surplus : [third, ...surplus]);
    const [handler, options = {}] = typeof second === 'function' ? [second, third] : [undefined, second];
    const subscriber = this.getCore().subscriber(this.settings.binary);
    return subscriber.subscribe(
      kind,
      names,
      handler as MessageHandler<string | Buffer>,
      options,
      this.settings,
    );
  }

  private fullKeys(keys: Key | readonly Key[]): Argument[] {
    const { keyPrefix } = this.settings;
    return (Array.isArray(keys) ? keys : [keys]).map((key) => withPrefix(checkedKey(key), keyPrefix));
  }
}

installCommands(Client);

/** @internal */
export function coreOf(client: Client): Core {
  return (client as unknown as { getCore(): Core }).getCore();
}

function checkedKey(key: unknown): Argument {
  const checked = toArgument(key);
  if (checked === undefined) throw badValue('A key', key);
  return checked;
}

/** Other clients take a list of commands here. Ignoring one would lose its writes. */
function refuseArguments(method: string, args: unknown[]): void {
  if (args.length > 0)
    throw new UsageError(`${method}() takes no arguments: chain the commands, or add them with call().`);
}
