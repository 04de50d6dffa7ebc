import { createClient } from '@pipewatch/client';
import { afterAll, describe, expect, test } from 'vitest';
import { compareWithMulti } from '../support/atomic-differential';
import { engineTarget, targets, useServer } from '../support/targets';

// For a long run: ATOMIC_BATCHES=1000000 ATOMIC_SEED=7 pnpm test atomic-differential -t redis
const SEED = process.env.ATOMIC_SEED ?? 'ci';
const BATCHES = Number(process.env.ATOMIC_BATCHES ?? 0);

describe.each(targets)('random atomic() batches on $name', (target) => {
  const server = useServer(target);
  let redis: ReturnType<typeof createClient>;
  afterAll(() => redis.close());

  test('match MULTI when they commit, and leave no trace when they fail at any position', {
    timeout: 3_600_000,
  }, async () => {
    redis = createClient(server.url);
    const batches = BATCHES || (target === engineTarget ? 600 : 4000);
    const tally = await compareWithMulti(redis, SEED, batches);
    if (BATCHES) console.log(tally);
    expect(tally.committed).toBeGreaterThan(batches / 20);
    expect(tally.failed).toBeGreaterThan(batches / 5);
    expect(tally.unmet).toBeGreaterThan(batches / 5);
  });
});
