import type { CallSettings, Command } from '../../commands/command';
import { prepareArguments } from '../../commands/prepare';
import {
  accept,
  installCommands,
  type RawArguments,
  type ReadMethods,
  refuse,
  type Surface,
} from '../../commands/surface';
import type { DefaultFormat, Format } from '../../commands/types';
import { ignore } from '../../connection/internal-commands';
import { UsageError } from '../../errors';
import { refuseSurplus } from '../../options-check';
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
}

export const finish = Symbol('finish');
export const writesFor = Symbol('writesFor');

/** `Number(tx.get(key))` compiles and is NaN, which passes a check such as `< price`. */
function refuseUnawaited(): never {
  throw new UsageError('A read through tx gives a promise. Await it: Number(await tx.get(key)).');
}

const usedLate = (): UsageError =>
  new UsageError('tx was used after its callback ended. Await every read inside the callback.');

/** The `tx` of one run of a callback. Misuse throws at once, so that it ends the callback even when not awaited. */
export class TxHandle implements Surface {
  readonly #reads: WatchedReads;
  readonly #settings: CallSettings;
  readonly #batches: Batch[] = [];
  #isOver = false;

  constructor(reads: WatchedReads, settings: CallSettings) {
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
    if (command.access !== 'read') {
      throw new UsageError(
        command.access === 'write'
          ? `tx offers reads only. Add ${command.name} to tx.multi(), and return that from the callback.`
          : `WATCH cannot guard what ${command.name} returns, so tx does not offer it. Call it on the client.`,
      );
    }
    const args = prepareArguments(command, given, this.#settings.keyPrefix);
    if (command.blockingTime?.(args)) throw new UsageError(`${command.name} cannot block inside watch().`);
    const reply = this.#reads.read({ command, args, settings: this.#settings });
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
