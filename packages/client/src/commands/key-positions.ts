import { isUtf8 } from 'node:buffer';
import type { Argument } from '../resp/types';
import type { Call, Command } from './command';

/** Where the keys are among `args`; undefined for a command whose keys are not known. */
export function keyPositions(command: Command, args: readonly Argument[]): readonly number[] | undefined {
  return command.findKeys?.(args);
}

export function keysOf({ command, args }: Call): Argument[] | undefined {
  const positions = keyPositions(command, args);
  if (positions?.length === 1) return [args[positions[0] as number] as Argument];
  return positions?.map((at) => args[at] as Argument);
}

/** The same for a key given as text and as bytes. Text is sent without lone surrogates, so one can mark bytes. */
export function keyId(key: Argument): string {
  if (typeof key === 'string') return key.toWellFormed();
  return isUtf8(key) ? Buffer.from(key).toString() : `\ud800${Buffer.from(key).toString('latin1')}`;
}

/** True for FLUSHDB, a script without keys and the like. */
export function mayWriteAnyKey(call: Call): boolean {
  return call.command.access === 'write' && !call.command.publishes && !keysOf(call)?.length;
}
