import { expect } from 'vitest';
import { after, type Cases, type Context } from '../run-case';
import { aNumber, having } from './matchers';

const one = { id: '1-0', fields: { n: '1' } };
const two = { id: '2-0', fields: { n: '2', m: 'x' } };

const fill = ({ r, a }: Context): Promise<unknown> =>
  Promise.all([one, two].map(({ id, fields }) => r.xadd(a, id, fields)));
const filled = after(fill);
/** Both entries are pending for the consumer `ann` of the group `g`. */
const delivered = after(async (context) => {
  const { r, a } = context;
  await fill(context);
  await r.xgroupCreate(a, 'g', 0);
  await r.xreadgroup('GROUP', 'g', 'ann', 'STREAMS', a, '>');
});

export const streams = {
  async xadd({ r, a, is }) {
    await is(r.xadd(a, 'NOMKSTREAM', '*', { n: 0 }), null);
    await is(r.xadd(a, '1-0', 'n', 1), '1-0');
    await is(r.xadd(a, 'MINID', '~', 0, 'LIMIT', 5, '1-1', [['n', 1]]), '1-1');
    await is(r.xadd(a, 'MAXLEN', 1, 2, new Map(Object.entries(two.fields))), '2-0');
    await is(r.xrange(a, '-', '+'), [two]);
    await is(r.xadd(a, '*', { n: 3 }), expect.stringMatching(/^\d{13}-0$/));
  },
  xlen: filled(({ r, a, is }) => is(r.xlen(a), 2)),
  xrange: filled(async ({ r, a, is }) => {
    await is(r.xrange(a, '-', '+'), [one, two]);
    await is(r.xrange(a, '(1-0', '+', 'COUNT', 1), [two]);
    await is(r.xrange(a, '-', '+', 'COUNT', 0), []);
  }),
  xrevrange: filled(({ r, a, is }) => is(r.xrevrange(a, '+', '-'), [two, one])),
  xread: filled(async ({ r, a, b, c, is }) => {
    await r.xadd(b, one.id, one.fields);
    const both = [
      { key: a, entries: [two] },
      { key: b, entries: [one] },
    ];
    await is(r.xread('STREAMS', a, b, c, 1, 0, 0), both);
    await is(r.xread('STREAMS', [a, b], [1, 0]), both);
    await is(r.xread('COUNT', 1, 'STREAMS', { [a]: 0 }), [{ key: a, entries: [one] }]);
    await is(r.xread('BLOCK', 10, 'STREAMS', new Map([[a, '$']])), []);
  }),
  xdel: filled(({ r, a, is }) => is(r.xdel(a, ['1-0', '9-0']), 1)),
  xdelex: delivered(async ({ r, a, is }) => {
    await is(r.xdelex(a, 'ACKED', 'IDS', 1, '1-0'), [2]);
    await is(r.xdelex(a, 'IDS', ['1-0', '9-0']), [1, -1]);
  }),
  xtrim: filled(({ r, a, is }) => is(r.xtrim(a, 'MAXLEN', '=', 1), 1)),
  xsetid: filled(async ({ r, a, is }) => {
    await is(r.xsetid(a, '9-0'), 'OK');
    await is(r.xinfoStream(a), having({ lastGeneratedId: '9-0' }));
  }),
  xcfgset: filled(async ({ r, a, is }) => {
    await is(r.xcfgset(a, 'IDMP-DURATION', 100, 'IDMP-MAXSIZE', 10), 'OK');
    const id = await r.xadd(a, 'IDMP', 'producer', 'message', '*', { n: 3 });
    await is(r.xadd(a, 'KEEPREF', 'IDMP', 'producer', 'message', 'MAXLEN', 9, '*', { n: 3 }), id);
  }),
  xgroupCreate: ({ r, a, is }) => is(r.xgroupCreate(a, 'g', '$', 'MKSTREAM'), 'OK'),
  xgroupSetId: delivered(async ({ r, a, is }) => {
    await is(r.xgroupSetId(a, 'g', '1-0'), 'OK');
    await is(r.xinfoGroups(a), [having({ lastDeliveredId: '1-0' })]);
  }),
  xgroupDestroy: delivered(({ r, a, is }) => is(r.xgroupDestroy(a, 'g'), 1)),
  xgroupCreateConsumer: delivered(({ r, a, is }) => is(r.xgroupCreateConsumer(a, 'g', 'bob'), 1)),
  xgroupDelConsumer: delivered(({ r, a, is }) => is(r.xgroupDelConsumer(a, 'g', 'ann'), 2)),
  xreadgroup: filled(async ({ r, a, is }) => {
    await r.xgroupCreate(a, 'streams', 0);
    await is(r.xreadgroup('GROUP', 'streams', 'block', 'COUNT', 1, 'STREAMS', [a], ['>']), [
      { key: a, entries: [one] },
    ]);
    await is(r.xreadgroup('GROUP', 'streams', 'block', 'NOACK', 'STREAMS', { [a]: '>' }), [
      { key: a, entries: [two] },
    ]);
    await is(r.xreadgroup('GROUP', 'streams', 'block', 'BLOCK', 10, 'STREAMS', a, '>'), []);
    await r.xdel(a, one.id);
    await is(r.xreadgroup('GROUP', 'streams', 'block', 'STREAMS', a, 0), [
      { key: a, entries: [{ id: one.id, fields: null }] },
    ]);
  }),
  xack: delivered(({ r, a, is }) => is(r.xack(a, 'g', ['1-0', '9-0']), 1)),
  xackdel: delivered(({ r, a, is }) => is(r.xackdel(a, 'g', 'DELREF', 'IDS', ['1-0', '9-0']), [1, -1])),
  xnack: delivered(async ({ r, a, is }) => {
    await is(r.xnack(a, 'g', 'FAIL', 'IDS', ['1-0'], 'RETRYCOUNT', 3), 1);
    await is(r.xreadgroup('GROUP', 'g', 'bob', 'CLAIM', 60_000, 'STREAMS', a, '>'), [
      { key: a, entries: [{ ...one, idle: aNumber, deliveries: 3 }] },
    ]);
  }),
  xpending: delivered(async ({ r, a, is }) => {
    await is(r.xpending(a, 'g'), {
      count: 2,
      firstId: '1-0',
      lastId: '2-0',
      consumers: [{ name: 'ann', count: 2 }],
    });
    await r.xack(a, 'g', '1-0', '2-0');
    await is(r.xpending(a, 'g'), { count: 0, firstId: null, lastId: null, consumers: [] });
  }),
  xpendingRange: delivered(async ({ r, a, is }) => {
    await is(r.xpendingRange(a, 'g', '-', '+', 1), [
      { id: '1-0', consumer: 'ann', idle: aNumber, deliveries: 1 },
    ]);
    await is(r.xpendingRange(a, 'g', 'IDLE', 60_000, '-', '+', 1, 'ann'), []);
  }),
  xclaim: delivered(async ({ r, a, is }) => {
    await is(r.xclaim(a, 'g', 'bob', 0, '1-0'), [one]);
    await r.xdel(a, '1-0');
    await is(r.xclaim(a, 'g', 'ann', 0, ['1-0', '2-0'], 'RETRYCOUNT', 7), [two]);
  }),
  xclaimJustId: delivered(({ r, a, is }) =>
    is(r.xclaimJustId(a, 'g', 'bob', 0, ['1-0', '2-0']), ['1-0', '2-0']),
  ),
  xautoclaim: delivered(async ({ r, a, is }) => {
    await is(r.xautoclaim(a, 'g', 'bob', 0, 0, 'COUNT', 1), {
      cursor: '2-0',
      entries: [one],
      deletedIds: [],
    });
    await r.xdel(a, '1-0');
    const claim = r.xautoclaim(a, 'g', 'bob', 0, 0);
    // Redis 6.2 keeps a deleted entry pending, and does not name it.
    const isDropped = Number((await r.xpending(a, 'g')).count) === 1;
    await is(claim, { cursor: '0-0', entries: [two], deletedIds: isDropped ? ['1-0'] : [] });
  }),
  xautoclaimJustId: delivered(({ r, a, is }) =>
    is(r.xautoclaimJustId(a, 'g', 'bob', 0, 0, 'COUNT', 5), {
      cursor: '0-0',
      ids: ['1-0', '2-0'],
      deletedIds: [],
    }),
  ),
  xinfoStream: delivered(async ({ r, a, is }) => {
    await is(
      r.xinfoStream(a),
      having({ length: 2, groups: 1, lastGeneratedId: '2-0', firstEntry: one, lastEntry: two }),
    );
    await r.xtrim(a, 'MAXLEN', 0);
    await is(r.xinfoStream(a), having({ length: 0, firstEntry: null, lastEntry: null }));
  }),
  xinfoStreamFull: delivered(({ r, a, is }) => {
    const delivery = { id: '1-0', deliveredAt: aNumber, deliveries: 1 };
    const consumers = [having({ name: 'ann', pelCount: 2, pending: [delivery] })];
    const group = having({ name: 'g', pelCount: 2, pending: [{ ...delivery, consumer: 'ann' }], consumers });
    return is(r.xinfoStreamFull(a, 'COUNT', 1), having({ length: 2, entries: [one], groups: [group] }));
  }),
  xinfoGroups: delivered(({ r, a, is }) =>
    is(r.xinfoGroups(a), [having({ name: 'g', consumers: 1, pending: 2, lastDeliveredId: '2-0' })]),
  ),
  xinfoConsumers: delivered(({ r, a, is }) =>
    is(r.xinfoConsumers(a, 'g'), [having({ name: 'ann', pending: 2, idle: aNumber })]),
  ),
} satisfies Cases;
