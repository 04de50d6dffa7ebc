import { performance } from 'node:perf_hooks';
import type { ReplyError } from '../protocol/reply';
import type { Args, CommandSpec } from './command-spec';

export interface CommandStats {
  calls: number;
  microseconds: number;
  rejected: number;
  failed: number;
}

/** Scripts can invent error codes, so their number is capped. */
const MAX_ERROR_CODES = 128;

/** Real time in milliseconds, whatever the engine's clock or a test's fake timers say. */
export const stopwatch: () => number = performance.now.bind(performance);

/** Whether an argument is a password, or the user name that goes with a password. */
function isSecret(name: string, args: Args, i: number): boolean {
  const follows = (word: string, distance: number, firstOption: number): boolean =>
    i - distance >= firstOption && args[i - distance]?.toLowerCase() === word;
  if (name === 'auth') return i > 0;
  if (name === 'hello') return follows('auth', 1, 1) || follows('auth', 2, 1);
  if (name === 'migrate') return follows('auth', 1, 6) || follows('auth2', 1, 6) || follows('auth2', 2, 6);
  if (name === 'config|set') return i % 2 === 1 && /(?:pass|auth)$/i.test(args[i - 1] as string);
  return i > 1 && /^acl\|(?:set|get|del)user$/.test(name);
}

/** A request as logs may show it: without its passwords. */
export const redacted = ({ name }: CommandSpec, args: Args): readonly string[] =>
  args.map((arg, i) => (isSecret(name, args, i) ? '(redacted)' : arg));

/** The counters behind INFO. */
export class Stats {
  readonly commands = new Map<CommandSpec, CommandStats>();
  readonly errors = new Map<string, number>();
  connections = 0;
  rejectedConnections = 0;
  errorReplies = 0;

  of(command: CommandSpec): CommandStats {
    let stats = this.commands.get(command);
    if (!stats) {
      stats = { calls: 0, microseconds: 0, rejected: 0, failed: 0 };
      this.commands.set(command, stats);
    }
    return stats;
  }

  countError({ message }: ReplyError): void {
    this.errorReplies++;
    const code = message.split(' ', 1)[0] as string;
    const count = this.errors.get(code);
    if (count || this.errors.size < MAX_ERROR_CODES) this.errors.set(code, (count ?? 0) + 1);
  }
}
