import { expect, test } from 'vitest';
import { Journal } from '../../packages/engine/src/keyspace/journal';
import { ReplyError } from '../../packages/engine/src/protocol/reply';
import { Session } from '../../packages/engine/src/session/session';
import { loadDigest } from '../../packages/engine/src/values/digest';
import { plain } from '../support/raw-connection';
import { Generator } from './differential/generator';
import { Twin } from './differential/twin';
import { block, open, SteppedClock, start } from './support';

function listen(hub) {
  const steps = [];
  hub.keyspace.journal = new Journal((effects) => steps.push(effects));
  return steps;
}

const lines = (steps) => steps.map((effects) => effects.map(({ args }) => args.join(' ')));

function sessionOn(hub, send = (_reply) => {}) {
  return new Session(hub, { address: 'test', localAddress: 'test', send, resume() {}, close() {} });
}

test('effects leave nothing to the clock, to chance or to blocking', async () => {
  const clock = new SteppedClock();
  const { hub, engine, client } = await start({ clock });
  await client.call('SADD', 'set', 'only');
  await block(await open(engine), 'BLPOP list 0');
  const steps = listen(hub);
  const began = clock.time;

  for (const request of ['SET k v EX 1', 'GET k', 'SPOP set', 'SPOP set', 'XADD s * f v', 'RPUSH list a']) {
    await client.call(...request.split(' '));
  }
  clock.advance(1001);

  expect(lines(steps)).toEqual([
    [`SET k v PXAT ${began + 1000}`],
    ['SREM set only'],
    [`XADD s ${began}-0 f v`],
    ['RPUSH list a'],
    ['LPOP list 1'],
    ['DEL k'],
  ]);
});

test('a transaction is one step, without its reads and failures', async () => {
  const { hub, client } = await start();
  const steps = listen(hub);
  for (const request of ['MULTI', 'INCR n', 'GET n', 'LPUSH n x', 'SELECT 1', 'INCR n', 'EXEC']) {
    await client.call(...request.split(' '));
  }
  expect(steps).toEqual([
    [
      { db: 0, args: ['INCR', 'n'] },
      { db: 1, args: ['INCR', 'n'] },
    ],
  ]);
});

class ReplayTwin extends Twin {
  // As in Redis's own log, when a consumer was last seen and how many duplicates were refused are not effects.
  async compareStream(key) {
    await this.call(['XRANGE', key, '-', '+']);
    for (const group of plain(await this.call(['XINFO', 'GROUPS', key]))) {
      await this.call(['XPENDING', key, group[1], '-', '+', '1000']);
    }
  }
}

test('replaying the effects of random commands, much later, rebuilds the same data', async () => {
  await loadDigest();
  for (let seed = 0; seed < Number(process.env.EFFECT_ROUNDS ?? 33); seed++) {
    const clock = new SteppedClock();
    const [source, copy] = [await start({ clock }), await start({ clock })];
    source.hub.configure({ 'stream-node-max-entries': 3 });
    const steps = listen(source.hub);
    const generator = new Generator(seed);
    const sessions = [sessionOn(source.hub), sessionOn(source.hub), sessionOn(source.hub)];
    for (let i = 0; i < 1000; i++) {
      const session = generator.pick(sessions);
      session.waiter?.finish(null);
      for (const request of generator.next(Boolean(session.transaction)))
        source.hub.gate.submit(session, request);
      // Years at a time, as the generated lifetimes are.
      if (generator.below(100) === 0) clock.advance(generator.below(1e8) * 1000);
    }
    clock.advance(1);

    const failures = [];
    const replayer = sessionOn(
      copy.hub,
      (reply) => reply instanceof ReplyError && failures.push(reply.message),
    );
    copy.hub.keyspace.loading = true;
    for (const { db, args } of steps.flat()) {
      replayer.db = copy.hub.keyspace.databases[db];
      copy.hub.gate.submit(replayer, args);
    }
    copy.hub.keyspace.loading = false;

    expect(failures, `seed ${seed}`).toEqual([]);
    await expect(
      new ReplayTwin([copy.client, source.client], []).compareData(),
      `seed ${seed}`,
    ).resolves.toBeUndefined();
  }
});
