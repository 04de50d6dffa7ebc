import type { Call, CallSettings } from '../commands/command';
import { prepare } from '../commands/prepare';
import { rawCommand } from '../commands/raw';
import type { RawArguments } from '../commands/surface';
import { BatchError, BulkError, OutcomeUnknownError, PipewatchError, UsageError } from '../errors';
import { aFunction, anObject, checkOptions } from '../options-check';
import { setImmediate } from '../timers';
import type { Executor } from '../transactions/batch';

/** A command as `call` takes it, such as `['SET', key, value]`. */
export type BulkCommand = readonly [name: string, ...args: RawArguments];
export type BulkSource = Iterable<BulkCommand> | AsyncIterable<BulkCommand>;

export interface BulkOptions {
  /** Called after each chunk with the number of commands that have succeeded so far. */
  onProgress?: ((done: number) => void) | undefined;
}

/** V8 grows its young heap with what survives there, which is the commands in flight, so they are kept few. */
const CHUNK_COMMANDS = 128;
const CHUNK_BYTES = 1024 * 1024;
const CHUNKS_IN_FLIGHT = 4;

/** Feeds a source through pipelines, taking from it only as fast as the server answers. */
export class BulkLoad {
  readonly #execute: Executor;
  readonly #settings: CallSettings;
  readonly #onProgress: BulkOptions['onProgress'];
  readonly #inFlight = new Set<Promise<void>>();
  readonly #failures: BulkError['failures'] = [];
  #chunk: Call[] = [];
  #chunkBytes = 0;
  #sent = 0;
  #done = 0;
  #stoppedBy: { error: unknown } | undefined;

  constructor(execute: Executor, settings: CallSettings, options: BulkOptions) {
    checkOptions('bulk()', options, { onProgress: aFunction });
    this.#execute = execute;
    this.#settings = settings;
    this.#onProgress = options.onProgress;
  }

  async run(source: BulkSource): Promise<number> {
    if (!anObject[0](source) || !(Symbol.iterator in source || Symbol.asyncIterator in source)) {
      throw new UsageError('bulk() takes an iterable of commands, such as an array or a running generator.');
    }
    try {
      if (Symbol.asyncIterator in source) {
        for await (const command of source) {
          // A source that pauses should not leave commands unsent.
          if (this.#chunk.length === 0) setImmediate(() => this.#sendChunk());
          if (this.#add(command) && !(await this.#makeRoom())) break;
        }
      } else {
        for (const command of source) if (this.#add(command) && !(await this.#makeRoom())) break;
      }
    } catch (error) {
      this.#stoppedBy ??= { error };
    }
    this.#sendChunk();
    await Promise.all(this.#inFlight);
    if (this.#stoppedBy === undefined) return this.#done;
    const failures = this.#failures.sort((a, b) => a.index - b.index);
    throw new BulkError(this.#sent, failures, this.#stoppedBy.error);
  }

  /** True when the source has to wait. */
  #add(command: BulkCommand): boolean {
    if (!Array.isArray(command))
      throw new UsageError("bulk() takes commands as arrays: ['SET', key, value].");
    const call = prepare(rawCommand(command[0]), command.slice(1), this.#settings);
    for (const arg of call.args) this.#chunkBytes += arg.length;
    if (this.#chunk.push(call) >= CHUNK_COMMANDS || this.#chunkBytes >= CHUNK_BYTES) this.#sendChunk();
    return this.#inFlight.size >= CHUNKS_IN_FLIGHT || this.#stoppedBy !== undefined;
  }

  async #makeRoom(): Promise<boolean> {
    while (this.#inFlight.size >= CHUNKS_IN_FLIGHT) await Promise.race(this.#inFlight);
    return this.#stoppedBy === undefined;
  }

  #sendChunk(): void {
    const calls = this.#chunk;
    if (calls.length === 0) return;
    const start = this.#sent;
    this.#chunk = [];
    this.#chunkBytes = 0;
    this.#sent += calls.length;
    const flight: Promise<void> = this.#execute(calls, this.#settings, undefined)
      .then(
        () => calls.length,
        (error: Error) => calls.length - this.#noteFailures(error, start, calls.length),
      )
      .then((succeeded) => {
        this.#done += succeeded;
        this.#onProgress?.(this.#done);
      })
      .catch((error) => {
        this.#stoppedBy ??= { error };
      })
      .finally(() => this.#inFlight.delete(flight));
    this.#inFlight.add(flight);
  }

  #noteFailures(error: Error, start: number, length: number): number {
    const before = this.#failures.length;
    const results = (error instanceof BatchError || error instanceof OutcomeUnknownError) && error.results;
    for (let offset = 0; offset < length; offset++) {
      const result = results ? results[offset] : error;
      if (result instanceof PipewatchError) this.#failures.push({ index: start + offset, error: result });
    }
    this.#stoppedBy ??= { error: this.#failures[before]?.error };
    return this.#failures.length - before;
  }
}
