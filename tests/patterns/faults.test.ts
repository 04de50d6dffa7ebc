import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';
import {
  type ClientOptions,
  createClient,
  LeaseLostError,
  leaseLock,
  versionedRecord,
} from '@pipewatch/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { FaultProxy, stepWith } from '../support/fault-proxy';
import { targets, useServer } from '../support/targets';
import { abandon, eventually, fill, gate, open, startConsumer, unique, upTo } from './suites/support';

const DONE = { waiting: 0, pending: 0 };
const readsNew = (args: string[]) => args[0] === 'XREADGROUP' && args.at(-1) === '>';

describe.each(targets)('on $name', (target) => {
  const server = useServer(target);

  async function setUp(options?: ClientOptions) {
    const proxy = await FaultProxy.start(server);
    onTestFinished(() => proxy.close());
    const direct = await open(() => createClient(server.url));
    const redis = await open(() => createClient(proxy.url, options));
    return { proxy, direct, redis, key: unique() };
  }

  describe('the stream consumer', () => {
    it.each([
      ['a blocking read', (args: string[]) => readsNew(args) && args.includes('BLOCK')],
      ['a read ahead', (args: string[]) => readsNew(args) && Number(args[5]) > 20],
      ['an acknowledgement', 'XACK'],
    ])('handles every entry once and in order when the reply to %s is lost', async (_, command) => {
      const { proxy, direct, redis, key } = await setUp();
      await fill(direct, key, 3000);
      const cut = proxy.cutAtCommand(command, 'after');
      const { consumer, seen } = startConsumer(redis, key);
      await cut;
      await eventually(async () => expect(await consumer.lag()).toEqual(DONE));
      expect(seen).toEqual(upTo(3000));
    });

    it('keeps the order when a read that it gave up on reaches the server late', async () => {
      const { proxy, direct, key } = await setUp();
      // Where CLIENT KILL is allowed, the client stops such a read itself.
      await direct.call('ACL', 'SETUSER', key, 'on', 'nopass', '~*', '+@all', '-client');
      const redis = createClient(proxy.url, { username: key });
      onTestFinished(() => redis.close({ timeout: 0 }));
      await fill(direct, key, 6);
      const slow = gate();
      const held = proxy.holdAtCommand(readsNew);
      const { consumer, seen } = startConsumer(redis, key, { handler: () => slow.opened });
      const link = await held;
      link.dropClient();
      await eventually(async () => expect((await consumer.lag()).pending).toBe(2));
      link.release();
      await eventually(async () => expect((await consumer.lag()).pending).toBe(3));
      slow.open();
      await eventually(() => expect(seen).toEqual(upTo(6)));
    });

    it('sends an acknowledgement again that never arrived', async () => {
      const { proxy, direct, redis, key } = await setUp();
      await fill(direct, key, 1);
      const cut = proxy.cutAtCommand('XACK', 'before');
      const { consumer, seen } = startConsumer(redis, key);
      await cut;
      await consumer.stop();
      expect(await consumer.lag()).toEqual(DONE);
      expect(seen).toEqual([0]);
    });

    it('dead-letters a deleted entry that leaves the pending list at the last moment', async () => {
      const { proxy, direct, redis, key } = await setUp();
      await fill(direct, key, 1);
      const held = proxy.holdAtCommand(stepWith('XADD'));
      const { consumer } = startConsumer(redis, key, {
        maxDeliveries: 1,
        onError() {},
        async handler({ id }) {
          await direct.xdel(key, id);
          throw new Error('cannot handle it');
        },
      });
      const link = await held;
      // Since Redis 7, renewing the claim on a deleted entry does the same.
      const [{ name: group }] = await direct.xinfoGroups(key);
      expect(await direct.xack(key, group, (await direct.xpending(key, group)).firstId)).toBe(1);
      link.release();
      const dead = await consumer.deadLetterKey();
      await consumer.stop();
      expect(await direct.xrange(dead, '-', '+')).toMatchObject([{ fields: { n: '0' } }]);
    });

    it('handles what it took over when the reply to that is lost', async () => {
      const { proxy, direct, redis, key } = await setUp();
      const ids = await fill(direct, key, 1);
      await abandon(direct, key, 1);
      await direct.xclaimJustId(key, 'g', 'gone', 0, ids, 'IDLE', 60_000);
      const cut = proxy.cutAtCommand('XCLAIM', 'after');
      const { seen } = startConsumer(redis, key);
      await cut;
      await eventually(() => expect(seen).toEqual([0]));
    });

    it('does not take back an entry that changes hands while the renewal is on its way', async () => {
      const { proxy, direct, redis, key } = await setUp();
      const ids = await fill(direct, key, 1);
      const slow = gate();
      const { consumer, seen } = startConsumer(redis, key, { claimAfter: 2400, handler: () => slow.opened });
      await eventually(() => expect(seen).toEqual([0]));
      // The renewal finds a claim so old that the rival's cannot reach that age while the renewal is held.
      const lookUp = await proxy.holdAtCommand(
        (args) => args[0] === 'XPENDING' && args.includes(consumer.name),
      );
      await direct.xclaimJustId(key, 'g', consumer.name, 0, ids, 'IDLE', 60_000);
      const held = proxy.holdAtCommand('XCLAIM');
      lookUp.release();
      const link = await held;
      await direct.xclaimJustId(key, 'g', 'rival', 0, ids);
      link.release();
      await consumer.lag();
      expect((await direct.xpending(key, 'g')).consumers).toEqual([{ name: 'rival', count: 1 }]);
    });

    it.each(['before', 'after'] as const)(
      'buries an entry once when the connection is cut %s the commit',
      async (when) => {
        const { proxy, direct, redis, key } = await setUp();
        const { consumer } = startConsumer(redis, key, {
          maxDeliveries: 1,
          handler: () => Promise.reject(new Error('no good')),
        });
        const dead = await consumer.deadLetterKey();
        const cut = proxy.cutAtCommand(stepWith('XADD'), when);
        await fill(direct, key, 1);
        await cut;
        await eventually(async () => expect(await consumer.lag()).toEqual(DONE));
        await consumer.stop();
        expect(await direct.xlen(dead)).toBe(1);
      },
    );

    it('keeps the order and repeats nothing while connections are cut at random', async () => {
      const { proxy, direct, redis, key } = await setUp();
      await fill(direct, key, 5000);
      const stopCutting = proxy.cutRandomly({ seed: 1, meanBytes: 30_000 });
      const { consumer, seen } = startConsumer(redis, key, { batchSize: 50 });
      await eventually(() => expect(seen.length).toBeGreaterThanOrEqual(5000));
      stopCutting();
      await eventually(async () => expect(await consumer.lag()).toEqual(DONE));
      expect(seen).toEqual(upTo(5000));
      expect(proxy.randomCuts).toBeGreaterThan(5);
    });

    it('has each effect exactly once with once, through cuts and a consumer that dies before acknowledging', async () => {
      const { proxy, direct, redis, key } = await setUp();
      await fill(direct, key, 300);
      const add = (client: typeof redis, id: string, n: string | undefined) =>
        client
          .multi()
          .incrby(`${key}:sum`, Number(n) + 1)
          .exec({ once: `${key}:${id}` });
      const never = gate();
      const doomed = await open(() => createClient(server.url));
      startConsumer(doomed, key, {
        concurrency: 4,
        handler: ({ id, fields }) => add(doomed, id, fields.n).then(() => never.opened),
      });
      await eventually(async () => expect(await direct.get(`${key}:sum`)).toBe('10'));
      await doomed.close();

      const stopCutting = proxy.cutRandomly({ seed: 2, meanBytes: 12_000 });
      const { consumer, seen } = startConsumer(redis, key, {
        concurrency: 4,
        claimAfter: 300,
        // No connection carries more than twice meanBytes, and a batch has to fit in that.
        batchSize: 20,
        handler: ({ id, fields }) => add(redis, id, fields.n),
      });
      // In stages, as the random pauses after the cuts add up to many seconds.
      for (const count of [100, 200, 300])
        await eventually(() => expect(new Set(seen).size).toBeGreaterThanOrEqual(count));
      stopCutting();
      await eventually(async () => expect(await consumer.lag()).toEqual(DONE));
      expect(await direct.get(`${key}:sum`)).toBe(`${(300 * 301) / 2}`);
      expect(proxy.randomCuts).toBeGreaterThan(2);
    });

    it('reports an outage, goes on after it, and stops during another', async () => {
      const { proxy, direct, redis, key } = await setUp({ reconnectWait: 50 });
      const { consumer, seen, errors } = startConsumer(redis, key);
      await consumer.ready();
      await proxy.refuse();
      await fill(direct, key, 3);
      await eventually(() => expect(errors.map(({ name }) => name)).toContain('ConnectionError'));
      await proxy.accept();
      await eventually(() => expect(seen).toEqual([0, 1, 2]));
      await proxy.refuse();
      await consumer.stop();
      expect(errors.filter(({ message }) => /did not drain/.test(message))).toEqual([]);
    });

    it('buries an entry that kills its process, and then lets the process exit', async () => {
      const { direct, key } = await setUp();
      await fill(direct, key, 2);
      const worker = fileURLToPath(new URL('crashing-worker.ts', import.meta.url));
      const exits: unknown[] = [];
      for (const _ of upTo(3)) {
        const child = spawn(process.execPath, ['--import', 'tsx', worker, server.url, key], {
          stdio: 'inherit',
        });
        onTestFinished(() => void child.kill('SIGKILL'));
        const [code, signal] = await once(child, 'exit');
        exits.push(code ?? signal);
      }
      expect(exits).toEqual(['SIGKILL', 'SIGKILL', 0]);
      expect(await direct.xrange(`${key}:dead:{${key}}`, '-', '+')).toMatchObject([{ fields: { n: '1' } }]);
    });
  });

  describe.each(['before', 'after'] as const)('with the connection cut %s the commit', (when) => {
    it('a versioned record is written and deleted, and not taken for stale', async () => {
      const { proxy, direct, redis, key } = await setUp();
      const record = versionedRecord(redis, key);
      const [version] = await Promise.all([
        record.write('a', null),
        proxy.cutAtCommand(stepWith('HSET'), when),
      ]);
      expect(await versionedRecord(direct, key).read()).toEqual({ value: 'a', version });
      await Promise.all([record.delete(version), proxy.cutAtCommand(stepWith('DEL'), when)]);
      expect(await direct.exists(key)).toBe(0);
    });

    it('a lock is acquired, renewed and released', async () => {
      const { proxy, direct, redis, key } = await setUp();
      const stored = (field: string) => direct.hget(`pipewatch:lock:${key}`, field);
      const [lease] = await Promise.all([
        leaseLock(redis, key, { ttl: 2000 }).acquire({ wait: 0 }),
        proxy.cutAtCommand(stepWith('HSET'), when),
      ]);
      expect(await stored('token')).toBe(`${lease.token}`);
      const until = await stored('until');
      await proxy.cutAtCommand(stepWith('HSET'), when);
      await eventually(async () => expect(await stored('until')).not.toBe(until));
      const [wasHeld] = await Promise.all([lease.release(), proxy.cutAtCommand(stepWith('HDEL'), when)]);
      expect(wasHeld).toBe(true);
      expect(await stored('holder')).toBeNull();
    });
  });

  it('a write to a record whose outcome cannot be learnt says so', async () => {
    const { proxy, redis, key } = await setUp();
    const held = proxy.holdAtCommand(stepWith('HSET'), 'toClient');
    const stop = new AbortController();
    const write = versionedRecord(redis.with({ signal: stop.signal }), key).write('a', null);
    await held;
    stop.abort();
    await expect(write).rejects.toMatchObject({ applied: 'unknown' });
    proxy.release();
  });

  it.each(['freeze', 'refuse'] as const)(
    'a lease aborts before a rival can have the lock (%s)',
    async (fault) => {
      const { proxy, direct, redis, key } = await setUp();
      const { signal } = await leaseLock(redis, key, { ttl: 600 }).acquire();
      await proxy[fault]();
      await leaseLock(direct, key).acquire();
      expect(signal.reason).toBeInstanceOf(LeaseLostError);
      await redis.close({ timeout: 0 });
    },
  );

  it('a grant that took most of its lease to arrive is made afresh', async () => {
    const { proxy, redis, key } = await setUp({ silenceTimeout: 1600 });
    const held = proxy.holdAtCommand(stepWith('HSET'), 'toClient');
    const lease = await leaseLock(redis, key, { ttl: 2000 }).acquire({ wait: 0 });
    await held;
    expect(lease.signal.aborted).toBe(false);
    expect(await lease.release()).toBe(true);
  });
});
