import type { Argument } from '../resp/types';
import type { Call, Command } from './command';

/**
 * Where the keys are among `args`; undefined for a command whose keys are not known, such as a module's.
 * A sharded channel counts as a key, since it chooses the cluster slot.
 */
export function keyPositions(command: Command, args: readonly Argument[]): readonly number[] | undefined {
  return command.findKeys?.(args);
}

export function keysOf({ command, args }: Call): Argument[] | undefined {
  const positions = keyPositions(command, args);
  if (positions?.length === 1) return [args[positions[0] as number] as Argument];
  return positions?.map((at) => args[at] as Argument);
}
