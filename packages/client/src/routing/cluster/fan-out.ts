import type { Call } from '../../commands/command';
import { UsageError } from '../../errors';
import { crossSlot, MANY_SLOTS, slotOfCall } from './slots';

/** Why a command whose keys do not name one slot cannot be sent; undefined if it can. */
export function routingErrorOf({ command }: Call, slot: number): UsageError | undefined {
  if (slot === MANY_SLOTS) return command.traits.splitBySlot ? undefined : crossSlot(command.name);
  if (!command.hasCursor) return undefined;
  return new UsageError(`A ${command.name} cursor belongs to one node. On a cluster, use scanIterator().`);
}

function concernsEveryNode(call: Call): boolean {
  return call.command.broadcast !== undefined || (call.command.hasCursor && slotOfCall(call) < 0);
}

/** Why these commands cannot run together on one node, apart from their slots. */
export function errorInBlock(calls: readonly Call[]): UsageError | undefined {
  const wide = calls.find(concernsEveryNode);
  return (
    wide &&
    new UsageError(
      `${wide.command.name} concerns every node of a cluster, but a transaction runs on one. Send it by itself.`,
    )
  );
}
