import { ReplyError } from '../../index';
import { type CallSettings, type Decoding, objectOf, PLAIN } from '../../internals';
import { reworded } from '../errors';
import type { RedisOptions } from '../options';
import type { MethodCall } from './arguments';

export type ReplyTransformer = (reply: unknown) => unknown;

/** The outcome of one command of a batch. */
export type Outcome = [error: Error | null, result?: unknown];

export const replyTransformers = new Map<string, ReplyTransformer>([
  ['hgetall', (reply) => (Array.isArray(reply) ? objectOf(reply) : reply)],
]);

const flatPairs = (items: unknown[]): unknown[] => (items.some(Array.isArray) ? items.flat() : items);

function pairsOfStreams(items: unknown[]): unknown[] {
  if (Array.isArray(items[0])) return items;
  return Array.from({ length: items.length / 2 }, (_, pair) => items.slice(2 * pair, 2 * pair + 2));
}

const each = (ids: string, reshape: typeof flatPairs): [string, typeof flatPairs][] =>
  ids.split(' ').map((id) => [id, reshape]);

/** For the replies that RESP3 nests otherwise than RESP2. */
const RESP2_SHAPES = new Map([
  ...each('zrange zrangebyscore zrevrange zrevrangebyscore zdiff zinter zunion', flatPairs),
  ...each('zpopmin zpopmax zrandmember hrandfield vsim', flatPairs),
  ...each('xread xreadgroup', pairsOfStreams),
]);

/** Turns what the core decodes into what an ioredis instance with the same options gives. */
export class ReplyFormat {
  /** For calls whose replies are text, and for those with Buffers. */
  readonly text: CallSettings;
  readonly binary: CallSettings;
  readonly #isResp3: boolean;
  readonly #stringNumbers: boolean;

  constructor(options: RedisOptions, readFrom: CallSettings['readFrom']) {
    const timeout = options.pipewatch?.timeout ?? (options.commandTimeout || undefined);
    const settings = (decoding: Decoding): CallSettings => ({ ...PLAIN, timeout, readFrom, decoding });
    this.#isResp3 = options.replyMapping === 'resp3';
    this.#stringNumbers = Boolean(options.stringNumbers);
    this.text = settings(this.#isResp3 ? 'resp3 text' : 'text');
    this.binary = settings(this.#isResp3 ? 'resp3 bytes' : 'bytes');
  }

  /** Throws what a transformer throws. */
  result({ method }: MethodCall, reply: unknown): unknown {
    let result = this.value(reply, method.isBinary);
    if (Array.isArray(result) && !this.#isResp3) result = RESP2_SHAPES.get(method.id)?.(result) ?? result;
    const transform = replyTransformers.get(method.name);
    return transform === undefined ? result : transform(result);
  }

  outcome(call: MethodCall, reply: unknown): Outcome {
    if (reply instanceof Error) return [errorOf(call, reply)];
    try {
      return [null, this.result(call, reply)];
    } catch (error) {
      return [error as Error];
    }
  }

  /** Converts in place. Even a status such as OK is a Buffer for a binary method. */
  value(reply: unknown, isBinary: boolean): unknown {
    if (typeof reply === 'string') return isBinary ? Buffer.from(reply) : reply;
    if (typeof reply === 'number' || typeof reply === 'bigint')
      return this.#stringNumbers ? `${reply}` : Number(reply);
    if (typeof reply !== 'object' || reply === null || reply instanceof Error) return reply;
    if (Array.isArray(reply)) {
      for (let at = 0; at < reply.length; at++) {
        if (isBinary || typeof reply[at] !== 'string') reply[at] = this.value(reply[at], isBinary);
      }
      return reply;
    }
    if (Buffer.isBuffer(reply)) return isBinary ? reply : reply.toString();
    return Object.fromEntries(
      Object.entries(reply).map(([name, item]) => [name, this.value(item, isBinary)]),
    );
  }
}

export function errorOf({ method, command, args }: MethodCall, error: Error): Error {
  if (!(error instanceof ReplyError)) return reworded(error);
  // A batch's calls may be as they were before the core looked their subcommands up.
  const mayHoldPassword =
    command.traits.hasSecrets || command.completeWith !== undefined || method.id === 'sentinel';
  return Object.assign(error, { command: { name: method.name, args: mayHoldPassword ? [] : args } });
}
