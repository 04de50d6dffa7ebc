import { readFileSync } from 'node:fs';
import { startEngine } from '@pipewatch/engine';
import { describe, expect, test } from 'vitest';
import { TUNING } from '../../packages/engine/src/state/config';
import { missingCommandsTable, PAGE, withPart } from '../../scripts/conformance/page';
import { faults, recordCases, serverSubject } from '../../scripts/conformance/scores';
import { engineTarget, hasRedis, redisTarget, useServer } from '../support/targets';
import { open, requireReferenceVersion, run } from './support';

describe.skipIf(!hasRedis)('the compatibility page', () => {
  const engine = useServer(engineTarget);
  const redis = useServer(redisTarget);

  test('lists the commands that the engine lacks today', async (context) => {
    await requireReferenceVersion(context, redis);
    const page = readFileSync(PAGE, 'utf8');
    const current = withPart(page, 'missing', await missingCommandsTable(engine, redis));
    expect(page, 'Run `pnpm conformance`.').toBe(current);
  });

  test('has only cases that the engine passes, and Redis through the same adapter', async (context) => {
    await requireReferenceVersion(context, redis);
    const cases = [...(await recordCases(redis)).values()].flat();
    expect(cases.length).toBeGreaterThan(100);
    expect(await faults(serverSubject(redis), cases)).toEqual([]);
    expect(await faults(serverSubject(engine), cases)).toEqual([]);
  });

  test('is right that tuning settings are checked and reported as in Redis', async (context) => {
    await requireReferenceVersion(context, redis);
    const clients = [await open(engine), await open(redis)];
    // Whether Redis takes `activedefrag yes` depends on its allocator, and `save` takes pairs.
    for (const name of Object.keys(TUNING).filter((name) => !['activedefrag', 'save'].includes(name))) {
      const [, before] = await clients[1].call('CONFIG', 'GET', name);
      const sets = [before, '-1', '0', '1', '1001', 'YES', 'often', before].flatMap((value) => [
        `CONFIG SET ${name} ${value}`,
        `CONFIG GET ${name}`,
      ]);
      const [own, real] = await Promise.all(clients.map((client) => run(client, ...sets)));
      expect(own, name).toEqual(real);
    }
  });

  test('counts a wrong value, a wrong type and a missing error as faults', async () => {
    const expecting = (reply) => ({ name: 'echo', steps: [{ conn: 'a', send: ['ECHO', '1'], reply }] });
    const cases = ['1', '2', 1, { error: 'ERR' }].map(expecting);
    expect(await faults(serverSubject(engine), cases)).toHaveLength(3);
  });

  test('lets a TTL run down during a case, but counts a wrong one as a fault', async () => {
    await using slow = await startEngine({ clock: 'manual' });
    slow.before('TTL', () => slow.clock.advance(2000), { times: Infinity });
    const setting = (...expiry) => ({
      name: expiry.join(' '),
      steps: [
        { conn: 'a', send: ['SET', 'k', 'v', ...expiry], reply: 'OK' },
        { conn: 'a', send: ['TTL', 'k'], reply: 100 },
      ],
    });
    const cases = [setting('EX', '100'), setting('EX', '50'), setting('KEEPTTL')];
    expect(await faults(serverSubject(slow), cases)).toEqual([
      'EX 50: TTL k gave 48, not 100',
      'KEEPTTL: TTL k gave -1, not 100',
    ]);
  });
});
