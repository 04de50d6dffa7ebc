import { type Call, type Command, PLAIN, query, takes, write } from '../commands/command';
import { asIs } from '../commands/readers';
import { declarationOf } from '../commands/table';
import { keyless, type Traits } from '../commands/traits';
import { ReplyError } from '../errors';
import type { Argument, Reply } from '../resp/types';
import { CommandRequest } from './command-request';
import { MultiRequest } from './multi-request';
import type { Request } from './request';

/** Anything that takes requests: a connection, an endpoint or a router. */
export interface Sender {
  send(request: Request): void;
}

export const ignore = (): void => {};

const traitsOf = (word: string): Traits => declarationOf(word)?.traits ?? keyless;

/** A command that the client sends for its own purposes and that is safe to send twice. */
export const ownQuery = (word: string): Command => query(word, takes(), asIs(), traitsOf(word));
export const ownWrite = (word: string, traits?: Traits): Command =>
  write(word, takes(), asIs(), { ...traitsOf(word), ...traits });

export const PING = ownQuery('PING');
export const HELLO = ownQuery('HELLO');
export const CLIENT = ownQuery('CLIENT');

/** Sends one of the client's own commands: no prefix, no timeout, no tracing. */
export function ask(sender: Sender, command: Command, args: readonly Argument[] = []): Promise<Reply> {
  return new Promise((resolve, reject) =>
    sender.send(new CommandRequest(command, args, PLAIN, resolve, reject)),
  );
}

class TiedRequest extends CommandRequest {
  override get isTiedToConnection(): boolean {
    return true;
  }
}

/** Like `ask`, for a command that fails with its connection and is not resent on the next connection. */
export function askHere(
  connection: Sender,
  command: Command,
  args: readonly Argument[] = [],
): Promise<Reply> {
  return new Promise((resolve, reject) =>
    connection.send(new TiedRequest(command, args, PLAIN, resolve, reject)),
  );
}

/** A `catch` handler that lets the server's own errors pass as results. */
export function keepReplyError(error: unknown): ReplyError {
  if (error instanceof ReplyError) return error;
  throw error;
}

/** One of the client's own commands, for a transaction. */
export function ownCall(command: Command, args: readonly Argument[]): Call {
  return { command, args, settings: PLAIN };
}

/** Like `ask`, for a transaction. */
export function askTogether(sender: Sender, calls: Call[]): Promise<Reply[]> {
  return new Promise((resolve, reject) => sender.send(new MultiRequest(calls, PLAIN, resolve, reject)));
}

/** Like `ask`, where the reply does not matter. */
export function tell(
  sender: Sender,
  command: Command,
  args: readonly Argument[] = [],
  onError: (error: Error) => void = ignore,
): void {
  sender.send(new CommandRequest(command, args, PLAIN, ignore, onError));
}

/** The value after `name` in a flat list of names and values. */
export function fieldOf(list: unknown, name: string): Reply | undefined {
  if (!Array.isArray(list)) return undefined;
  for (let at = 0; at < list.length; at += 2) if (list[at] === name) return list[at + 1];
  return undefined;
}
