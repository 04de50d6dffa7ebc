import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { admin, until } from '../support/redis-cluster';
import { infoNumber } from '../support/server-info';
import { hasRedisBinary } from '../support/targets';

/** Each way to end a BLPOP after about `ms`. */
const ENDINGS = {
  'a timeout': (redis, key, ms) => redis.with({ timeout: ms }).blpop(key, 0),
  'a signal': (redis, key, ms) => redis.with({ signal: AbortSignal.timeout(ms) }).blpop(key, 0),
  'close()': (redis, key, ms) => {
    void sleep(ms).then(() => redis.close());
    return redis.blpop(key, 0);
  },
};

describe.runIf(hasRedisBinary).each(Object.entries(ENDINGS))('a BLPOP ended by %s', (ending, pop) => {
  test("fails with applied 'no', and takes no later element", async ({ redis, direct }) => {
    const [key] = freshKeys();
    expect(await failureOf(pop(redis, key, 100))).toMatchObject({ applied: 'no' });
    await direct.rpush(key, 'job');
    expect(await direct.llen(key)).toBe(1);
  });

  test('loses no job while jobs arrive', async ({ connect, server, direct }) => {
    const [key] = freshKeys();
    const shared = connect(server.url);
    const outcomes = { taken: 0, no: 0 };
    let pushed = 0;
    let isOver = false;
    const producing = (async () => {
      for (; !isOver; await sleep(1)) await direct.rpush(key, pushed++);
    })();
    const worker = async () => {
      for (let round = 0; round < 15; round++) {
        const redis = ending === 'close()' ? await connect(server.url).connect() : shared;
        const outcome = await pop(redis, key, 1 + round).then(
          (job) => (job === null ? 'null' : 'taken'),
          (error) => error.applied,
        );
        outcomes[outcome] = (outcomes[outcome] ?? 0) + 1;
      }
    };
    await Promise.all(times(12, worker));
    isOver = true;
    await producing;
    const taken = pushed - (await direct.llen(key));
    expect(outcomes).toEqual({ taken, no: 12 * 15 - taken });
  });
});

test.runIf(hasRedisBinary)(
  'a user who may not unblock clients can still end a BLPOP',
  async ({ launch, connect }) => {
    const server = await launch();
    await admin(server, ['ACL', 'SETUSER', 'worker', 'on', '>secret', '~*', '+@all', '-@admin']);
    const redis = connect(server.url, { username: 'worker', password: 'secret' });
    const stop = new AbortController();
    const ended = failureOf(redis.with({ signal: stop.signal }).blpop('jobs', 0));
    await until('the call blocks', async () => (await infoNumber(server, 'blocked_clients:')) === 1);
    stop.abort();
    expect((await ended).applied).toBeOneOf(['no', 'unknown']);
    await until(
      'the server has let go',
      async () => (await infoNumber(server, 'blocked_clients:')) === 0,
      5000,
    );
  },
);
