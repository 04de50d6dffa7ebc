import { UsageError } from '../index';
import type { MethodCall } from './calls/arguments';
import { type Method, methodNamed } from './calls/method';
import type { Outcome } from './calls/replies';
import { accept, type CommandFunction, callBack, installCommands, withCallback } from './commander';
import type { RedisOptions } from './options';
import type { Session } from './state/session';
import type { Callback } from './types';

/** Collects commands for `pipeline()`, or for `multi()`. */
export class Pipeline {
  readonly isPipeline = true;
  readonly #session: Session;
  readonly #isTransaction: boolean;
  readonly #calls: MethodCall[] = [];
  /** By the position of their calls. */
  readonly #callbacks = new Map<number, Callback>();
  /** MULTI commands among the calls that still lack their EXEC. */
  #openBlocks = 0;
  #result: Promise<Outcome[] | null> | undefined;

  /** @internal */
  constructor(session: Session, isTransaction: boolean) {
    this.#session = session;
    this.#isTransaction = isTransaction;
  }

  get options(): RedisOptions {
    return this.#session.lifecycle.options;
  }

  /** The number of commands, with the MULTI of a transaction. */
  get length(): number {
    return this.#calls.length + Number(this.#isTransaction);
  }

  /** Adds commands that are each given as a method's name and its arguments. */
  addBatch(commands: readonly (readonly unknown[])[]): this {
    for (const [name, ...args] of commands) {
      const method = (this as unknown as Record<string, CommandFunction>)[String(name)];
      if (typeof method !== 'function')
        throw new UsageError(`There is no command "${name}". Names are in lower case.`);
      method.apply(this, args);
    }
    return this;
  }

  /** Sends the commands, once however often it is called. After `multi()` in a pipeline, it adds the EXEC. */
  exec(callback?: Callback): Promise<Outcome[] | null> | this {
    if (this.#openBlocks > 0) return this[accept](methodNamed('exec', false), [], callback);
    this.#result ??= this.#isTransaction ? this.#sendTransaction() : this.#sendPipeline();
    return withCallback(this.#result, callback);
  }

  /** @internal */
  [accept](method: Method, args: unknown[], callback: Callback | undefined): this {
    if (this.#result !== undefined)
      throw new UsageError('This batch has been sent. Start another for further commands.');
    if (method.id === 'multi') this.#openBlocks++;
    else if (this.#openBlocks > 0 && (method.id === 'exec' || method.id === 'discard')) this.#openBlocks--;
    if (callback !== undefined) this.#callbacks.set(this.#calls.length, callback);
    this.#calls.push(this.#session.sender.prepare(method, args));
    return this;
  }

  async #sendPipeline(): Promise<Outcome[]> {
    const outcomes = await this.#session.pipeline(this.#calls);
    for (const [at, callback] of this.#callbacks) callBack(callback, ...(outcomes[at] as Outcome));
    return outcomes;
  }

  /** A command's own callback learns only whether the command was queued. */
  async #sendTransaction(): Promise<Outcome[] | null> {
    const refusals = new Map<number, Error>();
    let failure: Error | undefined;
    try {
      return await this.#session.transaction(this.#calls, (at, error) => refusals.set(at, error));
    } catch (error) {
      if (refusals.size === 0) failure = error as Error;
      throw error;
    } finally {
      for (const [at, callback] of this.#callbacks) {
        const error = failure ?? refusals.get(at);
        if (error) callBack(callback, error);
        else
          callBack(
            callback,
            null,
            this.#session.sender.format.value('QUEUED', (this.#calls[at] as MethodCall).method.isBinary),
          );
      }
    }
  }
}

installCommands(Pipeline);
