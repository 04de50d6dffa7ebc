import { type Call, type CallSettings, type Command, PLAIN } from '../commands/command';
import { keysOf } from '../commands/key-positions';
import { prepareArguments } from '../commands/prepare';
import { CommandRequest } from '../connection/command-request';
import { ignore, ownQuery, tell } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import { UsageError } from '../errors';
import type { Argument } from '../resp/types';
import type { Dispatcher } from '../routing/dispatcher';
import { Batch } from './batch';

const WATCH = ownQuery('WATCH');
const UNWATCH = ownQuery('UNWATCH');

/** `Number(tx.get(key))` compiles and is NaN, which passes a check such as `< price`. */
function refuseUnawaited(): never {
  throw new UsageError('A read through tx gives a promise. Await it: Number(await tx.get(key)).');
}

/** One run of a `watch` callback on one lease: what it has watched, read and built. */
export class Attempt {
  readonly lease: ReservedConnection;
  reads = 0;
  /** Forbids the commit. A refused WATCH leaves EXEC unguarded, so this is checked before MULTI is written. */
  fault: Error | undefined;
  readonly #dispatcher: Dispatcher;
  readonly #settings: CallSettings;
  readonly #watched = new Set<Argument>();
  #batches: Batch[] | undefined;
  #unconfirmed = 0;
  #onConfirmed: (() => void) | undefined;
  #isOver = false;
  #holdsLease = true;
  #holdsWatches = false;

  constructor(lease: ReservedConnection, dispatcher: Dispatcher, settings: CallSettings) {
    this.lease = lease;
    this.#dispatcher = dispatcher;
    this.#settings = settings;
  }

  get isConfirmed(): boolean {
    return this.#unconfirmed === 0;
  }

  watch(keys: readonly Argument[]): void {
    let fresh: Argument[] | undefined;
    for (const key of keys) {
      if (this.#watched.has(key)) continue;
      this.#watched.add(key);
      if (fresh === undefined) fresh = [key];
      else fresh.push(key);
    }
    if (fresh === undefined) return;
    this.#unconfirmed++;
    this.#holdsWatches = true;
    const answered = (reply: unknown): void => {
      if (reply instanceof Error) this.fault ??= reply;
      if (--this.#unconfirmed === 0) this.#onConfirmed?.();
    };
    this.lease.send(new CommandRequest(WATCH, fresh, PLAIN, answered, answered));
  }

  /** Resolves when every WATCH has been answered. */
  confirmation(): Promise<void> {
    return new Promise((resolve) => {
      this.#onConfirmed = resolve;
    });
  }

  read(command: Command, given: unknown[]): Promise<unknown> {
    if (this.#isOver) return Promise.reject(this.#usedLate());
    if (command.access !== 'read') {
      throw new UsageError(
        command.access === 'write'
          ? `tx offers reads only. Add ${command.name} to tx.multi(), and return that from the callback.`
          : `WATCH cannot guard what ${command.name} returns, so tx does not offer it. Call it on the client.`,
      );
    }
    const settings = this.#settings;
    const args = prepareArguments(command, given, settings.keyPrefix);
    if (command.blockingTime?.(args)) throw new UsageError(`${command.name} cannot block inside watch().`);
    const reply = new Promise((resolve, reject) => {
      const request = new CommandRequest(command, args, settings, resolve, reject);
      this.watch(keysOf(request) ?? []);
      this.reads++;
      this.send(request);
    });
    // A lost connection fails every read under way, and the callback may be awaiting only the first.
    reply.catch(ignore);
    (reply as { [Symbol.toPrimitive]?: unknown })[Symbol.toPrimitive] = refuseUnawaited;
    return reply;
  }

  multi(): Batch {
    if (this.#isOver) throw this.#usedLate();
    const batch = new Batch(this.#settings, () => this.#refuseExec());
    this.#batches ??= [];
    this.#batches.push(batch);
    return batch;
  }

  endCallback(): void {
    this.#isOver = true;
  }

  /** The commands to commit for what the callback returned; undefined for a plain value. */
  callsFor(returned: unknown): Call[] | undefined {
    const isBatch = returned instanceof Batch;
    if (isBatch && !this.#batches?.includes(returned)) {
      throw new UsageError(
        "Return a batch from this run's tx.multi(), not from the client or an earlier run.",
      );
    }
    if (this.#batches?.some((batch) => batch !== returned && batch.isPending)) {
      throw new UsageError(
        'The callback built a tx.multi() and did not return it, so nothing was committed. ' +
          'Return the batch, or call its discard().',
      );
    }
    return isBatch ? returned.seal() : undefined;
  }

  send(request: Request): void {
    this.#dispatcher.trace(request);
    this.lease.send(request);
  }

  /** Sends MULTI to EXEC, which also ends the watches whatever its outcome. */
  commit(request: Request): void {
    this.send(request);
    this.#holdsWatches = request.settled;
  }

  /** Someone else has the lease from here on. */
  disown(): void {
    this.#holdsLease = false;
  }

  release(): void {
    this.#isOver = true;
    if (!this.#holdsLease) return;
    this.#holdsLease = false;
    const { lease } = this;
    if (this.#holdsWatches) tell(lease, UNWATCH, [], (error) => lease.discard(error));
    lease.release();
  }

  #refuseExec(): Promise<never> {
    this.fault ??= new UsageError(
      'Do not call exec() on tx.multi(): return the batch, and watch() commits it.',
    );
    const refusal = Promise.reject(this.fault);
    refusal.catch(ignore);
    return refusal;
  }

  #usedLate(): UsageError {
    return new UsageError('tx was used after its callback ended. Await every read inside the callback.');
  }
}
