import type { Call } from '../commands/command';
import type { ReplyError } from '../errors';

const SCRIPT_RUNNERS = new Set(['eval', 'evalsha', 'fcall']);

/** Anything else from a script may have come after some of its writes. */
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

/** Adds to a refusal what only the command can tell. */
export function attribute(refusal: ReplyError, { command }: Call): ReplyError {
  refusal.command = command.name;
  if (SCRIPT_RUNNERS.has(command.id) && !BEFORE_A_SCRIPT_STARTS.test(refusal.message)) {
    refusal.applied = 'unknown';
  }
  return refusal;
}

/** The server cannot serve this now, but a fresh connection to its address soon may. */
export function callsForReconnect({ code, applied }: ReplyError): boolean {
  return applied === 'no' && (code === 'READONLY' || code === 'LOADING');
}
