import type { Client, Subscription } from '../index';

export type Listener<Text = string> = (message: Text, channel: Text) => unknown;
export type Names = string | readonly string[];
type AnyListener = Listener<never>;

/** The listeners to one kind of subscription: channels, patterns or sharded channels. */
export class Listeners {
  readonly #method: 'subscribe' | 'psubscribe' | 'ssubscribe';
  readonly #byName = new Map<string, Map<AnyListener, Promise<Subscription<string | Buffer>>>>();

  constructor(method: 'subscribe' | 'psubscribe' | 'ssubscribe') {
    this.#method = method;
  }

  async add(client: Client, names: Names, listener: AnyListener, binary: boolean): Promise<void> {
    const deliver = (message: string | Buffer, channel: string): unknown =>
      (listener as Listener<string | Buffer>)(message, binary ? Buffer.from(channel) : channel);
    const join = (name: string): Promise<unknown> => {
      const listeners = this.#byName.get(name) ?? new Map();
      const joined = listeners.get(listener) ?? client.with({ binary })[this.#method](name, deliver);
      this.#byName.set(name, listeners.set(listener, joined));
      return joined.catch((error: Error) => {
        listeners.delete(listener);
        throw error;
      });
    };
    await Promise.all([names].flat().map(join));
  }

  /** Without a listener it removes all of them, and without names it does so for every name. */
  async remove(names: Names = [...this.#byName.keys()], only?: AnyListener): Promise<void> {
    const leaving = [names].flat().flatMap((name) => {
      const listeners = this.#byName.get(name) ?? new Map<AnyListener, never>();
      const chosen = [...listeners].filter(([listener]) => only === undefined || listener === only);
      for (const [listener] of chosen) listeners.delete(listener);
      if (listeners.size === 0) this.#byName.delete(name);
      return chosen.map(async ([, joined]) => (await joined).unsubscribe());
    });
    // A subscription that failed has told its own caller.
    await Promise.allSettled(leaving);
  }
}
