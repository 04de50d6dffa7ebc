import { execFile } from 'node:child_process';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { Redis } from 'ioredis';
import { HOST } from '../drivers/driver';
import { askOnce, Child } from '../harness/child';
import { loadRunner, median } from '../harness/load';
import type { Server } from '../harness/servers';
import { rate, type Table, verdict } from '../report/format';
import { expectEqual } from '../workloads/workload';
import type { HostedServer } from './server-host';

const COMMANDS = ['set', 'get', 'incr', 'lpush', 'hset', 'zadd', 'xadd'];
const LEAST_SHARE = 0.6;
const KEYS = 100_000;
const REQUESTS = 300_000;
const ROUNDS = 5;
const OPTIONS = ['-P', '16', '-r', `${KEYS}`];

export async function withEngine<T>(server: HostedServer, use: (port: number) => Promise<T>): Promise<T> {
  const host = new Child('server-host');
  try {
    return await use((await host.ask<{ port: number }>({ server })).port);
  } finally {
    await host.stop();
  }
}

async function redisBenchmark(binary: string, port: number, command: string): Promise<number> {
  const program = binary.includes('/') ? join(dirname(binary), 'redis-benchmark') : 'redis-benchmark';
  const args = ['-h', HOST, '-p', `${port}`, ...OPTIONS, '-n', `${REQUESTS}`, '-t', command, '--csv'];
  const { stdout } = await promisify(execFile)(program, args);
  return Number(JSON.parse(`[${stdout.trim().split('\n').at(-1)}]`)[1]);
}

async function flush(port: number): Promise<void> {
  const redis = new Redis(port, HOST);
  await redis.flushall();
  redis.disconnect();
}

export function engineThroughput(server: Server, binary: string): Promise<Table> {
  return withEngine('engine', async (port) => {
    const table: Table = [
      [`\`redis-benchmark ${OPTIONS.join(' ')}\``, 'Engine', 'Real Redis', 'Share', 'Target'],
    ];
    for (const command of COMMANDS) {
      const [own, real]: [number[], number[]] = [[], []];
      for (let round = 0; round < ROUNDS; round++) {
        own.push(await redisBenchmark(binary, port, command));
        real.push(await redisBenchmark(binary, server.target.port, command));
      }
      // GET comes next, and must find the keys.
      if (command !== 'set') await Promise.all([port, server.target.port].map(flush));
      const share = median(own) / median(real);
      const percent = `${Math.round(share * 100)}%`;
      table.push([
        command.toUpperCase(),
        rate(median(own)),
        rate(median(real)),
        percent,
        verdict(`${LEAST_SHARE * 100}%`, share >= LEAST_SHARE),
      ]);
    }
    return table;
  });
}

async function throughIoredis(redis: Redis): Promise<string[]> {
  const call = (index: number): Promise<unknown> => redis.set(`k${index % 1000}`, 'value');
  const rates: string[] = [];
  for (const callers of [1, 100]) {
    const round = loadRunner({ callers }, { call, check: (reply) => expectEqual(reply, 'OK') });
    await round(500);
    rates.push(rate((await round(1000)).rate));
  }
  redis.disconnect();
  return rates;
}

export async function testServers(): Promise<Table> {
  const table: Table = [['Through ioredis', 'Start after import, ms', 'SET, 1 caller', 'SET, 100 callers']];
  for (const server of ['engine', 'js-redis-server'] as const) {
    const starts: number[] = [];
    while (starts.length < 7)
      starts.push((await askOnce<{ startMs: number }>('server-host', { server })).startMs);
    const rates = await withEngine(server, (port) => throughIoredis(new Redis(port, HOST)));
    table.push([server, median(starts).toFixed(1), ...rates]);
  }
  const Mock: typeof Redis = createRequire(new URL('../../tests/baseline/', import.meta.url))('ioredis-mock');
  table.push(['ioredis-mock (no socket)', '', ...(await throughIoredis(new Mock()))]);
  return table;
}
