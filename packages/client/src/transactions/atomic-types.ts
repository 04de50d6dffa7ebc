import type { MethodOf } from '../commands/signatures';
import type { RawArguments, ResultOf } from '../commands/surface';
import type { Commands } from '../commands/table';
import type { CommandDefinition, DefaultFormat, Format } from '../commands/types';
import type { Undoable } from '../commands/undo';
import type { Committable, Replies } from './batch-types';
import type { AlreadyCommitted, CommitOptions } from './options';
import type { Expectation } from './step/expectation';
import type { Unmet } from './step/outcome';

/** The commands that `atomic()` offers: reads, and writes that can be undone. */
type AtomicName = {
  [Name in keyof Commands]: Commands[Name] extends Undoable | { access: 'read' } ? Name : never;
}[keyof Commands];

interface Kinds<R extends unknown[], F extends Format> {
  client: Atomic<R, F>;
  tx: AtomicCommit<R, F>;
}

type Kind = 'client' | 'tx';
type Last<R extends unknown[]> = R extends [...unknown[], infer Reply] ? Reply : unknown;

type QueueMethods<K extends Kind, R extends unknown[], F extends Format> = {
  [Name in keyof Pick<Commands, AtomicName>]: MethodOf<Name, Kinds<[...R, ResultOf<Name, F>], F>[K]>;
};

interface Builder<K extends Kind, R extends unknown[], F extends Format> extends QueueMethods<K, R, F> {
  /** The number of commands so far. */
  readonly length: number;
  /** Adds a command by name. One that cannot be undone is refused. */
  call<Result = unknown>(command: string, ...args: RawArguments): Kinds<[...R, Result], F>[K];
  /** Adds a read from `defineCommand` whose `access` and `keys` are stated. */
  call<Args extends RawArguments, Result>(
    command: CommandDefinition<Args, Result, 'read'>,
    ...args: NoInfer<Args>
  ): Kinds<[...R, Result], F>[K];
  /** Undoes everything unless the last command's reply is this value, or within `{ min, max, not }`. */
  expect(expected: Expectation<Last<R>>): Kinds<R, F>[K];
}

/** What `tryExec` gives: the replies, or the expectation that was not met. */
export type AtomicResult<Replies> = { ok: true; replies: Replies } | Unmet;

/** Commands that are applied all or nothing, in one round trip. */
export interface Atomic<R extends unknown[] = [], F extends Format = DefaultFormat>
  extends Builder<'client', R, F> {
  /** Commits and gives the replies. Rejects with `RolledBackError` if a command or an expectation fails. */
  exec(options?: CommitOptions & { once?: undefined }): Promise<Replies<R>>;
  exec(options: CommitOptions): Promise<Replies<R> | AlreadyCommitted>;
  /** As `exec`, but an unmet expectation is a result. A failed command still rejects. */
  tryExec(options?: CommitOptions & { once?: undefined }): Promise<AtomicResult<Replies<R>>>;
  tryExec(options: CommitOptions): Promise<AtomicResult<Replies<R> | AlreadyCommitted>>;
}

/** The writes of a `watch` callback, all or nothing. Return it from the callback, and it is committed for you. */
export interface AtomicCommit<R extends unknown[] = [], F extends Format = DefaultFormat>
  extends Builder<'tx', R, F>,
    Committable<R> {
  /** Gives up the commands added so far, so that the callback may return something else. */
  discard(): void;
}
