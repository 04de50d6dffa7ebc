import { createClient, flashSale } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { expect, onTestFinished, test } from 'vitest';
import { failureOf, useClients } from '../support/clients';
import { freePort } from '../support/redis-process';
import { engineTarget, useServer } from '../support/targets';

// What a newcomer is likely to get wrong, in plain JavaScript. tests/types/mistakes.ts has the compiler's part.

const server = useServer(engineTarget);
const connect = useClients(() => createClient(server.url));

test.for([
  [
    'not returning the batch',
    (redis) => redis.watch('k', (tx) => void tx.multi().set('k', 1)),
    /Return the batch/,
  ],
  [
    'executing the batch',
    (redis) => redis.watch('k', (tx) => tx.multi().set('k', 1).exec()),
    /return the batch/,
  ],
  [
    "returning the client's batch",
    (redis) => redis.watch('k', async () => redis.multi().set('k', 1)),
    /return tx\.multi\(\)/,
  ],
  ['watch without a callback', (redis) => redis.watch('k'), /takes a callback/],
  ['writing through tx', (redis) => redis.watch('k', (tx) => tx.set('k', 1)), /Add SET to tx\.multi\(\)/],
  [
    'not awaiting a read',
    (redis) => redis.watch('k', (tx) => (Number(tx.get('k')) < 5 ? 'no' : tx.multi().decrby('k', 5))),
    /Await it/,
  ],
  ['forgetting exec() on multi', async (redis) => await redis.multi().set('k', 1), /Call its exec\(\)/],
  ['forgetting exec() on a pipeline', async (redis) => await redis.pipeline().set('k', 1), /Call its exec/],
  ['an object as a value', (redis) => redis.set('k', { a: 1 }), /JSON\.stringify/],
  ['a Float64Array', (redis) => redis.vadd('k', new Float64Array(2), 'a'), /Float64Array.*Float32Array/],
  ['an options object', (redis) => redis.set('k', 1, { EX: 60 }), /'EX', 60/],
  ['a Node-style callback', (redis) => redis.set('k', 1, () => {}), /await the promise/],
  ['a raw MULTI', (redis) => redis.call('MULTI'), /multi\(\)/],
  ['buying before opening', (redis) => flashSale(redis, 'shoes').buy({ user: 'u' }), /Call open/],
])('%s names the fix and writes nothing', async ([, mistake, fix]) => {
  const redis = connect();
  const error = await failureOf(mistake(redis));
  expect(error.message).toMatch(fix);
  expect(error.applied).toBe('no');
  expect(await redis.dbsize()).toBe(0);
});

async function firstFailure(url) {
  const redis = createClient(url);
  onTestFinished(() => redis.close());
  return (await failureOf(redis.get('k'))).message;
}

test('a server that is not running', async () => {
  const url = `redis://127.0.0.1:${await freePort()}`;
  expect(await firstFailure(url)).toMatch(/Is Redis running, and on this port\?/);
});

test('a wrong or missing password', async () => {
  const engine = await startEngine({ password: 'right' });
  onTestFinished(() => engine.close());
  expect(await firstFailure(`redis://:wrong@127.0.0.1:${engine.port}`)).toMatch(/Check the .*password/);
  expect(await firstFailure(`redis://127.0.0.1:${engine.port}`)).toMatch(/Give a password/);
});
