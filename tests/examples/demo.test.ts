import { createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { expect, onTestFinished, test } from 'vitest';
import { FaultProxy } from '../support/fault-proxy';
import { runExample } from '../support/sale-example';
import { closing } from '../support/sale-tools';
import { engineTarget, hasRedis, redisTarget, useServer } from '../support/targets';

const SMALL = ['--crowd', '2,000', '--stock', '30', '--processes', '1'];
const server = useServer(hasRedis ? redisTarget : engineTarget);

test('it compares four sales on the embedded engine, with a delay, in plain text', async () => {
  const { code, stdout, stderr } = await runExample('demo', ['--', ...SMALL, '--delay', '1']).ended;
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
  expect(stdout).toMatch(/^Naive read-then-write: oversold by \d+/m);
  expect(stdout).toMatch(/^Textbook WATCH retry +30 .* [1-9][\d,]* +ok$/m);
  expect(stdout).toMatch(/^Hand-written Lua +30 .* ok$/m);
  expect(stdout).toMatch(/^Pipewatch +30 .* ok$/m);
  expect(stdout).toMatch(/^[ -~\n]+$/);
});

test("with --url it audits that server's data, exits with 1 on a bad audit, and leaves no keys", async () => {
  const redis = closing(createClient(server.url));
  await redis.multi().flushall().set('stock', 'mine').exec();
  const proxy = await FaultProxy.start(server);
  onTestFinished(() => proxy.close());
  const auditing = proxy.holdAtCommand('HSCAN');
  const demo = runExample('demo', ['--url', proxy.url, ...SMALL]);
  const link = await auditing;
  const [ledger] = await redis.keys('*:ledger');
  await redis.hdel(
    ledger,
    (await redis.hkeys(ledger)).find((field) => field.startsWith('o:')),
  );
  link.release();
  const { code, stdout } = await demo.ended;
  expect(code).toBe(1);
  expect(stdout).toMatch(/^Textbook WATCH retry +30 .* ok$/m);
  expect(stdout).toMatch(/^Pipewatch +30 .* FAILED$/m);
  expect(await redis.keys('*')).toEqual(['stock']);
});

test('an interrupt removes its keys', async () => {
  const redis = closing(createClient(server.url));
  await redis.flushall();
  const demo = runExample('demo', ['--url', server.url, '--processes', '1', '--crowd', '10000000']);
  await expect.poll(() => redis.keys('*:orders'), { timeout: 40_000 }).not.toEqual([]);
  demo.child.kill('SIGINT');
  expect(await demo.ended).toMatchObject({ code: 130, stderr: 'Interrupted.\n' });
  expect(await redis.keys('*')).toEqual([]);
});

test('a wrong or misplaced password is not shown', async () => {
  const engine = await startEngine({ password: 'right' });
  onTestFinished(() => engine.close());
  const url = `redis://:s3cret@127.0.0.1:${engine.port}`;
  for (const [args, message] of [
    [['--url', url], /password/i],
    [[url], /--url URL/],
  ]) {
    const { code, stdout, stderr } = await runExample('demo', args).ended;
    expect(code).toBe(1);
    expect(stderr).toMatch(message);
    expect(stdout + stderr).not.toContain('s3cret');
  }
});

test('--help shows the options', async () => {
  expect(await runExample('demo', ['--help']).ended).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('--url URL'),
  });
});
