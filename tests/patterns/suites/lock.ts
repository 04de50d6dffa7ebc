import { once } from 'node:events';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { LeaseLostError, type LockOptions, leaseLock } from '@pipewatch/client';
import { expect, it } from 'vitest';
import { setServerClock } from '../../support/sale-tools';
import { AWKWARD_KEYS, type Connect, eventually, open, unique, upTo } from './support';

export function lockSuite(connect: Connect): void {
  async function setUp(options?: LockOptions) {
    const [redis, other] = [await open(connect), await open(connect)];
    const name = unique();
    const key = `pipewatch:lock:${name}`;
    return {
      redis,
      name,
      key,
      lock: leaseLock(redis, name, options),
      rival: leaseLock(other, name, options),
    };
  }

  it('has one holder at a time across clients, each with a greater token', async () => {
    const { lock, rival } = await setUp();
    const tokens: number[] = [];
    let inside = 0;
    const crowds = await Promise.all(
      upTo(40).map((n) =>
        (n % 2 ? lock : rival).run(async ({ token }) => {
          tokens.push(token);
          inside++;
          await nextTurn();
          return inside--;
        }),
      ),
    );
    expect(new Set(crowds)).toEqual(new Set([1]));
    expect(tokens).toEqual([...new Set(tokens)].sort((a, b) => a - b));
  });

  it.each(AWKWARD_KEYS)('excludes under the prefix %j with a name like %j', async (keyPrefix, like) => {
    const redis = await open(connect);
    const name = like + unique();
    const lock = () => leaseLock(redis.with({ keyPrefix, binary: true, bigint: true }), name);
    const lease = await lock().acquire();
    expect(await lock().tryAcquire()).toBeNull();
    expect(await redis.hget(`${keyPrefix}pipewatch:lock:${name}`, 'token')).toBe(`${lease.token}`);
    expect(await lease.release()).toBe(true);
    expect(await lock().run(() => 'free')).toBe('free');
  });

  it('queues the waiters of all views of a client together, apart from those with another prefix', async () => {
    const { redis, name, lock } = await setUp();
    const lease = await lock.acquire();
    // A view with an aborted signal fails as soon as it sends anything.
    expect(await leaseLock(redis.with({ signal: AbortSignal.abort() }), name).tryAcquire()).toBeNull();
    expect(await leaseLock(redis.with({ keyPrefix: unique() }), name).run(() => 'ran')).toBe('ran');
    await lease.release();
  });

  it('renews itself past its time to live', async () => {
    const { lock, rival } = await setUp({ ttl: 2000 });
    const lease = await lock.acquire();
    await expect(rival.acquire({ wait: 2200 })).rejects.toMatchObject({
      name: 'TimeoutError',
      applied: 'no',
    });
    expect(lease.signal.aborted).toBe(false);
    await lease[Symbol.asyncDispose]();
    expect(lease.signal.aborted).toBe(true);
    // The rival that gave up has not kept its place in line.
    expect(await lock.tryAcquire()).not.toBeNull();
  });

  it('stops waiting when told to, here or behind another client, and passes the turn on', async () => {
    const { lock, rival } = await setUp();
    const lease = await lock.acquire();
    for (const waiter of [lock, rival]) {
      await expect(waiter.acquire({ signal: AbortSignal.timeout(20) })).rejects.toMatchObject({
        name: 'AbortError',
      });
      await expect(waiter.acquire({ wait: 20 })).rejects.toThrow(/not obtained within 20 ms/);
    }
    const next = lock.run(() => 'next');
    await lease.release();
    expect(await next).toBe('next');
  });

  it('does not let a busy client starve another', async () => {
    // With the server's clock stopped, the claim to be next cannot run out.
    setServerClock(Date.now());
    const { redis, key, lock, rival } = await setUp();
    const lease = await lock.acquire();
    const order: string[] = [];
    const local = lock.run(() => order.push('local'));
    const remote = rival.run(() => order.push('remote'));
    await eventually(async () => expect(await redis.hexists(key, 'next')).toBe(1));
    await lease.release();
    await Promise.all([local, remote]);
    expect(order).toEqual(['remote', 'local']);
  });

  it('is freed by a holder whose view has been aborted', async () => {
    const { redis, name, rival } = await setUp();
    const request = new AbortController();
    const lease = await leaseLock(redis.with({ signal: request.signal }), name).acquire();
    request.abort();
    expect(await lease.release()).toBe(true);
    expect(await (await rival.tryAcquire())?.release()).toBe(true);
  });

  it('aborts when its client closes, and frees the lock for others when the lease runs out', async () => {
    const { redis, lock, rival } = await setUp({ ttl: 400 });
    const lease = await lock.acquire();
    const waiting = lock.acquire().catch((error) => error);
    await redis.close();
    expect(lease.signal.reason).toBeInstanceOf(LeaseLostError);
    expect(await waiting).toMatchObject({ name: 'ClosedError', applied: 'no' });
    expect((await rival.acquire()).token).toBeGreaterThan(lease.token);
    expect(await lease.release()).toBe(false);
  });

  it("aborts when the key is lost, keeps tokens rising, and does not release the next holder's lease", async () => {
    const { redis, name, key, lock, rival } = await setUp();
    const lease = await leaseLock(redis, name, { ttl: 1000 }).acquire();
    await redis.del(key);
    const next = await rival.acquire();
    expect(next.token).toBeGreaterThan(lease.token);
    if (!lease.signal.aborted) await once(lease.signal, 'abort');
    expect(await lease.release()).toBe(false);
    expect(await lock.tryAcquire()).toBeNull();
    expect(await next.release()).toBe(true);
  });

  it('shows the loss at once after the event loop stalled past the lease', async () => {
    const { lock } = await setUp({ ttl: 300 });
    let wasAborted = false;
    const run = lock.run((lease) => {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
      wasAborted = lease.signal.aborted;
    });
    await expect(run).rejects.toBeInstanceOf(LeaseLostError);
    expect(wasAborted).toBe(true);
  });

  it('releases when the work throws, and leaves a key that expires', async () => {
    const { redis, key, lock, rival } = await setUp();
    await expect(lock.run(() => Promise.reject(new Error('work failed')))).rejects.toThrow('work failed');
    expect(await redis.pttl(key)).toBeGreaterThan(0);
    expect(await rival.tryAcquire()).not.toBeNull();
  });

  it('opens and writes stored format 1, whose token may be ahead of the clock', async () => {
    const { redis, key, lock } = await setUp();
    await redis.hset(key, {
      format: 'pipewatch-lock/1',
      token: '8000000000000000',
      holder: 'a',
      until: '7999999999999',
    });
    expect(await lock.tryAcquire()).toBeNull();
    await redis.hset(key, { until: '1700000000000', next: 'b', nextUntil: '7999999999999' });
    expect(await lock.tryAcquire()).toBeNull();
    await redis.hset(key, { nextUntil: '1700000000000' });
    const lease = await lock.acquire({ wait: 0 });
    expect(lease.token).toBe(8000000000000001);
    const free = { format: 'pipewatch-lock/1', token: '8000000000000001' };
    const held = { ...free, holder: expect.any(String), until: expect.stringMatching(/^\d{13}$/) };
    await eventually(async () => expect(await redis.hgetall(key)).toEqual(held));
    await lease.release();
    await eventually(async () => expect(await redis.hgetall(key)).toEqual(free));
  });

  it('refuses a later format and bad options', async () => {
    const { redis, key, name, lock } = await setUp();
    await redis.hset(key, { format: 'pipewatch-lock/2' });
    await expect(lock.acquire()).rejects.toThrow(/"pipewatch-lock\/2"/);
    await expect(lock.acquire({ timeout: 5 } as never)).rejects.toThrow(/no option "timeout"/);
    expect(() => leaseLock(redis, name, { ttl: 30 })).toThrow(/"ttl"/);
  });
}
