import type { Command } from '../execution/session';
import { measure } from '../keyspace/meter';
import { Verbatim } from '../protocol/reply';
import type { Client } from '../state/client';
import type { ServerState } from '../state/server-state';
import { command, NO_KEYS } from './define';

type Fields = Record<string, string | number>;

const sum = <T>(items: Iterable<T>, measure: (item: T) => number): number =>
  [...items].reduce((total, item) => total + measure(item), 0);

const countClients = (server: ServerState, test: (client: Client) => unknown): number =>
  [...server.clients].filter(test).length;

/** Only what the engine really measures is reported. `used_memory` is the estimate that `maxmemory` limits. */
const SECTIONS: Record<string, (server: ServerState) => Fields> = {
  Server: ({ runId, config, keyspace, version, topology }) => ({
    redis_version: version,
    server_name: 'pipewatch-engine',
    redis_mode: topology.mode,
    os: process.platform,
    arch_bits: 64,
    process_id: process.pid,
    run_id: runId,
    tcp_port: config.port,
    server_time_usec: keyspace.now * 1000,
    uptime_in_seconds: keyspace.second,
    uptime_in_days: Math.floor(keyspace.second / 86_400),
  }),
  Clients: (server) => ({
    connected_clients: server.clients.size,
    maxclients: server.config.maxclients,
    blocked_clients: countClients(server, (client) => client.waiter ?? client.postponed),
    tracking_clients: server.tracker.clientCount,
    pubsub_clients: countClients(server, (client) => client.subscriptions.size),
    watching_clients: countClients(server, (client) => client.watch.size),
    total_watched_keys: sum(server.keyspace.databases, (db) => db.watchers.size),
    total_blocking_keys: sum(server.keyspace.databases, (db) => db.waiters.size),
    total_blocking_keys_on_nokey: sum(server.keyspace.databases, (db) =>
      sum(db.waiters.rows(), ({ values }) =>
        Number([...values].some((each) => each.options.retryOnAnyChange)),
      ),
    ),
  }),
  Memory: ({ config, scriptInfo, meter, keyspace }) => {
    const used = meter?.total() ?? measure(keyspace.databases);
    return {
      used_memory: used,
      used_memory_human: `${(used / 2 ** 20).toFixed(2)}M`,
      used_memory_rss: process.memoryUsage.rss(),
      mem_not_counted_for_evict: 0,
      lazyfree_pending_objects: 0,
      ...scriptInfo?.(),
      maxmemory: config.maxmemory,
      maxmemory_policy: config['maxmemory-policy'],
    };
  },
  Persistence: ({ keyspace, storage, lastSave }) => ({
    loading: Number(keyspace.loading),
    rdb_changes_since_last_save: keyspace.counters.changes - lastSave.changes,
    rdb_bgsave_in_progress: 0,
    rdb_last_save_time: Math.floor(lastSave.at / 1000),
    rdb_last_bgsave_status: 'ok',
    aof_enabled: 0,
    aof_rewrite_in_progress: 0,
    ...storage?.info(),
  }),
  Stats: ({ stats, keyspace: { counters }, pubsub: { subscribers } }) => ({
    total_connections_received: stats.connections,
    total_commands_processed: sum(stats.commands.values(), ({ calls }) => calls),
    rejected_connections: stats.rejectedConnections,
    expired_subkeys: counters.expiredFields,
    expired_keys: counters.expiredKeys,
    evicted_keys: counters.evictedKeys,
    keyspace_hits: counters.hits,
    keyspace_misses: counters.misses,
    pubsub_channels: subscribers.channel.size,
    pubsub_patterns: subscribers.pattern.size,
    pubsubshard_channels: subscribers.shard.size,
    total_error_replies: stats.errorReplies,
  }),
  Replication: ({ topology }) => topology.info(),
  CPU: () => {
    const { system, user } = process.cpuUsage();
    return { used_cpu_sys: (system / 1e6).toFixed(6), used_cpu_user: (user / 1e6).toFixed(6) };
  },
  Modules: () => ({}),
  Commandstats: ({ stats }) =>
    Object.fromEntries(
      Array.from(stats.commands, ([{ name }, { calls, microseconds, rejected, failed }]) => [
        `cmdstat_${name}`,
        `calls=${calls},usec=${Math.round(microseconds)},usec_per_call=${(microseconds / (calls || 1)).toFixed(2)},rejected_calls=${rejected},failed_calls=${failed}`,
      ]),
    ),
  Errorstats: ({ stats }) =>
    Object.fromEntries(Array.from(stats.errors, ([code, count]) => [`errorstat_${code}`, `count=${count}`])),
  Cluster: ({ topology }) => ({ cluster_enabled: Number(topology.mode === 'cluster') }),
  Keyspace: ({ keyspace }) =>
    Object.fromEntries(
      keyspace.databases
        .filter((db) => db.entries.size > 0)
        .map((db) => [`db${db.index}`, `keys=${db.entries.size},expires=${db.expiringKeys},avg_ttl=0`]),
    ),
};

export const infoCommand: Command = command('info', -1, 'loading stale', NO_KEYS, ({ server }, args) => {
  const wanted = new Set(args.length > 1 ? args.slice(1).map((name) => name.toLowerCase()) : ['default']);
  const isWanted = (title: string): boolean =>
    ['all', 'everything', title.toLowerCase()].some((name) => wanted.has(name)) ||
    (wanted.has('default') && title !== 'Commandstats');
  const sections = Object.entries(SECTIONS)
    .filter(([title]) => isWanted(title))
    .map(([title, read]) => {
      const lines = Object.entries(read(server)).map(([name, value]) => `${name}:${value}\r\n`);
      return `# ${title}\r\n${lines.join('')}`;
    });
  return new Verbatim(sections.join('\r\n'));
});
