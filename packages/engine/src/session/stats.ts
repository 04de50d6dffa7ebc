import type { ReplyError } from '../protocol/reply';
import type { Command } from './command';

export interface CommandStats {
  calls: number;
  rejected: number;
  failed: number;
}

/** Scripts can invent error codes, so their number is capped. */
const MAX_ERROR_CODES = 128;

/** The counters behind INFO. */
export class Stats {
  readonly commands = new Map<Command, CommandStats>();
  readonly errors = new Map<string, number>();
  connections = 0;
  rejectedConnections = 0;
  errorReplies = 0;

  of(command: Command): CommandStats {
    let stats = this.commands.get(command);
    if (!stats) {
      stats = { calls: 0, rejected: 0, failed: 0 };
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
