import type { Command, Session } from '../execution/session';
import { OK, type Reply, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { footprint } from '../values/footprint';
import { fail, Options, subcommandError, toAtLeast, toInteger, toKeyword } from './arguments';
import { command, container, NO_KEYS, SUBCOMMAND_KEY } from './define';

const SLOWLOG_FLAGS = 'admin loading stale';

function memoryUsage({ db }: Session, args: Args): Reply {
  let samples: number | undefined;
  for (const options = new Options(args, 3); options.remaining > 0; ) {
    toKeyword(options.value(), 'samples');
    samples = toInteger(options.value()) || Infinity;
    if (samples < 0) throw SYNTAX_ERROR;
  }
  const entry = db.peek(args[2]);
  return entry ? footprint(entry.key, entry.value, samples) : null;
}

/** Clients probe for a cluster with these, and know this answer. */
const notClustered = (name: string, arity: number, flags: string): Command =>
  command(name, arity, flags, NO_KEYS, () => fail('This instance has cluster support disabled'));

const cluster = container('cluster', [
  ...['info', 'myid', 'nodes', 'shards', 'slots'].map((name) =>
    notClustered(`cluster|${name}`, 2, 'loading stale'),
  ),
  notClustered('cluster|keyslot', 3, 'loading stale'),
]);
cluster.subcommands.set('help', notClustered('cluster|help', 2, 'loading stale'));

export const clusterModeCommands: Command[] = [
  notClustered('readonly', 1, 'loading stale fast'),
  notClustered('readwrite', 1, 'loading stale fast'),
  notClustered('asking', 1, 'fast'),
];

export const diagnosticCommands: Command[] = [
  container('memory', [command('memory|usage', -3, 'readonly', SUBCOMMAND_KEY, memoryUsage)]),
  container('slowlog', [
    command('slowlog|get', -2, SLOWLOG_FLAGS, NO_KEYS, ({ server }, args) => {
      if (args.length > 3) throw subcommandError(args);
      const count = toAtLeast(args[2] ?? '10', -1, 'count should be greater than or equal to -1');
      return server.slowLog.entries.toArray().slice(0, count < 0 ? undefined : count);
    }),
    command('slowlog|len', 2, SLOWLOG_FLAGS, NO_KEYS, ({ server }) => server.slowLog.entries.length),
    command('slowlog|reset', 2, SLOWLOG_FLAGS, NO_KEYS, ({ server }) => {
      server.slowLog.entries.clear();
      return OK;
    }),
  ]),
  container('module', [command('module|list', 2, 'admin noscript', NO_KEYS, () => [])]),
  cluster,
];
