import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { type Client, OutcomeUnknownError, type Tx } from '@pipewatch/client';
import { describe, expect, vi } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { callersExec, stepWith, type Traffic } from '../support/fault-proxy';
import { encodeRequest } from '../support/raw-connection';
import { hasRedis } from '../support/targets';

const adding = (key: string) => async (tx: Tx) => tx.multi().set(key, Number(await tx.get(key)) + 1);

/** The commands of each write that reached the proxy. */
const writesOf = ({ chunks }: Traffic): string[] =>
  chunks
    .filter(({ direction }) => direction === 'toServer')
    .map(({ bytes }) =>
      [...String(bytes).matchAll(/\*\d+\r\n\$\d+\r\n(\w+)/g)].map((match) => match[1]).join(' '),
    );

describe.runIf(hasRedis)('round trips', () => {
  test('a transaction goes out whole before any reply', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.connect();
    const traffic = proxy.record();
    await redis.multi().incr(key).get(key).exec();
    expect(writesOf(traffic)).toEqual(['MULTI INCR GET EXEC']);
  });

  test('each read travels with its WATCH, and a plain value is validated', async ({ redis, proxy }) => {
    const [a, b] = freshKeys();
    await redis.watch(a, adding(a));
    const traffic = proxy.record();
    await redis.watch(a, async (tx) => [await tx.get(a), await tx.get(b), await tx.get(b)]);
    expect(writesOf(traffic)).toEqual(['WATCH GET', 'WATCH GET', 'GET', 'MULTI EXEC']);
  });

  test("one transaction's EXEC and the next one's reads share a write", async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.watch(key, adding(key));
    const traffic = proxy.record();
    await Promise.all(times(3, () => redis.watch(key, adding(key))));
    expect(writesOf(traffic)).toEqual([
      'WATCH GET',
      'MULTI SET EXEC WATCH GET',
      'MULTI SET EXEC WATCH GET',
      'MULTI SET EXEC',
    ]);
  });

  test('500 concurrent updates cost one read and one write', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    await redis.update(key, () => 0);
    const traffic = proxy.record();
    await Promise.all(times(500, () => redis.update(key, (old) => Number(old) + 1)));
    expect(traffic.names()).toEqual(['WATCH', 'GET', 'MULTI', 'SET', 'EXEC']);
  });
});

describe.runIf(hasRedis)('a lost connection', () => {
  test('after WATCH reruns the callback and commits nothing stale', async ({ redis, proxy, direct }) => {
    const [key] = freshKeys();
    const seen: unknown[] = [];
    await redis.watch(key, async (tx) => {
      const value = await tx.get(key);
      if (seen.push(value) === 1) {
        proxy.cutAll();
        await direct.set(key, 10);
        await redis.ping();
      }
      return tx.multi().set(key, Number(value) + 1);
    });
    expect(seen).toEqual([null, '10']);
    expect(await direct.get(key)).toBe('11');
  });

  test.for(['WATCH', 'GET'])('at %s reruns the callback', async (command, { redis, proxy }) => {
    const [key] = freshKeys();
    const cut = proxy.cutAtCommand(command, 'after');
    expect(await redis.watch(key, adding(key))).toEqual(['OK']);
    await cut;
    expect(await redis.get(key)).toBe('1');
  });

  test('while a plain value is validated reruns the callback', async ({ redis, proxy }) => {
    const [a, b] = freshKeys();
    let runs = 0;
    void proxy.cutAtCommand(callersExec(), 'after');
    expect(await redis.watch(a, (tx) => Promise.all([tx.get(a), tx.get(b), ++runs]))).toEqual([
      null,
      null,
      2,
    ]);
  });

  test.for(['multi', 'watch', 'update'] as const)(
    'after the EXEC of %s leaves it applied once, and the outcome unknown',
    async (kind, { redis, proxy, direct }) => {
      const [key] = freshKeys();
      void proxy.cutAtCommand(callersExec(), 'after');
      const error = await failureOf(
        {
          multi: () => redis.multi().incr(key).exec(),
          watch: () => redis.watch(key, adding(key)),
          update: () => redis.update(key, (old) => Number(old) + 1),
        }[kind](),
      );
      expect(error).toBeInstanceOf(OutcomeUnknownError);
      expect(error.applied).toBe('unknown');
      expect([await redis.get(key), await direct.get(key)]).toEqual(['1', '1']);
    },
  );

  test('after EXEC does not fail the next call, which had started on it', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    void proxy.cutAtCommand(callersExec(), 'after');
    expect(await Promise.allSettled(times(3, () => redis.watch(key, adding(key))))).toMatchObject([
      { reason: { applied: 'unknown' } },
      { value: ['OK'] },
      { value: ['OK'] },
    ]);
    expect(await redis.get(key)).toBe('3');
  });

  test('at each byte of a MULTI block leaves all or nothing', async ({ connect, proxy, direct }) => {
    const block = [['MULTI'], ['INCR', 'cut:a'], ['INCR', 'cut:b'], ['EXEC']].map(encodeRequest).join('');
    for (let offset = 0; offset <= block.length; offset++) {
      const redis = await connect(proxy.url).connect();
      const cut = proxy.cutAfterBytes('toServer', offset);
      const error = await failureOf(redis.multi().incr('cut:a').incr('cut:b').exec());
      await Promise.all([cut, redis.close()]);
      expect(error.applied).toBe('unknown');
      expect(await direct.mget(['cut:a', 'cut:b'])).toEqual(
        offset < block.length ? [null, null] : ['1', '1'],
      );
    }
  });

  test('before the EXEC of a long block was written sends the block again', async ({ redis, proxy }) => {
    const [counter, key] = freshKeys();
    const batch = (await redis.connect()).multi().incr(counter);
    const value = Buffer.alloc(1024 * 1024);
    for (let i = 0; i < 64; i++) batch.set(key, value);
    const cut = proxy.holdAtCommand('INCR').then((link) => link.destroy());
    expect((await batch.exec())[0]).toBe(1);
    await cut;
  });
});

