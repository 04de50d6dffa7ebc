import { createCluster, DurabilityError, defineCommand, TimeoutError, UsageError } from '@pipewatch/client';
import { describe, expect, inject } from 'vitest';
import { failureOf, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { startCluster } from '../support/redis-cluster';
import { hasRedisBinary } from '../support/targets';

/** Renamed commands stand in for a module's: the client has no declaration, and the server describes them. */
const MODULE = ['HSET', 'HGET', 'BITOP', 'RPUSH', 'BRPOPLPUSH', 'ZUNIONSTORE'].map(
  (name) => `rename-command ${name} MOD.${name}`,
);

const hget = defineCommand<[key: string, field: string], number>('MOD.HGET', { parse: Number });
/** Under another name, HSET answers as HMSET does. */
const hset = defineCommand<[key: string, field: string, value: number], 'OK'>('MOD.HSET');

describe.skipIf(!hasRedisBinary)('commands without a declaration', () => {
  test('get the key prefix on the client, in every batch and in watch', async ({ launch, connect }) => {
    const { url } = await launch(...MODULE);
    const fresh = () => connect(url, { keyPrefix: 'app:' });
    await fresh().call(hset, 'client', 'f', 1);
    await fresh().pipeline().call(hset, 'pipeline', 'f', 2).exec();
    await fresh().multi().call('mod.hset', 'multi', 'f', 3).exec();
    const durable = fresh().multi().call('mod.hset', 'durable', 'f', 3);
    await expect(durable.exec({ durable: { replicas: 1, timeout: 1 } })).rejects.toThrow(DurabilityError);
    await fresh().bulk([['MOD.HSET', 'bulk', 'f', 4]]);
    await fresh().watch('tx', async (tx) =>
      tx.multi().call(hset, 'tx', 'f', 5 + (await tx.call(hget, 'client', 'f'))),
    );
    const names = ['bulk', 'client', 'durable', 'multi', 'pipeline', 'tx'];
    expect((await connect(url).keys('*')).sort()).toEqual(names.map((name) => `app:${name}`));
    expect(await fresh().multi().call(hget, 'tx', 'f').exec()).toEqual([6]);
  });

  test('have their keys watched, and a write is refused on tx', async ({ launch, connect }) => {
    const redis = connect((await launch(...MODULE)).url);
    let runs = 0;
    await redis.watch('out', async (tx) => {
      const seen = await tx.call(hget, 'source', 'f');
      if (++runs === 1) await redis.call(hset, 'source', 'f', 7);
      return tx.multi().set('out', seen);
    });
    expect([runs, await redis.get('out')]).toEqual([2, '7']);
    await expect(redis.watch('k', (tx) => tx.call('MOD.RPUSH', 'k', 1))).rejects.toThrow(/reads only/);
  });

  test('keep their place and their bytes while the server is asked, once', async ({ launch, connect }) => {
    const { url } = await launch(...MODULE);
    const redis = connect(url);
    const bytes = Buffer.from('a');
    const calls = [
      redis.call('MOD.RPUSH', 'list', bytes),
      redis.lpush('list', 'b'),
      redis.call(hset, 'hash', 'f', 1),
      redis.multi().linsert('list', 'AFTER', 'a', 'c').exec({ once: 'id' }),
      redis.call('MOD.RPUSH', 'list', 'd'),
      redis.linsert('list', 'AFTER', 'd', 'e'),
      redis.close(),
    ];
    bytes.fill('x');
    await Promise.all(calls);
    const observer = connect(url);
    expect(await observer.lrange('list', 0, -1)).toEqual(['b', 'a', 'c', 'd', 'e']);
    expect(await observer.info('commandstats')).toMatch(/cmdstat_command(\|info)?:calls=2,/);
  });

  test('end by their timeout while the server is asked', async ({ launch, connect, own }) => {
    const server = await launch(...MODULE);
    const redis = await connect(server.url).connect();
    server.freeze();
    own({ close: () => server.thaw() });
    expect(await failureOf(redis.with({ timeout: 20 }).call(hset, 'k', 'f', 1))).toBeInstanceOf(TimeoutError);
    server.thaw();
    expect(await redis.exists('k')).toBe(0);
  });

  test('are sent again after a lost reply if the server calls them read-only', async ({
    launch,
    connect,
    own,
  }) => {
    const proxy = own(await FaultProxy.start(await launch(...MODULE)));
    const redis = connect(proxy.url);
    await redis.call(hset, 'k', 'f', 1);
    void proxy.cutAtCommand('MOD.HGET', 'after');
    expect(await redis.call(hget, 'k', 'f')).toBe(1);
  });

  test('are cached unless volatile, and see the writes before them', async ({ launch, connect }) => {
    const redis = connect((await launch(...MODULE)).url).with({ cache: true });
    const uncached = defineCommand('MOD.HGET', { volatile: true });
    await redis.hincrby('k', 'f', 1);
    for (const command of [hget, hget, uncached, uncached])
      await redis.call(command as typeof hget, 'k', 'f');
    expect(redis.cacheStats).toMatchObject({ hits: 1, misses: 1 });
    expect(await Promise.all([redis.call(hset, 'k', 'f', 2), redis.call(hget, 'k', 'f')])).toEqual(['OK', 2]);
  });

  test('block on a connection of their own', async ({ launch, connect }) => {
    const redis = connect((await launch(...MODULE)).url);
    const moved = redis.call(defineCommand('MOD.BRPOPLPUSH', { blocking: true }), 'jobs', 'taken', 0);
    await redis.lpush('jobs', 'job');
    expect(await moved).toBe('job');
  });

  test('cost a user without COMMAND one denial, and none if all is stated', async ({ launch, connect }) => {
    const { url } = await launch(...MODULE, 'user app on >pw ~* +@all -command');
    const redis = connect(url, { username: 'app', password: 'pw' });
    const prefixed = redis.with({ keyPrefix: 'app:' });
    const denials = async () => (await connect(url).call<unknown[][]>('ACL', 'LOG')).map((entry) => entry[1]);
    await prefixed.call(defineCommand('MOD.HSET', { access: 'write', keys: [0] }), 'k', 'f', 1);
    await prefixed.call('XGROUP', 'CREATE', 's', 'g', '$', 'MKSTREAM');
    await redis.call('LATENCY', 'LATEST');
    expect(await denials()).toEqual([]);
    expect(await redis.call(hget, 'app:k', 'f')).toBe(1);
    await expect(prefixed.call(hset, 'k', 'f', 2)).rejects.toThrow(/defineCommand/);
    await expect(redis.watch('k', (tx) => tx.call(hget, 'k', 'f'))).rejects.toThrow(/defineCommand/);
    expect([await denials(), await redis.exists('app:s')]).toEqual([[1], 1]);
  });

  test('find their slot on a cluster, where the key is not the first argument', async ({ own }) => {
    const cluster = own(
      await startCluster({ binary: inject('redisSource').binary as string, replicas: 0, config: MODULE }),
    );
    const redis = own(createCluster(cluster.urls, { keyPrefix: 'app:' }));
    const batches = times(9, (tag) =>
      redis.multi().set(`{${tag}}a`, 'x').call('MOD.BITOP', 'OR', `{${tag}}b`, `{${tag}}a`),
    );
    await Promise.all(batches.map((batch) => batch.exec()));
    expect(await redis.mget(times(9, (tag) => `{${tag}}b`))).toEqual(times(9, () => 'x'));
    await expect(redis.call('MOD.BITOP', 'OR', 'a', 'b')).rejects.toThrow(/different cluster slots/);
  });

  test('take stated keys of each kind', async ({ launch, connect }) => {
    const redis = connect((await launch(...MODULE)).url, { keyPrefix: 'app:' });
    const union = defineCommand('MOD.ZUNIONSTORE', { keys: [0, { countAt: 1 }] });
    const bitop = defineCommand('MOD.BITOP', { keys: [{ first: 1 }, 1] });
    await redis.multi().zadd('a', 1, 'x').zadd('b', 2, 'x').set('bits', 'z').exec();
    await redis
      .pipeline()
      .call(union, 'sum', 2, ['a', 'b'], 'AGGREGATE', 'SUM')
      .call(bitop, 'OR', 'copy', 'bits')
      .exec();
    expect([await redis.zscore('sum', 'x'), await redis.get('copy')]).toEqual([3, 'z']);
  });
});

test.for([
  ['SELECT', {}],
  ['X.Y', { key: [0] }],
  ['X.Y', { keys: [-1] }],
  ['X.Y', { keys: [{ first: 0, step: 0 }] }],
  ['X.Y', { keys: { first: 0 } }],
  ['X.Y', { access: 'read', keys: [] }],
])('defineCommand refuses %s with %j', ([name, options]) => {
  expect(() => defineCommand(name as string, options as never)).toThrow(UsageError);
});
