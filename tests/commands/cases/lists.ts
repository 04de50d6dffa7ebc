import { after, type Cases } from '../run-case';

const filled = after(({ r, a }) => r.rpush(a, 'x', 'y', 'x', 'z'));

export const lists = {
  lrange: filled(({ r, a, is }) => is(r.lrange(a, 1, -1), ['y', 'x', 'z'])),
  lindex: filled(async ({ r, a, is }) => {
    await is(r.lindex(a, -1), 'z');
    await is(r.lindex(a, 9), null);
  }),
  llen: filled(({ r, a, is }) => is(r.llen(a), 4)),
  lpos: filled(async ({ r, a, is }) => {
    await is(r.lpos(a, 'x', 'RANK', 2), 2);
    await is(r.lpos(a, 'count'), null);
  }),
  lposCount: filled(({ r, a, is }) => is(r.lposCount(a, 'x', 0, 'MAXLEN', 10), [0, 2])),
  async lpush({ r, a, is }) {
    await is(r.lpush(a, [1, 2]), 2);
    await is(r.lrange(a, 0, -1), ['2', '1']);
  },
  rpush: filled(({ r, a, is }) => is(r.rpush(a, 1, 2), 6)),
  lpushx: ({ r, a, is }) => is(r.lpushx(a, 1), 0),
  rpushx: filled(({ r, a, is }) => is(r.rpushx(a, [1]), 5)),
  linsert: filled(async ({ r, a, is }) => {
    await is(r.linsert(a, 'AFTER', 'y', 'new'), 5);
    await is(r.linsert(a, 'BEFORE', 'none', 'new'), -1);
  }),
  lset: filled(({ r, a, is }) => is(r.lset(a, 0, 'new'), 'OK')),
  lrem: filled(({ r, a, is }) => is(r.lrem(a, 0, 'x'), 2)),
  ltrim: filled(async ({ r, a, is }) => {
    await is(r.ltrim(a, 1, 1), 'OK');
    await is(r.lrange(a, 0, -1), ['y']);
  }),
  lpop: filled(async ({ r, a, b, is }) => {
    await is(r.lpop(a), 'x');
    await is(r.lpop(b), null);
  }),
  lpopCount: filled(async ({ r, a, b, is }) => {
    await is(r.lpopCount(a, 2), ['x', 'y']);
    await is(r.lpopCount(a, 0), []);
    await is(r.lpopCount(b, 2), []);
  }),
  rpop: filled(({ r, a, is }) => is(r.rpop(a), 'z')),
  rpopCount: filled(({ r, a, is }) => is(r.rpopCount(a, 2), ['z', 'x'])),
  lmpop: filled(async ({ r, a, b, is }) => {
    await is(r.lmpop([b, a], 'LEFT', 'COUNT', 2), { key: a, values: ['x', 'y'] });
    await is(r.lmpop(2, b, a, 'RIGHT'), { key: a, values: ['z'] });
    await is(r.lmpop(1, [b], 'LEFT'), null);
  }),
  lmove: filled(({ r, a, b, is }) => is(r.lmove(a, b, 'LEFT', 'RIGHT'), 'x')),
  rpoplpush: filled(({ r, a, b, is }) => is(r.rpoplpush(a, b), 'z')),
  blpop: filled(async ({ r, a, b, is }) => {
    await is(r.blpop([b, a], 0), { key: a, value: 'x' });
    await is(r.blpop(b, 0.01), null);
  }),
  brpop: filled(({ r, a, b, is }) => is(r.brpop(b, a, 1), { key: a, value: 'z' })),
  blmpop: filled(async ({ r, a, b, is }) => {
    await is(r.blmpop(1, [b, a], 'LEFT'), { key: a, values: ['x'] });
    await is(r.blmpop(0.01, 1, b, 'LEFT'), null);
  }),
  blmove: filled(async ({ r, a, b, c, is }) => {
    await is(r.blmove(a, b, 'RIGHT', 'LEFT', 1), 'z');
    await is(r.blmove(c, b, 'RIGHT', 'LEFT', 0.01), null);
  }),
  brpoplpush: filled(({ r, a, b, is }) => is(r.brpoplpush(a, b, 1), 'z')),
} satisfies Cases;
