import type { Filled, RawReplies, Variants } from './reply-types';

export type RedisKey = string | Buffer;
export type RedisValue = string | Buffer | number;
export type Callback<Reply = unknown> = (error?: Error | null, reply?: Reply) => void;

type Plain = RedisValue | bigint | Uint8Array;
type Argument = Plain | readonly Plain[];
/** These commands also take names and values as an object or a Map. */
type ArgumentOf<Name> = Name extends 'hset' | 'hmset' | 'mset' | 'msetnx' ? Plain | object : Argument;

/** Says whether a method sends its command, or adds it to a batch. */
export interface ClientContext {
  type: 'default' | 'pipeline';
}

export type Result<Reply, Context extends ClientContext> = {
  default: Promise<Reply>;
  pipeline: ChainableCommander;
}[Context['type']];

interface CommandMethod<Arg, Reply, Context extends ClientContext> {
  (...args: [...args: Arg[], callback: Callback<Reply>]): Result<Reply, Context>;
  (...args: Arg[]): Result<Reply, Context>;
}

type MethodOf<
  Name extends keyof RawReplies,
  Bytes,
  Context extends ClientContext,
> = (Name extends keyof Variants
  ? (...args: Variants[Name][0]) => Result<Filled<Variants[Name][1], Bytes>, Context>
  : unknown) &
  CommandMethod<ArgumentOf<Name>, Filled<RawReplies[Name], Bytes>, Context>;

type Methods<Context extends ClientContext> = {
  [Name in keyof RawReplies]: MethodOf<Name, string, Context>;
} & {
  [Name in keyof RawReplies as `${Name}Buffer`]: MethodOf<Name, Buffer, Context>;
};

/** Every command as a method. Declare the methods that `defineCommand` adds by augmenting this interface. */
export interface RedisCommander<Context extends ClientContext = { type: 'default' }>
  extends Methods<Context> {
  call: CommandMethod<Argument, unknown, Context>;
  callBuffer: CommandMethod<Argument, unknown, Context>;
}

type Outcomes = [error: Error | null, result: unknown][] | null;

/** A pipeline or a transaction that is being put together. */
export interface ChainableCommander extends Omit<RedisCommander<{ type: 'pipeline' }>, 'exec'> {
  readonly length: number;
  multi(): ChainableCommander;
  exec(callback?: Callback<Outcomes>): Promise<Outcomes>;
}

export interface RedisEvents {
  error: [error: Error];
  reconnecting: [delay: number];
  select: [db: number];
  message: [channel: string, message: string];
  messageBuffer: [channel: Buffer, message: Buffer];
  pmessage: [pattern: string, channel: string, message: string];
  pmessageBuffer: [pattern: string, channel: Buffer, message: Buffer];
  smessage: [channel: string, message: string];
  smessageBuffer: [channel: Buffer, message: Buffer];
  monitor: [time: string, args: string[], source: string, database: string];
}
