import { exists, getKeyIndexes } from '@ioredis/commands';
import type { Argument } from '../resp/types';
import type { Call, Command } from './command';

/** Where the keys are among `args`; undefined for a command that the table lacks, such as a module's. */
export function keyPositions(command: Command, args: readonly Argument[]): number[] | undefined {
  if (!exists(command.id)) return undefined;
  const positions = getKeyIndexes(command.id, args as (string | Buffer)[]);
  // The table trusts the argument count; a call that is too short is the server's to refuse.
  const last = positions[positions.length - 1];
  return last !== undefined && last >= args.length ? positions.filter((at) => at < args.length) : positions;
}

export function keysOf({ command, args }: Call): Argument[] | undefined {
  return keyPositions(command, args)?.map((at) => args[at] as Argument);
}
