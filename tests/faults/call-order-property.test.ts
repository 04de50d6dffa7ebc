import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { createClient, defineScript } from '@pipewatch/client';
import fc from 'fast-check';
import { expect } from 'vitest';
import { freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { FaultProxy } from '../support/fault-proxy';
import { until } from '../support/redis-cluster';
import { hasRedis } from '../support/targets';

// Each key is a list. A write appends its own position among the calls and is told the list's length, so the
// final lists show the order in which the server ran the writes, and each reply shows what its call saw.

const KEYS = 3;
const REPLY_LOST = -2;
const push = defineScript("return redis.call('RPUSH', KEYS[1], ARGV[1])");

const WRITES = {
  command: (redis, key, id) => redis.rpush(key, id),
  script: (redis, key, id) => redis.run(push, [key], [id]),
  pipeline: async (redis, key, id) => (await redis.pipeline().llen(key).rpush(key, id).exec())[1],
  multi: async (redis, key, id) => (await redis.multi().rpush(key, id).llen(key).exec())[1],
  hurried: (redis, key, id) => redis.with({ timeout: 3 }).rpush(key, id),
  atomic: async (redis, key, id) => (await redis.atomic().rpush(key, id).exec())[0],
  once: async (redis, key, id) => {
    const replies = await redis.atomic().rpush(key, id).exec({ once: true });
    return replies === 'already-committed' ? REPLY_LOST : replies[0];
  },
  scriptInPipeline: async (redis, key, id) => (await redis.pipeline().run(push, [key], [id]).exec())[0],
  scriptInMulti: async (redis, key, id) => (await redis.multi().run(push, [key], [id]).exec())[0],
};
/** These give the last id in the list. The last two use other connections, so later calls may overtake them. */
const READS = {
  read: (redis, key) => redis.lindex(key, -1),
  blocking: (redis, key) => redis.blmove(key, key, 'RIGHT', 'RIGHT', 5),
  watch: (redis, key) => redis.watch([], (tx) => tx.lindex(key, -1)),
};
const FAULTS = {
  cut: ({ proxy }) => proxy.cutAll(),
  cutRequest: ({ proxy }, size) => void proxy.cutAfterBytes('toServer', 1 + size * 40),
  cutReply: ({ proxy }, size) => void proxy.cutAfterBytes('toClient', 1 + size * 3),
  flushScripts: ({ direct }) => direct.call('SCRIPT', 'FLUSH'),
  slowRequests: ({ proxy }, size) => holdFor(proxy, 'toServer', size),
  slowReplies: ({ proxy }, size) => holdFor(proxy, 'toClient', size),
  // The client sees the cut, while what it had sent is still on its way to the server.
  lateRequests: async ({ proxy }, size) => {
    const links = [...proxy.links];
    holdFor(proxy, 'toServer', 10 + size);
    void sleep(2).then(() => links.map((link) => link.dropClient()));
  },
  nextTurn: () => nextTurn(),
  pause: (_, size) => sleep(size),
};

function holdFor(proxy, direction, ms) {
  const links = [...proxy.links];
  for (const link of links) link.hold(direction);
  void sleep(ms).then(() => links.map((link) => link.release()));
}

const stepOf = (table) =>
  fc.record({ kind: fc.constantFrom(...Object.keys(table)), key: fc.nat(KEYS - 1), size: fc.nat(8) });
const steps = fc.array(
  fc.oneof(
    { weight: 5, arbitrary: stepOf(WRITES) },
    { weight: 2, arbitrary: stepOf(READS) },
    { weight: 3, arbitrary: stepOf(FAULTS) },
  ),
  { maxLength: 60, size: 'max' },
);

/** Makes the calls without awaiting any, and gives their outcomes and the final lists. */
async function play(plan, server, direct) {
  const [prefix] = freshKeys();
  const keys = times(KEYS, (index) => `${prefix}:${index}`);
  const proxy = await FaultProxy.start(server);
  const redis = createClient(proxy.url);
  const calls = [];
  try {
    for (const key of keys) await redis.run(push, [key], [-1]);
    for (const [id, { kind, key, size }] of plan.entries()) {
      if (kind in FAULTS) await FAULTS[kind]({ proxy, direct }, size);
      else {
        const call = (WRITES[kind] ?? READS[kind])(redis, keys[key], id);
        calls.push(
          call.then(
            (reply) => ({ id, kind, key, reply: Number(reply) }),
            (error) => ({ id, kind, key, error }),
          ),
        );
      }
    }
    await Promise.all(calls);
    await redis.close();
    await until('all that was held back has arrived', () => proxy.links.size === 0);
  } finally {
    await redis.close({ timeout: 0 });
    await proxy.close();
  }
  const lists = await Promise.all(keys.map(async (key) => (await direct.lrange(key, 0, -1)).map(Number)));
  return { outcomes: await Promise.all(calls), lists };
}

function check({ outcomes, lists }) {
  for (const list of lists)
    expect(list, 'writes, each once').toEqual([...new Set(list)].sort((a, b) => a - b));
  for (const { id, kind, key, reply, error } of outcomes) {
    const list = lists[key];
    const call = `${kind} at step ${id}`;
    const lastBefore = list.findLast((written) => written < id);
    if (error) {
      expect(error.applied, `${call}: ${error}`).toMatch(/^(no|unknown)$/);
      if (error.applied === 'no') expect(list, call).not.toContain(id);
    } else if (reply === REPLY_LOST) expect(list, call).toContain(id);
    else if (kind in WRITES) expect(reply, call).toBe(list.indexOf(id) + 1);
    else if (kind === 'read') expect(reply, call).toBeOneOf(readable(outcomes, list, id, lastBefore));
    else expect(reply, call).toBeGreaterThanOrEqual(lastBefore);
  }
}

/** A read whose reply was lost is sent again, so it can see later writes that were cut off with it. */
function readable(outcomes, list, id, lastBefore) {
  const inDoubt = outcomes
    .filter((other) => other.id > id && (other.error || other.kind === 'once'))
    .map((other) => other.id);
  return [lastBefore, ...inDoubt.filter((other) => list.includes(other))];
}

test.runIf(hasRedis)(
  'unawaited calls keep their order under cuts, SCRIPT FLUSH and slow links',
  { timeout: 140_000 },
  async ({ server, direct }) => {
    const all = [];
    await fc.assert(
      fc.asyncProperty(steps, async (plan) => {
        const played = await play(plan, server, direct);
        check(played);
        all.push(...played.outcomes);
      }),
      {
        seed: Number(process.env.ORDER_SEED ?? 1),
        numRuns: Number(process.env.ORDER_RUNS ?? 25),
        // Timing decides whether a plan fails, so shrinking would mostly lose the failure.
        endOnFailure: true,
      },
    );
    // Neither failing every call nor never meeting a fault may pass for keeping order.
    const failed = all.filter(({ error }) => error).length;
    expect(failed).toBeGreaterThan(0);
    expect(failed).toBeLessThan(all.length * 0.6);
  },
);
