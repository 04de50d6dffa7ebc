import { withoutContext } from '../async-context';
import { ask, CLIENT, type Sender } from '../connection/internal-commands';
import { Deadline } from '../deadline';
import { ReplyError } from '../errors';
import { recoveryFor } from '../retry';
import { now } from '../timers';
import type { BlockedCall } from './blocked-call';
import { fitsAge, parseClientList } from './client-list';

/**
 * A call that blocks for long looks the same on a quiet connection as on a dead one. So the server is asked,
 * over the shared connection, whether such calls are still blocked. If a call is not, its reply is due.
 */
export class BlockingCheck {
  readonly #shared: Sender;
  readonly #interval: number;
  readonly #calls = new Set<BlockedCall>();
  /** One address can lead to several servers, so a call's absence counts only once it has been listed. */
  readonly #listed = new WeakSet<BlockedCall>();
  #state: 'resting' | 'checking' | 'forbidden' = 'resting';

  constructor(shared: Sender, silenceTimeout: number) {
    this.#shared = shared;
    this.#interval = silenceTimeout;
  }

  /** A short call is left out, as its own time runs out as soon. */
  add(call: BlockedCall): void {
    if (call.request.blocksFor <= 2 * this.#interval || call.connection.session.hello?.id === undefined)
      return;
    this.#calls.add(call);
    if (this.#state === 'resting') withoutContext(() => void this.#checkWhileNeeded());
  }

  remove(call: BlockedCall): void {
    this.#calls.delete(call);
  }

  async #checkWhileNeeded(): Promise<void> {
    this.#state = 'checking';
    while (this.#calls.size > 0) {
      const earlier = [...this.#calls];
      await new Promise((resolve) => new Deadline(this.#interval, resolve));
      try {
        await this.#check(earlier.filter((call) => this.#calls.has(call)));
      } catch (error) {
        if (!(error instanceof ReplyError) || recoveryFor(error) !== 'none') continue;
        this.#state = 'forbidden';
        return;
      }
    }
    this.#state = 'resting';
  }

  async #check(calls: BlockedCall[]): Promise<void> {
    if (calls.length === 0) return;
    const ids = calls.map(({ connection }) => connection.session.hello?.id as number);
    const askedAt = now();
    const entries = parseClientList(
      String(await ask(this.#shared, CLIENT, ['LIST', 'ID', ...ids.map(String)])),
    );
    for (const [at, call] of calls.entries()) {
      const info = entries.get(ids[at] as number);
      const isListed = info !== undefined && fitsAge(info, call.connection, askedAt);
      if (isListed) this.#listed.add(call);
      if (this.#calls.has(call) && this.#listed.has(call))
        call.connection.noteBlocking(isListed && info.flags?.includes('b') === true);
    }
  }
}
