import { type PipewatchError, UsageError } from '../../index';
import { type Argument, ignore, keyNamedAfter, keysOf } from '../../internals';
import type { MethodCall } from '../calls/arguments';
import { methodNamed } from '../calls/method';
import type { Outcome } from '../calls/replies';
import { WatchError } from '../errors';
import type { Lifecycle } from './lifecycle';
import type { Executed, OnRefused, Sender } from './sender';
import { traceTransaction } from './tracing';
import { WatchedKeys } from './watched-keys';

/** Of the commands that act on a connection, these do no harm inside a transaction. */
const ALLOWED_INSIDE = /^(unwatch|wait|waitaof|client)$/;
/** Milliseconds after which the key that WAIT writes goes by itself, should its DEL be lost. */
const MARKER_TTL = 1000;
const RIVAL_WATCH =
  'Two callers are watching one key on this instance, so the exec() of one would leave the other unguarded. ' +
  'Use redis.native.watch(), or give each transaction its own instance with duplicate().';

/** WATCH and EXEC for one instance. A transaction always travels whole, from its MULTI to its EXEC. */
export class Transactions {
  readonly #lifecycle: Lifecycle;
  readonly #sender: Sender;
  #watched: WatchedKeys | undefined;
  /** From a call of `watch` until that of `exec` or `unwatch`, which may be before any of them is sent. */
  #isWatching = false;
  /** The keys of each `watch` that has no answer yet, and no `exec` or `unwatch` after it. */
  #unanswered = new Set<string>();
  /** A key of the latest watched transaction, until a WAIT has covered it. */
  #committed: { key: Argument } | undefined;

  constructor(lifecycle: Lifecycle, sender: Sender) {
    this.#lifecycle = lifecycle;
    this.#sender = sender;
  }

  get isWatching(): boolean {
    return this.#isWatching;
  }

  watch(keys: Argument[]): Promise<void> {
    const lifecycle = this.#lifecycle;
    const unanswered = this.#unanswered;
    const ids = keys.map((key) => Buffer.from(key).toString('latin1'));
    // A second WATCH of the key before the first is answered means two callers, and the first to commit would
    // clear the other's guard.
    if (ids.some((id) => unanswered.has(id))) return Promise.reject(new UsageError(RIVAL_WATCH));
    for (const id of ids) unanswered.add(id);
    // The caller has been told of that failure, and is starting again.
    if (this.#watched?.hasFailed) this.#takeWatched()?.release();
    this.#isWatching = true;
    let hasStarted = false;
    const watching = lifecycle.turns.step(() => {
      hasStarted = true;
      return this.#ensureWatched().add(keys);
    });
    watching.catch((error: Error) => hasStarted || (this.#isWatching && this.watchFailed(error)));
    return watching.finally(() => {
      for (const id of ids) unanswered.delete(id);
    });
  }

  /** For a WATCH that was never sent. Its transaction must not run unguarded. */
  watchFailed(error: Error): void {
    this.#isWatching = true;
    this.#ensureWatched().fail(error);
  }

  unwatch(): Promise<void> {
    this.#endWatching();
    const release = async (): Promise<void> => this.#takeWatched()?.release();
    return this.#lifecycle.turns.send(release).catch(release);
  }

  /** Gives null if a watched key has changed, or may have. */
  async exec(calls: MethodCall[], onRefused: OnRefused = ignore): Promise<Outcome[] | null> {
    const { turns } = this.#lifecycle;
    const stateful = calls.find(({ method }) => method.isStateful && !ALLOWED_INSIDE.test(method.id));
    if (stateful !== undefined) {
      void this.unwatch();
      throw new UsageError(`${stateful.command.name} cannot be part of a transaction. Nothing was sent.`);
    }
    const isWatching = this.#isWatching;
    this.#endWatching();
    const replies = await traceTransaction(this.#lifecycle, calls, () =>
      isWatching
        ? this.#execWatched(calls, onRefused)
        : turns.send(() => this.#sender.transaction(calls, onRefused)),
    );
    return replies && calls.map((call, at) => this.#sender.format.outcome(call, replies[at]));
  }

  /**
   * WAIT covers what the server had done by the last write of its own connection. A watched transaction came by
   * another connection, so a key is first written and deleted on this one.
   */
  async wait(call: MethodCall): Promise<unknown> {
    const sender = this.#sender;
    const committed = this.#committed;
    if (committed === undefined) return sender.command(call);
    const via = this.#lifecycle.primaryOf(committed.key);
    const marker = keyNamedAfter(committed.key, 'wait', String(this.#lifecycle.options.keyPrefix ?? ''));
    const write = (name: string, ...args: unknown[]): Promise<unknown> =>
      sender.command(sender.prepare(methodNamed(name, false), [marker, ...args], ''), via);
    const [, , reply] = await Promise.all([
      write('set', '', 'PX', MARKER_TTL),
      write('del'),
      sender.command(call, via),
    ]);
    if (this.#committed === committed) this.#committed = undefined;
    return reply;
  }

  #execWatched(calls: MethodCall[], onRefused: OnRefused): Promise<Executed> {
    const lifecycle = this.#lifecycle;
    let hasStarted = false;
    const executing = lifecycle.turns.step(async () => {
      hasStarted = true;
      const watched = this.#takeWatched();
      if (watched === undefined) return new WatchError();
      // A failure of the transaction is its own caller's, and must not fail the calls behind it.
      return this.#commit(watched, calls, onRefused).catch((error: Error) => error);
    });
    return executing.then(
      (outcome) => (outcome instanceof Error ? Promise.reject(outcome) : outcome),
      (error: Error) => {
        if (!hasStarted) this.#takeWatched()?.release();
        throw error;
      },
    );
  }

  async #commit(watched: WatchedKeys, calls: MethodCall[], onRefused: OnRefused): Promise<Executed> {
    const lifecycle = this.#lifecycle;
    let wasExecuted = false;
    try {
      const connection = await watched.connectionFor(calls);
      if (connection === undefined) return null;
      const written = calls.find((call) => call.command.access === 'write' && keysOf(call)?.length);
      this.#committed = { key: (written && keysOf(written)?.[0]) ?? watched.firstKey };
      const replies = await this.#sender
        .transaction(calls, onRefused, connection)
        .catch((error: PipewatchError) => {
          // The connection broke, or the slot moved, before anything was applied.
          if (connection.failure !== undefined && error.applied === 'no' && !lifecycle.isEnding) return null;
          throw error;
        });
      wasExecuted = true;
      return replies;
    } finally {
      watched.release(wasExecuted);
    }
  }

  #endWatching(): void {
    if (this.#unanswered.size > 0) this.#unanswered = new Set();
    this.#isWatching = false;
  }

  #ensureWatched(): WatchedKeys {
    this.#watched ??= new WatchedKeys(this.#lifecycle, this.#sender.format.text);
    return this.#watched;
  }

  #takeWatched(): WatchedKeys | undefined {
    const watched = this.#watched;
    this.#watched = undefined;
    return watched;
  }
}
