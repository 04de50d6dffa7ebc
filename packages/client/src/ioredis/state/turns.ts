import Denque from 'denque';
import { ReplyError, UsageError } from '../../index';
import { inThisContext } from '../../internals';

interface Turn {
  group: string | undefined;
  start(): void;
  fail(error: Error): void;
}

/** Keeps calls in order around the steps that use another connection or change which one is used. */
export class Turns {
  readonly #waiting = new Denque<Turn>();
  #running = 0;
  #group: string | undefined;

  /** True if a call made now need not wait. */
  get isFree(): boolean {
    return this.#running === 0 && this.#waiting.isEmpty();
  }

  /** Calls `send` once the steps before it are over. Later calls do not wait for its result. */
  send<Result>(send: () => Promise<Result>): Promise<Result> {
    return this.#take(undefined, send);
  }

  /** Runs `work` before any later call is sent. Neighbouring steps of one `group` run together. */
  step<Result>(work: () => Promise<Result>, group?: string): Promise<Result> {
    return this.#take(group, async () => {
      this.#running++;
      this.#group = group;
      try {
        return await work();
      } catch (error) {
        // The calls behind a step rely on it, as on a SELECT. Only a refusal lets them go on.
        if (!(error instanceof ReplyError || error instanceof UsageError)) this.failWaiting(error as Error);
        throw error;
      } finally {
        this.#running--;
        this.#advance();
      }
    });
  }

  failWaiting(error: Error): void {
    for (let turn = this.#waiting.shift(); turn; turn = this.#waiting.shift()) turn.fail(error);
  }

  #mayStart(group: string | undefined): boolean {
    return this.#running === 0 || (group !== undefined && group === this.#group);
  }

  #take<Result>(group: string | undefined, begin: () => Promise<Result>): Promise<Result> {
    if (this.#waiting.isEmpty() && this.#mayStart(group)) return begin();
    return new Promise((resolve, fail) => {
      this.#waiting.push({ group, fail, start: inThisContext(() => resolve(begin())) });
    });
  }

  #advance(): void {
    while (!this.#waiting.isEmpty() && this.#mayStart(this.#waiting.peekFront()?.group))
      this.#waiting.shift()?.start();
  }
}
