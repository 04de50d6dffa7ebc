import { Readable } from 'node:stream';
import { type Call, type CallSettings, mayBlock } from '../commands/command';
import { prepare } from '../commands/prepare';
import { rawCommand } from '../commands/raw';
import type { RawArguments } from '../commands/surface';
import { ignore } from '../connection/internal-commands';
import { BatchError, BulkError, OutcomeUnknownError, PipewatchError, UsageError } from '../errors';
import { aFunction, anObject, checkOptions } from '../options-check';
import { setImmediate } from '../timers';
import type { Executor } from '../transactions/batch';
import { Task, type Tasks } from '../transactions/task';
import type { Core } from './core';

/** A command as `call` takes it, such as `['SET', key, value]`. */
export type BulkCommand = readonly [name: string, ...args: RawArguments];
export type BulkSource = Iterable<BulkCommand> | AsyncIterable<BulkCommand>;

export interface BulkOptions {
  /** Called after each chunk with the number of commands that have succeeded so far. A promise is awaited. */
  onProgress?: ((done: number) => unknown) | undefined;
}

/** V8 grows its young heap with what survives there, which is the commands in flight, so they are kept few. */
const CHUNK_COMMANDS = 128;
const CHUNK_BYTES = 1024 * 1024;
const CHUNKS_IN_FLIGHT = 4;

/** A web stream's own iterator cancels it only after the next chunk, whereas a reader does so at once. */
function iteratorOf(iterable: AsyncIterable<BulkCommand>): AsyncIterator<BulkCommand> {
  if (!(iterable instanceof ReadableStream)) return iterable[Symbol.asyncIterator]();
  const reader = iterable.getReader();
  return {
    next: () => reader.read() as Promise<IteratorResult<BulkCommand>>,
    return: () => reader.cancel().then(() => ({ done: true, value: undefined })),
  };
}

/** Feeds a source through pipelines, taking from it only as fast as the server answers. */
export class BulkLoad {
  readonly #execute: Executor;
  readonly #tasks: Tasks;
  readonly #settings: CallSettings;
  readonly #onProgress: BulkOptions['onProgress'];
  readonly #failures: BulkError['failures'] = [];
  #chunk: Call[] = [];
  #chunkBytes = 0;
  #sent = 0;
  #done = 0;
  #unansweredChunks = 0;
  /** The latest command may block. That takes another connection, so the next command would overtake it. */
  #isBlocking = false;
  /** The calls of `onProgress` that have not finished. */
  #reports = 0;
  #isWaitingForSource = false;
  #stoppedBy: { error: unknown } | undefined;
  #onStop = ignore;
  #onChange = ignore;

  constructor(core: Core, settings: CallSettings, options: BulkOptions) {
    checkOptions('bulk()', options, { onProgress: aFunction });
    core.assertOpen(settings);
    this.#execute = core.runPipeline;
    this.#tasks = core.transactions.tasks;
    // The chunks belong to a call that is under way, so they pass a `close` that begins meanwhile.
    this.#settings = { ...settings, finishing: { isOver: false } };
    this.#onProgress = options.onProgress;
  }

