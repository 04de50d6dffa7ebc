import type { Session } from '../execution/session';
import type { Args, CommandSpec } from '../state/command-spec';
import { redacted } from '../state/stats';
import type { HeldCommand } from './schedule';

/** Commands that set up or end a connection, and that no other connection can notice. */
const PRIVATE =
  /^(?:hello|auth|select|info|multi|discard|quit|command\b.*|client\|(?:set\w+|id|info|tracking|caching))$/;

/** The request's command, if its place in the order matters. Other requests run as they arrive. */
export function commandToHold(session: Session, request: readonly string[]): CommandSpec | undefined {
  const command = session.server.commands.lookup(request);
  if (!command?.accepts(request.length) || PRIVATE.test(command.name)) return undefined;
  return session.transaction && !command.controlsTransaction ? undefined : command;
}

/** @param watched The keys that the connection has named in WATCH, on which its EXEC depends too. */
export function describeCommand(
  session: Session,
  command: CommandSpec,
  request: Args,
  watched: readonly string[],
): Omit<HeldCommand, 'connection' | 'position'> {
  const queue = command.name === 'exec' ? session.transaction?.queue : undefined;
  const parts: [CommandSpec, Args][] = [...(queue ?? []), [command, request]];
  const keys = [...parts.flatMap(([part, args]) => part.keysIn(args)), ...(queue ? watched : [])];
  const requests = parts.map(([part, args]) => redacted(part, args));
  return {
    requests: queue ? [['MULTI'], ...requests] : requests,
    keys,
    writes: parts.some(
      ([part]) => part.writes || (!part.onlyReads && ['scripting', 'pubsub'].includes(part.category)),
    ),
    shape: `${command.name} ${keys[0]?.slice(0, 64).replace(/[\w-]*\d[\w-]*/g, '#') ?? ''}`,
  };
}
