import { describe, expect, test } from 'vitest';
import { engineTarget, hasRedis, redisTarget, useServer } from '../support/targets';
import { playRound, REQUESTS_PER_ROUND } from './differential/round';
import { requireReferenceVersion } from './support';

// DIFFERENTIAL_COMMANDS scales the run. To study a failure, give its seed as DIFFERENTIAL_SEED and
// the number of preceding requests to show as DIFFERENTIAL_HISTORY.
const commands = Number(process.env.DIFFERENTIAL_COMMANDS ?? 15_000);
const firstSeed = Number(process.env.DIFFERENTIAL_SEED ?? 0);

describe.skipIf(!hasRedis)('the engine beside real Redis', () => {
  const engine = useServer(engineTarget);
  const redis = useServer(redisTarget);

  test(`${commands} random commands give the same replies, events and data`, {
    timeout: 60_000 + commands * 5,
  }, async (context) => {
    await requireReferenceVersion(context, redis);
    const differences = [];
    for (let round = 0; round < commands / REQUESTS_PER_ROUND && differences.length < 5; round++) {
      const difference = await playRound([engine, redis], firstSeed + round);
      if (difference) differences.push(difference);
    }
    expect(differences.join('\n\n')).toBe('');
  });
});
