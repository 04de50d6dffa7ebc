import { createHash } from 'node:crypto';
import { describe, expect, test } from 'vitest';
import { engineTarget, hasRedis, redisTarget, useServer } from '../support/targets';
import { BAD_LIBRARIES, COUNTER_LIBRARY, READER_LIBRARY, SCRIPTS, SEED } from './scripting-cases';
import { open, requireReferenceVersion } from './support';

const sha1 = (text) => createHash('sha1').update(text).digest('hex');
const words = (...lines) => lines.map((line) => line.split(' '));

describe.skipIf(!hasRedis).each([2, 3] as const)('scripts beside real Redis, on RESP%i', (protocol) => {
  const servers = [useServer(engineTarget), useServer(redisTarget)];

  async function compare(context, requests) {
    await requireReferenceVersion(context, servers[1]);
    const sides = await Promise.all(servers.map((server) => open(server, protocol)));
    for (const request of [...words('FLUSHALL', 'SCRIPT FLUSH', 'FUNCTION FLUSH', ...SEED), ...requests]) {
      for (const side of sides) side.send(...request);
      const [ours, theirs] = await Promise.all(sides.map((side) => side.readFrame()));
      expect.soft(ours, request.join(' ')).toEqual(theirs);
    }
  }

  for (const [topic, scripts] of Object.entries(SCRIPTS)) {
    test(topic, (context) =>
      compare(
        context,
        scripts.flatMap((script) => [
          ['EVAL', script, 0],
          ['EVAL_RO', script, 0],
        ]),
      ),
    );
  }

  test('keys and arguments carry every byte', (context) => {
    const bytes = String.fromCharCode(...Array(256).keys());
    const script =
      "redis.call('set', KEYS[1], ARGV[1]) return {KEYS, ARGV, redis.call('get', KEYS[1]), '\xff\0'}";
    return compare(context, [
      ['EVAL', script, 1, bytes, bytes, ''],
      ['GET', bytes],
      ...[-1, 2, 'x'].map((count) => ['EVAL', 'return 1', count, 'key']),
    ]);
  });

  test('the script cache', (context) => {
    const sha = sha1('return 1');
    return compare(context, [
      ...words(`EVALSHA ${sha} 0`, 'EVALSHA short x', `EVALSHA ${sha} x`),
      ['SCRIPT', 'LOAD', 'return ('],
      ['SCRIPT', 'LOAD', 'return 1'],
      ...words(
        `EVALSHA ${sha.toUpperCase()} 0`,
        `EVALSHA_RO ${sha} 0`,
        `SCRIPT EXISTS ${sha} other ${sha.toUpperCase()}`,
      ),
      ...Array.from({ length: 502 }, (_, i) => ['EVAL', `return ${i + 2}`, 0]),
      ['SCRIPT', 'EXISTS', ...[1, 2, 3, 4, 503].map((n) => sha1(`return ${n}`))],
      ...words('SCRIPT KILL', 'SCRIPT FLUSH odd', 'SCRIPT FLUSH async', `SCRIPT EXISTS ${sha}`, 'SCRIPT odd'),
    ]);
  });

  test('scripts inside MULTI, and in another database', (context) =>
    compare(context, [
      ['MULTI'],
      ['EVAL', "return redis.call('incr', 'n')", 0],
      ['EVAL', "return redis.call('incr', 'text')", 0],
      ['EVAL', "redis.call('select', 1) return redis.call('set', 'n', 'one')", 0],
      ...words('GET n', 'EXEC', 'SELECT 1'),
      ['EVAL', "return redis.call('get', 'n')", 0],
    ]));

  test('libraries that cannot be loaded', (context) =>
    compare(context, [...BAD_LIBRARIES.map((code) => ['FUNCTION', 'LOAD', code]), ['FUNCTION', 'LIST']]));

  test("each restores the other's dump of its libraries", async (context) => {
    await compare(
      context,
      [COUNTER_LIBRARY, READER_LIBRARY].map((code) => ['FUNCTION', 'LOAD', code]),
    );
    const sides = await Promise.all(servers.map((server) => open(server, protocol)));
    for (const dump of await Promise.all(sides.map((side) => side.call('FUNCTION', 'DUMP')))) {
      const restore = (...policy) => ['FUNCTION', 'RESTORE', dump, ...policy];
      await compare(context, [
        ['FUNCTION', 'LOAD', COUNTER_LIBRARY.replace('counter', 'rival')],
        ...[restore(), restore('REPLACE'), restore('odd'), restore('FLUSH', 'more')],
        ...words('FUNCTION RESTORE short', 'FCALL run 0 get n', 'FUNCTION STATS'),
        ...[restore('flush'), restore('REPLACE')],
        ...words('FUNCTION DELETE lib'),
        restore('APPEND'),
        ...words('FCALL bump 1 n 5', 'FUNCTION STATS'),
      ]);
    }
  });

  test('functions', (context) =>
    compare(context, [
      ['FUNCTION', 'LOAD', COUNTER_LIBRARY],
      ['FUNCTION', 'LOAD', COUNTER_LIBRARY],
      ['FUNCTION', 'LOAD', 'odd', COUNTER_LIBRARY],
      ['FUNCTION', 'LOAD', COUNTER_LIBRARY.replace('counter', 'rival')],
      ...words(
        'FCALL bump 1 n 5',
        'FCALL BUMP 1 text 5',
        'FCALL_RO bump 1 n 5',
        'FCALL bump x',
        'FCALL bump 2 n',
        'FCALL odd 0',
      ),
      ['FUNCTION', 'LOAD', 'REPLACE', `${COUNTER_LIBRARY} error('late')`],
      ...words('FCALL bump 1 n 5'),
      ['FUNCTION', 'LOAD', 'REPLACE', COUNTER_LIBRARY],
      ['FUNCTION', 'LOAD', READER_LIBRARY],
      ...words(
        'FCALL bump 1 n 5',
        'FCALL_RO run 0 get n',
        'FCALL run 0 del n',
        'FUNCTION STATS',
        'FUNCTION KILL',
      ),
      ...words(
        'FUNCTION LIST LIBRARYNAME L* WITHCODE',
        'FUNCTION LIST LIBRARYNAME',
        'FUNCTION LIST odd',
        'FLUSHALL',
      ),
      ...words('FUNCTION DELETE odd', 'FUNCTION DELETE lib', 'FCALL run 0', 'FUNCTION LIST'),
      ...words('FUNCTION FLUSH odd', 'FUNCTION FLUSH a b', 'FUNCTION FLUSH SYNC', 'FCALL bump 1 n 5'),
    ]));
});
