import { withoutContext } from '../async-context';
import type { Emit, LifecycleEvents } from '../endpoint/settings';
import { UsageError } from '../errors';
import { warn } from '../warn';

export type EventName = keyof LifecycleEvents;
export type EventListener<Name extends EventName> = (...args: LifecycleEvents[Name]) => unknown;
type AnyListener = (...args: never[]) => unknown;

/** Calls user code from inside the client, where neither a throw nor a rejection may get out. */
export function callSafely<Args extends unknown[]>(
  listener: (...args: Args) => unknown,
  args: Args,
  onError: (error: unknown) => void,
): void {
  try {
    const returned = listener(...args);
    if (returned instanceof Promise) returned.catch(onError);
  } catch (error) {
    onError(error);
  }
}

/** Unlike EventEmitter's, an error that nobody listens for does not end the process, nor does a faulty listener. */
export class Events {
  /** Each listener, and whether it is for one event only. */
  readonly #listeners: Record<EventName, Map<AnyListener, boolean>> = {
    ready: new Map(),
    disconnect: new Map(),
    reconnecting: new Map(),
    error: new Map(),
    close: new Map(),
  };

  readonly emit: Emit = (name, ...args) => {
    const listeners = this.#listeners[name];
    for (const [listener, once] of [...listeners]) {
      if (once) listeners.delete(listener);
      withoutContext(() => callSafely(listener as (...given: typeof args) => unknown, args, warn));
    }
  };

  /** For an error that would otherwise go unseen, such as one thrown by a message handler. */
  readonly report = (error: unknown): void => {
    if (this.#listeners.error.size === 0) warn(error);
    else this.emit('error', error as Error);
  };

  add(name: EventName, listener: AnyListener, once: boolean): void {
    if (!Object.hasOwn(this.#listeners, name)) {
      const hint = /message/i.test(name) ? ' Messages go to the callback of subscribe().' : '';
      throw new UsageError(
        `There is no "${name}" event, only ${Object.keys(this.#listeners).join(', ')}.${hint}`,
      );
    }
    if (typeof listener !== 'function') throw new UsageError(`A listener for "${name}" must be a function.`);
    this.#listeners[name].set(listener, once);
  }

  remove(name: EventName, listener: AnyListener): void {
    this.#listeners[name]?.delete(listener);
  }
}
