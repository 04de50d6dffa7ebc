import { Cluster, Redis } from '@pipewatch/client/ioredis';
import { Queue, Worker } from 'bullmq';
import { describe, expect, onTestFinished, test } from 'vitest';
import { useCluster } from '../cluster/support';
import { useSentinels } from '../sentinel/support';
import { failureOf, freshKeys, times } from '../support/clients';
import { freePort } from '../support/redis-process';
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
