import { describe, expect } from 'vitest';
import { failureOf, freshKeys } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

describe.runIf(hasRedis)('the stack of a WRONGTYPE names the function that awaited', () => {
  test.for([
    ['a command', (redis, key) => redis.lpush(key, 'x')],
    ['a command with a timeout', (redis, key) => redis.with({ timeout: 10_000 }).lpush(key, 'x')],
    ['a blocking command', (redis, key) => redis.blpop(key, 1)],
    ['a pipeline', (redis, key) => redis.pipeline().lpush(key, 'x').exec()],
    ['a transaction', (redis, key) => redis.multi().lpush(key, 'x').exec()],
    ['a read in watch', (redis, key) => redis.watch(key, (tx) => tx.llen(key))],
    ['the commit of watch', (redis, key) => redis.watch(key, (tx) => tx.multi().lpush(key, 'x'))],
  ])('%s', async ([, call], { direct }) => {
    const [key] = freshKeys();
    await direct.set(key, 'text');
    async function checkOutBasket() {
      await call(direct, key);
    }
    const error = await failureOf(checkOutBasket());
    expect(error.message).toContain('WRONGTYPE');
    expect(error.stack).toContain('checkOutBasket');
  });
});
