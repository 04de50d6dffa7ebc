import { fail, toKeyword } from '../commands/arguments';
import { command, NO_KEYS } from '../commands/define';
import type { Command } from '../execution/session';
import { NO_REPLY, SYNTAX_ERROR } from '../protocol/reply';
import type { ServerState } from '../state/server-state';

/** What SHUTDOWN does to each server that is on a port. */
export const closers: WeakMap<ServerState, () => unknown> = new WeakMap();

/** SAVE and NOSAVE change nothing: with a folder every write is in the file already. */
export const shutdownCommand: Command = command(
  'shutdown',
  -1,
  'admin noscript loading stale no_multi allow_busy',
  NO_KEYS,
  (session, args) => {
    const { server } = session;
    const flags = new Set(
      args.slice(1).map((arg) => toKeyword(arg, 'nosave', 'save', 'now', 'force', 'abort')),
    );
    if ((flags.has('abort') && flags.size > 1) || (flags.has('save') && flags.has('nosave')))
      throw SYNTAX_ERROR;
    if (flags.has('abort')) fail('No shutdown in progress.');
    session.closeAfterReply = true;
    // In a microtask, so that the server closes after this command has ended.
    void Promise.resolve().then(closers.get(server));
    return NO_REPLY;
  },
);
