import { UsageError } from '@pipewatch/client';
import { expect } from 'vitest';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

const options = { bogus: 60 };

test.runIf(hasRedis).for([
  ['connect', (redis) => redis.connect(options)],
  ['close', (redis) => redis.close(options)],
  ['with', (redis) => redis.with(options)],
  ['get', (redis) => redis.get('key', options)],
  ['pipeline().exec', (redis) => redis.pipeline().get('key').exec(options)],
  ['multi().exec', (redis) => redis.multi().get('key').exec(options)],
  ['bulk', (redis) => redis.bulk([], options)],
  ['scanIterator', (redis) => redis.scanIterator(options).next()],
  ['hscanIterator', (redis) => redis.hscanIterator('key', options).next()],
  ['subscribe', (redis) => redis.subscribe('channel', options)],
  ['subscribe with a handler', (redis) => redis.subscribe('channel', () => {}, options)],
])('%s refuses an option that it does not know', async ([, call], { direct }) => {
  await expect(async () => call(direct)).rejects.toBeInstanceOf(UsageError);
});
