import { createClient } from '@pipewatch/client/node-redis';
import { describe, expect } from 'vitest';
import { failureOf, freshKeys } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { hasRedis } from '../support/targets';

describe.skipIf(!hasRedis)('the node-redis entry', () => {
  test('refuses a TRIM policy, and does not trim without it', async ({ server, own, direct }) => {
    const [key] = freshKeys();
    const client = own(await createClient({ url: server.url }).connect());
    await client.xAdd(key, '*', { job: 'unread' });
    const TRIM = { threshold: 0, policy: 'ACKED' };
    expect((await failureOf(client.xAdd(key, '*', { job: 'next' }, { TRIM }))).message).toContain('"policy"');
    expect(await direct.xlen(key)).toBe(1);
  });

  test.for(['KEEPTTL', { type: 'KEEPTTL' }] as const)(
    'keeps a time to live with expiration: %j',
    async (expiration, { server, own, direct }) => {
      const [key] = freshKeys();
      const client = own(await createClient({ url: server.url }).connect());
      await client.set(key, 'old', { EX: 1000 });
      expect(await client.set(key, 'new', { expiration })).toBe('OK');
      expect(await direct.ttl(key)).toBeGreaterThan(0);
    },
  );
});
