import { run } from '../execution/command-executor';
import type { Command } from '../execution/session';
import { Session } from '../execution/session';
import { ReplyError } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { ServerState } from '../state/server-state';

/** A session for commands that the engine gives itself, through `run`. */
export function localSession(server: ServerState<Command>): Session {
  const session = new Session(server, { address: '', localAddress: '', send() {}, resume() {}, close() {} });
  session.canBlock = false;
  return session;
}

/** Runs one such command on database 0, and throws if it fails. */
export function runLocally(server: ServerState<Command>, ...request: string[]): void {
  const args = request as readonly string[] as Args;
  const reply = run(localSession(server), server.commands.full.lookup(args) as Command, args);
  if (reply instanceof ReplyError) throw new Error(`${args[0]} failed: ${reply.message}`);
}
