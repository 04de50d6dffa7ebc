/** How CLUSTER SLOTS, SHARDS, NODES and INFO show the slot map. */
import { map, type Reply, record, Verbatim } from '../protocol/reply';
import type { Node } from './node';
import type { Shard } from './shard';
import { SLOT_COUNT, type SlotMap } from './slot-map';

const BUS_PORT_OFFSET = 10_000;

const rangesOf = (slots: SlotMap, shard: Shard): ReturnType<SlotMap['ranges']> =>
  slots.ranges().filter((range) => range.shard === shard);

export function showSlots(slots: SlotMap, { server }: Node): Reply {
  const metadata = server.version.startsWith('6.') ? [] : [map([])];
  return slots
    .ranges()
    .map(({ first, last, shard: { primary } }) => [
      first,
      last,
      ...[primary, ...primary.connectedReplicas].map(({ host, port, id }) => [host, port, id, ...metadata]),
    ]);
}

export const showShards = (slots: SlotMap): Reply =>
  slots.shards.map((shard) =>
    record({
      slots: rangesOf(slots, shard).flatMap(({ first, last }) => [first, last]),
      nodes: shard.nodes.map((node) =>
        record({
          id: node.id,
          [node.engine?.url.startsWith('rediss') ? 'tls-port' : 'port']: node.port,
          ip: node.host,
          endpoint: node.host,
          role: node.primary ? 'replica' : 'master',
          'replication-offset': node.offset,
          health: node.isUp ? 'online' : 'fail',
        }),
      ),
    }),
  );

/** A node's line of CLUSTER NODES. Only its own line shows the slots that it is moving. */
export function describeNode(slots: SlotMap, node: Node, asked: Node): string {
  const { id, host, port, primary, isUp } = node;
  const shard = slots.shardOf(node);
  const flags = [node === asked && 'myself', primary ? 'slave' : 'master', !isUp && 'fail'].filter(Boolean);
  const address = `${host}:${port}@${(port + BUS_PORT_OFFSET) % 65_536}`;
  const pongAt = node === asked ? 0 : asked.server.keyspace.now;
  const words = [
    id,
    address,
    flags.join(),
    primary?.id ?? '-',
    0,
    pongAt,
    shard.epoch,
    isUp ? 'connected' : 'disconnected',
  ];
  if (primary) return words.join(' ');
  for (const { first, last } of rangesOf(slots, shard))
    words.push(first === last ? first : `${first}-${last}`);
  if (node !== asked) return words.join(' ');
  for (const [slot, receiver] of slots.migrating)
    if (slots.ownerOf(slot) === shard) words.push(`[${slot}->-${receiver.primary.id}]`);
  for (const [slot, receiver] of slots.importing)
    if (receiver === shard) words.push(`[${slot}-<-${slots.ownerOf(slot)?.primary.id}]`);
  return words.join(' ');
}

export const showNodes = (slots: SlotMap, asked: Node): Reply =>
  new Verbatim(slots.nodes.map((node) => `${describeNode(slots, node, asked)}\n`).join(''));

export function showInfo(slots: SlotMap, asked: Node): Reply {
  const ranges = slots.ranges();
  const failed = ranges.reduce(
    (sum, { first, last, shard }) => sum + (shard.primary.isUp ? 0 : last - first + 1),
    0,
  );
  const fields = Object.entries({
    state: slots.assignedSlots === SLOT_COUNT ? 'ok' : 'fail',
    slots_assigned: slots.assignedSlots,
    slots_ok: slots.assignedSlots - failed,
    slots_pfail: 0,
    slots_fail: failed,
    known_nodes: slots.nodes.length,
    size: new Set(ranges.map(({ shard }) => shard)).size,
    current_epoch: Math.max(...slots.shards.map(({ epoch }) => epoch)),
    my_epoch: slots.shardOf(asked).epoch,
  });
  return new Verbatim(fields.map(([name, value]) => `cluster_${name}:${value}\r\n`).join(''));
}
