import { setTimeout as sleep } from 'node:timers/promises';
import { inspect } from 'node:util';
import { describe, expect } from 'vitest';
import { failureOf, gate } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { admin } from '../support/redis-cluster';
import { hasRedisBinary } from '../support/targets';
import { startGateway } from './gateway';

describe.runIf(hasRedisBinary).concurrent('logging in', () => {
  // Azure's Entra and AWS's IAM close a connection when the token that it last showed runs out.
  test.for([
    ['a Date', (time) => new Date(time), 3],
    ['Unix milliseconds', (time) => time, 2],
  ] as const)(
    'every connection outlives a token that expires at %s',
    async ([, format, protocol], { launch, own, connect }) => {
      const server = await launch('user app on >first >second ~* &* +@all');
      const proxy = own(await FaultProxy.start(server));
      const traffic = proxy.record();
      const expiry = Date.now() + 4000;
      // Like the services' own libraries, it gives the token that it has until half of its life is over.
      const credentials = () =>
        Date.now() < expiry - 2000
          ? { username: 'app', password: 'first', expiresAt: format(expiry) }
          : { username: 'app', password: 'second', expiresAt: format(expiry + 3_600_000) };
      const redis = connect(proxy.url, { credentials, protocol });
      const heard = gate<string>();
      await redis.subscribe('news', heard.open);
      await redis.watch('count', (tx) => tx.multi().incr('count'));
      const popped = redis.blpop('jobs', 0);
      popped.catch(() => {});
      let count = 1;
      for (; Date.now() < expiry; count++) await Promise.all([redis.incr('count'), sleep(10)]);

      const renewed = traffic.commands.filter(({ args }) => args.includes('second')).map(({ link }) => link);
      const expired = [...proxy.links].filter(({ id }) => !renewed.includes(id));
      expect(expired.map(({ id }) => traffic.commands.findLast(({ link }) => link === id).args)).toEqual([]);
      await admin(server, ['ACL', 'SETUSER', 'app', '<first']);
      expect(await redis.watch('count', (tx) => tx.get('count'))).toBe(String(count));
      await redis.multi().publish('news', 'hello').rpush('jobs', 'job').exec();
      expect(await heard.opened).toBe('hello');
      expect(JSON.stringify(await popped)).toContain('"job"');
    },
  );

  /** As Upstash does, it answers AUTH with an error while the quota is used up. */
  async function startMetered(server) {
    const quota = { refusals: 0 };
    const gateway = await startGateway(server, (openUpstream) => {
      const upstream = openUpstream();
      return async (args) =>
        args.includes('sesame') && quota.refusals-- > 0
          ? '-ERR max daily request limit exceeded for token sesame. Limit: 10000, Usage: 10000\r\n'
          : upstream(args);
    });
    return { ...gateway, quota };
  }

  test("a quota error is told in the server's words, less the password", async ({ launch, own, connect }) => {
    const service = own(await startMetered(await launch('requirepass sesame')));
    service.quota.refusals = Number.POSITIVE_INFINITY;
    const error = await failureOf(
      connect(service.url, { password: 'sesame', reconnectWait: 200 }).get('key'),
    );
    expect(error.message).toMatch(/max daily request limit exceeded.*Usage: 10000/);
    expect(error.message).not.toMatch(/check the username/i);
    expect(inspect(error, { depth: 9 })).not.toContain('sesame');
  });

  test('a call waits out a quota error on reconnecting', async ({ launch, own, connect }) => {
    const service = own(await startMetered(await launch('requirepass sesame')));
    const redis = await connect(service.url, { password: 'sesame' }).connect();
    service.quota.refusals = 2;
    service.cutAll();
    await nextEvent(redis, 'disconnect');
    expect(await redis.incr('count')).toBe(1);
  });

  test.for([2, 3] as const)('protocol %i causes no ACL denial', async (protocol, { launch, connect }) => {
    const server = await launch('user app on >sesame ~* +get +set');
    const redis = connect(server.url, { username: 'app', password: 'sesame', protocol });
    await redis.set('key', 'value');
    expect(await redis.get('key')).toBe('value');
    await redis.close();
    expect(await admin(server, ['ACL', 'LOG'])).toEqual([]);
  });

  test('a .NET connection string connects', async ({ launch, connect }) => {
    const server = await launch('requirepass a+b/c=');
    const redis = connect(`127.0.0.1:${server.port},password=a+b/c=,ssl=False,abortConnect=False`);
    expect(await redis.ping()).toBe('PONG');
  });
});
