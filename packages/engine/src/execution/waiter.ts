import type { Reply } from '../protocol/reply';
import { Block, type BlockedCommand } from '../state/blocking';
import type { Args } from '../state/command-spec';
import { typeOf } from '../values/value';
import type { Session } from './session';

/** A blocked command. It is served by running its handler again, so waking needs no code per command. */
export class Waiter implements BlockedCommand {
  readonly options: Block['options'];
  readonly #session: Session;
  readonly #attempt: (args: Args) => Reply | Block;
  readonly #args: Args;
  readonly #cancelTimeout: (() => void) | undefined;
  #cancelRetry: (() => void) | undefined;

  constructor(session: Session, args: Args, { options }: Block, attempt: (args: Args) => Reply | Block) {
    this.options = options;
    this.#session = session;
    this.#attempt = attempt;
    this.#args = (options.retryArgs ?? args) as Args;
    for (const key of options.keys) session.db.waiters.add(key, this);
    if (options.timeout > 0) {
      const { clock } = session.server.keyspace;
      this.#cancelTimeout = clock.schedule(session.now + options.timeout, () =>
        this.finish(options.timeoutReply),
      );
    }
    this.#scheduleRetry(options.retryAt);
  }

  retry(key: string): void {
    const entry = this.#session.db.peek(key);
    if (this.options.retryOnAnyChange || (entry && typeOf(entry.value) === this.options.type))
      this.runAgain();
  }

  finish(reply: Reply): void {
    this.cancel();
    this.#session.lastActiveAt = this.#session.server.keyspace.clock.now();
    this.#session.reply(reply);
    this.#session.peer.resume();
  }

  cancel(): void {
    this.#cancelTimeout?.();
    this.#cancelRetry?.();
    for (const key of this.options.keys) this.#session.db.waiters.remove(key, this);
    this.#session.waiter = undefined;
  }

  runAgain(): void {
    const result = this.#attempt(this.#args);
    if (result instanceof Block) {
      this.options.timeoutReply = result.options.timeoutReply;
      this.#scheduleRetry(result.options.retryAt);
    } else {
      this.finish(result);
    }
  }

  #scheduleRetry(time: number | undefined): void {
    this.#cancelRetry?.();
    if (time === undefined) return;
    const { keyspace } = this.#session.server;
    this.#cancelRetry = keyspace.clock.schedule(time, () => {
      keyspace.tick();
      this.runAgain();
      keyspace.serveBlockedClients();
    });
  }
}
