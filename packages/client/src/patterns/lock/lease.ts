import { PipewatchError } from '../../errors';
import { refuseSurplus } from '../../options-check';
import { retryDelay } from '../../retry';
import { clearTimeout, now, setTimeout, sleep } from '../../timers';
import { isClientFinished } from '../client-finished';
import type { Contender, Grant } from './store';

/** The share of a lease that its holder trusts. The rest allows for late timers and for clocks that drift. */
const TRUSTED = 0.8;
const RENEW_AFTER = 1 / 4;

/** The lock is no longer held. What the work under it had written by then, only that work can tell. */
export class LeaseLostError extends PipewatchError {
  override name = 'LeaseLostError';

  constructor(lock: string, why: string, cause?: unknown) {
    super(`The lock "${lock}" is no longer held: ${why}.`, 'unknown', cause);
  }
}

/** A hold on a lock. It renews itself until it is released. */
export interface LockLease extends AsyncDisposable {
  /** Greater than that of every earlier holder, so that a store can refuse one that woke up late. */
  readonly token: number;
  /** Aborts when the hold ends: on release, on loss, and before an unrenewed lease can have run out. */
  readonly signal: AbortSignal;
  /** Frees the lock, and tells whether it was held throughout. Never rejects: at worst the lease runs out. */
  release(): Promise<boolean>;
}

export class RenewingLease implements LockLease {
  readonly token: number;
  readonly #contender: Contender;
  readonly #ended = new AbortController();
  readonly #onFree: () => void;
  #trustedUntil = 0;
  #timer: NodeJS.Timeout | undefined;
  #lastFailure: unknown;
  #released: Promise<boolean> | undefined;

  /** `onFree` is called, perhaps twice, when this process may try for the lock again. */
  constructor(contender: Contender, { token, since }: Grant, onFree: () => void) {
    this.token = token;
    this.#contender = contender;
    this.#onFree = onFree;
    contender.redis.on('close', this.#clientFinished);
    this.#trust(since);
    void this.#keepRenewing(since);
  }

  get signal(): AbortSignal {
    // After a stall of the event loop, the caller's code can run before the timer does.
    if (now() >= this.#trustedUntil) this.#expire();
    return this.#ended.signal;
  }

  release(...surplus: []): Promise<boolean> {
    refuseSurplus('release()', surplus);
    this.#released ??= this.#release();
    return this.#released;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await this.release();
  }

  async #release(): Promise<boolean> {
    const wasTrusted = !this.signal.aborted;
    this.#end('it was released');
    const wasHolder = await this.#contender.withdraw().catch(() => wasTrusted);
    this.#onFree();
    return wasTrusted && wasHolder;
  }

  #trust(since: number): void {
    this.#trustedUntil = since + this.#contender.ttl * TRUSTED;
    clearTimeout(this.#timer);
    this.#timer = setTimeout(this.#expire, this.#trustedUntil - now());
  }

  async #keepRenewing(granted: number): Promise<void> {
    const interval = this.#contender.ttl * RENEW_AFTER;
    let renewAt = granted + interval;
    for (let failures = 0; ; ) {
      await sleep(Math.max(0, renewAt - now()), this.signal);
      if (this.signal.aborted) return;
      try {
        const since = await this.#contender.renew();
        if (this.signal.aborted) return;
        if (since === undefined) return this.#lose('the server no longer has this lease');
        this.#trust(since);
        this.#lastFailure = undefined;
        failures = 0;
        renewAt = since + interval;
      } catch (error) {
        this.#lastFailure = error;
        if (isClientFinished(error)) return this.#clientFinished();
        renewAt = now() + retryDelay(++failures, { first: 10, longest: interval / 2 });
      }
    }
  }

  readonly #expire = (): void => this.#lose('its lease was not renewed in time');
  readonly #clientFinished = (): void => this.#lose('its client was closed or aborted');

  #lose(why: string): void {
    if (this.#ended.signal.aborted) return;
    this.#end(why);
    this.#onFree();
  }

  #end(why: string): void {
    clearTimeout(this.#timer);
    this.#contender.redis.off('close', this.#clientFinished);
    this.#ended.abort(new LeaseLostError(this.#contender.name, why, this.#lastFailure));
  }
}
