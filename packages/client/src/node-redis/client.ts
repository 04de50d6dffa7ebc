import { EventEmitter } from 'node:events';
import { type Client, createClient, type Key, type Value } from '../index';
import { objectOf } from '../internals';
import {
  type COMMANDS,
  installCommands,
  named,
  type Replies,
  type ScanOptions,
  scanFilters,
} from './commands';
import { type Listener, Listeners, type Names } from './listeners';
import { nativeOptions, type RedisClientOptions, refuseOthers } from './options';
import { Transaction } from './transaction';
import { refuseTheRest } from './unsupported';

type Methods = {
  [Name in keyof typeof COMMANDS]: (...args: Parameters<(typeof COMMANDS)[Name]>) => Promise<Replies[Name]>;
};
type Subscribe = <Binary extends boolean = false>(
  names: Names,
  listener: Listener<Binary extends true ? Buffer : string>,
  binary?: Binary,
) => Promise<void>;
type Unsubscribe = (names?: Names, listener?: Listener<never>, binary?: boolean) => Promise<void>;
type Entry = { id: string; message: Record<string, string> };
type Position = { key: Key; id: string };
type Trim = {
  strategy?: 'MAXLEN' | 'MINID';
  strategyModifier?: '=' | '~';
  threshold: number | string;
  limit?: number;
};

export interface RedisClient extends Methods {}

/** A node-redis client's API, in part, over a native client. */
// biome-ignore lint/suspicious/noUnsafeDeclarationMerging: installCommands supplies the interface's methods.
export class RedisClient extends EventEmitter {
  readonly #options: RedisClientOptions;
  readonly #channels = new Listeners('subscribe');
  readonly #patterns = new Listeners('psubscribe');
  readonly #shards = new Listeners('ssubscribe');
  #native: Client;
  #isOpen = false;

  /** @internal */
  constructor(options: RedisClientOptions) {
    super();
    this.#options = options;
    this.#native = this.#createNative();
  }

  readonly subscribe: Subscribe = (names, listener, binary) =>
    this.#channels.add(this.#native, names, listener, !!binary);
  readonly pSubscribe: Subscribe = (names, listener, binary) =>
    this.#patterns.add(this.#native, names, listener, !!binary);
  readonly sSubscribe: Subscribe = (names, listener, binary) =>
    this.#shards.add(this.#native, names, listener, !!binary);
  readonly unsubscribe: Unsubscribe = (names, listener) => this.#channels.remove(names, listener);
  readonly pUnsubscribe: Unsubscribe = (names, listener) => this.#patterns.remove(names, listener);
  readonly sUnsubscribe: Unsubscribe = (names, listener) => this.#shards.remove(names, listener);

  /** The Pipewatch client behind this one, on the same connections. A `connect` after `close` gives another. */
  get native(): Client {
    return this.#native;
  }

  get options(): RedisClientOptions {
    return this.#options;
  }

  get isOpen(): boolean {
    return this.#isOpen;
  }

  get isReady(): boolean {
    return this.#native.status === 'ready';
  }

  async connect(): Promise<this> {
    if (this.#native.status.startsWith('clos')) this.#native = this.#createNative();
    this.#isOpen = true;
    await this.#native.connect().catch((error: Error) => {
      this.#isOpen = this.#native.status === 'reconnecting';
      throw error;
    });
    return this;
  }

  /** Lets the commands under way finish. */
  close(): Promise<void> {
    return this.#close(undefined);
  }

  async quit(): Promise<string> {
    await this.close();
    return 'OK';
  }

  /** Fails the commands under way. */
  destroy(): void {
    void this.#close(0);
  }

  disconnect(): Promise<void> {
    return this.#close(0);
  }

  duplicate(override: RedisClientOptions = {}): RedisClient {
    return new RedisClient({ ...this.#options, ...override });
  }

  multi(): Transaction {
    return new Transaction(this.#native);
  }

  /** The reply has the shape that RESP2 gives it, apart from what RESP3 nests otherwise. */
  async sendCommand<Reply = unknown>(
    [command, ...args]: readonly Value[],
    options: object = {},
  ): Promise<Reply> {
    refuseOthers('sendCommand()', options);
    return this.#native.call(String(command), args);
  }

  async scan(cursor: Key, options: ScanOptions = {}): Promise<{ cursor: string; keys: string[] }> {
    const [next, keys] = await this.#native.call<[string, string[]]>('SCAN', cursor, scanFilters(options));
    return { cursor: next, keys };
  }

  /** Gives the keys page by page. */
  async *scanIterator(options?: ScanOptions): AsyncGenerator<string[], void, undefined> {
    let cursor = '0';
    do {
      const page = await this.scan(cursor, options);
      cursor = page.cursor;
      yield page.keys;
    } while (cursor !== '0');
  }

  async xAdd(
    key: Key,
    id: string,
    message: Record<string, Value>,
    options: { TRIM?: Trim } = {},
  ): Promise<string> {
    const { TRIM, ...others } = options;
    refuseOthers('xAdd()', others);
    return this.#native.call('XADD', key, TRIM ? trimWords(TRIM) : [], id, Object.entries(message).flat());
  }

  async xRange(
    key: Key,
    start: string,
    end: string,
    { COUNT, ...others }: { COUNT?: number } = {},
  ): Promise<Entry[]> {
    refuseOthers('xRange()', others);
    return entriesOf(await this.#native.call('XRANGE', key, start, end, named({ COUNT })));
  }

  async xRead(
    from: Position | readonly Position[],
    { COUNT, BLOCK, ...others }: { COUNT?: number; BLOCK?: number } = {},
  ): Promise<{ name: string; messages: Entry[] }[] | null> {
    refuseOthers('xRead()', others);
    const streams = [from].flat();
    const [keys, ids] = [streams.map(({ key }) => key), streams.map(({ id }) => id)];
    const reply = await this.#native.call<unknown[] | null>(
      'XREAD',
      named({ COUNT, BLOCK }),
      'STREAMS',
      keys,
      ids,
    );
    if (reply === null) return null;
    // RESP2 gives a pair for each stream, and RESP3 a map.
    const byName = objectOf<RawEntry[]>(Array.isArray(reply[0]) ? reply.flat() : reply);
    return Object.entries(byName).map(([name, entries]) => ({ name, messages: entriesOf(entries) }));
  }

  #close(timeout: number | undefined): Promise<void> {
    this.#isOpen = false;
    for (const listeners of [this.#channels, this.#patterns, this.#shards]) void listeners.remove();
    return this.#native.close({ timeout });
  }

  #createNative(): Client {
    return createClient(nativeOptions(this.#options))
      .on('ready', () => {
        this.#isOpen = true;
        this.emit('connect');
        this.emit('ready');
      })
      .on('disconnect', () => this.emit('reconnecting'))
      .on('error', (error) => this.emit('error', error))
      .on('close', () => this.emit('end'));
  }
}

function trimWords({
  strategy = 'MAXLEN',
  strategyModifier = '=',
  threshold,
  limit,
  ...others
}: Trim): Value[] {
  refuseOthers("xAdd()'s TRIM", others);
  return [strategy, strategyModifier, threshold, ...named({ LIMIT: limit })];
}

type RawEntry = [id: string, fields: string[]];

const entriesOf = (entries: RawEntry[]): Entry[] =>
  entries.map(([id, fields]) => ({ id, message: objectOf(fields) }));

installCommands(RedisClient.prototype, (client, words) => client.native.call(...words));
refuseTheRest(RedisClient.prototype);
