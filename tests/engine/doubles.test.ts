import { createClient, createCluster } from '@pipewatch/client';
import { startCluster, startSentinels } from '@pipewatch/engine';
import IORedis from 'ioredis';
import { createCluster as createNodeRedisCluster, createSentinel } from 'redis';
import { describe, expect, onTestFinished, test } from 'vitest';
import { until } from '../support/redis-cluster';
import { freePort } from '../support/redis-process';
import { block, open, run, spawnEngine } from './support';

const refusal = (pattern) => ({ error: expect.stringMatching(pattern) });
const keys = [...Array(40).keys()].map((i) => `key${i}`);
const addressOf = ({ host, port }) => ({ host, port });
const ignoringErrors = (client) => client.on('error', () => {});

async function closedAfterTest(starting) {
  const group = await starting;
  onTestFinished(() => group.close());
  return group;
}

const CLUSTER_CLIENTS = {
  async ioredis({ nodes }) {
    const client = ignoringErrors(new IORedis.Cluster(nodes.map(addressOf)));
    onTestFinished(() => client.disconnect());
    return client;
  },
  async 'node-redis'({ urls }) {
    const client = ignoringErrors(
      createNodeRedisCluster({
        rootNodes: urls.map((url) => ({ url })),
        topologyRefreshOnReconnectionAttemptStrategy: 50,
      }),
    );
    onTestFinished(() => client.destroy());
    await client.connect();
    return client;
  },
  async pipewatch({ urls }) {
    const client = createCluster(urls);
    onTestFinished(() => client.close({ timeout: 0 }));
    return client;
  },
};

const SENTINEL_CLIENTS = {
  async ioredis({ name, sentinels }) {
    const client = ignoringErrors(new IORedis({ name, sentinels: sentinels.map(addressOf) }));
    onTestFinished(() => client.disconnect());
    return client;
  },
  async 'node-redis'({ name, sentinels }) {
    const client = ignoringErrors(createSentinel({ name, sentinelRootNodes: sentinels.map(addressOf) }));
    onTestFinished(() => client.destroy());
    await client.connect();
    return client;
  },
  async pipewatch({ name, urls }) {
    const client = createClient({ sentinel: { name, nodes: urls } });
    onTestFinished(() => client.close({ timeout: 0 }));
    return client;
  },
};

/** A read that was under way when its server went may fail. */
const readAgain = (client, key) => until('a read succeeds', () => client.get(key).catch(() => undefined));

describe.each(Object.keys(CLUSTER_CLIENTS))('%s', (name) => {
  test('follows a slot move, a planned failover and the loss of a primary', async () => {
    const cluster = await closedAfterTest(startCluster());
    const client = await CLUSTER_CLIENTS[name](cluster);
    await Promise.all([...keys, '{t}a', '{t}b'].map((key) => client.set(key, key)));

    const move = await cluster.beginSlotMove('t');
    await move.moveKeys('{t}a');
    expect([await client.get('{t}a'), await client.get('{t}b'), await client.incr('{t}n')]).toEqual([
      '{t}a',
      '{t}b',
      1,
    ]);
    await move.finish();
    expect([await client.incr('{t}n'), cluster.primaryOf('t')]).toEqual([2, move.to]);

    const promoted = await cluster.failover('t');
    expect(await client.incr('{t}n')).toBe(3);

    await promoted.stop();
    await cluster.failover('t');
    expect(await readAgain(client, '{t}n')).toBe('3');
    expect(await client.incr('{t}n')).toBe(4);
    expect(await Promise.all(keys.map((key) => client.get(key)))).toEqual(keys);
  });

  test('follows the sentinels through a planned failover and the loss of a primary', async () => {
    const set = await closedAfterTest(startSentinels());
    const client = await SENTINEL_CLIENTS[name](set);
    await client.incr('n');
    for (const [round, isLost] of [
      [1, false],
      [2, true],
    ]) {
      if (isLost) await set.primary.stop();
      const promoted = await set.failover();
      await until('a write succeeds', () => client.set('round', round).catch(() => undefined));
      expect(await run(await open(promoted), 'MGET n round')).toEqual([['1', String(round)]]);
    }
  });
});

