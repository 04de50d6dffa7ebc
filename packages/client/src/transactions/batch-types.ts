import type { Script, ScriptInput } from '../commands/script';
import type { MethodOf } from '../commands/signatures';
import type { RawArguments, ResultOf } from '../commands/surface';
import type { Commands } from '../commands/table';
import type { CommandDefinition, DefaultFormat, Format, Key, Value } from '../commands/types';
import type { PipewatchError } from '../errors';
import type { AlreadyCommitted, CommitOptions } from './options';

/** A batch that was filled in a loop has no known shape. */
export type Replies<R extends unknown[]> = R extends [] ? unknown[] : R;

/** What became of one command of a batch. */
export type Outcome<T = unknown> =
  { status: 'fulfilled'; value: T } | { status: 'rejected'; reason: PipewatchError };

type Outcomes<R extends unknown[]> = { [Index in keyof R]: Outcome<R[Index]> };

interface Kinds<R extends unknown[], F extends Format> {
  pipeline: Pipeline<R, F>;
  multi: Multi<R, F>;
  commit: Commit<R, F>;
}

type Kind = 'pipeline' | 'multi' | 'commit';

type QueueMethods<K extends Kind, R extends unknown[], F extends Format> = {
  [Name in keyof Commands]: MethodOf<Name, Kinds<[...R, ResultOf<Name, F>], F>[K]>;
};

interface Builder<K extends Kind, R extends unknown[], F extends Format> extends QueueMethods<K, R, F> {
  /** The number of commands so far. */
  readonly length: number;
  /** Adds any command. */
  call<Result = unknown>(command: string, ...args: RawArguments): Kinds<[...R, Result], F>[K];
  /** Adds a command from `defineCommand`. */
  call<Args extends RawArguments, Result>(
    command: CommandDefinition<Args, Result>,
    ...args: NoInfer<Args>
  ): Kinds<[...R, Result], F>[K];
  /** Adds a script. */
  run<Keys extends Key[], Args extends Value[], Result>(
    script: Script<Keys, Args, Result>,
    ...input: ScriptInput<NoInfer<Keys>, NoInfer<Args>>
  ): Kinds<[...R, Result], F>[K];
}

/** Commands sent together. Other clients' commands may run in between. */
export interface Pipeline<R extends unknown[] = [], F extends Format = DefaultFormat>
  extends Builder<'pipeline', R, F> {
  /** Sends the commands and gives their replies. Rejects if any of them failed. */
  exec(): Promise<Replies<R>>;
  /** Sends the commands and gives the outcome of each. */
  settle(): Promise<Outcomes<Replies<R>>>;
}

/** Commands that run with nothing in between: MULTI to EXEC, in one round trip. */
export interface Multi<R extends unknown[] = [], F extends Format = DefaultFormat>
  extends Builder<'multi', R, F> {
  /** Commits and gives the replies. Rejects if any command failed; Redis does not roll the others back. */
  exec(options?: CommitOptions & { once?: undefined }): Promise<Replies<R>>;
  exec(options: CommitOptions): Promise<Replies<R> | AlreadyCommitted>;
  /** Commits and gives the outcome of each command. */
  settle(): Promise<Outcomes<Replies<R>>>;
}

declare const replies: unique symbol;

/** Any `tx.multi()`, whatever it holds. */
export interface Committable<R extends unknown[] = unknown[]> {
  readonly [replies]: R;
}

/** The writes of a `watch` callback. Return it from the callback, and it is committed for you. */
export interface Commit<R extends unknown[] = [], F extends Format = DefaultFormat>
  extends Builder<'commit', R, F>,
    Committable<R> {
  /** Gives up the commands added so far, so that the callback may return something else. */
  discard(): void;
}

/** What `watch` gives for a callback that returns `T`. */
export type WatchResult<T> = T extends Committable<infer R> ? Replies<R> : T;
