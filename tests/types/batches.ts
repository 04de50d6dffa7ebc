import {
  type AlreadyCommitted,
  type AtomicResult,
  createClient,
  defineScript,
  type Outcome,
} from '@pipewatch/client';
import { gives } from './same';

const r = createClient();

gives<[number, string | null]>()(r.pipeline().incr('a').get('b').exec());
gives<['OK' | null, Record<string, string>, unknown]>()(r.multi().set('a', 1).hgetall('h').call('X').exec());
gives<[Outcome<number>, Outcome<string[]>]>()(r.pipeline().incr('a').smembers('s').settle());
gives<[number] | AlreadyCommitted>()(r.multi().incr('a').exec({ once: 'id' }));
gives<unknown[]>()(r.pipeline().exec());
// @ts-expect-error options are checked in a batch too
r.multi().set('k', 'v', 'EX');

gives<'insufficient' | [number, number]>()(
  r.watch(['tom'], async (tx) => {
    if (Number(await tx.get('tom')) < 5) return 'insufficient' as const;
    return tx.multi().decrby('tom', 5).incrby('bob', 5);
  }),
);
gives<[number] | AlreadyCommitted>()(r.watch('k', (tx) => tx.multi().incr('k'), { once: 'id' }));
gives<Buffer | null>()(r.with({ binary: true }).watch('k', (tx) => tx.get('k')));
r.watch('k', async (tx) => {
  // @ts-expect-error writes go through tx.multi()
  tx.set('k', 'v');
  // @ts-expect-error WATCH does not guard a pending list
  tx.xpending('k', 'g');
  // @ts-expect-error nor the set of all keys
  tx.scan(0);
  // @ts-expect-error the batch is returned, not executed
  tx.multi().exec();
});

const addCapped = defineScript<[counter: string], [cap: number], number>('return 1');
const loose = defineScript('return 1');
gives<number>()(r.run(addCapped, ['visits'], [100]));
gives<[number, string | null]>()(r.multi().run(addCapped, ['visits'], [100]).get('k').exec());
gives<unknown>()(r.run(loose));
// @ts-expect-error a key too many
r.run(addCapped, ['a', 'b'], [100]);
// @ts-expect-error an argument of the wrong type
r.run(addCapped, ['a'], ['100']);
// @ts-expect-error no arguments
r.run(addCapped, ['a']);

gives<[number, number, string | null]>()(
  r.atomic().decrby('a', 2).expect({ min: 0 }).sadd('s', 'u').expect(1).xadd('x', '*', { u: 1 }).exec(),
);
gives<[number] | AlreadyCommitted>()(r.atomic().incr('a').exec({ once: 'id' }));
gives<AtomicResult<[(string | null)[]]>>()(r.atomic().hmget('h', ['a', 'b']).expect(['x', null]).tryExec());
gives<[number]>()(r.watch('k', (tx) => tx.atomic().incrby('k', 1).expect({ max: 5n })));
// @ts-expect-error a message cannot be taken back
r.atomic().publish('news', 'x');
// @ts-expect-error nor can a script's writes
r.atomic().eval('return 1');
// @ts-expect-error nor a flush
r.atomic().flushdb();
// @ts-expect-error a whole hash is not one value
r.atomic().hgetall('h').expect('x');
