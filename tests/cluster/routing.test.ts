import { randomUUID } from 'node:crypto';
import { createClient, createCluster, defineScript } from '@pipewatch/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { failureOf, times } from '../support/clients';
import { FaultProxy } from '../support/fault-proxy';
import { type Member, until } from '../support/redis-cluster';
import { freePort } from '../support/redis-process';
import { seededRandom } from '../support/seeded-random';
import { hasRedisBinary, startRedisProcess } from '../support/targets';
import { closedAfterTest, slotOf, useCluster } from './support';

describe.runIf(hasRedisBinary)('a cluster at rest', () => {
  const { cluster, connect, connectThroughProxies, keyOn, ownerOf, has } = useCluster();
  const node = (index: number) => cluster.nodes[index] as Member;
  const onePerPrimary = async () =>
    [await keyOn(node(0)), await keyOn(node(1)), await keyOn(node(2))] as const;
  const manyKeys = (count: number) => times(count, () => randomUUID());
  const errorsOn = async (each: Member) => String(await cluster.call(each, 'INFO', 'errorstats'));

  describe('finding the nodes', () => {
    test('every key is put in the slot that the server gives it', async () => {
      const random = seededRandom('slots');
      const pieces = ['{', '}', '{}', 'a', 'é', '€', '😀', '\ud800', '\0'];
      const texts = times(2000, () => times(random() * 7, () => pieces[Math.floor(random() * 9)]).join(''));
      const keys = [...texts, 'a{}{b}', ...texts.map((text) => Buffer.from(`${text}\xff`, 'latin1'))];
      const direct = closedAfterTest(createClient(node(0).url, { direct: true }));
      expect(keys.map(slotOf)).toEqual(
        await Promise.all(keys.map((key) => direct.call('CLUSTER', 'KEYSLOT', key))),
      );
    });

    test('one live seed, even a replica, is enough, and no command is redirected', async () => {
      const redis = closedAfterTest(createCluster([`127.0.0.1:${await freePort()}`, node(4).url]));
      const before = await Promise.all(cluster.nodes.map(errorsOn));
      const keys = manyKeys(300);
      await Promise.all(keys.map((key) => redis.set(key, key)));
      expect(await Promise.all(keys.map((key) => redis.get(key)))).toEqual(keys);
      expect(await Promise.all(cluster.nodes.map(errorsOn))).toEqual(before);
    });

    test('the seeds are asked again when no known node answers', async () => {
      const [seed, deadPort] = [await FaultProxy.start(node(0)), await freePort()];
      onTestFinished(() => seed.close());
      const mapAddress = ({ host }: { host: string }) => ({ host, port: deadPort });
      const redis = closedAfterTest(createCluster(seed.url, { mapAddress, reconnectWait: 0 }));
      const traffic = seed.record();
      await expect(redis.get('a')).rejects.toThrow('ECONNREFUSED');
      const questions = () => traffic.names().filter((name) => name === 'CLUSTER').length;
      expect(await until('the seed is asked again', () => questions() > 1)).toBe(true);
    });

    test('without a live seed, calls fail at once and name the cause', async () => {
      const redis = closedAfterTest(createCluster(`127.0.0.1:${await freePort()}`));
      const calls = [
        redis.get('a'),
        redis.watch('a', () => 1),
        redis.subscribe('a'),
        redis.scanIterator().next(),
      ];
      for (const error of await Promise.all(calls.map(failureOf))) {
        expect(error).toMatchObject({ name: 'ConnectionError', applied: 'no' });
        expect(error.message).toMatch(/No node gave the cluster's slots.*ECONNREFUSED/);
      }
    });

    test('each kind of client, pointed at the other kind of server, says what to use', async () => {
      const server = await startRedisProcess();
      onTestFinished(() => server.close());
      await expect(closedAfterTest(createClient(node(0).url)).get('a')).rejects.toThrow('Use createCluster');
      await expect(closedAfterTest(createCluster(server.url)).get('a')).rejects.toThrow('Use createClient');
    });

    test('mapAddress decides where commands, transactions and subscriptions connect', async () => {
      const { redis, proxyOf } = await connectThroughProxies();
      const key = await keyOn(node(1));
      const [first, second] = [proxyOf(node(0)).record(), proxyOf(node(1)).record()];
      await redis.watch(key, (tx) => tx.multi().set(key, 'v'));
      await redis.subscribe('news', () => {});
      expect(await redis.get(key)).toBe('v');
      expect(second.names()).toEqual(expect.arrayContaining(['WATCH', 'SET', 'GET']));
      expect(first.names()).toContain('SUBSCRIBE');
    });

    test.for([() => undefined, () => ({ host: 'a', port: '1' }), () => JSON.parse('{')])(
      'a faulty mapAddress is named as the cause (%#)',
      async (mapAddress) => {
        const error = await failureOf(connect({ mapAddress: mapAddress as never }).get('a'));
        expect(error).toMatchObject({
          applied: 'no',
          message: expect.stringMatching(/^mapAddress failed for 127/),
        });
      },
    );

    test('a pipeline that is aborted while the map is awaited is never sent', async () => {
      const redis = connect();
      const [controller, key] = [new AbortController(), randomUUID()];
      const pending = redis.with({ signal: controller.signal }).pipeline().set(key, 'v').exec();
      controller.abort();
      expect(await failureOf(pending)).toMatchObject({ name: 'AbortError', applied: 'no' });
      expect(await redis.get(key)).toBeNull();
    });
  });

  describe('pipelines', () => {
    test('one over every node gives its replies in order', async () => {
      const keys = manyKeys(1000);
      const batch = connect().pipeline();
      for (const key of keys) batch.set(key, key).append(key, '!').echo(key).get(key);
      expect(await batch.exec()).toEqual(keys.flatMap((key) => ['OK', 37, key, `${key}!`]));
    });

    test('a failure on one node leaves the rest applied, and says so', async () => {
      const [a, b, c] = await onePerPrimary();
      const error = await failureOf(connect().pipeline().set(a, 'x').set(b, 'y').incr(b).incr(c).exec());
      expect(error).toMatchObject({
        name: 'BatchError',
        applied: 'partly',
        results: ['OK', 'OK', { code: 'ERR' }, 1],
      });
    });

    test('a write whose reply is lost is unknown, and the other nodes still answer', async () => {
      const { redis, proxyOf } = await connectThroughProxies();
      const [a, b] = await onePerPrimary();
      void proxyOf(node(1)).cutAtCommand('INCR', 'after');
      const error = await failureOf(redis.pipeline().incr(a).incr(b).exec());
      expect(error).toMatchObject({ applied: 'unknown', results: [1, { applied: 'unknown' }] });
      expect(await redis.mget([a, b])).toEqual(['1', '1']);
    });

    test('an abort tells what each node had answered', async () => {
      const { redis, proxyOf } = await connectThroughProxies();
      const [a, b] = await onePerPrimary();
      const controller = new AbortController();
      const held = proxyOf(node(1)).holdAtCommand('INCR');
      const failure = failureOf(
        redis.with({ signal: controller.signal }).pipeline().incr(b).incr(a).get(b).exec(),
      );
      await Promise.all([held, redis.get(a)]);
      controller.abort();
      expect(await failure).toMatchObject({ results: [{ applied: 'unknown' }, 1, { name: 'AbortError' }] });
    });

    test('a script runs in its place after the servers have forgotten it', async () => {
      const [redis, key] = [connect(), randomUUID()];
      const push = defineScript("return redis.call('RPUSH', KEYS[1], 'script')");
      await redis.run(push, [key]);
      await redis.scriptFlush();
      await redis.pipeline().del(key).run(push, [key]).rpush(key, 'after').exec();
      expect(await redis.lrange(key, 0, -1)).toEqual(['script', 'after']);
    });
  });

  describe('keys in several slots', () => {
    test('MGET, EXISTS, TOUCH, DEL and UNLINK answer as one server would', async () => {
      const redis = connect();
      const [a, b, c] = await onePerPrimary();
      await redis.pipeline().set(a, 'A').set(c, 'C').set(`${a}2`, 'A2').exec();
      expect(await redis.mget([c, a, b, `${a}2`, c])).toEqual(['C', 'A', null, 'A2', 'C']);
      expect(await redis.with({ binary: true }).mget([c, b])).toEqual([Buffer.from('C'), null]);
      expect(await redis.with({ bigint: true }).exists([a, b, c, c])).toBe(3n);
      expect(await redis.call('touch', a, b, c)).toBe(2);
      expect(
        await redis
          .pipeline()
          .del([a, b, a])
          .unlink([`${a}2`, c])
          .mget([a, c])
          .exec(),
      ).toEqual([1, 2, [null, null]]);
    });

    test('what a split would make unatomic is refused before anything is sent', async () => {
      const { redis, proxyOf } = await connectThroughProxies();
      const [a, b] = await onePerPrimary();
      const traffic = cluster.nodes.map((each) => proxyOf(each).record());
      const calls = [
        redis.mset({ [a]: 1, [b]: 2 }),
        redis.rename(a, b),
        redis.eval('return 1', [a, b]),
        redis.blpop([a, b], 1),
        redis.multi().set(a, 1).set(b, 2).exec(),
        redis.multi().set(a, 1).set(b, 2).exec({ once: true }),
        redis.multi().del([a, b]).exec(),
        redis
          .pipeline()
          .set(a, 1)
          .mset({ [a]: 1, [b]: 2 })
          .exec(),
        redis.pipeline().set(a, 1).blpop([a, b], 1).exec(),
        redis.watch([a, b], (tx) => tx.multi().set(a, 1)),
      ];
      for (const error of await Promise.all(calls.map(failureOf))) {
        expect(error).toMatchObject({
          name: 'UsageError',
          applied: 'no',
          message: expect.stringContaining('hash tag'),
        });
      }
      // The client may ask for the slots at any time, on a connection that it opens for that.
      const isForSlots = (name: string) => ['HELLO', 'CLIENT', 'CLUSTER'].includes(name);
      expect(traffic.flatMap((each) => each.names()).filter((name) => !isForSlots(name))).toEqual([]);
    });

    test('a pipeline that blocks may span nodes, as any other', async () => {
      const [a, b, c] = await onePerPrimary();
      const pipeline = connect().pipeline().set(a, 1).rpush(b, 'job').blpop(b, 0).mget(a, c);
      expect(await pipeline.exec()).toEqual(['OK', 1, { key: b, value: 'job' }, ['1', null]]);
    });

    test('a watch that strays into another slot commits nothing', async () => {
      const redis = connect();
      const [a, b] = await onePerPrimary();
      const swallowing = redis.watch(a, async (tx) =>
        tx.multi().set(a, await tx.get(b).then(String, () => 'none')),
      );
      await expect(swallowing).rejects.toThrow('hash tag');
      await expect(redis.watch(a, (tx) => tx.multi().set(a, 1).set(b, 1))).rejects.toThrow('hash tag');
      expect(await redis.mget([a, b])).toEqual([null, null]);
    });

    test('a split DEL says whether none, part or an unknown part of it was applied', async () => {
      const { redis, proxyOf } = await connectThroughProxies({ reconnectWait: 0 });
      const [a, b] = await onePerPrimary();
      await redis.pipeline().set(a, 1).set(b, 1).exec();
      const setMinReplicas = (count: number) =>
        cluster.call(node(1), 'CONFIG', 'SET', 'min-replicas-to-write', count);
      await setMinReplicas(9);
      const [none, part] = [
        await failureOf(redis.del([b, await keyOn(node(1))])),
        await failureOf(redis.del([a, b])),
      ];
      const inPipeline = await failureOf(redis.pipeline().del([a, b]).exec());
      await setMinReplicas(0);
      expect(none).toMatchObject({ code: 'NOREPLICAS', applied: 'no' });
      expect(part).toMatchObject({
        applied: 'partly',
        message: expect.stringMatching(/^DEL failed on 1 of 2 slots/),
      });
      expect(inPipeline.applied).toBe('partly');
      expect(await redis.mget([a, b])).toEqual([null, '1']);

      void proxyOf(node(1)).cutAtCommand('DEL', 'after');
      expect(await failureOf(redis.del([a, b]))).toMatchObject({
        name: 'OutcomeUnknownError',
        applied: 'unknown',
      });
    });
  });

  describe('commands for every node', () => {
    test('FLUSHALL, DBSIZE, KEYS and RANDOMKEY cover every primary, in their turn', async () => {
      const redis = connect();
      const keys = manyKeys(100);
      void redis.set('before', 1);
      void redis.flushall();
      for (const key of keys) void redis.set(key, 1);
      const [size, listed] = await Promise.all([redis.dbsize(), redis.keys('*')]);
      expect([size, listed.sort()]).toEqual([100, keys.sort()]);
      const last = await keyOn(node(2));
      const replies = await redis.pipeline().flushdb().randomkey().set(last, 1).randomkey().dbsize().exec();
      expect(replies).toEqual(['OK', null, 'OK', last, 1]);
    });

    test('scanIterator walks every primary, and a key prefix is applied once', async () => {
      const redis = connect({ keyPrefix: 'app:' });
      const keys = manyKeys(500).map((key) => `scan:${key}`);
      await Promise.all([...keys, 'other'].map((key) => redis.set(key, 1)));
      const found = new Set<string>();
      for await (const key of redis.scanIterator({ match: 'scan:*', count: 50 })) found.add(key);
      expect([...found].sort()).toEqual(keys.sort());
      expect((await redis.keys('scan:*')).sort()).toEqual(keys);
      expect(await connect().exists(keys.map((key) => `app:${key}`))).toBe(500);
      expect(await redis.del([...found])).toBe(500);
      await expect(redis.scan('0')).rejects.toThrow('use scanIterator()');
    });

    test('a hash tag in the key prefix puts every key in one slot', async () => {
      const redis = connect({ keyPrefix: `{${randomUUID()}}:` });
      const result = await redis.watch(['a', 'b'], (tx) => tx.multi().incr('a').incr('b'), { once: 'id' });
      expect(result).toEqual([1, 1]);
    });

    test('a script is loaded everywhere, and exists only if every primary has it', async () => {
      const redis = connect();
      const sha = await redis.scriptLoad('return KEYS[1]');
      const keys = await onePerPrimary();
      expect(await Promise.all(keys.map((key) => redis.evalsha(sha, [key])))).toEqual(keys);
      expect(await redis.scriptExists([sha, 'f'.repeat(40)])).toEqual([1, 0]);
      await cluster.call(node(2), 'SCRIPT', 'FLUSH');
      expect(await redis.scriptExists(sha)).toEqual([0]);
      await expect(redis.scriptKill()).rejects.toMatchObject({ code: 'NOTBUSY' });
    });

    test('SCRIPT KILL finds the node that is busy', async () => {
      const [runner, killer] = [connect(), connect()];
      await killer.configSet('lua-time-limit', '20');
      const running = failureOf(runner.eval('for i = 1, 2e9 do end', [await keyOn(node(2))]));
      await until('it is busy', () =>
        cluster.call(node(2), 'PING').then(
          () => false,
          ({ message }) => /^BUSY/.test(message),
        ),
      );
      expect(await killer.scriptKill()).toBe('OK');
      expect((await running).message).toMatch(/killed/);
      await killer.configSet('lua-time-limit', '5000');
    });

    test('a function that one primary refuses is reported as loaded in part', async ({ skip }) => {
      if (!(await has('fcall'))) skip();
      const source = "#!lua name=lib\nredis.register_function('own', function(keys) return keys[1] end)";
      await cluster.call(node(1), 'FUNCTION', 'LOAD', source);
      const redis = connect();
      expect(await failureOf(redis.functionLoad(source))).toMatchObject({ applied: 'partly' });
      const keys = await onePerPrimary();
      expect(await Promise.all(keys.map((key) => redis.fcall('own', [key])))).toEqual(keys);
      expect(await failureOf(redis.functionLoad(source))).toMatchObject({
        name: 'ReplyError',
        applied: 'no',
      });
    });

    test('settings and users reach the replicas too', async () => {
      const redis = connect();
      await redis.configSet('slowlog-max-len', '77');
      await redis.aclSetUser('guest', 'on');
      for (const each of cluster.nodes) {
        expect(await cluster.call(each, 'CONFIG', 'GET', 'slowlog-max-len')).toEqual([
          'slowlog-max-len',
          '77',
        ]);
        expect(await cluster.call(each, 'ACL', 'USERS')).toContain('guest');
      }
      expect(await redis.aclDelUser('guest')).toBe(1);
    });

    test('PUBSUB counts the subscribers of every primary', async () => {
      for (const index of [1, 2]) {
        await closedAfterTest(createClient(node(index).url, { direct: true })).subscribe('census', () => {});
      }
      const redis = connect();
      expect(await redis.pubsubNumSub(['census', 'nobody'])).toEqual({ census: 2, nobody: 0 });
      expect(await redis.pubsubChannels('cens*')).toEqual(['census']);
    });

    test('they keep their place behind a commit whose id is being bound', async () => {
      const redis = connect();
      const [key, later] = manyKeys(2);
      const commit = () => redis.multi().set(key, 1).exec({ once: randomUUID() });
      await Promise.all([commit(), redis.flushall(), redis.set(later, 1)]);
      expect(await redis.mget(key, later)).toEqual([null, '1']);
      expect((await Promise.all([commit(), redis.keys(key)]))[1]).toEqual([key]);
    });

    test('a transaction cannot hold one, as it would reach a single node', async () => {
      const redis = connect();
      await expect(redis.multi().flushall().exec()).rejects.toThrow('FLUSHALL concerns every node');
      await expect(redis.watch('a', (tx) => tx.multi().dbsize())).rejects.toThrow(
        'DBSIZE concerns every node',
      );
    });
  });

  describe('replica reads', () => {
    test('single reads go to the replica; pipelines, cursors and transactions to the primary', async () => {
      const { redis, proxyOf } = await connectThroughProxies({ readFrom: 'replica' });
      const key = await keyOn(node(0));
      await redis
        .multi()
        .hset(key, 'f', 'v')
        .exec({ durable: { replicas: 1 } });
      const [primary, replica] = [proxyOf(node(0)).record(), proxyOf(node(3)).record()];
      expect(await redis.hget(key, 'f')).toBe('v');
      await redis.pipeline().hlen(key).exec();
      await redis.hscan(key, '0');
      await redis.watch(key, (tx) => tx.hkeys(key));
      const hashCommands = (names: string[]) => names.filter((name) => /^H(?!ELLO)/.test(name));
      expect(hashCommands(replica.names())).toEqual(['HGET']);
      expect(hashCommands(primary.names())).toEqual(['HLEN', 'HSCAN', 'HKEYS']);
    });

    test('the primary stands in while the replica is away, and not after', async () => {
      const { redis, proxyOf } = await connectThroughProxies({ readFrom: 'replica', reconnectWait: 60_000 });
      const key = await keyOn(node(0));
      await redis
        .multi()
        .set(key, 'v')
        .exec({ durable: { replicas: 1 } });
      await redis.get(key);
      await proxyOf(node(3)).refuse();
      expect(await Promise.all(times(20, () => redis.get(key)))).toEqual(times(20, () => 'v'));
      await proxyOf(node(3)).accept();
      const traffic = proxyOf(node(3)).record();
      await until(
        'the replica is used again',
        async () => (await redis.get(key)) && traffic.names().includes('GET'),
      );
    });
  });

  describe('a named once', () => {
    const isBinding = (args: string[]) => /^EVAL/.test(args[0] ?? '') && args[3]?.endsWith('#slots') === true;
    const onPrimaries = (...command: string[]) =>
      Promise.all(times(3, (index) => cluster.call(node(index), ...command)));

    test('commits when the reply to its binding is lost', async () => {
      const { redis, proxyOf } = await connectThroughProxies();
      const keyPrefix = `${randomUUID()}:`;
      const cuts = cluster.nodes.map((each) => proxyOf(each).cutAtCommand(isBinding, 'after'));
      expect(await redis.with({ keyPrefix }).multi().incr('n').exec({ once: 'id' })).toEqual([1]);
      await Promise.race(cuts);
    });

    test('that is aborted while its id is being bound holds up no later call, and leaves no rejection', async () => {
      const { redis, proxyOf } = await connectThroughProxies({ silenceTimeout: 600_000 });
      const id = randomUUID();
      const binder = await ownerOf(`{${slotOf(id) % 256}}`);
      const key = await keyOn(node(binder === node(0) ? 1 : 0));
      await redis
        .multi()
        .incr(await keyOn(binder))
        .exec({ once: id });

      const held = proxyOf(binder).holdAtCommand(isBinding);
      const caller = new AbortController();
      const failure = failureOf(redis.with({ signal: caller.signal }).multi().incr(key).exec({ once: id }));
      const later = redis.get(key);
      const link = await held;
      caller.abort();
      expect(await failure).toMatchObject({ name: 'AbortError', applied: 'no' });
      expect(await later).toBeNull();
      // The binding now names another slot. Vitest fails the run if that ends in an unhandled rejection.
      link.release();
      expect(await redis.multi().incr(key).exec({ once: id })).toBe('already-committed');
    });

    test('commits after SCRIPT FLUSH, amid writes to other keys', async () => {
      const redis = connect();
      const others = await onePerPrimary();
      const calls = [
        (key: string) => redis.multi().incr(key).exec({ once: key }),
        (key: string) => redis.watch(key, (tx) => tx.multi().incr(key), { once: key }),
        (key: string) => redis.multi().incr(key).exec({ once: true }),
      ];
      for (const call of calls) {
        await Promise.all(manyKeys(20).map(call));
        await onPrimaries('SCRIPT', 'FLUSH');
        let isDone = false;
        const commits = Promise.all(manyKeys(20).map(call)).finally(() => {
          isDone = true;
        });
        const write = async (key: string) => {
          while (!isDone) await redis.incr(key);
        };
        const [results] = await Promise.all([commits, ...others.map(write)]);
        expect(results).toEqual(times(20, () => [1]));
      }
    });

    test('works on a full cluster as on one server, and a refused call leaves no binding', async () => {
      const keyPrefix = `${randomUUID()}:`;
      const redis = connect({ keyPrefix });
      const pay = (once: string) => redis.multi().incr('a').exec({ once });
      const isBound = async (id: string) =>
        (await redis.zscore(`pipewatch:once:{${slotOf(id) % 256}}:#slots`, id)) !== null;
      await pay('paid');
      onTestFinished(async () => void (await onPrimaries('CONFIG', 'SET', 'maxmemory', '0')));
      await onPrimaries('CONFIG', 'SET', 'maxmemory', '1');

      expect(await pay('paid')).toBe('already-committed');
      const refusal = { applied: 'no', message: expect.stringContaining('OOM') };
      await expect(pay('refused')).rejects.toMatchObject(refusal);
      const watched = redis.watch('a', (tx) => tx.multi().incr('a'), { once: 'watched' });
      await expect(watched).rejects.toMatchObject(refusal);
      expect(await redis.watch('a', () => 'no', { once: 'declined' })).toBe('no');
      // The second call relies on the binding that the first made, and then gave up.
      const [, freed] = await Promise.allSettled([
        pay('free'),
        redis.multi().del('a').exec({ once: 'free' }),
      ]);
      expect(freed).toMatchObject({ value: [1] });
      expect(await redis.multi().del('b').exec({ once: 'alone' })).toEqual([0]);
      const ids = ['paid', 'refused', 'watched', 'declined', 'free', 'alone'];
      expect(await Promise.all(ids.map(isBound))).toEqual([true, false, false, false, true, true]);
      expect(await pay('alone')).toBe('already-committed');
    });
  });
});
