import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { RawConnection } from '../support/raw-connection';
import { until } from '../support/redis-cluster';
import { freePort } from '../support/redis-process';
import { hasRedisBinary } from '../support/targets';
import { startGateway, type Upstream } from './gateway';

/** Like Envoy: all clients share one connection to Redis, WATCH included, and only MULTI takes another. */
function startPoolingProxy(server, seen = []) {
  let shared: Upstream;
  return startGateway(server, (openUpstream) => {
    shared ??= openUpstream();
    let transaction: Upstream | undefined;
    return async (args) => {
      const [name] = args;
      seen.push(name);
      if (/^(HELLO|CLIENT|INFO|CONFIG|ROLE|ACL)$/.test(name)) return `-ERR unknown command '${name}'\r\n`;
      if (name === 'MULTI') transaction = openUpstream();
      const upstream = transaction ?? shared;
      if (name === 'EXEC' || name === 'DISCARD') transaction = undefined;
      return upstream(args);
    };
  });
}

describe.runIf(hasRedisBinary)('a proxy that runs WATCH and MULTI on different connections', () => {
  test('watch and update refuse, and say why', async ({ own, server, connect, direct }) => {
    const [key] = freshKeys();
    const redis = connect(own(await startPoolingProxy(server)).url);
    const errors = await Promise.all([
      failureOf(redis.watch(key, async (tx) => tx.multi().set(key, Number(await tx.get(key)) + 1))),
      failureOf(redis.update(key, (old) => String(Number(old) + 1))),
    ]);
    for (const error of errors)
      expect(error).toMatchObject({ applied: 'no', message: expect.stringMatching(/proxy/) });
    expect(await direct.exists(key)).toBe(0);
  });

  test('the client finds out once, and other calls work', async ({ own, server, connect }) => {
    const [key] = freshKeys();
    const seen = [];
    const redis = connect(own(await startPoolingProxy(server, seen)).url);
    const attempt = () => failureOf(redis.watch(key, (tx) => tx.multi().incr(key)));
    await attempt();
    seen.length = 0;
    await Promise.all(times(5, attempt));
    expect(seen).not.toContain('MULTI');
    expect(await redis.multi().incr(key).incr(key).exec()).toEqual([1, 2]);
    expect(await redis.get(key)).toBe('2');
  });
});

const hasTwemproxy = spawnSync('nutcracker', ['--version']).status === 0;

async function startTwemproxy(server, ...settings) {
  const [port, statsPort] = [await freePort(), await freePort()];
  const file = join(server.dir, 'nutcracker.yml');
  const lines = [
    `listen: 127.0.0.1:${port}`,
    'redis: true',
    ...settings,
    'servers:',
    ` - 127.0.0.1:${server.port}:1`,
  ];
  writeFileSync(file, `pool:\n${lines.map((line) => `  ${line}\n`).join('')}`);
  const child = spawn(
    'nutcracker',
    ['-c', file, '-o', `${file}.log`, '-p', `${file}.pid`, '-a', '127.0.0.1', '-s', `${statsPort}`],
    {
      stdio: 'ignore',
    },
  );
  const exited = once(child, 'close');
  const url = `redis://127.0.0.1:${port}`;
  const close = () => child.kill('SIGKILL') && exited;
  const probe = await until(
    'twemproxy listens',
    () => RawConnection.open({ url }).catch(() => undefined),
    10_000,
  ).catch((error) => {
    close();
    throw error;
  });
  await probe.close();
  return { url, close };
}

// twemproxy closes the connection at any command that it does not know.
describe.runIf(hasRedisBinary && (hasTwemproxy || process.env.CI))('twemproxy', () => {
  test.for([undefined, 'sesame'])(
    'plain commands work (password: %s)',
    async (password, { launch, own, connect }) => {
      const server = await launch(...(password ? [`requirepass ${password}`] : []));
      const proxy = own(await startTwemproxy(server, ...(password ? [`redis_auth: ${password}`] : [])));
      const redis = await connect(proxy.url, { protocol: 2, password }).connect();
      await redis.hset('hash', { field: 'value' });
      expect(await redis.pipeline().set('a', 1).incr('a').mget(['a', 'b']).hgetall('hash').exec()).toEqual([
        'OK',
        2,
        ['2', null],
        { field: 'value' },
      ]);
    },
  );

  test('with default options the client works, or names the option to set', async ({
    launch,
    own,
    connect,
  }) => {
    const proxy = own(await startTwemproxy(await launch()));
    const outcome = await connect(proxy.url)
      .set('a', 1)
      .catch((error) => error.message);
    expect(outcome).toMatch(/^OK$|protocol: 2/);
  });
});
