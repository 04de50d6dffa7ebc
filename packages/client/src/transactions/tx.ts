import type { Command } from '../commands/command';
import {
  accept,
  installCommands,
  type RawArguments,
  type ReadMethods,
  refuse,
  type Surface,
} from '../commands/surface';
import type { DefaultFormat, Format } from '../commands/types';
import type { Attempt } from './attempt';
import type { Batch } from './batch';
import type { Commit } from './batch-types';

/** What a `watch` callback reads through. Every key it reads is watched first. */
export interface Tx<F extends Format = DefaultFormat> extends ReadMethods<F> {
  /** Starts the writes. Return the batch from the callback to commit it. */
  multi(): Commit<[], F>;
  /** Any read whose keys are known. */
  call<Result = unknown>(command: string, ...args: RawArguments): Promise<Result>;
}

/** Misuse throws at once rather than rejecting, so that it ends the callback even when not awaited. */
export class TxHandle implements Surface {
  readonly #attempt: Attempt;

  constructor(attempt: Attempt) {
    this.#attempt = attempt;
  }

  multi(): Batch {
    return this.#attempt.multi();
  }

  [accept](command: Command, args: unknown[]): Promise<unknown> {
    return this.#attempt.read(command, args);
  }

  [refuse](error: unknown): never {
    throw error;
  }
}

installCommands(TxHandle);
