import { isUtf8 } from 'node:buffer';
import { type Client, type Subscription, UsageError } from '../../index';
import { type Argument, ignore } from '../../internals';
import { reworded } from '../errors';
import type { Lifecycle } from './lifecycle';

/** What goes before `subscribe`, `unsubscribe` and `message`, for channels, patterns and sharded channels. */
export type Letter = '' | 'p' | 's';

interface Entry {
  client: Client;
  subscription: Promise<Subscription<Buffer>>;
}

function nameOf(given: Argument): string {
  if (typeof given !== 'string' && !isUtf8(given))
    throw new UsageError('The name of a channel must be UTF-8.');
  const name = Buffer.from(given).toString();
  if (name !== '__redis__:invalidate') return name;
  throw new UsageError(
    'CLIENT TRACKING cannot redirect to this instance, whose subscriptions have a connection of their own. ' +
      'Use native.with({ cache: true }).',
  );
}

/** An instance's subscriptions, whose messages become its events. */
export class Subscriptions {
  readonly #lifecycle: Lifecycle;
  readonly #entries: Record<Letter, Map<string, Entry>> = { '': new Map(), p: new Map(), s: new Map() };

  constructor(lifecycle: Lifecycle) {
    this.#lifecycle = lifecycle;
  }

  get isEmpty(): boolean {
    return this.#count('') + this.#count('s') === 0;
  }

  /** Gives the number of subscriptions, as Redis counts them. */
  async add(letter: Letter, given: readonly Argument[]): Promise<number> {
    const entries = this.#entries[letter];
    const names = given.map(nameOf);
    for (const name of names) if (!entries.has(name)) this.#subscribe(letter, name);
    const count = this.#count(letter);
    await Promise.all(names.map((name) => entries.get(name)?.subscription));
    return count;
  }

  /** Without names, removes all of the kind. */
  async remove(letter: Letter, given: readonly Argument[] = []): Promise<number> {
    const entries = this.#entries[letter];
    const leaving = (given.length > 0 ? given.map(String) : [...entries.keys()]).map((name) => {
      const entry = entries.get(name);
      entries.delete(name);
      return entry?.subscription.then((subscription) => subscription.unsubscribe(), ignore);
    });
    const count = this.#count(letter);
    await Promise.all(leaving);
    return count;
  }

  async removeAll(): Promise<void> {
    await Promise.all([this.remove(''), this.remove('p'), this.remove('s')]);
  }

  /** Resolves when the server has every subscription again. */
  async restore(): Promise<void> {
    const restoring = Object.entries(this.#entries).flatMap(([letter, entries]) =>
      [...entries].map(([name, { client }]) => {
        if (client.status === 'closed' || client.status === 'closing')
          return this.#subscribe(letter as Letter, name);
        // The core restores it in its own time. Joining it for a moment makes that happen now.
        return this.#listen(client, letter as Letter, name, ignore).then((joined) => joined.unsubscribe());
      }),
    );
    await Promise.all(restoring).catch((error) => this.#lifecycle.reportError(error));
  }

  #count(letter: Letter): number {
    const { '': channels, p: patterns, s: shards } = this.#entries;
    return letter === 's' ? shards.size : channels.size + patterns.size;
  }

  #listen(
    client: Client,
    letter: Letter,
    name: string,
    handler: (message: Buffer, channel: string) => void,
  ): Promise<Subscription<Buffer>> {
    return client.with({ binary: true })[`${letter}subscribe`](name, handler);
  }

  #subscribe(letter: Letter, name: string): Promise<unknown> {
    const entries = this.#entries[letter];
    const { client, instance } = this.#lifecycle;
    const [textEvent, binaryEvent] = [`${letter}message`, `${letter}messageBuffer`];
    const pattern = letter === 'p' ? [name] : [];
    const emit = (message: Buffer, channel: string): void => {
      if (instance.listenerCount(textEvent) > 0)
        instance.emit(textEvent, ...pattern, channel, message.toString());
      if (instance.listenerCount(binaryEvent) > 0)
        instance.emit(binaryEvent, ...pattern, Buffer.from(channel), message);
    };
    const subscription = this.#listen(client, letter, name, emit).catch((error: Error) => {
      if (entries.get(name)?.subscription === subscription) entries.delete(name);
      throw reworded(error);
    });
    entries.set(name, { client, subscription });
    return subscription;
  }
}
