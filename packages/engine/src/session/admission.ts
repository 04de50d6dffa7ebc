import { ReplyError } from '../protocol/reply';
import type { Args, Command } from './command';
import type { Session } from './session';
import type { Denial, User } from './user';

const OUT_OF_MEMORY = new ReplyError("OOM command not allowed when used memory > 'maxmemory'.");

/** ACL DRYRUN names the key or channel. A refusal does not, since the name may be a secret. */
export function explainDenial(user: User, { kind, name }: Denial, naming: boolean): string {
  if (kind === 'command') return `User ${user.name} has no permissions to run the '${name}' command`;
  return naming
    ? `User ${user.name} has no permissions to access the '${name}' ${kind}`
    : `No permissions to access a ${kind}`;
}

function needsMemory({ transaction }: Session, command: Command): boolean {
  if (!transaction) return command.has('denyoom');
  if (command.name === 'exec') return transaction.queue.some(([queued]) => queued.has('denyoom'));
  return !['discard', 'quit', 'reset'].includes(command.name);
}

/** Why a busy script, the client's ACL user or `maxmemory` forbids a request, if any does. */
export function admit(session: Session, command: Command, args: Args): ReplyError | undefined {
  const { gate, meter, config, busy } = session.hub;
  if (busy && busy.session !== session && !command.has('allow_busy')) return busy.refusal;
  // A script acts for the client that runs it.
  const { user } = gate.current ?? session;
  const denial = user?.denial(command, args);
  if (user && denial) return new ReplyError(`NOPERM ${explainDenial(user, denial, false)}`);
  if (meter && needsMemory(session, command) && meter.total() > config.maxmemory) return OUT_OF_MEMORY;
  return undefined;
}
