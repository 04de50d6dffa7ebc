import { fail } from '../commands/arguments';
import { command, container, NO_KEYS } from '../commands/define';
import type { Command } from '../execution/session';
import { map, NULL_ARRAY, OK, type Reply, ReplyError, Status } from '../protocol/reply';
import { ALL_COMMANDS } from '../server/engine';
import type { Node } from './node';
import { override } from './replication-commands';
import type { Shard } from './shard';

/** What all the sentinels of a set-up know. */
export interface Monitored {
  /** The primary's name, as a latin1 string. */
  readonly name: string;
  readonly shard: Shard;
  readonly sentinels: readonly Node[];
  failOver(successor: Node): void;
}

const SHARED_COMMANDS = /^(?:acl|auth|client|command|hello|info|ping|p?(?:un)?subscribe|quit|shutdown)$/;

const quorumOf = ({ sentinels }: Monitored): number => Math.floor(sentinels.length / 2) + 1;

function describe(node: Node, name: string, kind: string, more: Record<string, string | number>): Reply {
  const down = kind === 'master' ? 's_down,o_down' : 's_down';
  const flags = node.isUp ? kind : `${down},${kind},disconnected`;
  const fields = { name, ip: node.host, port: node.port, runid: node.server.runId, flags, ...more };
  return map(Object.entries(fields).flat().map(String));
}

function describePrimary(monitored: Monitored): Reply {
  const { name, shard, sentinels } = monitored;
  return describe(shard.primary, name, 'master', {
    'role-reported': 'master',
    'config-epoch': shard.epoch,
    'num-slaves': shard.replicas.length,
    'num-other-sentinels': sentinels.length - 1,
    quorum: quorumOf(monitored),
  });
}

const describeReplicas = ({ shard }: Monitored): Reply =>
  shard.replicas.map((node) =>
    describe(node, node.address, 'slave', {
      'role-reported': node.primary ? 'slave' : 'master',
      'master-link-status': node.primary?.isUp ? 'ok' : 'err',
      'master-host': node.primary?.host ?? '?',
      'master-port': node.primary?.port ?? 0,
      'slave-priority': node.server.config['replica-priority'],
      'slave-repl-offset': node.offset,
    }),
  );

function checkQuorum(monitored: Monitored): Reply {
  const usable = monitored.sentinels.filter((node) => node.isUp).length;
  if (usable >= quorumOf(monitored))
    return new Status(`OK ${usable} usable Sentinels. Quorum and failover authorization can be reached`);
  throw new ReplyError(
    `NOQUORUM ${usable} usable Sentinels. Not enough available Sentinels to reach the specified quorum for this master`,
  );
}

function failOver(monitored: Monitored): Reply {
  const { bestReplica } = monitored.shard;
  if (!bestReplica) throw new ReplyError('NOGOODSLAVE No suitable replica to promote');
  monitored.failOver(bestReplica);
  return OK;
}

export function sentinelCommands(monitored: Monitored, self: Node): Command[] {
  const aboutPrimary = (name: string, answer: (monitored: Monitored) => Reply): Command =>
    command(`sentinel|${name}`, 3, 'admin', NO_KEYS, (_, args) =>
      args[2] === monitored.name ? answer(monitored) : fail('No such master with that name'),
    );
  return [
    ...ALL_COMMANDS.commands.filter(({ name }) => SHARED_COMMANDS.test(name)),
    override('role', () => () => ['sentinel', [monitored.name]]),
    container('sentinel', [
      command('sentinel|masters', 2, 'admin', NO_KEYS, () => [describePrimary(monitored)]),
      command('sentinel|myid', 2, 'admin', NO_KEYS, ({ server }) => server.runId),
      command('sentinel|get-master-addr-by-name', 3, 'admin', NO_KEYS, (_, args) => {
        const { host, port } = monitored.shard.primary;
        return args[2] === monitored.name ? [host, String(port)] : NULL_ARRAY;
      }),
      aboutPrimary('master', describePrimary),
      aboutPrimary('replicas', describeReplicas),
      aboutPrimary('slaves', describeReplicas),
      aboutPrimary('sentinels', ({ sentinels }) =>
        sentinels
          .filter((node) => node !== self)
          .map((node) => describe(node, node.server.runId, 'sentinel', {})),
      ),
      aboutPrimary('ckquorum', checkQuorum),
      aboutPrimary('failover', failOver),
    ]),
  ];
}
