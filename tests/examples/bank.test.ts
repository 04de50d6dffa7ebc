import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { createClient } from '@pipewatch/client';
import { describe, expect, it, onTestFinished } from 'vitest';
import { accountKey, LEDGER_KEY, transfer } from '../../examples/bank/bank';
import { targets, useServer } from '../support/targets';

it('the bank example keeps every cent while tellers race and repeat themselves', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, [
    '--import',
    'tsx',
    'examples/bank/main.ts',
  ]);
  expect(stdout).toMatch(/^already-done: [1-9]\d*\ndone: [1-9]/);
  expect(stdout).toContain('= 50000 cents');
  expect(stdout).toContain('overdrafts: 0, paid twice: 0, balances unlike the ledger: 0');
});

describe.each(targets)('on $name', (target) => {
  const server = useServer(target);

  it('a transfer is made once, and a refused one writes nothing', async () => {
    const redis = createClient(server.url);
    onTestFinished(() => redis.close());
    const keys = ['a', 'b', 'broken'].map(accountKey) as [string, string, string];
    await redis.mset({ [keys[0]]: 100, [keys[1]]: 0, [keys[2]]: 'n/a' });
    const order = { id: '1', from: 'a', to: 'b', cents: 60 };
    expect(await transfer(redis, order)).toBe('done');
    expect(await transfer(redis, order)).toBe('already-done');
    expect(await transfer(redis, { ...order, id: '2' })).toBe('insufficient-funds');
    expect(await transfer(redis, { ...order, id: '3', cents: 1, to: 'broken' })).toBe('no-such-account');
    await expect(transfer(redis, { ...order, id: '4', cents: -5 })).rejects.toThrow(RangeError);
    expect(await redis.mget(keys)).toEqual(['40', '60', 'n/a']);
    expect(await redis.xlen(LEDGER_KEY)).toBe(1);
  });
});
