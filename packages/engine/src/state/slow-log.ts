import Denque from 'denque';
import type { Reply } from '../protocol/reply';
import type { Client } from './client';

const MAX_ARGUMENTS = 32;
const MAX_ARGUMENT_BYTES = 128;

function abridge(args: readonly string[]): string[] {
  const shown = args.slice(0, args.length > MAX_ARGUMENTS ? MAX_ARGUMENTS - 1 : undefined).map((arg) => {
    if (arg.length <= MAX_ARGUMENT_BYTES) return arg;
    // Copied, because a slice would keep the whole value alive.
    const head = Buffer.from(arg.slice(0, MAX_ARGUMENT_BYTES), 'latin1').toString('latin1');
    return `${head}... (${arg.length - MAX_ARGUMENT_BYTES} more bytes)`;
  });
  if (shown.length < args.length) shown.push(`... (${args.length - shown.length} more arguments)`);
  return shown;
}

export class SlowLog {
  /** Newest first, as SLOWLOG GET shows them. */
  readonly entries = new Denque<Reply>();
  #nextId = 0;

  add({ server, now, peer, name }: Client, args: readonly string[], microseconds: number): void {
    const seconds = Math.floor(now / 1000);
    this.entries.unshift([
      this.#nextId++,
      seconds,
      Math.round(microseconds),
      abridge(args),
      peer.address,
      name,
    ]);
    while (this.entries.length > server.config['slowlog-max-len']) this.entries.pop();
  }
}
