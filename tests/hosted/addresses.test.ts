import { createClient, createCluster } from '@pipewatch/client';
import { afterAll, describe, expect } from 'vitest';
import { binary } from '../cluster/support';
import { selfSignedCertificate } from '../support/certificate';
import { failureOf } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { admin, startMember } from '../support/redis-cluster';
import { startScriptedPeer } from '../support/scripted-peer';
import { hasRedisBinary } from '../support/targets';

const bulk = (text) => `$${text.length}\r\n${text}\r\n`;
const array = (...items) => `*${items.length}\r\n${items.join('')}`;
const portOf = ({ url }) => Number(new URL(url).port);

/** A one-node cluster that announces itself as `host`, and answers every GET with "value". */
async function startNode(host, metadata = []) {
  const node = await startScriptedPeer(([name]) => {
    if (name === 'HELLO') return array(bulk('mode'), bulk('cluster'));
    if (name === 'GET') return bulk('value');
    if (name !== 'CLUSTER') return undefined;
    const entry = array(
      bulk(host),
      `:${portOf(node)}\r\n`,
      bulk('0'.repeat(40)),
      array(...metadata.map(bulk)),
    );
    return array(array(':0\r\n', ':16383\r\n', entry));
  });
  return node;
}

describe.runIf(hasRedisBinary).concurrent('TLS with a certificate for a host name alone', () => {
  const certificate = selfSignedCertificate('DNS:localhost');
  afterAll(certificate.remove);
  const options = { tls: { ca: certificate.ca }, family: 4 } as const;

  test("a cluster node that announces an IP address is checked against the seed's name", async ({ own }) => {
    const config = ['cluster-enabled yes', 'tls-cluster yes', 'cluster-announce-ip 127.0.0.1'];
    const node = own(await startMember(binary, config, { tls: certificate }));
    await admin(node, ['CLUSTER', 'ADDSLOTS', ...Array(16_384).keys()]);
    const redis = own(
      createCluster(`rediss://localhost:${node.announcedPort}`, { ...options, reconnectWait: 20_000 }),
    );
    expect(await redis.set('key', 'value')).toBe('OK');
  });

  test('so is a primary that a sentinel announces', async ({ own }) => {
    const primary = own(await startMember(binary, [], { tls: certificate }));
    const monitor = [`sentinel monitor main 127.0.0.1 ${primary.announcedPort} 1`];
    const sentinel = own(await startMember(binary, monitor, { tls: certificate, sentinel: true }));
    const nodes = [`localhost:${sentinel.announcedPort}`];
    const redis = own(createClient({ ...options, sentinel: { name: 'main', nodes } }));
    expect(await redis.set('key', 'value')).toBe('OK');
  });

  test('a certificate that is not accepted comes with the option to set', async ({ own, connect }) => {
    const { announcedPort } = own(await startMember(binary, [], { tls: certificate }));
    const untrusted = await failureOf(connect(`rediss://localhost:${announcedPort}`, { family: 4 }).ping());
    expect(untrusted.message).toMatch(/self.signed.*\bca\b/s);
    const misnamed = await failureOf(connect(`rediss://127.0.0.1:${announcedPort}`, options).ping());
    expect(misnamed.message).toContain('servername');
  });
});

describe('what the specifications allow', () => {
  test('an integer reply with a plus sign', async ({ own, connect }) => {
    const peer = own(await startScriptedPeer(([name]) => (name === 'INCR' ? ':+5\r\n' : undefined)));
    const redis = connect(peer.url);
    expect([await redis.incr('key'), await redis.with({ bigint: true }).incr('key')]).toEqual([5, 5n]);
  });

  test('a database other than 0 on a cluster, as Valkey 9 has', async ({ own }) => {
    const node = own(await startNode('127.0.0.1'));
    expect(await own(createCluster(`${node.url}/3`)).get('key')).toBe('value');
    expect(node.commands).toContainEqual(['SELECT', '3']);
  });

  test('a node announced as "?" is not taken for the host that answered', async ({ own }) => {
    const node = own(await startNode('?', ['ip', '127.0.0.1']));
    const hosts = new Set();
    const mapAddress = (address) => hosts.add(address.host) && { ...address, host: '127.0.0.1' };
    const redis = own(createCluster(`localhost:${portOf(node)}`, { mapAddress, family: 4 }));
    expect(await redis.get('key')).toBe('value');
    expect([...hosts]).toEqual(['127.0.0.1']);
  });
});
