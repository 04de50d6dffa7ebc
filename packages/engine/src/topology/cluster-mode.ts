/** The commands that a cluster node has, or answers differently, beside CLUSTER itself. */
import { fail, Options, toInteger } from '../commands/arguments';
import { command } from '../commands/define';
import type { Command, Handler } from '../execution/session';
import { OK, ReplyError, Status, SYNTAX_ERROR } from '../protocol/reply';
import { ALL_COMMANDS } from '../server/engine';
import type { Args } from '../state/command-spec';
import { clusterCommand } from './cluster-commands';
import { ClusterRouter, deleteKeys } from './cluster-router';
import type { Node } from './node';
import { dataNodeCommands, override } from './replication-commands';
import { copyKey, dataOf, type SlotMap, slotOf } from './slot-map';

function parseMigrate(args: Args): { keys: string[]; copy?: boolean; replace?: boolean } {
  const request: ReturnType<typeof parseMigrate> = { keys: [args[3]] };
  for (const options = new Options(args, 6); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'copy' || word === 'replace') request[word] = true;
    // The target is in this process, so no login is needed.
    else if (word === 'auth' || word === 'auth2') options.values(word === 'auth' ? 1 : 2);
    else if (word === 'keys' && args[3] === '') request.keys = options.values(options.remaining);
    else throw SYNTAX_ERROR;
  }
  return request;
}

function keysToMigrate(args: Args): string[] {
  try {
    return parseMigrate(args).keys;
  } catch {
    // MIGRATE itself reports the fault.
    return [];
  }
}

/** It opens no socket: the target must be a node of the same cluster. */
const migrate = (slots: SlotMap, node: Node): Command =>
  command('migrate', -6, 'write', [3, 3, 1, keysToMigrate], (_, args) => {
    const { keys, copy, replace } = parseMigrate(args);
    const present = keys.filter((key) => dataOf(node).peek(key));
    if (present.length === 0) return new Status('NOKEY');
    const target = slots.nodes.find((each) => each.port === toInteger(args[2]) && each !== node && each.isUp);
    if (!target) throw new ReplyError('IOERR the engine migrates only to a running node of its own cluster');
    const slot = slotOf(present[0] as string);
    if (slots.importing.get(slot)?.primary !== target)
      fail(`Target instance replied with error: MOVED ${slot} ${node.host}:${node.port}`);
    if (!replace && present.some((key) => dataOf(target).peek(key)))
      fail('Target instance replied with error: BUSYKEY Target key name already exists.');
    for (const key of present) copyKey(key, node, target);
    if (!copy) deleteKeys(node, present);
    return OK;
  });

/** A command that fails with the message that `check` gives, if it gives one. */
const restricted = (name: string, check: (args: Args) => string | false): Command =>
  override(name, (usual) => (session, args) => {
    const message = check(args);
    return message ? fail(message) : usual(session, args);
  });

/** SORT may look up only keys that a hash tag before the first wildcard keeps in its own slot. */
function checkSortPatterns(args: Args): string | false {
  for (let i = 2; i < args.length - 1; i++) {
    const option = (args[i] as string).toUpperCase();
    if (option === 'STORE') i++;
    if (option !== 'BY' && option !== 'GET') continue;
    const pattern = args[++i] as string;
    if (option === 'BY' ? !pattern.includes('*') : pattern === '#') continue;
    const fixedPart = pattern.split(/[*?[\\]/)[0] as string;
    const isFixed = fixedPart === pattern || /^[^{]*\{[^}]+\}/.test(fixedPart);
    if (!isFixed || slotOf(fixedPart) !== slotOf(args[1]))
      return `${option} option of SORT denied in Cluster mode when keys formed by the pattern may be in different slots.`;
  }
  return false;
}

const setting = (flag: 'asking' | 'readsFromReplica', value: boolean) => (): Handler => (session) => {
  session[flag] = value;
  return OK;
};

/** Holds a script to the flags of its `#!` line. One without that line may use any slot of its node. */
function confined(router: ClusterRouter, script: Command): Command {
  const handler: Handler = (session, args) => {
    const flags = script.declaredFlags?.(session, args);
    if (flags?.includes('no-cluster')) fail("Can not run script on cluster, 'no-cluster' flag is set.");
    const [key] = script.keysIn(args);
    const isConfined = flags && !flags.includes('allow-cross-slot-keys');
    router.confinedScript = isConfined ? { slot: key === undefined ? undefined : slotOf(key) } : undefined;
    return script.handler(session, args);
  };
  return script.with({ handler });
}

/** Gives the node its router, and returns its commands. */
export function enterClusterMode(slots: SlotMap, node: Node): Command[] {
  const router = new ClusterRouter(node, slots);
  node.router = router;
  const others = (nodes: readonly Node[]): Node[] => nodes.filter((each) => each !== node && each.isUp);
  return [
    ...dataNodeCommands(node),
    ...ALL_COMMANDS.commands.filter((each) => each.declaredFlags).map((each) => confined(router, each)),
    clusterCommand(slots, node),
    migrate(slots, node),
    override('asking', setting('asking', true)),
    override('readonly', setting('readsFromReplica', true)),
    override('readwrite', setting('readsFromReplica', false)),
    override('publish', (usual) => (session, args) => {
      for (const { server } of others(slots.nodes)) server.pubsub.publish(args[1], args[2]);
      return usual(session, args);
    }),
    override('spublish', (usual) => (session, args) => {
      for (const { server } of others(slots.shardOf(node).nodes))
        server.pubsub.publishToShard(args[1], args[2]);
      return usual(session, args);
    }),
    restricted('select', (args) => toInteger(args[1]) !== 0 && 'SELECT is not allowed in cluster mode'),
    restricted('move', () => 'MOVE is not allowed in cluster mode'),
    restricted('swapdb', () => 'SWAPDB is not allowed in cluster mode'),
    restricted('copy', (args) => /\bdb [1-9]/i.test(args.slice(3).join(' ')) && 'DB index is out of range'),
    restricted('sort', checkSortPatterns),
    restricted('sort_ro', checkSortPatterns),
  ];
}
