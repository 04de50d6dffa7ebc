import { createRequire } from 'node:module';
import { Redis } from 'ioredis';
import type { Plain } from '../support/raw-connection';

type Methods = Record<string, ((...args: unknown[]) => unknown) | undefined>;
type Outcome = [Error | null, unknown];

// The mock ships no types.
const require = createRequire(import.meta.url);
const RedisMock: typeof Redis = require('ioredis-mock');
export const MOCK_VERSION: string = require('ioredis-mock/package.json').version;

/** ioredis buffers a transaction, so its caller sees no reply to a queued command. */
export const UNSEEN: unique symbol = Symbol('unseen');

/** Undoes what ioredis does to replies: HGETALL's object, and errors as `Error`s. */
function toPlain(value: unknown): Plain {
  if (value instanceof Error) return { error: value.message };
  if (Array.isArray(value)) return value.map(toPlain);
  if (Buffer.isBuffer(value)) return value.toString();
  if (typeof value === 'object' && value !== null) return Object.entries(value).flat().map(toPlain);
  return (value ?? null) as Plain;
}

function invoke(target: unknown, [name = '', ...args]: string[]): unknown {
  const methods = target as Methods;
  const method = methods[name.toLowerCase()];
  if (method) return method.apply(target, args);
  if (!methods.call) throw new Error(`No method for ${name}`);
  return methods.call(name, ...args);
}

/**
 * Sends requests as an application would: by ioredis's methods, and a transaction by `multi()...exec()`.
 * The same code drives ioredis and its mock, so ioredis on real Redis shows whether the adapter is fair.
 */
export class IoredisAdapter {
  #queue: string[][] | undefined;

  private constructor(readonly redis: Redis) {}

  static connect(port: number): IoredisAdapter {
    return new IoredisAdapter(new Redis({ host: '127.0.0.1', port }));
  }

  /** Mocks with the same `server` share their data. They open no socket. */
  static mock(server: number): IoredisAdapter {
    return new IoredisAdapter(new RedisMock({ host: '127.0.0.1', port: server }));
  }

  async call(request: string[]): Promise<Plain | typeof UNSEEN> {
    try {
      const reply = await this.#send(request);
      return reply === UNSEEN ? reply : toPlain(reply);
    } catch (thrown) {
      return { error: String(thrown) };
    }
  }

  close(): void {
    this.redis.disconnect();
  }

  async #send(request: string[]): Promise<unknown> {
    const name = (request[0] as string).toUpperCase();
    const queue = this.#queue;
    if (!queue) {
      if (name !== 'MULTI' || request.length > 1) return invoke(this.redis, request);
      this.#queue = [];
      return 'OK';
    }
    // A server refuses these two without harm to the transaction, and ioredis has no way to send them.
    if (name === 'MULTI' || name === 'WATCH') return UNSEEN;
    if (name !== 'EXEC' && name !== 'DISCARD' && name !== 'RESET') return queue.push(request) && UNSEEN;
    this.#queue = undefined;
    if (name === 'RESET') return invoke(this.redis, request);
    if (name === 'DISCARD') return this.redis.unwatch();
    const transaction = this.redis.multi();
    for (const queued of queue) invoke(transaction, queued);
    const outcomes = (await transaction.exec()) as Outcome[] | null;
    return outcomes?.map(([error, reply]) => error ?? reply);
  }
}