describe('replication that is held back', () => {
  test('makes WAIT fall short until it is released', async () => {
    const set = await closedAfterTest(startSentinels({ replicas: 2, clock: 'manual' }));
    const [writer, bystander, behind] = [
      await open(set.primary),
      await open(set.primary),
      await open(set.replicas[0]),
    ];
    set.holdReplication();
    await run(writer, 'SET k v');
    expect([...(await run(bystander, 'WAIT 2 0')), ...(await run(behind, 'GET k', 'SET k w'))]).toEqual([
      2,
      null,
      refusal(/^READONLY/),
    ]);
    await block(writer, 'WAIT 2 100');
    set.releaseReplication(set.replicas[1]);
    set.clock.advance(100);
    expect(await writer.read()).toBe(1);
    await block(writer, 'WAIT 2 0');
    set.releaseReplication();
    expect([await writer.read(), await behind.call('GET', 'k')]).toEqual([2, 'v']);
  });

  test('is lost in a failover, on the old primary too', async () => {
    const cluster = await closedAfterTest(startCluster());
    const old = cluster.primaryOf('k');
    const client = await open(old);
    await run(client, 'SET k kept');
    cluster.holdReplication();
    await run(client, 'SET k lost');
    const successor = await open(await cluster.failover('k'));
    expect([old.role, ...(await run(client, 'READONLY', 'GET k'))]).toEqual(['replica', 'OK', 'kept']);
    expect(await run(successor, 'APPEND k !', 'WAIT 1 0')).toEqual([5, 1]);
  });

  test.for([
    ['CLUSTER FAILOVER', 'v'],
    ['CLUSTER FAILOVER FORCE', null],
  ])('over the wire, %s leaves %s', async ([request, value]) => {
    const cluster = await closedAfterTest(startCluster({ shards: 1 }));
    await run(await open(cluster.nodes[0]), 'ENGINE HOLD-REPLICATION', 'SET k v');
    expect(await run(await open(cluster.nodes[1]), request, 'GET k')).toEqual(['OK', value]);
  });

  test('does not let a replica drop a key that its primary has kept', async () => {
    const set = await closedAfterTest(startSentinels({ clock: 'manual' }));
    const [primary, replica] = [await open(set.primary), await open(set.replicas[0])];
    await run(primary, 'SET kept v PX 10', 'SET gone v PX 100');
    set.holdReplication();
    await run(primary, 'PERSIST kept');
    set.clock.advance(11);
    expect(await run(replica, 'GET kept')).toEqual([null]);
    set.releaseReplication();
    expect(await run(replica, 'GET kept')).toEqual(['v']);
    const promoted = await open(await set.failover());
    set.clock.advance(100);
    expect(await run(promoted, 'DBSIZE')).toEqual([1]);
  });

  test('and a paused primary hide expired hash fields, without deleting them', async () => {
    const set = await closedAfterTest(startSentinels({ clock: 'manual' }));
    const [primary, replica] = [await open(set.primary), await open(set.replicas[0])];
    await run(primary, 'RPUSH l h', 'HSET h a 1 b 2', 'HSET g a 1');
    await run(primary, 'HPEXPIRE h 10 FIELDS 1 a', 'HPEXPIRE g 10 FIELDS 1 a', 'CLIENT PAUSE 1000 WRITE');
    set.holdReplication();
    set.clock.advance(11);
    // What Redis 8.8 gives in both places.
    const replies = {
      'HGET h a': null,
      'HMGET h a b': [null, '2'],
      'HEXISTS h a': 0,
      'HGETALL h': ['b', '2'],
      'HSCAN h 0': ['0', ['b', '2']],
      'HTTL h FIELDS 2 a b': [-2, -1],
      'SORT_RO l ALPHA GET *->a': [null],
      'HKEYS g': [],
      'EXISTS g': 1,
      'HLEN h': 2,
    };
    for (const client of [replica, primary])
      expect(await run(client, ...Object.keys(replies))).toEqual(Object.values(replies));
    set.clock.advance(1000);
    expect(await run(primary, 'HLEN h', 'EXISTS g')).toEqual([1, 0]);
  });

  test('and a paused primary break a WATCH when its key expires, not when that key is later removed', async () => {
    const set = await closedAfterTest(startSentinels({ clock: 'manual' }));
    const primary = await open(set.primary);
    const connect = () => Promise.all([open(set.primary), open(set.replicas[0])]);
    const [early, late] = [await connect(), await connect()];
    await run(primary, 'SET k v PX 10', 'CLIENT PAUSE 1000 WRITE');
    for (const client of early) await run(client, 'WATCH k');
    set.clock.advance(11);
    for (const client of late) expect(await run(client, 'WATCH k', 'DBSIZE')).toEqual(['OK', 1]);
    for (const client of early) expect(await run(client, 'MULTI', 'EXEC', 'DBSIZE')).toEqual(['OK', null, 1]);
    set.clock.advance(1000);
    for (const client of late) expect(await run(client, 'DBSIZE', 'MULTI', 'EXEC')).toEqual([0, 'OK', []]);
  });
});

test('reset ends the import of a slot whose owner never began to migrate it', async () => {
  const cluster = await closedAfterTest(startCluster({ shards: 2, replicas: 0 }));
  const [owner, importer] = await Promise.all(cluster.nodes.map((node) => open(node)));
  const slot = cluster.slotOf('b');
  const id = await owner.call('CLUSTER', 'MYID');
  expect(await run(importer, `CLUSTER SETSLOT ${slot} IMPORTING ${id}`, 'ASKING', 'GET b')).toEqual([
    'OK',
    'OK',
    null,
  ]);
  await cluster.reset();
  expect(await run(importer, 'ASKING', 'GET b')).toEqual(['OK', refusal(/^MOVED/)]);
});

