import { execFile } from 'node:child_process';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import { Client, createClient, FlashSale, flashSale } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { version } from '../../packages/client/package.json';
import { binary } from '../cluster/support';
import { failureOf, freshKeys, gate } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { admin, startMember, until } from '../support/redis-cluster';
import { infoNumber } from '../support/server-info';
import { hasRedisBinary } from '../support/targets';

describe.runIf(hasRedisBinary).concurrent('what operators and frameworks expect', () => {
  test('status follows the connection, on a view too', async ({ redis, proxy }) => {
    const view = redis.with({ binary: true });
    const seen = [view.status];
    const held = proxy.holdAtCommand(() => true);
    const connecting = redis.connect();
    await held;
    seen.push(view.status);
    proxy.release();
    await connecting;
    seen.push(view.status);
    await Promise.all([nextEvent(redis, 'reconnecting'), proxy.refuse()]);
    seen.push(view.status);
    await Promise.all([nextEvent(redis, 'ready'), proxy.accept()]);
    seen.push(view.status);
    const closing = Promise.all([redis.ping(), redis.close()]);
    seen.push(view.status);
    await closing;
    seen.push(view.status);
    expect(seen).toEqual(['idle', 'connecting', 'ready', 'reconnecting', 'ready', 'closing', 'closed']);
  });

  test("CLIENT LIST shows the library's name and version", async ({ launch, connect, skip }) => {
    const server = await launch();
    skip((await infoNumber(server, 'redis_version:')) < 7.2, 'CLIENT SETINFO came with Redis 7.2');
    await connect(server.url).ping();
    const expected = `lib-name=pipewatch lib-ver=${version}`;
    await until(
      expected,
      async () => String(await admin(server, ['CLIENT', 'LIST'])).includes(expected),
      3000,
    );
  });

  test('with unref, a process ends once its calls are done, and no sooner', async ({ launch }) => {
    const script = fileURLToPath(new URL('idle-process.ts', import.meta.url));
    const { stdout } = await promisify(execFile)(
      process.execPath,
      ['--import', 'tsx', script, (await launch()).url],
      {
        cwd: fileURLToPath(new URL('../..', import.meta.url)),
        timeout: 25_000,
      },
    );
    expect(stdout.trim()).toBe('count 3');
  });

  test('Client and FlashSale are values, as dependency injection needs', ({ direct }) => {
    expect(direct.with({ binary: true })).toBeInstanceOf(Client);
    expect(flashSale(direct, 'sale')).toBeInstanceOf(FlashSale);
  });

  test('a client works behind a Proxy', async ({ direct }) => {
    const [key, name] = freshKeys();
    const redis = new Proxy(direct, {});
    await redis.on('error', () => {}).connect();
    await redis.with({ timeout: 10_000 }).set(key, 1);
    await redis.multi().incr(key).exec();
    await redis.pipeline().incr(key).exec();
    await redis.watch(key, (tx) => tx.multi().incr(key));
    await redis.bulk([['INCR', key]]);
    expect(await redis.update(key, (old) => `${old}!`)).toBe('5!');
    expect((await redis.scanIterator({ match: key }).next()).value).toBe(key);
    const heard = gate<string>();
    await redis.subscribe(key, heard.open);
    await redis.publish(key, 'hello');
    expect(await heard.opened).toBe('hello');
    const sale = flashSale(redis, name.replace(/\W/g, ''));
    await sale.open({ stock: 1 });
    expect(await sale.buy({ user: 'ann' })).toMatchObject({ status: 'ok' });
    await redis.close();
    expect(redis.status).toBe('closed');
  });

  test("a timeout of Infinity lifts the client's own", async ({ connect, server }) => {
    const [key] = freshKeys();
    const redis = connect(server.url, { timeout: 50 });
    expect((await failureOf(redis.blpop(key, 0))).message).toMatch(/timed out after 50 ms/);
    expect(await redis.with({ timeout: Number.POSITIVE_INFINITY }).blpop(key, 0.3)).toBeNull();
  });

  test('under Sentinel, readFrom chooses the server for a client or for a call', async ({ own }) => {
    const primary = own(await startMember(binary, []));
    const replica = own(
      await startMember(binary, [`replicaof 127.0.0.1 ${primary.port}`, 'replica-read-only no']),
    );
    await until('the replica is in step', async () =>
      String(await admin(replica, ['INFO', 'replication'])).includes('master_link_status:up'),
    );
    const monitor = [`sentinel monitor main 127.0.0.1 ${primary.port} 1`];
    const witness = own(await startMember(binary, monitor, { sentinel: true }));
    const sentinel = { name: 'main', nodes: [witness.url] };
    await admin(primary, ['SET', 'who', 'primary']);
    await until('the write is copied', () => admin(replica, ['GET', 'who']));
    await admin(replica, ['SET', 'who', 'replica']);
    await until('the sentinel has met the replica', async () =>
      String(await admin(witness, ['SENTINEL', 'REPLICAS', 'main'])).includes('master-link-status,ok'),
    );

    const [plain, reader] = [
      own(createClient({ sentinel })),
      own(createClient({ sentinel, readFrom: 'replica' })),
    ];
    for (const redis of [reader, plain.with({ readFrom: 'replica' })])
      await until('a replica answers', async () => (await redis.get('who')) === 'replica', 5000);
    expect(await plain.get('who')).toBe('primary');
    expect(await reader.with({ readFrom: 'primary' }).get('who')).toBe('primary');
    expect(await reader.watch('who', (tx) => tx.get('who'))).toBe('primary');
    await reader.set('written', 'yes');
    expect(await admin(primary, ['GET', 'written'])).toBe('yes');
    await replica.kill();
    expect(await reader.get('who')).toBe('primary');
  });
});