  async run(source: BulkSource): Promise<number> {
    if (!anObject[0](source) || !(Symbol.iterator in source || Symbol.asyncIterator in source)) {
      throw new UsageError('bulk() takes an iterable of commands, such as an array or a running generator.');
    }
    // The timeout is each chunk's. One that suits a client's commands would cut off any long load.
    const task = new Task(this.#tasks, { ...this.#settings, timeout: undefined });
    task.onCancel((reason) => this.#stop(reason));
    try {
      if (Symbol.asyncIterator in source) await this.#takeAsync(source);
      else for (const command of source) if (this.#add(command) && !(await this.#makeRoom())) break;
    } catch (error) {
      this.#sourceFailed(error);
    }
    this.#sendChunk();
    await this.#until(() => this.#unansweredChunks === 0 && (this.#reports === 0 || task.isOver));
    task.end();
    if (this.#stoppedBy === undefined) return this.#done;
    const failures = this.#failures.sort((a, b) => a.index - b.index);
    throw new BulkError(this.#sent, failures, this.#stoppedBy.error);
  }

  /** Unlike `for await`, this also ends while the source is idle. */
  async #takeAsync(iterable: AsyncIterable<BulkCommand>): Promise<void> {
    const source = iteratorOf(iterable);
    await new Promise<void>((resolve) => {
      this.#onStop = resolve;
      this.#pullAll(source).then(resolve, (error) => this.#sourceFailed(error));
    });
    if (this.#stoppedBy === undefined) return;
    const cleanUp = Promise.resolve(source.return?.()).catch(ignore);
    // A generator that is at work returns only after its next `yield`, which may never come.
    if (!this.#isWaitingForSource) await cleanUp;
    // A stream's iterator does not end a stream that is idle, or that it has not begun to read.
    if (iterable instanceof Readable) iterable.destroy();
  }

  async #pullAll(source: AsyncIterator<BulkCommand>): Promise<void> {
    while (this.#stoppedBy === undefined) {
      this.#isWaitingForSource = true;
      const next = await source.next();
      this.#isWaitingForSource = false;
      if (next.done) return;
      // A source that pauses should not leave commands unsent.
      if (this.#chunk.length === 0) setImmediate(() => this.#sendChunk());
      if (this.#add(next.value)) await this.#makeRoom();
    }
  }

  /** True when the source has to wait, or to stop. */
  #add(command: BulkCommand): boolean {
    if (!Array.isArray(command))
      throw new UsageError("bulk() takes commands as arrays: ['SET', key, value].");
    const call = prepare(rawCommand(command[0]), command.slice(1), this.#settings);
    for (const arg of call.args) this.#chunkBytes += arg.length;
    this.#isBlocking = mayBlock(call);
    if (this.#chunk.push(call) >= CHUNK_COMMANDS || this.#chunkBytes >= CHUNK_BYTES || this.#isBlocking)
      this.#sendChunk();
    return !this.#hasRoom || this.#stoppedBy !== undefined;
  }

  get #hasRoom(): boolean {
    if (this.#isBlocking && this.#unansweredChunks > 0) return false;
    return this.#unansweredChunks + this.#reports < CHUNKS_IN_FLIGHT;
  }

  /** False if the load has stopped. */
  async #makeRoom(): Promise<boolean> {
    await this.#until(() => this.#hasRoom || this.#stoppedBy !== undefined);
    return this.#stoppedBy === undefined;
  }

  async #until(isMet: () => boolean): Promise<void> {
    while (!isMet()) {
      await new Promise<void>((resolve) => {
        this.#onChange = resolve;
      });
    }
  }

  /** The commands before the source's error are good, and still go. */
  #sourceFailed(error: unknown): void {
    this.#sendChunk();
    this.#stop(error);
  }

  #stop(error: unknown): void {
    this.#stoppedBy ??= { error };
    this.#onStop();
    this.#onChange();
  }

  #sendChunk(): void {
    const calls = this.#chunk;
    if (calls.length === 0 || this.#stoppedBy !== undefined) return;
    const start = this.#sent;
    this.#chunk = [];
    this.#chunkBytes = 0;
    this.#sent += calls.length;
    this.#unansweredChunks++;
    this.#execute(calls, this.#settings, undefined).then(
      () => this.#answered(calls.length),
      (error: Error) => this.#answered(calls.length - this.#noteFailures(error, start, calls.length)),
    );
  }

  async #answered(succeeded: number): Promise<void> {
    this.#done += succeeded;
    this.#unansweredChunks--;
    this.#reports++;
    this.#onChange();
    try {
      await this.#onProgress?.(this.#done);
    } catch (error) {
      this.#stop(error);
    }
    this.#reports--;
    this.#onChange();
  }

  #noteFailures(error: Error, start: number, length: number): number {
    const before = this.#failures.length;
    const results = (error instanceof BatchError || error instanceof OutcomeUnknownError) && error.results;
    for (let offset = 0; offset < length; offset++) {
      const result = results ? results[offset] : error;
      if (result instanceof PipewatchError) this.#failures.push({ index: start + offset, error: result });
    }
    this.#stop(this.#failures[before]?.error);
    return this.#failures.length - before;
  }
}
