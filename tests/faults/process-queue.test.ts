import { randomUUID } from 'node:crypto';
import { subscribe, unsubscribe } from 'node:diagnostics_channel';
import { describe, expect, onTestFinished } from 'vitest';
import { freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { callersExec } from '../support/fault-proxy';
import { queueOf } from '../support/queue-keys';
import { hasRedis } from '../support/targets';

const increment = (old) => Number(old) + 1;

/** An update through `redis` that `direct` gets in ahead of, once. */
async function loseRace({ redis, proxy, direct }, key) {
  const held = proxy.holdAtCommand(callersExec());
  const updating = redis.update(key, increment);
  const link = await held;
  await direct.incr(key);
  link.release();
  return updating;
}

describe.runIf(hasRedis)('rival processes at a group commit', () => {
  test('take turns, so that few of their commits conflict', async ({ connect, server, direct }) => {
    const [key] = freshKeys();
    let conflicts = 0;
    const count = () => conflicts++;
    subscribe('pipewatch:retry', count);
    onTestFinished(() => void unsubscribe('pipewatch:retry', count));
    await Promise.all(
      times(16, async () => {
        const redis = connect(server.url);
        for (let i = 0; i < 100; i++) await redis.update(key, increment);
      }),
    );
    expect(await direct.get(key)).toBe('1600');
    expect(conflicts).toBeGreaterThan(0);
    expect(conflicts).toBeLessThan(200);
  });

  test('let a slow one in, though a quick one never loses a race', async ({ redis, direct }) => {
    const [key] = freshKeys();
    let isDone = false;
    const quick = (async () => {
      while (!isDone) await direct.update(key, increment);
    })();
    const slow = redis.update(key, async (old) => {
      for (let trip = 0; trip < 20; trip++) await redis.ping();
      return Number(old) + 1e9;
    });
    await slow.finally(() => {
      isDone = true;
    });
    await quick;
    expect(Number(await direct.get(key))).toBeGreaterThan(1e9);
  });

  test('keep half their connections out of the queue', async ({ connect, proxy, direct }) => {
    const redis = connect(proxy.url, { maxTransactionConnections: 2 });
    const [first, second] = freshKeys();
    for (const key of [first, second]) await direct.set(queueOf(key).last, 'gone');
    const traffic = proxy.record();
    const losesOnce = (key) =>
      redis.update(key, async (old) => (old === null ? direct.incr(key) : increment(old)));
    expect(await Promise.all([first, second].map(losesOnce))).toEqual(['2', '2']);
    expect(traffic.names().filter((name) => name === 'BLPOP')).toHaveLength(1);
  });

  test.for([
    ['was lost with its holder', (redis, { last }) => redis.set(last, 'gone')],
    ['has a key of the wrong type', (redis, { last, next }) => redis.mset(last, 'x', next, 'x')],
  ])('still commit when the token %s', async ([, spoil], { redis, proxy, direct }) => {
    const [key] = freshKeys();
    await spoil(direct, queueOf(key));
    const traffic = proxy.record();
    expect(await loseRace({ redis, proxy, direct }, key)).toBe('2');
    expect(traffic.names()).toContain('BLPOP');
  });

  test.for(['~* -rpush', '~* -blpop', '~{*'])(
    'still commit under the ACL %s',
    async (rules, { connect, proxy, direct }) => {
      const [key] = freshKeys();
      const username = randomUUID();
      await direct.call('ACL', 'SETUSER', username, 'on', '>secret', '+@all', rules.split(' '));
      const redis = connect(proxy.url, { username, password: 'secret' });
      expect(await loseRace({ redis, proxy, direct }, key)).toBe('2');
      expect(await redis.update(key, increment)).toBe('3');
    },
  );

  test('leave the queue when the others have gone', async ({ redis, proxy, direct }) => {
    const [key] = freshKeys();
    await loseRace({ redis, proxy, direct }, key);
    await redis.update(key, increment);
    const traffic = proxy.record();
    expect(await redis.update(key, increment)).toBe('4');
    expect(traffic.names()).toEqual(['WATCH', 'GET', 'MULTI', 'SET', 'EXEC']);
  });
});
