import { ReplyError } from '../protocol/reply';
import type { Args, Command } from '../session/command';
import type { Hub } from '../session/hub';
import { Session } from '../session/session';

/** A session for commands that the engine gives itself, through `gate.replay`. */
export function localSession(hub: Hub): Session {
  const session = new Session(hub, { address: '', localAddress: '', send() {}, resume() {}, close() {} });
  session.canBlock = false;
  return session;
}

/** Runs one such command, and throws if it fails. */
export function runLocally(hub: Hub, ...request: string[]): void {
  const args = request as readonly string[] as Args;
  const reply = hub.gate.replay(localSession(hub), hub.commands.lookup(args) as Command, args);
  if (reply instanceof ReplyError) throw new Error(`${args[0]} failed: ${reply.message}`);
}
