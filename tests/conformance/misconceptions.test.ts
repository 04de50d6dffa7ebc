import { BatchError, type Client, createClient, ExecAbortError } from '@pipewatch/client';
import { beforeEach, describe, expect, it, onTestFinished } from 'vitest';
import { FaultProxy } from '../support/fault-proxy';
import { RawConnection } from '../support/raw-connection';
import { hasRedisBinary, startRedisProcess, targets, useServer } from '../support/targets';

// Each group backs the point of the same name in docs/transactions.md.

function connect(url: string): Client {
  const redis = createClient(url);
  onTestFinished(() => redis.close());
  return redis;
}

describe.each(targets)('on $name', (target) => {
  const server = useServer(target);
  let redis: Client;
  let rival: Client;

  beforeEach(async () => {
    [redis, rival] = [connect(server.url), connect(server.url)];
    await redis.flushall();
  });

  describe('there is no rollback', () => {
    it('the commands before and after a failed one stay applied', async () => {
      await redis.set('text', 'abc');
      const error = await redis
        .multi()
        .set('a', 1)
        .incr('text')
        .set('b', 2)
        .exec()
        .catch((error) => error);
      expect(error).toBeInstanceOf(BatchError);
      expect(error).toMatchObject({ applied: 'partly', results: ['OK', { code: 'ERR' }, 'OK'] });
      expect(await redis.mget('a', 'b')).toEqual(['1', '2']);
    });
  });

  describe('only an error while queueing cancels a transaction', () => {
    it.each([
      ['an unknown command', ['NOSUCHCOMMAND']],
      ['a wrong number of arguments', ['GET', 'a', 'b']],
    ])('%s cancels everything', async (_, [name, ...args]) => {
      const error = await redis
        .multi()
        .set('a', 1)
        .call(name as string, ...args)
        .exec()
        .catch((error) => error);
      expect(error).toBeInstanceOf(ExecAbortError);
      expect(error).toMatchObject({ applied: 'no', index: 1 });
      expect(await redis.exists('a')).toBe(0);
    });

    it.each([
      ['a bad option', ['SET', 'b', '1', 'NOSUCHOPTION']],
      ['a bad expiry', ['SET', 'b', '1', 'EX', '0']],
      ['a key of the wrong type', ['LPUSH', 'a', 'x']],
    ])('%s cancels nothing', async (_, [name, ...args]) => {
      const batch = redis
        .multi()
        .set('a', 1)
        .call(name as string, ...args)
        .incr('a');
      await expect(batch.exec()).rejects.toMatchObject({ name: 'BatchError', applied: 'partly' });
      expect(await redis.get('a')).toBe('2');
    });
  });

  describe('a pipeline is not atomic', () => {
    it.each([
      ['pipeline', [1, 102]],
      ['multi', [101, 102]],
    ] as const)("with a rival's write in the middle, a %s gives %j", async (kind, expected) => {
      const proxy = await FaultProxy.start(server);
      onTestFinished(() => proxy.close());
      const held = proxy.holdAtCommand('INCRBY');
      const replies = connect(proxy.url)[kind]().incr('n').incrby('n', 1).exec();
      const link = await held;
      // The first half has reached the server, as when a batch spans several packets.
      await expect.poll(() => rival.call('CLIENT', 'LIST')).toMatch(/cmd=incr\b/);
      await rival.incrby('n', 100);
      link.release();
      expect(await replies).toEqual(expected);
    });
  });

  describe('WATCH trips on any write', () => {
    const commitAfter = (interference: () => Promise<unknown>) =>
      redis.watch(
        'k',
        async (tx) => {
          await tx.get('k');
          await interference();
          return tx.multi().set('done', 1);
        },
        { retries: 0 },
      );

    beforeEach(async () => void (await redis.set('k', 'same')));

    it.each([
      ['the same value', () => rival.set('k', 'same')],
      ['a change that is changed back', () => rival.multi().set('k', 'other').set('k', 'same').exec()],
      ['a new expiry', () => rival.expire('k', 100)],
      ["the client's own write", () => redis.set('k', 'mine')],
    ])('%s is a conflict', async (_, write) => {
      await expect(commitAfter(write)).rejects.toMatchObject({ name: 'ConflictError', applied: 'no' });
      expect(await redis.exists('done')).toBe(0);
    });

    it('a write on the watching connection itself is a conflict', async () => {
      const raw = await RawConnection.open(server);
      onTestFinished(() => raw.close());
      for (const line of ['WATCH k', 'SET k same', 'MULTI', 'SET done 1']) await raw.call(...line.split(' '));
      expect(await raw.call('EXEC')).toBeNull();
    });

    it('a write that changes nothing, such as a refused SET NX, is none', async () => {
      expect(await commitAfter(() => rival.set('k', 'other', 'NX'))).toEqual(['OK']);
    });

    it("XREADGROUP, XCLAIM and XACK are none, though they change a stream's group", async () => {
      await redis.del('k');
      const id = (await redis.xadd('k', '*', { n: 1 })) as string;
      await redis.xgroupCreate('k', 'g', '0');
      const result = await redis.watch(
        'k',
        async (tx) => {
          await tx.xlen('k');
          await rival.xreadgroup('GROUP', 'g', 'a', 'STREAMS', 'k', '>');
          expect(await rival.xclaimJustId('k', 'g', 'b', 0, [id])).toEqual([id]);
          expect(await rival.xack('k', 'g', id)).toBe(1);
          return tx.multi().set('done', 1);
        },
        { retries: 0 },
      );
      expect(result).toEqual(['OK']);
    });
  });

  describe('no decision can be made inside MULTI', () => {
    it('a read is only queued, and the write after it runs whatever it gives', async () => {
      const raw = await RawConnection.open(server);
      onTestFinished(() => raw.close());
      await redis.set('stock', 0);
      await raw.call('MULTI');
      expect(await raw.call('GET', 'stock')).toBe('QUEUED');
      await raw.call('DISCARD');
      expect(await redis.multi().get('stock').decr('stock').exec()).toEqual(['0', -1]);
    });

    it('watch decides before MULTI, so the last unit is sold once', async () => {
      await redis.set('stock', 1);
      const buy = (client: Client) =>
        client.watch('stock', async (tx) =>
          Number(await tx.get('stock')) > 0 ? tx.multi().decr('stock') : null,
        );
      expect((await Promise.all([buy(redis), buy(rival)])).filter(Boolean)).toEqual([[0]]);
    });
  });
});

describe.skipIf(!hasRedisBinary)('a commit is only as durable as the server', () => {
  it.each([
    ['without persistence, a crash loses it', [], null],
    ['with appendfsync always, it outlives a crash', ['appendonly yes', 'appendfsync always'], '1'],
  ])('%s', async (_, config, expected) => {
    const server = await startRedisProcess({ config });
    onTestFinished(() => server.close());
    const redis = connect(server.url);
    expect(await redis.multi().incr('n').exec()).toEqual([1]);
    await server.kill();
    await server.launch();
    expect(await redis.get('n')).toBe(expected);
  });

  it('durable reports a commit that no replica has, and does not undo it', async () => {
    const server = await startRedisProcess();
    onTestFinished(() => server.close());
    const redis = connect(server.url);
    const commit = redis
      .multi()
      .incr('n')
      .exec({ durable: { replicas: 1, timeout: 20 } });
    await expect(commit).rejects.toMatchObject({ name: 'DurabilityError', applied: 'yes', result: [1] });
    expect(await redis.get('n')).toBe('1');
  });
});
