import { fail, toInteger, toTimeoutInMs } from '../commands/arguments';
import { command, container, NO_KEYS } from '../commands/define';
import type { Command, Handler } from '../execution/session';
import { OK, type Reply } from '../protocol/reply';
import { ALL_COMMANDS } from '../server/engine';
import { CommandTable } from '../state/command-spec';
import type { Node } from './node';

/** A copy of a standard command with a new handler. `wrap` is given the standard handler to call. */
export function override(name: string, wrap: (usual: Handler) => Handler): Command {
  const usual = ALL_COMMANDS.lookup([name]) as Command;
  return usual.with({ handler: wrap(usual.handler) });
}

/** A table in which each command takes the place of any earlier one of its name. */
export const tableOf = (commands: Command[]): CommandTable<Command> =>
  new CommandTable([...new Map(commands.map((each) => [each.name, each])).values()], ALL_COMMANDS);

function role({ primary, offset, connectedReplicas }: Node): Reply {
  if (primary) return ['slave', primary.host, primary.port, primary.isUp ? 'connected' : 'connect', offset];
  return [
    'master',
    offset,
    connectedReplicas.map((each) => [each.host, String(each.port), String(each.offset)]),
  ];
}

/** Lets a test in another process hold replication back: that of this replica, or of all this primary's. */
const replicationControl = (
  node: Node,
  name: string,
  action: 'holdReplication' | 'releaseReplication',
): Command =>
  command(`engine|${name}`, 2, 'admin noscript no_multi', NO_KEYS, () => {
    for (const replica of node.primary ? [node] : node.replicas) replica[action]();
    return OK;
  });

/** The commands of a node that holds data. */
export const dataNodeCommands = (node: Node): Command[] => [
  ...ALL_COMMANDS.commands,
  override('role', () => () => role(node)),
  override('wait', () => (session, args) => {
    if (node.primary) {
      fail(
        'WAIT cannot be used with replica instances. Please also note that since Redis 4.0 if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.',
      );
    }
    const [wanted, timeout] = [toInteger(args[1]), toTimeoutInMs(session, args[2])];
    const count = node.connectedReplicas.filter(({ offset }) => offset >= session.writeOffset).length;
    return count >= wanted
      ? count
      : session.block({ keys: [], timeout, timeoutReply: count, retryOnReplication: true });
  }),
  ...['publish', 'spublish'].map((name) =>
    override(name, (usual) => (session, args) => {
      session.journal?.append(session.db, args);
      return usual(session, args);
    }),
  ),
  container('engine', [
    replicationControl(node, 'hold-replication', 'holdReplication'),
    replicationControl(node, 'release-replication', 'releaseReplication'),
  ]),
];
