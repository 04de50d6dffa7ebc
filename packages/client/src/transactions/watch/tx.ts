import type { Call, CallSettings, Command } from '../../commands/command';
import { isIncomplete, prepare } from '../../commands/prepare';
import {
  accept,
  installCommands,
  type RawArguments,
  type ReadMethods,
  refuse,
  type Surface,
} from '../../commands/surface';
import type { CommandDefinition, DefaultFormat, Format } from '../../commands/types';
import { ignore } from '../../connection/internal-commands';
import { UsageError } from '../../errors';
import { refuseSurplus } from '../../options-check';
import type { CommandCatalog } from '../../routing/command-catalog';
import { AtomicBatch } from '../atomic';
import type { AtomicCommit } from '../atomic-types';
import { Batch } from '../batch';
import type { Commit } from '../batch-types';
import type { Batched } from '../step/compile';
import type { WatchedReads } from './reads';

/** What a `watch` callback reads through. Every key it reads is watched first. */
export interface Tx<F extends Format = DefaultFormat> extends ReadMethods<F> {
  /** Starts the writes. Return the batch from the callback to commit it. */
  multi(): Commit<[], F>;
  /** As `multi`, for writes that are applied all or nothing. */
  atomic(): AtomicCommit<[], F>;
  /** Any read whose keys are known. */
  call<Result = unknown>(command: string, ...args: RawArguments): Promise<Result>;
  /** A read from `defineCommand`. */
  call<Args extends RawArguments, Result>(
    command: CommandDefinition<Args, Result, 'read'>,
    ...args: NoInfer<Args>
  ): Promise<Result>;
}

export const finish = Symbol('finish');
export const writesFor = Symbol('writesFor');

/** `Number(tx.get(key))` compiles and is NaN, which passes a check such as `< price`. */
function refuseUnawaited(): never {
  throw new UsageError('A read through tx gives a promise. Await it: Number(await tx.get(key)).');
}

const usedLate = (): UsageError =>
  new UsageError('tx was used after its callback ended. Await every read inside the callback.');

function refusalOf({ name, access, findKeys }: Command): UsageError {
  if (findKeys === undefined) {
    return new UsageError(
      `tx cannot watch the keys of ${name}, because the server does not say where they are. State its access and keys with defineCommand().`,
    );
  }
  return new UsageError(
    access === 'write'
      ? `tx offers reads only. Add ${name} to tx.multi(), and return that from the callback.`
      : `WATCH cannot guard what ${name} returns, so tx does not offer it. Call it on the client.`,
  );
}

/** The `tx` of one run of a callback. Misuse throws at once, so that it ends the callback even when not awaited. */
export class TxHandle implements Surface {
  readonly #reads: WatchedReads;
  readonly #settings: CallSettings;
  readonly #catalog: CommandCatalog;
  readonly #batches: Batch[] = [];
  #isOver = false;

  constructor(reads: WatchedReads, settings: CallSettings, catalog: CommandCatalog) {
    this.#catalog = catalog;
    this.#reads = reads;
    this.#settings = settings;
  }

  multi(...surplus: []): Batch {
    refuseSurplus('tx.multi()', surplus);
    return this.#start(Batch);
  }

  atomic(...surplus: []): Batch {
    refuseSurplus('tx.atomic()', surplus);
    return this.#start(AtomicBatch);
  }

  [accept](command: Command, given: unknown[]): Promise<unknown> {
    if (this.#isOver) return Promise.reject(usedLate());
    const call = prepare(command, given, this.#settings);
    const reply = isIncomplete(call) ? this.#readIncomplete(call) : this.#read(call);
    (reply as { [Symbol.toPrimitive]?: unknown })[Symbol.toPrimitive] = refuseUnawaited;
    return reply;
  }

  [refuse](error: unknown): never {
    throw error;
  }

  [finish](): void {
    this.#isOver = true;
  }

  /** The commands to commit for what the callback returned; undefined for a plain value. */
  [writesFor](returned: unknown): Batched | undefined {
    const isBatch = returned instanceof Batch;
    if (isBatch && !this.#batches.includes(returned)) {
      throw new UsageError(
        "Return a batch from this run's tx.multi(), not from the client or an earlier run.",
      );
    }
    if (this.#batches.some((batch) => batch !== returned && batch.isPending)) {
      throw new UsageError(
        'The callback built a tx.multi() or tx.atomic() and did not return it, so nothing was committed. ' +
          'Return the batch, or call its discard().',
      );
    }
    return isBatch ? returned.seal() : undefined;
  }

  #read(call: Call): Promise<unknown> {
    const { command, args } = call;
    if (command.access !== 'read' || command.findKeys === undefined) throw refusalOf(command);
    if (command.blockingTime?.(args)) throw new UsageError(`${command.name} cannot block inside watch().`);
    return this.#reads.read(call);
  }

  #readIncomplete(call: Call): Promise<unknown> {
    const read = (): Promise<unknown> =>
      this.#isOver ? Promise.reject(usedLate()) : this.#read(this.#catalog.complete([call])[0] as Call);
    const reply = this.#catalog.learn([call])?.then(read) ?? read();
    // The callback may be awaiting only the first of several reads that fail.
    reply.catch(ignore);
    return reply;
  }

  #start(Kind: typeof Batch): Batch {
    if (this.#isOver) throw usedLate();
    const batch = new Kind(this.#settings, () => {
      const misuse = new UsageError(
        'Do not call exec() on a batch from tx: return the batch, and watch() commits it.',
      );
      this.#reads.forbidCommit(misuse);
      const refusal = Promise.reject(misuse);
      refusal.catch(ignore);
      return refusal;
    });
    this.#batches.push(batch);
    return batch;
  }
}

installCommands(TxHandle);
