export type Raw = string | Buffer;

export interface Target {
  port: number;
  /** The certificate to trust; set for a TLS server. */
  ca?: string;
  cluster?: boolean;
}

/** A Lua script, registered the way the client's docs recommend. */
export type ScriptCall = (keys: string[], args: string[]) => Promise<unknown>;

/** The writes of an optimistic transaction: each adds an amount to a key. */
export type Adjustments = [key: string, amount: number][];

/** The ways to limit how long a call may take. */
export type Limit = 'client-timeout' | 'view-timeout' | 'call-timeout' | 'call-signal';
/** Milliseconds: long enough never to be reached. */
export const TIME_LIMIT = 5000;

export type CachedReads = Record<'get' | 'hgetall', (key: string) => Promise<unknown>>;

/**
 * One client behind the calls that the workloads make. Replies come in the client's own shape, with nothing
 * chained to the promise; the `...Of` methods pick out of them what a check needs.
 */
export interface Driver {
  /** Any command, for setting up and auditing. */
  raw(...args: Raw[]): Promise<unknown>;
  /** A typed method that takes Redis's arguments as they are, by its lower-case name. */
  method(name: string): (...args: (string | number)[]) => Promise<unknown>;
  get(key: string, binary: boolean): Promise<unknown>;
  /** GET under each kind of limit that the client offers. */
  limitedGets(): Promise<Partial<Record<Limit, (key: string) => Promise<unknown>>>>;
  /** A further connection, for the clients that have the API of ioredis. */
  forBullMq?(): object;
  /** Reads through the client-side cache, with its default settings. */
  cachedReads?(): Promise<CachedReads>;
  set(key: string, value: Raw): Promise<unknown>;
  mget(keys: string[], binary: boolean): Promise<unknown>;
  lrange(key: string, binary: boolean): Promise<unknown>;
  hgetall(key: string, binary: boolean): Promise<unknown>;
  xrange(key: string, binary: boolean): Promise<unknown>;
  setAll(keys: string[], value: string): Promise<unknown>;
  /** SET, INCR and GET in one transaction. */
  multi(key: string, value: string, counter: string): Promise<unknown>;
  script(source: string, keyCount: number): ScriptCall;
  subscribe(channel: string, onMessage: (message: string) => void): Promise<void>;
  /** Handles and acknowledges `count` entries of a stream as a new group. */
  consume(stream: string, group: string, count: number, handle: (lastValue: unknown) => void): Promise<void>;
  /** WATCH, GET, decide, MULTI, EXEC, until it commits. */
  transact(key: string, decide: (value: string | null) => Adjustments): Promise<unknown>;
  /** Replaces a value by a function of it, without losing a concurrent change. */
  update(key: string, change: (old: string | null) => string): Promise<unknown>;

  batchReplyOf(replies: unknown, index: number): unknown;
  hashValueOf(reply: unknown, index: number, field: string): unknown;
  entryValueOf(reply: unknown, index: number, id: string): unknown;
}

export type Connect = (target: Target) => Promise<Driver>;

export const HOST = '127.0.0.1';
/** The field that comes last in each stream entry. */
export const LAST_FIELD = 'note';

export function methodOf(client: object, name: string): (...args: unknown[]) => Promise<unknown> {
  for (let owner: object | null = client; owner !== null; owner = Object.getPrototypeOf(owner)) {
    const found = Object.getOwnPropertyNames(owner).find((key) => key.toLowerCase() === name);
    if (found) return Reflect.get(client, found).bind(client);
  }
  throw new Error(`The client has no method for ${name}.`);
}