describe.runIf(hasRedis)('an abort', () => {
  test('midway through a long block applies none of it', async ({ redis, proxy }) => {
    const [counter, key] = freshKeys();
    const controller = new AbortController();
    const batch = (await redis.connect()).with({ signal: controller.signal }).multi().incr(counter);
    const value = Buffer.alloc(1024 * 1024);
    for (let i = 0; i < 64; i++) batch.set(key, value);
    const failure = failureOf(batch.exec());
    controller.abort();
    expect(await failure).toMatchObject({ name: 'AbortError', applied: 'no' });
    expect(await redis.exists([counter, key])).toBe(0);
    expect(proxy.accepted).toBe(1);
  });

  test('after EXEC was sent says that the outcome is unknown', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const controller = new AbortController();
    const held = proxy.holdAtCommand(callersExec());
    const failure = failureOf(redis.with({ signal: controller.signal }).watch(key, adding(key)));
    const link = await held;
    controller.abort();
    expect(await failure).toMatchObject({ applied: 'unknown', cause: { name: 'AbortError' } });
    link.release();
    expect(await redis.watch(key, (tx) => tx.get(key))).toBe('1');
  });

  test('of an update is unknown during its commit, and not once that has failed', async ({
    redis,
    proxy,
    direct,
  }) => {
    const [key] = freshKeys();
    const [early, late] = [new AbortController(), new AbortController()];
    const held = proxy.holdAtCommand(callersExec());
    const [first, second] = [early, late].map(({ signal }) =>
      failureOf(redis.with({ signal }).update(key, () => 1)),
    );
    const link = await held;
    early.abort();
    expect(await first).toMatchObject({ applied: 'unknown' });

    const abortLate = () => late.abort();
    subscribe('pipewatch:retry', abortLate);
    await direct.set(key, 'rival');
    link.release();
    const error = await second;
    unsubscribe('pipewatch:retry', abortLate);
    expect(error).toMatchObject({ name: 'AbortError', applied: 'no' });
    expect(await redis.watch(key, (tx) => tx.get(key))).toBe('rival');
  });
});

/** A script that names an earlier send of its call, so that this send cannot commit any more. */
const isSettling = (args: string[]) => args.some((arg) => /^call:.*:1$/.test(arg));

describe.runIf(hasRedis).each([
  ['watch', 'an id'],
  ['watch', 'true'],
  ['multi', 'an id'],
  ['multi', 'true'],
])('%s with once: %s', (kind, form) => {
  const commitCommand = kind === 'multi' ? stepWith('INCR') : callersExec();

  function commit(redis: Client, key: string) {
    const once = form === 'true' || key;
    return kind === 'multi'
      ? redis.multi().incr(key).exec({ once })
      : redis.watch([], (tx) => tx.multi().incr(key), { once });
  }

  test('learns that a commit whose reply was lost committed', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    void proxy.cutAtCommand(commitCommand, 'after');
    expect(await commit(redis, key)).toBe('already-committed');
    expect(await redis.get(key)).toBe('1');
  });

  test('commits again when the commit never arrived', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const cut = proxy.cutAtCommand(commitCommand, 'before');
    expect(await commit(redis, key)).toEqual([1]);
    await cut;
  });

  test('still learns the truth when the question is lost as well', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const cuts = [proxy.cutAtCommand(commitCommand, 'after'), proxy.cutAtCommand(isSettling, 'after')];
    expect(await commit(redis, key)).toBe('already-committed');
    await Promise.all(cuts);
    expect(await redis.get(key)).toBe('1');
  });

  test('keeps a late commit from committing after the retry', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const held = proxy.holdAtCommand(commitCommand);
    const result = commit(redis, key);
    const link = await held;
    link.dropClient();
    expect(await result).toEqual([1]);
    await redis.ping();
    link.release();
    await link.serverClosed;
    expect(await redis.get(key)).toBe('1');
  });

  test('does not take a transaction that failed for committed when its reply was lost', async ({
    redis,
    proxy,
  }) => {
    const [key, text] = freshKeys();
    await redis.set(text, 'text');
    const once = form === 'true' || key;
    const cut = proxy.cutAtCommand(commitCommand, 'after');
    const result =
      kind === 'multi'
        ? redis.multi().incr(key).incr(text).exec({ once })
        : redis.watch([], (tx) => tx.multi().incr(key).incr(text), { once });
    await expect(result).rejects.toMatchObject({ name: 'RolledBackError', applied: 'no' });
    await cut;
    expect(await redis.get(key)).toBeNull();
  });
});

