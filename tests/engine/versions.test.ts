import { startEngine } from '@pipewatch/engine';
import { describe, expect, onTestFinished, test } from 'vitest';
import { VERSIONS } from '../../packages/engine/src/commands/versions';
import { hasRedis, redisTarget, useServer } from '../support/targets';
import { freshFolder, open, requireReferenceVersion, run } from './support';

async function connectTo(redisVersion, options = {}) {
  const engine = await startEngine({ redisVersion, ...options });
  onTestFinished(() => engine.close());
  return open(engine);
}

const NEWER_FORMS = [
  ['7.0', 'EXPIRE k 1 NX'],
  ['7.0', 'SET k v NX GET'],
  ['7.0', 'XADD s MAXLEN ~ 9 1-* f v'],
  ['7.0', 'XGROUP CREATE s g 0 MKSTREAM ENTRIESREAD 1'],
  ['7.0', 'GEODIST k a b KM'],
  ['7.0', 'CONFIG GET port bind'],
  ['7.0', "EVAL return(redis.call('SINTERCARD',1,'k')) 0"],
  ['7.0', 'EVAL #!lua\nreturn 0'],
  ['7.2', 'ZRANK k m WITHSCORE'],
  ['7.2', 'CLIENT SETINFO lib-name x'],
  ['7.4', 'HSCAN k 0 NOVALUES'],
  ['7.4', 'XREAD STREAMS s +'],
  ['8.2', 'XADD s NOMKSTREAM ACKED MAXLEN 1 * f v'],
  ['8.2', 'BITOP ONE k a b'],
  ['8.4', 'SET k v IFEQ old'],
  ['8.6', 'XADD s IDMPAUTO producer * f v'],
  ['8.8', 'ZUNION 1 k AGGREGATE COUNT'],
];

test.for(NEWER_FORMS)('Redis %s is the first to take %j', async ([since, request]) => {
  const [older, first] = [await connectTo(VERSIONS[VERSIONS.indexOf(since) - 1]), await connectTo(since)];
  expect((await run(older, request))[0]?.error).toMatch(/^ERR/);
  expect((await run(first, request))[0]?.error).toBe(undefined);
});

test('data that looks like a newer option is still data', async () => {
  const replies = await run(
    await connectTo('6.2'),
    'XADD acked * acked 1-*',
    'SET nx get',
    'ZUNION 1 count',
    'XREAD STREAMS + 0',
    'HSCAN h 0 MATCH novalues',
  );
  expect(replies.filter((reply) => reply?.error)).toEqual([]);
});

test('it reports its version, and gives the replies of that version', async () => {
  const client = await connectTo('v6.2.14');
  expect(await client.call('INFO')).toContain('redis_version:6.2.14\r\n');
  await run(client, 'XGROUP CREATE s g 0 MKSTREAM');
  expect(await run(client, 'XAUTOCLAIM s g c 0 0', 'XINFO GROUPS s')).toEqual([
    ['0-0', []],
    [['name', 'g', 'consumers', expect.any(Number), 'pending', 0, 'last-delivered-id', '0-0']],
  ]);
});

test('an older version opens its own stored streams', async () => {
  const dir = freshFolder();
  const engine = await startEngine({ redisVersion: '6.2', dir });
  await run(
    await open(engine),
    'XADD s 1-1 f v',
    'XGROUP CREATE s g 0',
    'XREADGROUP GROUP g c STREAMS s >',
    'SAVE',
  );
  await engine.close();
  expect((await run(await connectTo('6.2', { dir }), 'XPENDING s g'))[0][0]).toBe(1);
});

describe.skipIf(!hasRedis)('beside Redis', () => {
  const redis = useServer(redisTarget);

  test('each version has the commands that Redis dates to it or before', async (context) => {
    await requireReferenceVersion(context, redis);
    const [theirs, newest] = [await open(redis), await connectTo(undefined)];
    const releaseOf = new Map();
    for (const name of await newest.call('COMMAND', 'LIST')) {
      const [, fields] = await theirs.call('COMMAND', 'DOCS', name);
      releaseOf.set(name, Number.parseFloat(fields[fields.indexOf('since') + 1]));
    }
    for (const version of VERSIONS) {
      const entries = await (await connectTo(version)).call('COMMAND');
      const names = entries.flatMap((entry) => [entry, ...entry[9]]).map(([name]) => name);
      const expected = [...releaseOf].filter(([, release]) => release <= Number(version));
      expect(names, version).toEqual(expected.map(([name]) => name));
    }
  });
});
