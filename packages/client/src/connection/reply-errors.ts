import type { Call } from '../commands/command';
import type { ReplyError } from '../errors';

/** Errors that come before a script has written. Any other error may have come after some of its writes. */
const BEFORE_A_SCRIPT_STARTS = new RegExp(
  [
    '^(NOSCRIPT No matching|MOVED \\d|ASK \\d|TRYAGAIN Multiple|CLUSTERDOWN |CROSSSLOT |LOADING |NOAUTH )',
    '^BUSY \\w+ is busy',
    "^NOPERM .*('(eval|evalsha|fcall)' command|access (a key|one of the keys))(?!.*script)",
    '^ERR (Error compiling script|Function not found|Number of keys|unknown command|wrong number of arg)',
    // A replica stops a script at its first write.
    "READONLY (You can't write|Can not run script)",
  ].join('|'),
);

/** Adds to the server's error what only the command can tell. */
export function attribute(error: ReplyError, { command }: Call): ReplyError {
  error.command = command.name;
  if (command.traits.runsScript && !BEFORE_A_SCRIPT_STARTS.test(error.message)) {
    error.applied = 'unknown';
  }
  return error;
}
