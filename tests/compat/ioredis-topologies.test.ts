import { Cluster, Redis } from '@pipewatch/client/ioredis';
import { Queue, Worker } from 'bullmq';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useCluster } from '../cluster/support';
import { useSentinels } from '../sentinel/support';
import { failureOf, freshKeys, times } from '../support/clients';
import { freePort } from '../support/redis-process';
import { startScriptedPeer } from '../support/scripted-peer';
import { hasRedisBinary } from '../support/targets';
import { next, owned } from './support';

describe.skipIf(!hasRedisBinary)('Cluster', () => {
  const { cluster, has } = useCluster();
  const open = (options = {}) => owned(new Cluster(cluster.urls, options));

  test('sends commands, scripts and pipelines to the nodes of their keys', async () => {
    const redis = open({
      keyPrefix: 'app:',
      scripts: { read: { lua: "return redis.call('get', KEYS[1])", numberOfKeys: 1 } },
    });
    const keys = times(30, (index) => `key:${index}`);
    await Promise.all(keys.map((key) => redis.set(key, key)));
    const calls = keys.flatMap((key) => [
      ['getBuffer', key],
      ['read', key],
      ['object', 'ENCODING', key],
    ]);
    const replies = keys.flatMap((key) => [Buffer.from(key), key, 'embstr']);
    expect(await redis.pipeline(calls).exec()).toEqual(replies.map((reply) => [null, reply]));

    expect((await failureOf(redis.pipeline().rename('a', 'b').exec())).message).toContain('slot');

    const perNode = await Promise.all(redis.nodes('master').map((node) => node.keys('app:key:*')));
    expect(perNode.map((found) => found.length > 0)).toEqual([true, true, true]);
    expect(perNode.flat()).toHaveLength(keys.length);
    expect((await failureOf(redis.scan(0))).message).toContain("nodes('master')");
  });

  test('watches keys, and cancels the transaction if their slot moves', async () => {
    const [key] = freshKeys();
    const redis = open();
    const commit = () => redis.multi().incr(key).exec();
    await redis.watch(key);
    expect(await commit()).toEqual([[null, 1]]);
    await redis.watch(key);
    await cluster.moveSlot(await cluster.slotOf(key));
    expect(await commit()).toBeNull();
    await redis.watch(key);
    expect(await commit()).toEqual([[null, 2]]);

    const [owner] = await cluster.shardOf(await cluster.slotOf(key));
    await cluster.call(owner, 'CONFIG', 'RESETSTAT');
    await redis.wait(0, 0);
    expect(String(await cluster.call(owner, 'INFO', 'commandstats'))).toContain('cmdstat_wait:');
  });

  test('has sharded channels, and connects again after its end', async ({ skip }) => {
    if (!(await has('ssubscribe'))) skip();
    const redis = open({ dnsLookup: (host, done) => done(null, host) });
    await redis.ssubscribe('news');
    await Promise.all([redis.quit(), next(redis, 'end')]);
    await redis.connect();
    const [message] = await Promise.all([next(redis, 'smessage'), redis.spublish('news', 'hello')]);
    expect(message).toEqual(['news', 'hello']);
  });

  test('answers quit() after the earlier commands to every node', async () => {
    const redis = open();
    await next(redis, 'ready');
    const keys = times(30, (index) => `key:${index}`);
    await redis.nodes('master').at(-1).client('PAUSE', 50);
    let answered = 0;
    for (const key of keys) void redis.set(key, 1).then(() => answered++);
    await redis.quit();
    expect(answered).toBe(keys.length);
  });

  test('finds its nodes by SRV records', async () => {
    const port = cluster.nodes[0].port;
    const records = ['gone.test', 'node.test'].map((name, priority) => ({ name, port, priority, weight: 1 }));
    const options = {
      useSRVRecords: true,
      resolveSrv: (name, done) => done(null, name === 'service.test' ? records : []),
      dnsLookup: (host, done) => (host === 'node.test' ? done(null, '127.0.0.1') : done(new Error(host))),
      clusterRetryStrategy: () => null,
    };
    expect(await owned(new Cluster([{ host: 'service.test' }], options)).set('key', 1)).toBe('OK');
    const misnamed = owned(new Cluster([{ host: 'other.test' }], options));
    expect((await failureOf(misnamed.get('key'))).message).toContain('No SRV record of other.test');
  });

  test('runs BullMQ', async () => {
    const options = { connection: open(), prefix: '{bull}' };
    const queue = new Queue('sums', options);
    const worker = new Worker('sums', async ({ data }) => data + 1, options);
    onTestFinished(async () => void (await Promise.all([worker.close(), queue.close()])));
    const [[, result]] = await Promise.all([next(worker, 'completed'), queue.add('sum', 1)]);
    expect(result).toBe(2);
  });

  test('lets clusterRetryStrategy replace the startup nodes', async () => {
    function clusterRetryStrategy(this: Cluster) {
      this.startupNodes = cluster.urls;
      return 1;
    }
    const redis = owned(new Cluster([{ port: await freePort() }], { clusterRetryStrategy }));
    expect(await redis.set('key', 1)).toBe('OK');
  });

  test('fails its commands when clusterRetryStrategy gives up', async () => {
    const redis = owned(
      new Cluster([{ port: await freePort() }], { clusterRetryStrategy: (n) => (n < 2 ? 1 : null) }),
    );
    expect((await failureOf(redis.get('key'))).message).toMatch(
      /^None of startup nodes is available.*ECONNREFUSED/,
    );
    expect(redis.status).toBe('end');
  });
});

test('a Cluster is ready once the cluster is up, and tells of nodes that join later', async () => {
  const states = ['fail', 'fail', 'ok'];
  const bulk = (text: string) => `$${text.length}\r\n${text}\r\n`;
  const peer = await startScriptedPeer(([name, what]) => {
    if (name !== 'CLUSTER') return undefined;
    if (what === 'INFO') return bulk(`cluster_state:${states.shift() ?? 'ok'}`);
    const nodes = ports.map((port) => `*2\r\n${bulk('127.0.0.1')}:${port}\r\n`);
    return `*1\r\n*${2 + nodes.length}\r\n:0\r\n:16383\r\n${nodes.join('')}`;
  });
  onTestFinished(() => peer.close());
  const ports = [Number(new URL(peer.url).port)];
  const redis = owned(new Cluster([peer.url], { clusterRetryStrategy: () => 1, slotsRefreshInterval: 10 }));
  await next(redis, 'ready');
  expect(states).toEqual([]);
  const joined = next(redis, '+node');
  ports.push(await freePort());
  expect(await joined).toMatchObject([{ options: { port: ports[1] } }]);
});

describe.skipIf(!hasRedisBinary)('Sentinel', () => {
  const { set } = useSentinels();

  test('follows a failover, which cancels a watched transaction', async () => {
    const sentinels = set.sentinels.map(({ port }) => ({ host: '127.0.0.1', port }));
    const redis = owned(new Redis({ sentinels, name: set.option.name }));
    const portOfPrimary = async () => (await redis.config('GET', 'port'))[1];
    const before = await portOfPrimary();
    await redis.watch('key');
    await Promise.all([next(redis, 'close').then(() => next(redis, 'ready')), set.failOver()]);
    expect(await redis.multi().set('key', 1).exec()).toBeNull();
    expect(await redis.set('key', 2)).toBe('OK');
    expect(await portOfPrimary()).not.toBe(before);
  });
});
