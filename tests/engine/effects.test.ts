import { expect, test } from 'vitest';
import { submit } from '../../packages/engine/src/execution/command-executor';
import { Session } from '../../packages/engine/src/execution/session';
import { Journal } from '../../packages/engine/src/keyspace/journal';
import { ReplyError } from '../../packages/engine/src/protocol/reply';
import { NodeGroup } from '../../packages/engine/src/topology/node-group';
import { dataNodeCommands } from '../../packages/engine/src/topology/replication-commands';
import { loadDigest } from '../../packages/engine/src/values/digest';
import { plain } from '../support/raw-connection';
import { Generator } from './differential/generator';
import { Twin } from './differential/twin';
import { block, open, SteppedClock, start } from './support';

function listen(state) {
  const steps = [];
  state.keyspace.journal = new Journal((effects) => steps.push(effects));
  return steps;
}

const lines = (steps) => steps.map((effects) => effects.map(({ args }) => args.join(' ')));

function sessionOn(state, send = (_reply) => {}) {
  return new Session(state, { address: 'test', localAddress: 'test', send, resume() {}, close() {} });
}

test('effects leave nothing to the clock, to chance or to blocking', async () => {
  const clock = new SteppedClock();
  const { state, engine, client } = await start({ clock });
  await client.call('SADD', 'set', 'only');
  await block(await open(engine), 'BLPOP list 0');
  const steps = listen(state);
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
  const { state, client } = await start();
  const steps = listen(state);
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

test('after random commands, a replica and a fresh copy of it hold the data of their primary', async () => {
  await loadDigest();
  for (let seed = 0; seed < Number(process.env.EFFECT_ROUNDS ?? 8); seed++) {
    const group = new NodeGroup({ clock: 'manual' });
    await using controls = group.controls;
    const nodes = [];
    while (nodes.length < 3) nodes.push(await group.add('standalone', dataNodeCommands));
    const [primary, replica, copy] = nodes;
    for (const node of nodes) node.engine.thaw();
    replica.follow(primary);
    const generator = new Generator(seed);
    const session = sessionOn(primary.server);
    for (let i = 0; i < 1000; i++) {
      session.waiter?.finish(null);
      for (const request of generator.next(Boolean(session.transaction))) submit(session, request);
      if (generator.below(100) === 0) controls.clock.advance(generator.below(1e8) * 1000);
      if (generator.below(50) === 0) controls[generator.pick(['holdReplication', 'releaseReplication'])]();
    }
    controls.releaseReplication();
    controls.clock.advance(1);
    copy.follow(replica);
    for (const node of [replica, copy]) {
      node.promote();
      const twin = new ReplayTwin([await open(node.engine), await open(primary.engine)], []);
      await expect(twin.compareData(), `seed ${seed}`).resolves.toBeUndefined();
    }
  }
});

test('replaying the effects of random commands, much later, rebuilds the same data', async () => {
  await loadDigest();
  for (let seed = 0; seed < Number(process.env.EFFECT_ROUNDS ?? 33); seed++) {
    const clock = new SteppedClock();
    const [source, copy] = [await start({ clock }), await start({ clock })];
    source.state.configure({ 'stream-node-max-entries': 3 });
    const steps = listen(source.state);
    const generator = new Generator(seed);
    const sessions = [sessionOn(source.state), sessionOn(source.state), sessionOn(source.state)];
    for (let i = 0; i < 1000; i++) {
      const session = generator.pick(sessions);
      session.waiter?.finish(null);
      for (const request of generator.next(Boolean(session.transaction))) submit(session, request);
      // Years at a time, as the generated lifetimes are.
      if (generator.below(100) === 0) clock.advance(generator.below(1e8) * 1000);
    }
    clock.advance(1);

    const failures = [];
    const replayer = sessionOn(
      copy.state,
      (reply) => reply instanceof ReplyError && failures.push(reply.message),
    );
    copy.state.keyspace.loading = true;
    for (const { db, args } of steps.flat()) {
      replayer.db = copy.state.keyspace.databases[db];
      submit(replayer, args);
    }
    copy.state.keyspace.loading = false;

    expect(failures, `seed ${seed}`).toEqual([]);
    await expect(
      new ReplayTwin([copy.client, source.client], []).compareData(),
      `seed ${seed}`,
    ).resolves.toBeUndefined();
  }
});
