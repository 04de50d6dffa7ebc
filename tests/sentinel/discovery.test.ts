import { inspect } from 'node:util';
import { createClient } from '@pipewatch/client';
import { afterAll, describe, expect, onTestFinished, test } from 'vitest';
import { closedAfterTest, leftAfterClosing } from '../cluster/support';
import { selfSignedCertificate } from '../support/certificate';
import { failureOf, gate, times } from '../support/clients';
import { FaultProxy } from '../support/fault-proxy';
import type { Member } from '../support/redis-cluster';
import { freePort } from '../support/redis-process';
import { hasRedisBinary } from '../support/targets';
import { useSentinels } from './support';

describe.runIf(hasRedisBinary)('finding the primary', () => {
  const { set, connect } = useSentinels();
  const through = (...nodes: string[]) => ({ sentinel: { name: set.name, nodes } });
  const server = (index: number) => set.servers[index] as Member;
  /** As if the sentinels announced `port` for the primary. */
  const announcing = (port: number) => (address: { host: string; port: number }) =>
    address.port === server(0).port ? { ...address, port } : address;

  async function proxyTo(target: Member): Promise<FaultProxy> {
    const proxy = await FaultProxy.start(target);
    onTestFinished(() => proxy.close());
    return proxy;
  }

  test('sentinels that are down or frozen are passed over', async () => {
    const frozen = await proxyTo(set.sentinels[0] as Member);
    frozen.freeze();
    const nodes = [`127.0.0.1:${await freePort()}`, frozen.url, set.option.nodes[2] as string];
    await connect({ ...through(...nodes), connectTimeout: 120_000, db: 3 }).set('found', 'yes');
    expect(await closedAfterTest(createClient(`${server(0).url}/3`)).get('found')).toBe('yes');
  });

  test('without any sentinel, or with a wrong name, calls fail at once and name the cause', async () => {
    const nowhere = connect(through(`127.0.0.1:${await freePort()}`));
    await expect(nowhere.get('a')).rejects.toThrow(/No sentinel named the primary "main".*ECONNREFUSED/);
    const misnamed = connect({ sentinel: { ...set.option, name: 'mian' } });
    await expect(misnamed.get('a')).rejects.toThrow(/"mian".*knows no primary by that name/);
  });

  test('a sentinel and a server that are mistaken for each other say what to use', async () => {
    await expect(connect(through(server(0).url)).get('a')).rejects.toThrow('is a plain Redis server');
    await expect(closedAfterTest(createClient(set.option.nodes[0])).get('a')).rejects.toThrow(
      'is a sentinel',
    );
  });

  test('a replica that is announced as the primary is not used, even for reads', async () => {
    const redis = connect({ mapAddress: announcing(server(1).port), reconnectWait: 200 });
    await expect(redis.get('a')).rejects.toThrow('but it is a replica');
  });

  test('an announced primary that cannot be reached is waited for within bounds', async () => {
    const redis = connect({
      mapAddress: announcing(await freePort()),
      reconnectWait: 500,
      maxQueuedCommands: 100,
    });
    const transaction = failureOf(redis.watch('a', (tx) => tx.multi().incr('a'), { deadline: 500 }));
    const errors = await Promise.all(times(5000, () => failureOf(redis.incr('a'))));
    const names = errors.map((error) => `${error.name} ${error.applied}`);
    expect(names).toEqual(times(5000, (i) => (i < 100 ? 'ConnectionError no' : 'QueueFullError no')));
    expect(await transaction).toMatchObject({
      applied: 'no',
      message: expect.stringContaining('ECONNREFUSED'),
    });
  });

  test('with every sentinel gone, the client still reconnects to its primary', async () => {
    const [sentinel, primary] = [await proxyTo(set.sentinels[0] as Member), await proxyTo(server(0))];
    const deadPort = await freePort();
    const mapAddress = ({ host, port }: { host: string; port: number }) => ({
      host,
      port: port === server(0).port ? primary.port : deadPort,
    });
    const redis = connect({ ...through(sentinel.url), mapAddress });
    await redis.set('kept', 'yes');
    await sentinel.refuse();
    primary.cutAll();
    expect(await redis.get('kept')).toBe('yes');
    expect(primary.accepted).toBe(2);
  });

  test('close() leaves nothing open, whatever the client was doing', async () => {
    expect(await leftAfterClosing({ sentinel: set.option })).toEqual({});
  });
});

describe.runIf(hasRedisBinary)('with TLS and separate passwords', () => {
  const certificate = selfSignedCertificate();
  afterAll(certificate.remove);
  const tls = { ca: certificate.ca };
  const { set, connect } = useSentinels({
    replicas: 1,
    tls: certificate,
    password: 'data-secret',
    sentinelPassword: 'sentinel-secret',
  });

  test('the sentinels get their own password, from the option or from their URLs', async () => {
    const byOption = { ...set.option, password: 'sentinel-secret' };
    const byUrl = {
      ...set.option,
      nodes: set.option.nodes.map((node) => `rediss://:sentinel-secret@${node}`),
    };
    expect(await connect({ tls, password: 'data-secret', sentinel: byOption }).incr('n')).toBe(1);
    expect(await connect({ tls, password: 'data-secret', sentinel: byUrl }).incr('n')).toBe(2);
  });

  test('a wrong password says whose it is, and is not shown', async () => {
    const errors = [
      await failureOf(connect({ tls, password: 'data-secret' }).get('n')),
      await failureOf(
        connect({
          tls,
          password: 'bad-secret',
          sentinel: { ...set.option, password: 'sentinel-secret' },
        }).get('n'),
      ),
    ];
    expect(errors[0]?.message).toMatch(/No sentinel named.*NOAUTH/);
    expect(errors[1]?.message).toMatch(`${set.servers[0]?.announcedPort} refused the connection: WRONGPASS`);
    expect(inspect(errors, { depth: 9 })).not.toContain('-secret');
  });

  test('a sentinel user who may only ask for the primary still follows a switch', async () => {
    const rights = ['on', '>narrow-secret', '+sentinel|master', '+sentinel|get-master-addr-by-name'];
    for (const sentinel of set.sentinels) await set.call(sentinel, 'ACL', 'SETUSER', 'narrow', ...rights);
    const sentinel = { ...set.option, username: 'narrow', password: 'narrow-secret' };
    const redis = await connect({ tls, password: 'data-secret', sentinel }).connect();
    const left = gate<Error>();
    redis.on('disconnect', left.open);
    await set.failOver();
    expect((await left.opened).message).toContain('replaced the primary');
    expect((await redis.infoFields('server')).tcp_port).toBe(`${set.servers[1]?.port}`);
  });
});