test.for([
  'MIGRATE 127.0.0.1 1 k 0 1 AUTH secret COPY',
  'MIGRATE 127.0.0.1 1 auth 0 1 AUTH2 ann secret',
  'MIGRATE 127.0.0.1 1 k 0 1 AUTH secret COPY AUTH2 ann secret',
  'HELLO 2 SETNAME auth AUTH ann secret',
  'CONFIG SET masterauth secret',
])('MONITOR and SLOWLOG hide the password of %s', async (request) => {
  const config = { 'slowlog-log-slower-than': 0 };
  const { nodes } = await closedAfterTest(startCluster({ shards: 1, replicas: 0, config }));
  const [client, monitor] = [await open(nodes[0]), await open(nodes[0])];
  await run(monitor, 'MONITOR');
  const [, [[, , , logged]]] = await run(client, request, 'SLOWLOG GET 1', 'PING');
  expect(logged).toContain('(redacted)');
  expect(`${logged} ${await monitor.read()}`).not.toContain('secret');
});

test('a stopped replica catches up, and min-replicas-to-write counts it only while it is up', async () => {
  const set = await closedAfterTest(startSentinels());
  const [client, replica] = [await open(set.primary), set.replicas[0]];
  await replica.stop();
  await expect(set.failover()).rejects.toThrow('no replica that is up');
  const replies = await run(
    client,
    'SET a 1',
    'CONFIG SET min-replicas-to-write 1',
    'SET b 1',
    "EVAL redis.call('SET','b',1) 0",
  );
  expect(replies).toEqual(['OK', 'OK', refusal(/^NOREPLICAS/), refusal(/NOREPLICAS/)]);
  await replica.start();
  await run(client, 'SET b 2');
  expect(await run(await open(replica), 'MGET a b')).toEqual([['1', '2']]);
});

test('a primary that was left behind takes writes until it rejoins, and reset heals everything', async () => {
  const set = await closedAfterTest(startSentinels());
  const old = set.primary;
  await set.failover({ keepOldPrimary: true });
  expect(await run(await open(old), 'SET doomed v')).toEqual(['OK']);
  await set.rejoin();
  expect(await run(await open(old), 'GET doomed')).toEqual([null]);

  set.holdReplication();
  await run(await open(set.primary), 'SET before v');
  await old.stop();
  await set.reset();
  await run(await open(set.primary), 'SET after v');
  expect(await run(await open(old), 'KEYS *')).toEqual([['after']]);
});

test('a moved slot keeps its expiries, on the replicas too, and hooks see each node', async () => {
  const cluster = await closedAfterTest(startCluster({ clock: 'manual', redisVersion: '7.4' }));
  const redis = await CLUSTER_CLIENTS.pipewatch(cluster);
  await redis.hset('é', 'f', 'v');
  await redis.expire('é', 60);
  const [left, newcomer] = [cluster.replicasOf('é')[0], await cluster.addShard()];
  await cluster.moveSlot('é', newcomer);
  const fault = (await cluster.failover('é')).faults.error('TTL', 'ERR planted');
  await expect(redis.ttl('é')).rejects.toThrow('planted');
  expect([await redis.ttl('é'), fault.hits, await (await open(left)).call('DBSIZE')]).toEqual([60, 1, 0]);
});

test('mistakes are named, and a failed start leaves no port open', async () => {
  await expect(startCluster({ shard: 3 })).rejects.toThrow('no option "shard"');
  await expect(startCluster({ shards: 0 })).rejects.toThrow('shards must be a whole number');
  await expect(startSentinels({ dir: 'data' })).rejects.toThrow('no option "dir"');
  const port = await freePort();
  await expect(startSentinels({ port, sentinels: 1, config: { nosuch: 1 } })).rejects.toThrow('no setting');
  await expect(open({ url: `redis://127.0.0.1:${port}` })).rejects.toThrow('ECONNREFUSED');

  const cluster = await closedAfterTest(startCluster());
  await expect(cluster.moveSlot(16_384)).rejects.toThrow('from 0 to 16383');
  await expect(cluster.moveSlot(0, cluster.primaryOf(0))).rejects.toThrow('another shard');
  await expect(cluster.failover(0, { to: cluster.nodes[4] })).rejects.toThrow('no replica of the primary');
  await expect((await cluster.beginSlotMove('a')).moveKeys('b')).rejects.toThrow('not in slot');
  expect(() => cluster.holdReplication(cluster.nodes[0])).toThrow('is no replica');
});

test.for([
  ['--cluster --shards 2 --replicas 0', 'CLUSTER INFO', expect.stringContaining('cluster_known_nodes:2')],
  ['--sentinel --name main', 'SENTINEL FAILOVER main', 'OK'],
])('pipewatch-engine %s serves until it is interrupted', async ([flags, request, reply]) => {
  const engine = spawnEngine(['--port', '0', ...flags.split(' ')]);
  expect(await run(await open(await engine.ready()), request)).toEqual([reply]);
  expect(await engine.kill('SIGINT')).toMatchObject({ code: 0, stderr: '' });
});
