import { after, type Cases } from '../run-case';
import { oneOf, unordered } from './matchers';

const filled = after(({ r, a, b }) => Promise.all([r.sadd(a, 'x', 'y'), r.sadd(b, 'y', 'z')]));

export const sets = {
  smembers: filled(async ({ r, a, c, is }) => {
    await is(r.smembers(a), unordered('x', 'y'));
    await is(r.smembers(c), []);
  }),
  scard: filled(({ r, a, is }) => is(r.scard(a), 2)),
  sismember: filled(({ r, a, is }) => is(r.sismember(a, 'x'), 1)),
  smismember: filled(({ r, a, is }) => is(r.smismember(a, ['x', 'z']), [1, 0])),
  srandmember: filled(({ r, a, is }) => is(r.srandmember(a), oneOf('x', 'y'))),
  srandmemberCount: filled(({ r, a, is }) => is(r.srandmemberCount(a, 5), unordered('x', 'y'))),
  sscan: filled(({ r, a, is }) => is(r.sscan(a, 0, 'MATCH', 'x'), { cursor: '0', members: ['x'] })),
  sadd: filled(({ r, a, is }) => is(r.sadd(a, ['x', 1, 2]), 2)),
  srem: filled(({ r, a, is }) => is(r.srem(a, 'x', 'z'), 1)),
  spop: filled(async ({ r, a, c, is }) => {
    await is(r.spop(a), oneOf('x', 'y'));
    await is(r.spop(c), null);
  }),
  spopCount: filled(async ({ r, a, is }) => {
    await is(r.spopCount(a, 5), unordered('x', 'y'));
    await is(r.spopCount(a, 5), []);
  }),
  smove: filled(({ r, a, b, is }) => is(r.smove(a, b, 'x'), 1)),
  sdiff: filled(({ r, a, b, is }) => is(r.sdiff(a, b), ['x'])),
  sinter: filled(({ r, a, b, is }) => is(r.sinter([a, b]), ['y'])),
  sunion: filled(({ r, a, b, is }) => is(r.sunion([a, b]), unordered('x', 'y', 'z'))),
  sintercard: filled(async ({ r, a, b, is }) => {
    await is(r.sintercard(2, a, b), 1);
    await is(r.sintercard([a], 'LIMIT', 1), 1);
  }),
  sdiffstore: filled(({ r, a, b, c, is }) => is(r.sdiffstore(c, [a, b]), 1)),
  sinterstore: filled(({ r, a, b, c, is }) => is(r.sinterstore(c, a, b), 1)),
  sunionstore: filled(({ r, a, b, c, is }) => is(r.sunionstore(c, [a, b]), 3)),
} satisfies Cases;
