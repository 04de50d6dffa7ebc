import { fail, subcommandError, toInteger, toKeyword, toRange } from '../commands/arguments';
import { command, container, NO_KEYS } from '../commands/define';
import type { Command } from '../execution/session';
import { OK, type Reply } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { handOver } from './cluster-router';
import { describeNode, showInfo, showNodes, showShards, showSlots } from './cluster-views';
import type { Node } from './node';
import type { Shard } from './shard';
import { keysInSlot, SLOT_COUNT, type SlotMap, slotOf } from './slot-map';

const READS = 'loading stale';
const CHANGES = 'admin stale no_async_loading';

const toSlot = (text: string, message = 'Invalid or out of range slot'): number =>
  toRange(text, 0, SLOT_COUNT - 1, message);

const nodeWithId = (slots: SlotMap, id: string, message = `Unknown node ${id}`): Node =>
  slots.nodes.find((node) => node.id === id) ?? fail(message);

function setSlot(slots: SlotMap, node: Node, args: Args): Reply {
  if (node.primary) fail('Please use SETSLOT only with masters.');
  const [slot, action, shard] = [toSlot(args[2]), args[3].toLowerCase(), slots.shardOf(node)];
  const isMine = slots.ownerOf(slot) === shard;
  if (args.length !== (action === 'stable' ? 4 : 5) || !/^(?:stable|migrating|importing|node)$/.test(action))
    fail('Invalid CLUSTER SETSLOT action or number of arguments. Try CLUSTER HELP');
  if (action === 'stable') {
    if (isMine) slots.migrating.delete(slot);
    if (slots.importing.get(slot) === shard) slots.importing.delete(slot);
    return OK;
  }
  if (action === 'migrating' && !isMine) fail(`I'm not the owner of hash slot ${slot}`);
  if (action === 'importing' && isMine) fail(`I'm already the owner of hash slot ${slot}`);
  const other = nodeWithId(
    slots,
    args[4],
    action === 'node' ? undefined : `I don't know about node ${args[4]}`,
  );
  if (other.primary) fail('Target node is not a master');
  if (action === 'migrating') slots.migrating.set(slot, slots.shardOf(other));
  else if (action === 'importing') slots.importing.set(slot, shard);
  else if (isMine && other !== node && keysInSlot(node, slot).length > 0)
    fail(`Can't assign hashslot ${slot} to a different node while I still hold keys for this hash slot.`);
  else handOver(slots, slot, slots.shardOf(other));
  return OK;
}

/** Without FORCE or TAKEOVER the replica first catches up, so that nothing is lost. */
function failOver(slots: SlotMap, node: Node, args: Args): Reply {
  if (args.length > 3) throw subcommandError(args);
  const isForced = args.length === 3 && toKeyword(args[2], 'force', 'takeover');
  if (!node.primary) return fail('You should send CLUSTER FAILOVER to a replica');
  if (!isForced && !node.primary.isUp) fail('Master is down or failed, please use CLUSTER FAILOVER FORCE');
  if (!isForced) node.releaseReplication();
  slots.shardOf(node).failOver(node);
  return OK;
}

/** ADDSLOTS, or without a shard DELSLOTS. A real cluster needs DELSLOTS on every node, so a repeat is no error. */
function assignSlots(slots: SlotMap, args: Args, shard: Shard | undefined): Reply {
  const given = args.slice(2).map((text) => toSlot(text));
  for (const slot of given) {
    if (shard && slots.ownerOf(slot)) fail(`Slot ${slot} is already busy`);
  }
  for (const slot of given) slots.assign(slot, shard);
  return OK;
}

export function clusterCommand(slots: SlotMap, node: Node): Command {
  const subcommand = (name: string, arity: number, flags: string, run: (args: Args) => Reply): Command =>
    command(`cluster|${name}`, arity, flags, NO_KEYS, (_, args) => run(args));
  const replicasOf = (args: Args): Reply => {
    const primary = nodeWithId(slots, args[2]);
    if (primary.primary) fail('The specified node is not a master');
    return [...primary.replicas].map((replica) => describeNode(slots, replica, node));
  };
  return container('cluster', [
    subcommand('slots', 2, READS, () => showSlots(slots, node)),
    subcommand('shards', 2, READS, () => showShards(slots)),
    subcommand('nodes', 2, READS, () => showNodes(slots, node)),
    subcommand('info', 2, READS, () => showInfo(slots, node)),
    subcommand('myid', 2, READS, () => node.id),
    subcommand('myshardid', 2, READS, () => slots.shardOf(node).id),
    subcommand('keyslot', 3, READS, (args) => slotOf(args[2])),
    subcommand('replicas', 3, `admin ${READS}`, replicasOf),
    subcommand('slaves', 3, `admin ${READS}`, replicasOf),
    subcommand('countkeysinslot', 3, 'stale', (args) => {
      toInteger(args[2]);
      return keysInSlot(node, toSlot(args[2], 'Invalid slot')).length;
    }),
    subcommand('getkeysinslot', 4, 'stale', (args) => {
      const [slot, count] = [toInteger(args[2]), toInteger(args[3])];
      if (slot < 0 || slot >= SLOT_COUNT || count < 0) fail('Invalid slot or number of keys');
      return keysInSlot(node, slot).slice(0, count);
    }),
    subcommand('setslot', -4, CHANGES, (args) => setSlot(slots, node, args)),
    subcommand('failover', -2, CHANGES, (args) => failOver(slots, node, args)),
    subcommand('addslots', -3, CHANGES, (args) => assignSlots(slots, args, slots.shardOf(node))),
    subcommand('delslots', -3, CHANGES, (args) => assignSlots(slots, args, undefined)),
  ]);
}
