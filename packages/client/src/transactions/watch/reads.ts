import { type Call, PLAIN } from '../../commands/command';
import { keysOf } from '../../commands/key-positions';
import { CommandRequest } from '../../connection/command-request';
import { ignore, ownQuery } from '../../connection/internal-commands';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import type { Argument } from '../../resp/types';
import type { TransactionContext } from '../context';
import { FieldExpiry } from './field-expiry';

const WATCH = ownQuery('WATCH');

/** What one attempt has watched and read on its connection. */
export class WatchedReads {
  readonly #connection: ReservedConnection;
  readonly #context: TransactionContext;
  readonly #watched = new Set<Argument>();
  #count = 0;
  #latest: Promise<unknown> | undefined;
  #fault: Error | undefined;
  #errors: Set<unknown> | undefined;
  #fields: FieldExpiry | undefined;
  #unconfirmed = 0;
  #onConfirmed: (() => void) | undefined;

  constructor(connection: ReservedConnection, context: TransactionContext) {
    this.#connection = connection;
    this.#context = context;
  }

  /** True after several reads, as another client's write may have come between them. */
  get mayBeTorn(): boolean {
    return this.#count > 1;
  }

  get hasWatches(): boolean {
    return this.#watched.size > 0;
  }

  /** Forbids the commit. A refused WATCH leaves EXEC unguarded, so this is checked before MULTI is written. */
  get fault(): Error | undefined {
    return this.#fault;
  }

  /** Set if a hash's fields were read. */
  get fields(): FieldExpiry | undefined {
    return this.#fields;
  }

  /** Resolves when the reads so far have been answered, or have failed. */
  get answered(): Promise<unknown> {
    return this.#latest ?? Promise.resolve();
  }

  forbidCommit(reason: Error): void {
    this.#fault ??= reason;
  }

  /** True for an error that a read failed with, as opposed to one of the callback's own. */
  failedWith(error: unknown): boolean {
    return this.#errors?.has(error) === true;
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
    const answered = (reply: unknown): void => {
      if (reply instanceof Error) this.forbidCommit(reply);
      if (--this.#unconfirmed === 0) this.#onConfirmed?.();
    };
    this.#connection.send(new CommandRequest(WATCH, fresh, PLAIN, answered, answered));
  }

  /** Resolves when every WATCH has been answered. Undefined if it has. */
  confirmation(): Promise<void> | undefined {
    if (this.#unconfirmed === 0) return undefined;
    return new Promise((resolve) => {
      this.#onConfirmed = resolve;
    });
  }

  read(call: Call): Promise<unknown> {
    const { command, settings } = call;
    // With one key, PFCOUNT stores its estimate, which would trip the WATCH. With two it does not.
    const args =
      command.id === 'pfcount' && call.args.length === 1 ? [...call.args, ...call.args] : call.args;
    this.watch(keysOf(call) ?? []);
    this.#count++;
    const send = (): Promise<unknown> =>
      new Promise((resolve, reject) => {
        const request = new CommandRequest(command, args, settings, resolve, reject);
        this.#context.dispatcher.announce(request);
        this.#context.dispatcher.order.noteCalls(request);
        this.#connection.send(request);
      });
    let reply: Promise<unknown>;
    if (command.readsFields === undefined || !this.#context.hasFieldExpiry) {
      reply = send();
    } else {
      this.#fields ??= new FieldExpiry(this.#connection, this.#context);
      reply = this.#fields.track(call, send);
    }
    // A lost connection fails every read under way, and the callback may be awaiting only the first.
    this.#latest = reply.then(ignore, (error) => {
      this.#errors ??= new Set();
      this.#errors.add(error);
    });
    return reply;
  }
}
