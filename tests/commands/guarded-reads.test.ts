import { UsageError } from '@pipewatch/client';
import { describe, expect, test } from 'vitest';
import { hasRedis, redisTarget, useServer } from '../support/targets';
import { useClient } from './support';

describe.skipIf(!hasRedis)('reads through tx', () => {
  const client = useClient(useServer(redisTarget));

  test.for([
    'XPENDING s g',
    'XINFO GROUPS s',
    'XREAD STREAMS s 0',
    'SCAN 0',
    'KEYS *',
    'DBSIZE',
    'RANDOMKEY',
    'SORT_RO l BY w*',
    'DUMP s',
    'OBJECT IDLETIME s',
    'MEMORY USAGE s',
    'EVAL_RO return 0',
    'FCALL_RO f 0',
    'LOLWUT',
    'JSON.GET doc',
    'SET k v',
  ])('tx.call refuses %s, whose reply WATCH does not guard', async (line) => {
    const [name = '', ...args] = line.split(' ');
    await expect(client().watch('s', (tx) => tx.call(name, ...args))).rejects.toThrow(UsageError);
  });

  test('a key that a counted list names is watched, by method and by call()', async () => {
    const r = client();
    for (const viaCall of [false, true]) {
      await r.del('z');
      let runs = 0;
      await r.watch('out', async (tx) => {
        const members = await (viaCall ? tx.call<string[]>('zunion', 2, 'y', 'z') : tx.zunion(['y', 'z']));
        if (++runs === 1) await r.zadd('z', 1, 'late');
        return tx.multi().set('out', members.join());
      });
      expect([runs, await r.get('out')]).toEqual([2, 'late']);
    }
  });

  test('PFCOUNT commits, although refreshing its cache touches the watched key', async () => {
    const r = client();
    await r.pfadd('hll', 'a', 'b');
    await r.watch('hll', async (tx) => tx.multi().set('count', await tx.pfcount('hll')));
    expect(await r.get('count')).toBe('2');
  });
});
