import { Command, takes } from '../../commands/command';
import { type Broadcast, type Merge, sum } from '../../commands/merges';
import { asIs } from '../../commands/readers';
import type { CommandRequest } from '../../connection/command-request';
import { BatchError, OutcomeUnknownError, type PipewatchError, ReplyError } from '../../errors';
import { slotOf } from '../../key-slot';
import type { Argument, Reply } from '../../resp/types';
import { SplitRequest } from './split-request';

const unshapedCommands = new WeakMap<Command, Command>();

function unshaped(command: Command): Command {
  const twin =
    unshapedCommands.get(command) ??
    new Command(command.access, command.name, takes(), asIs(), command.traits);
  unshapedCommands.set(command, twin);
  return twin;
}

/** What to say of a command when some of its parts failed. */
function failureOf({ name, access }: Command, results: unknown[], unit: string): Error | undefined {
  const failures = results.filter((result) => result instanceof Error) as PipewatchError[];
  const [cause] = failures;
  if (cause === undefined || access !== 'write') return cause;
  const lost = failures.find((failure) => failure instanceof OutcomeUnknownError);
  if (lost) return new OutcomeUnknownError(`Part of ${name}`, lost.cause as Error);
  if (failures.length === results.length) return cause;
  const message = `${name} failed on ${failures.length} of ${results.length} ${unit}, and was applied on the others`;
  return new BatchError(`${message}: ${cause.message}`, 'partly', results, cause);
}

/** The same command once for each list of arguments. The replies are merged before they are shaped. */
function commandParts(
  whole: CommandRequest,
  argLists: (readonly Argument[])[],
  unit: string,
  { merge, idleCode }: Broadcast,
): CommandRequest[] {
  const parts = new SplitRequest(whole, argLists.length, (all) => {
    const telling = all.filter((result) => !(result instanceof ReplyError && result.code === idleCode));
    const results = telling.length > 0 ? telling : all;
    const failure = failureOf(whole.command, results, unit);
    if (failure !== undefined) return whole.reject(failure);
    whole.takeReply(merge(results as Reply[]));
    whole.complete();
  });
  const command = unshaped(whole.command);
  return argLists.map((args, position) => parts.single({ command, args }, position));
}

export function copiesOf(whole: CommandRequest, count: number, broadcast: Broadcast): CommandRequest[] {
  return commandParts(whole, new Array(count).fill(whole.args), 'nodes', broadcast);
}

/** The keys of each slot, and how to put the lists of values for those groups in the order of `keys`. */
export function keysBySlot(keys: readonly Argument[]): { groups: Argument[][]; inOrder: Merge } {
  const positionsBySlot = new Map<number, number[]>();
  keys.forEach((key, position) => {
    const slot = slotOf(key);
    if (!positionsBySlot.get(slot)?.push(position)) positionsBySlot.set(slot, [position]);
  });
  const groups = [...positionsBySlot.values()];
  const inOrder: Merge = (replies) => {
    const values = new Array<Reply>(keys.length);
    groups.forEach((positions, group) => {
      positions.forEach((position, i) => {
        values[position] = (replies[group] as Reply[])[i] as Reply;
      });
    });
    return values;
  };
  return { groups: groups.map((positions) => positions.map((at) => keys[at] as Argument)), inOrder };
}

export function partsBySlot(whole: CommandRequest): CommandRequest[] {
  const { groups, inOrder } = keysBySlot(whole.args);
  return commandParts(whole, groups, 'slots', {
    merge: whole.command.traits.splitBySlot === 'sum' ? sum : inOrder,
  });
}
