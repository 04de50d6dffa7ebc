import type { Client } from '@pipewatch/client';
import { expect, vi } from 'vitest';
import { after, type Cases, singleServer } from '../run-case';
import { aNumber, between, having } from './matchers';

const now = (): unknown => between(Date.now() / 1000 - 600, Date.now() / 1000 + 600);

const noChildProcess = (r: Client): Promise<void> =>
  vi.waitFor(
    async () =>
      expect(await r.infoFields('persistence')).toMatchObject({
        rdb_bgsave_in_progress: '0',
        aof_rewrite_in_progress: '0',
      }),
    { timeout: 30_000, interval: 20 },
  );

const listened = after(({ a, connect }) => connect().subscribe(a, () => {}));
const shardListened = after(async ({ r, a, connect }) => {
  await r.spublish(a, 'asks whether the server has sharded channels');
  await connect().ssubscribe(a, () => {});
});
const logged = after(async ({ r, tag }) => {
  await r.slowlogReset();
  await r.configSet('slowlog-log-slower-than', 0);
  await r.echo(tag);
  await r.configSet('slowlog-log-slower-than', -1);
});

export const server = {
  publish: singleServer(listened(({ r, a, is }) => is(r.publish(a, 'hi'), 1))),
  spublish: shardListened(({ r, a, is }) => is(r.spublish(a, 'hi'), 1)),
  pubsubChannels: singleServer(listened(({ r, a, tag, is }) => is(r.pubsubChannels(`${tag}*`), [a]))),
  pubsubNumSub: singleServer(listened(({ r, a, b, is }) => is(r.pubsubNumSub([a, b]), { [a]: 1, [b]: 0 }))),
  pubsubNumPat: singleServer(async ({ r, tag, is, connect }) => {
    await connect().psubscribe(`${tag}*`, () => {});
    await is(r.pubsubNumPat(), 1);
  }),
  pubsubShardChannels: singleServer(
    shardListened(({ r, a, tag, is }) => is(r.pubsubShardChannels(`${tag}*`), [a])),
  ),
  pubsubShardNumSub: singleServer(shardListened(({ r, a, is }) => is(r.pubsubShardNumSub(a), { [a]: 1 }))),

  async ping({ r, is }) {
    await is(r.ping(), 'PONG');
    await is(r.ping('hi'), 'hi');
  },
  echo: ({ r, is }) => is(r.echo('hi'), 'hi'),
  time: ({ r, is }) => is(r.time(), { seconds: now(), microseconds: between(0, 999_999) }),
  info: singleServer(({ r, is }) =>
    is(r.info('server'), expect.stringMatching(/^# Server\r\nredis_version:/)),
  ),
  infoFields: singleServer(({ r, is }) =>
    is(r.infoFields(), having({ role: 'master', redis_version: expect.stringMatching(/^[\d.]+$/) })),
  ),
  role: singleServer(({ r, is }) =>
    is(r.role(), { role: 'master', offset: aNumber, replicas: expect.any(Array) }),
  ),
  dbsize: singleServer(async ({ r, a, is }) => {
    await r.flushdb();
    await r.set(a, 1);
    await is(r.dbsize(), 1);
  }),
  flushdb: singleServer(async ({ r, a, is }) => {
    await r.set(a, 1);
    await is(r.flushdb('ASYNC'), 'OK');
    await is(r.exists(a), 0);
  }),
  flushall: singleServer(async ({ r, a, is }) => {
    await r.set(a, 1);
    await is(r.flushall(), 'OK');
    await is(r.exists(a), 0);
  }),
  swapdb: singleServer(async ({ r, a, is }) => {
    await r.set(a, 1);
    await is(r.swapdb(0, 1), 'OK');
    await is(r.exists(a), 0);
  }),
  async memoryUsage({ r, a, is }) {
    await is(r.memoryUsage(a), null);
    await r.set(a, 'x'.repeat(1000));
    await is(r.memoryUsage(a, 'SAMPLES', 0), between(1000, 3000));
  },
  commandCount: ({ r, is }) => is(r.commandCount(), between(100, 1000)),

  save: singleServer(({ r, is }) => is(r.save(), 'OK')),
  bgsave: singleServer(async ({ r, is }) => {
    await is(r.bgsave(), 'Background saving started');
    await noChildProcess(r);
  }),
  bgrewriteaof: singleServer(async ({ r, is }) => {
    await is(r.bgrewriteaof(), 'Background append only file rewriting started');
    await noChildProcess(r);
  }),
  lastsave: singleServer(({ r, is }) => is(r.lastsave(), now())),

  configGet: singleServer(({ r, is }) => is(r.configGet('databases'), { databases: '16' })),
  configSet: singleServer(async ({ r, is }) => {
    await is(r.configSet({ 'notify-keyspace-events': 'Ex' }), 'OK');
    await is(r.configGet('notify-keyspace-events'), { 'notify-keyspace-events': 'xE' });
    await is(r.configSet('notify-keyspace-events', ''), 'OK');
  }),
  configRewrite: singleServer(async ({ r, is, needs }) => {
    // A server in a container has no file to write to.
    await needs('CONFIG', 'REWRITE');
    await is(r.configRewrite(), 'OK');
  }),
  configResetStat: singleServer(({ r, is }) => is(r.configResetStat(), 'OK')),

  slowlogGet: singleServer(
    logged(({ r, tag, is }) => {
      const entry = { id: aNumber, unixSeconds: now(), microseconds: aNumber, args: ['ECHO', tag] };
      return is(
        r.slowlogGet(100),
        expect.arrayContaining([{ ...entry, clientAddress: expect.stringMatching(/:\d+$/), clientName: '' }]),
      );
    }),
  ),
  slowlogLen: singleServer(logged(({ r, is }) => is(r.slowlogLen(), between(2, 128)))),
  slowlogReset: singleServer(
    logged(async ({ r, is }) => {
      await is(r.slowlogReset(), 'OK');
      await is(r.slowlogLen(), 0);
    }),
  ),

  clientId: ({ r, is }) => is(r.clientId(), between(1, 1e9)),
  clientGetName: ({ r, is }) => is(r.clientGetName(), null),
  clientInfo: singleServer(async ({ r, is }) =>
    is(r.clientInfo(), having({ id: `${await r.clientId()}`, db: '0' })),
  ),
  clientList: singleServer(async ({ r, is }) => {
    const id = await r.clientId();
    await is(r.clientList('ID', [id]), [having({ id: `${id}`, db: '0' })]);
  }),
  clientKill: singleServer(async ({ r, is, connect }) =>
    is(r.clientKill('ID', await connect().clientId()), 1),
  ),

  aclWhoami: ({ r, is }) => is(r.aclWhoami(), 'default'),
  aclUsers: singleServer(({ r, is }) => is(r.aclUsers(), ['default'])),
  aclList: singleServer(({ r, is }) => is(r.aclList(), [expect.stringMatching(/^user default on /)])),
  aclSetUser: singleServer(async ({ r, is }) => {
    await is(r.aclSetUser('ann', ['off', '+get']), 'OK');
    await is(r.aclList(), expect.arrayContaining([expect.stringMatching(/^user ann off .*\+get/)]));
    await r.aclDelUser('ann');
  }),
  aclDelUser: singleServer(async ({ r, is }) => {
    await r.aclSetUser('ann');
    await is(r.aclDelUser(['ann', 'nobody']), 1);
  }),
} satisfies Cases;
