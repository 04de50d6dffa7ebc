import { inspect } from 'node:util';
import { createCluster } from '@pipewatch/client';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { selfSignedCertificate } from '../support/certificate';
import { failureOf, gate, times } from '../support/clients';
import { hasRedisBinary } from '../support/targets';
import { closedAfterTest, slotOf, useCluster } from './support';

describe.runIf(hasRedisBinary)('a cluster with TLS and ACL users', () => {
  const certificate = selfSignedCertificate();
  afterAll(certificate.remove);
  const tls = { ca: certificate.ca };
  const { cluster, connect } = useCluster({ replicas: 0, password: 'admin-secret', tls: certificate });
  const app = { tls, username: 'app', password: 'app-secret' };

  beforeAll(async () => {
    const rights = ['~app:*', 'allchannels', '+@read', '+@write', '+@transaction', '+@pubsub', '+asking'];
    for (const node of cluster.nodes) {
      await cluster.call(node, 'ACL', 'SETUSER', 'app', 'on', '>app-secret', ...rights, '+cluster|slots');
      await cluster.call(node, 'ACL', 'SETUSER', 'blind', 'on', '>app-secret', ...rights);
    }
  });

  test('the login and TLS of one URL serve every node, for a user with few rights', async () => {
    const url = (cluster.urls[0] as string).replace('//', '//app:app-secret@');
    const redis = closedAfterTest(createCluster(url, { tls, keyPrefix: 'app:' }));
    const keys = times(50, String);
    await Promise.all(keys.map((key) => redis.set(key, key)));
    expect(await redis.mget(keys)).toEqual(keys);
    expect(await redis.update('7', (old) => `${old}!`)).toBe('7!');
    const heard = gate<string>();
    await redis.subscribe('news', heard.open);
    await redis.publish('news', 'hello');
    expect(await heard.opened).toBe('hello');
  });

  test('redirects are followed over TLS', async () => {
    const redis = connect(app);
    await redis.set('app:moving', 1);
    const migration = await cluster.beginMigration(slotOf('app:moving'));
    await migration.move('app:moving');
    expect(await redis.incr('app:moving')).toBe(2);
    await migration.finish();
    expect(await redis.incr('app:moving')).toBe(3);
  });

  test('a DEL of keys that are partly forbidden says so', async () => {
    const error = await failureOf(connect(app).del(['app:mine', 'theirs']));
    expect(error).toMatchObject({ applied: 'partly', cause: { code: 'NOPERM' } });
  });

  test.for([
    ['a wrong password', { ...app, password: 'wrong-secret' }, /WRONGPASS/],
    ['a user who may not list the slots', { ...app, username: 'blind' }, /NOPERM.*cluster/],
    ['a certificate that is not trusted', { ...app, tls: true }, /self.signed certificate/],
  ] as const)('%s is named, without the password', async ([, options, cause]) => {
    const error = await failureOf(connect(options).get('app:a'));
    expect(error.message).toMatch(cause);
    expect(inspect(error, { depth: 9 })).not.toContain('-secret');
  });
});
