import { randomUUID } from 'node:crypto';
import { type Client, createClient } from '@pipewatch/client';
import { describe, expect, onTestFinished, test } from 'vitest';
import { usersOf } from '../cluster/resumption';
import { binary, closedAfterTest } from '../cluster/support';
import { Workload } from '../cluster/workload';
import { failureOf, gate } from '../support/clients';
import { topology } from '../support/doubles';
import { FaultProxy } from '../support/fault-proxy';
import { type Member, startMember, until } from '../support/redis-cluster';
import { hasRedisBinary, startRedisProcess } from '../support/targets';
import { useSentinels } from './support';

/** In force only while a test waits for a failover, so that a loaded machine causes none. */
const SHORT_DOWN_AFTER = 1000;

const portOf = async (redis: Client) => Number((await redis.infoFields('server')).tcp_port);

describe.runIf(hasRedisBinary).each(['killed', 'frozen'])('a primary that is %s', (fault) => {
  const { set, connect } = useSentinels({ config: ['appendonly yes'] });

  test('is replaced: clients resume, leases are dropped, and durable commits survive', async ({
    annotate,
  }) => {
    const workload = await Workload.start([connect(), connect()], {
      durable: { replicas: 2, timeout: 1000 },
    });
    // Only the switch can move these on: they would wait for a silent server for longer than the test does.
    const patient = () =>
      connect({ reconnectWait: 120_000, silenceTimeout: 120_000, connectTimeout: 120_000 });
    const resume = await usersOf(patient, '{users}', 'subscribe');
    const [hasRead, mayCommit] = [gate(), gate()];
    let runs = 0;
    const holder = patient();
    const open = holder.watch(
      'open',
      async (tx) => {
        runs++;
        hasRead.open(void (await tx.get('open')));
        await mayCommit.opened;
        return tx.multi().incr('open');
      },
      { deadline: 120_000 },
    );
    await hasRead.opened;
    await workload.progress(30);

    const primary = await set.primary();
    await set.setDownAfter(SHORT_DOWN_AFTER);
    const announced = set.replacementOf(primary);
    if (fault === 'killed') await primary.kill();
    else primary.freeze();
    await annotate(`After the promotion: ${await resume(announced)}`);
    await set.setDownAfter(30_000);
    // Each client hears of the switch by itself, and a commit sent before that would have an unknown outcome.
    expect(await portOf(holder)).not.toBe(primary.port);
    mayCommit.open();
    expect([await open, runs]).toEqual([[1], 2]);

    if (fault === 'killed') await primary.launch();
    else primary.thaw();
    await set.rejoin(primary);
    await workload.progress(30);
    expect((await workload.stop()).problems).toEqual([]);
  });
});

describe.runIf(hasRedisBinary)('a planned failover', () => {
  // The sentinels rank replicas by priority before they look at how far each has got.
  const { set, connect } = useSentinels({ priorities: [1, 100] });

  test('keeps a commit that every replica confirmed, but may lose one that only some did', async () => {
    const [old, chosen, other] = set.servers as [Member, Member, Member];
    // Its only seed goes away, so it has to hear of the switch from the sentinels that it discovered.
    const seed = await FaultProxy.start(set.sentinels[2] as Member);
    onTestFinished(() => seed.close());
    const redis = await connect({ sentinel: { name: set.name, nodes: [seed.url] } }).connect();
    const commit = (key: string, replicas: number, timeout?: number) =>
      redis.multi().set(key, 1).exec({ durable: { replicas, timeout } });
    await commit('on-all', 2);
    await until('it follows the other sentinels', async () =>
      /sub=2.*cmd=ping/.test(String(await set.call(set.sentinels[0] as Member, 'CLIENT', 'LIST'))),
    );
    await seed.refuse();

    await set.cutOff(chosen);
    await commit('on-one', 1);
    expect(await failureOf(commit('refused', 2, 100))).toMatchObject({
      name: 'DurabilityError',
      applied: 'yes',
    });
    expect(await set.call(other, 'GET', 'on-one')).toBe('1');

    const left = gate<Error>();
    redis.on('disconnect', left.open);
    await set.failOver();
    await left.opened;
    expect(await portOf(redis)).toBe(chosen.port);
    expect(await redis.mget(['on-all', 'on-one'])).toEqual(['1', null]);
    // The client left at once, while the old primary would still have taken its writes.
    expect(await set.call(old, 'SET', 'doomed', 1)).toBe('OK');
  });
});

// The double's sentinels share one view, so only real ones can disagree.
describe.runIf(hasRedisBinary && !topology.useDoubles)('sentinels that disagree', () => {
  /** Two primaries, each with a sentinel that knows nothing of the other. The second has the later epoch. */
  async function split() {
    const name = randomUUID();
    const side = async (epoch: number) => {
      const server = await startRedisProcess();
      const lines = [
        `sentinel monitor ${name} 127.0.0.1 ${server.port} 9`,
        `sentinel config-epoch ${name} ${epoch}`,
      ];
      const sentinel = await startMember(binary, lines, { sentinel: true });
      onTestFinished(async () => void (await Promise.all([server.close(), sentinel.close()])));
      return { server, sentinel };
    };
    const [behind, ahead] = [await side(1), await side(2)];
    const watched = await FaultProxy.start(behind.sentinel);
    onTestFinished(() => watched.close());
    const redis = closedAfterTest(
      createClient({ sentinel: { name, nodes: [watched.url, ahead.sentinel.url] } }),
    );
    await until('it is on the later primary', async () => (await portOf(redis)) === ahead.server.port);
    return { redis, behind, ahead, watched };
  }

  test('the later epoch wins, even once its sentinel is gone, until its primary is gone too', async () => {
    const { redis, behind, ahead, watched } = await split();
    await ahead.sentinel.kill();
    const traffic = watched.record();
    const polls = () => traffic.commands.filter(({ args }) => args[1] === 'MASTER').length;
    await until('the other sentinel has been heard twice', () => polls() >= 3);
    expect(await portOf(redis)).toBe(ahead.server.port);
    await ahead.server.kill();
    expect(await portOf(redis)).toBe(behind.server.port);
  });
});