describe.runIf(hasRedis)('once', () => {
  test('is sent again in order while the id of an earlier call is being removed', async ({
    redis,
    proxy,
  }) => {
    const [key] = freshKeys();
    await redis.atomic().del(key).exec({ once: true });
    void proxy.cutAtCommand(stepWith('INCR'), 'before');
    const commit = redis.atomic().incr(key).exec({ once: true });
    expect(await Promise.all([commit, redis.get(key)])).toEqual([[1], '1']);
  });

  test('does not commit after a later read, when its resends are used up', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const cuts = times(4, () => proxy.cutAtCommand(stepWith('INCR'), 'before'));
    const commit = failureOf(redis.atomic().incr(key).exec({ once: true }));
    await cuts[1];
    expect(await redis.get(key)).toBeNull();
    expect(await commit).toMatchObject({ name: 'ConnectionError', applied: 'no' });
    expect(await redis.get(key)).toBeNull();
  });

  test('keeps a late EXEC from committing after the retry has declined', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    let runs = 0;
    const held = proxy.holdAtCommand(callersExec());
    const result = redis.watch(key, (tx) => (++runs === 1 ? tx.multi().incr(key) : 'declined'), {
      once: key,
    });
    const link = await held;
    link.dropClient();
    expect(await result).toBe('declined');
    link.release();
    await link.serverClosed;
    expect(await redis.get(key)).toBeNull();
  });

  test('keeps a late commit from applying after the retry was rolled back', async ({
    redis,
    proxy,
    direct,
  }) => {
    const [key] = freshKeys();
    const held = proxy.holdAtCommand(stepWith('DECR'));
    const result = redis.atomic().decr(key).expect({ min: 0 }).tryExec({ once: key });
    const link = await held;
    link.dropClient();
    expect(await result).toMatchObject({ ok: false });
    await direct.set(key, 5);
    link.release();
    await link.serverClosed;
    expect(await direct.get(key)).toBe('5');
  });

  test('stores ids under the prefix with the time when they lapse, and nothing for true', async ({
    connect,
    server,
  }) => {
    const [keyPrefix] = freshKeys();
    const redis = connect(server.url, { keyPrefix });
    await redis.multi().incr('n').exec({ once: true });
    await redis.multi().incr('n').exec({ once: 'day' });
    await redis.multi().incr('n').exec({ once: 'hour', onceTtl: 3_600_000 });
    expect((await redis.keys('*')).sort()).toEqual(['n', 'pipewatch:once:#ids']);
    const ids = await redis.zrangeWithScores('pipewatch:once:#ids', 0, -1);
    expect(ids.map(({ member, score }) => [member, Math.round((score - Date.now()) / 3_600_000)])).toEqual([
      ['id:hour', 1],
      ['id:day', 24],
    ]);
  });

  test('forgets an id that has lapsed, and removes it with a later commit', async ({ connect, server }) => {
    const [keyPrefix] = freshKeys();
    const redis = connect(server.url, { keyPrefix });
    await redis.zadd('pipewatch:once:#ids', { 'id:old': 1000, 'id:older': 500 });
    expect(await redis.multi().incr('n').exec({ once: 'old' })).toEqual([1]);
    expect(await redis.zrange('pipewatch:once:#ids', 0, -1)).toEqual(['id:old']);
  });

  test('gives each member of a group its own answer after a lost reply', async ({ redis, proxy }) => {
    const [key] = freshKeys();
    const next = redis.groupCommit<void, number>({
      keys: [key],
      options: { once: true },
      async decide(tx, members) {
        let last = Number(await tx.get(key));
        for (const member of members) member.accept(++last);
        return tx.multi().set(key, last);
      },
    });
    void proxy.cutAtCommand(callersExec(), 'after');
    expect(await Promise.all(times(3, () => next()))).toEqual([1, 2, 3]);
    expect(await redis.get(key)).toBe('3');
  });

  test('reports an unknown outcome when the client closes before it can find out', async ({
    redis,
    proxy,
    direct,
  }) => {
    const [key] = freshKeys();
    const held = proxy.holdAtCommand(stepWith('INCR'), 'toClient');
    const failure = failureOf(redis.multi().incr(key).exec({ once: key }));
    await held;
    await vi.waitFor(async () => expect(await direct.get(key)).toBe('1'), 10_000);
    await Promise.all([nextEvent(redis, 'error'), proxy.refuse()]);
    await redis.close({ timeout: 600_000 });
    expect(await failure).toMatchObject({ name: 'OutcomeUnknownError', applied: 'unknown' });
    expect(await direct.multi().incr(key).exec({ once: key })).toBe('already-committed');
  });
});
