import { after, type Cases } from '../run-case';
import { FAR, MILLISECONDS_LEFT, oneOf, SECONDS_LEFT, unordered } from './matchers';

/** Starts with the hash `a` of x = 1 and y = 22. */
const filled = after(({ r, a }) => r.hset(a, 'x', 1, 'y', 22));

export const hashes = {
  hget: filled(async ({ r, a, is }) => {
    await is(r.hget(a, 'x'), '1');
    await is(r.hget(a, 'z'), null);
  }),
  hmget: filled(({ r, a, is }) => is(r.hmget(a, ['y', 'z']), ['22', null])),
  hgetall: filled(async ({ r, a, b, is }) => {
    await is(r.hgetall(a), { x: '1', y: '22' });
    await is(r.hgetall(b), {});
  }),
  hkeys: filled(({ r, a, is }) => is(r.hkeys(a), unordered('x', 'y'))),
  hvals: filled(({ r, a, is }) => is(r.hvals(a), unordered('1', '22'))),
  hlen: filled(({ r, a, is }) => is(r.hlen(a), 2)),
  hexists: filled(({ r, a, is }) => is(r.hexists(a, 'x'), 1)),
  hstrlen: filled(({ r, a, is }) => is(r.hstrlen(a, 'y'), 2)),
  hrandfield: filled(async ({ r, a, b, is }) => {
    await is(r.hrandfield(a), oneOf('x', 'y'));
    await is(r.hrandfield(b), null);
  }),
  hrandfieldCount: filled(({ r, a, is }) => is(r.hrandfieldCount(a, 5), unordered('x', 'y'))),
  hrandfieldWithValues: filled(async ({ r, a, b, is }) => {
    await is(r.hrandfieldWithValues(a, 5), unordered(['x', '1'], ['y', '22']));
    await is(r.hrandfieldWithValues(b, 5), []);
  }),
  hscan: filled(async ({ r, a, is }) => {
    await is(r.hscan(a, 0, 'MATCH', 'y*'), { cursor: '0', entries: [['y', '22']] });
    await is(r.hscan(a, 0, 'MATCH', 'novalues'), { cursor: '0', entries: [] });
  }),
  hscanNoValues: filled(async ({ r, a, is, needs }) => {
    await needs('HSCAN', a, 0, 'NOVALUES');
    await is(r.hscanNoValues(a, 0, 'COUNT', 10), { cursor: '0', fields: unordered('x', 'y') });
  }),
  async hset({ r, a, is }) {
    await is(r.hset(a, 'p', 1, 'q', 2), 2);
    await is(r.hset(a, { q: 3, s: 4n }), 1);
    await is(r.hset(a, new Map([[5, 'five']])), 1);
    await is(r.hset(a, [['t', 6]]), 1);
    await is(r.hset(a, ['u', 7]), 1);
    await is(r.hgetall(a), { p: '1', q: '3', s: '4', 5: 'five', t: '6', u: '7' });
  },
  hmset: ({ r, a, is }) => is(r.hmset(a, { x: 1 }), 'OK'),
  hsetnx: filled(async ({ r, a, is }) => {
    await is(r.hsetnx(a, 'x', 5), 0);
    await is(r.hsetnx(a, 'z', 5), 1);
  }),
  hdel: filled(({ r, a, is }) => is(r.hdel(a, ['x', 'z']), 1)),
  hincrby: filled(({ r, a, is }) => is(r.hincrby(a, 'y', -2), 20)),
  hincrbyfloat: filled(({ r, a, is }) => is(r.hincrbyfloat(a, 'x', 0.5), '1.5')),
  hgetdel: filled(async ({ r, a, is }) => {
    await is(r.hgetdel(a, 'FIELDS', ['x', 'z']), ['1', null]);
    await is(r.hlen(a), 1);
  }),
  hgetex: filled(async ({ r, a, is }) => {
    await is(r.hgetex(a, 'EX', 100, 'FIELDS', 1, 'x'), ['1']);
    await is(r.httl(a, 'FIELDS', ['x']), [SECONDS_LEFT]);
  }),
  hsetex: filled(async ({ r, a, is }) => {
    await is(r.hsetex(a, 'FNX', 'FIELDS', 1, 'x', 5), 0);
    await is(r.hsetex(a, 'EX', 100, 'FIELDS', { x: 5, z: 6 }), 1);
    await is(r.httl(a, 'FIELDS', ['y', 'z']), [-1, SECONDS_LEFT]);
  }),
  hexpire: filled(async ({ r, a, is }) => {
    await is(r.hexpire(a, 100, 'FIELDS', 2, 'x', 'z'), [1, -2]);
    await is(r.hexpire(a, 100, 'NX', 'FIELDS', 2, ['x', 'y']), [0, 1]);
  }),
  hpexpire: filled(({ r, a, is }) => is(r.hpexpire(a, 0, 'FIELDS', ['x']), [2])),
  hexpireat: filled(({ r, a, is }) => is(r.hexpireat(a, FAR, 'FIELDS', ['x']), [1])),
  hpexpireat: filled(({ r, a, is }) => is(r.hpexpireat(a, FAR, 'FIELDS', ['x']), [2])),
  hpersist: filled(async ({ r, a, is }) => {
    await r.hexpire(a, 100, 'FIELDS', ['x']);
    await is(r.hpersist(a, 'FIELDS', ['x', 'y', 'z']), [1, -1, -2]);
  }),
  httl: filled(({ r, a, is }) => is(r.httl(a, 'FIELDS', ['x', 'FIELDS']), [-1, -2])),
  hpttl: filled(async ({ r, a, is }) => {
    await r.hexpire(a, 100, 'FIELDS', ['x']);
    await is(r.hpttl(a, 'FIELDS', ['x']), [MILLISECONDS_LEFT]);
  }),
  hexpiretime: filled(async ({ r, a, is }) => {
    await r.hexpireat(a, FAR, 'FIELDS', ['x']);
    await is(r.hexpiretime(a, 'FIELDS', ['x']), [FAR]);
  }),
  hpexpiretime: filled(async ({ r, a, is }) => {
    await r.hexpireat(a, FAR, 'FIELDS', ['x']);
    await is(r.hpexpiretime(a, 'FIELDS', ['x']), [FAR * 1000]);
  }),
} satisfies Cases;
