import { after, type Cases } from '../run-case';
import { oneOf, unordered } from './matchers';

const x = { member: 'x', score: 1 };
const y = { member: 'y', score: 2.5 };
const z = { member: 'z', score: Number.POSITIVE_INFINITY };

const filled = after(({ r, a, b }) => Promise.all([r.zadd(a, [x, y, z]), r.zadd(b, 10, 'y')]));
const level = after(({ r, a }) => r.zadd(a, { x: 0, y: 0, z: 0 }));

export const sortedSets = {
  async zadd({ r, a, is }) {
    await is(r.zadd(a, 1, 'p', '-inf', 'q'), 2);
    await is(r.zadd(a, 'XX', 'GT', 'CH', { p: 2, none: 1 }), 1);
    await is(r.zadd(a, 'NX', new Map([['s', 3]])), 1);
    await is(r.zadd(a, [[4, 't']]), 1);
    await is(r.zadd(a, [5, 'u']), 1);
    await is(r.zadd(a, [{ member: 'incr', score: 6 }]), 1);
    await is(r.zmscore(a, 'q', 'p', 's', 't', 'u', 'incr'), [Number.NEGATIVE_INFINITY, 2, 3, 4, 5, 6]);
  },
  zaddIncr: filled(async ({ r, a, is }) => {
    await is(r.zaddIncr(a, 'XX', 0.5, 'x'), 1.5);
    await is(r.zaddIncr(a, 'NX', 1, 'x'), null);
  }),
  zincrby: filled(({ r, a, is }) => is(r.zincrby(a, 0.1, 'x'), 1.1)),
  zrem: filled(({ r, a, is }) => is(r.zrem(a, ['x', 'none']), 1)),
  zremrangebyrank: filled(({ r, a, is }) => is(r.zremrangebyrank(a, 0, 1), 2)),
  zremrangebyscore: filled(({ r, a, is }) => is(r.zremrangebyscore(a, '(1', Number.POSITIVE_INFINITY), 2)),
  zremrangebylex: level(({ r, a, is }) => is(r.zremrangebylex(a, '-', '[y'), 2)),
  zcard: filled(({ r, a, is }) => is(r.zcard(a), 3)),
  zcount: filled(({ r, a, is }) => is(r.zcount(a, 1, '(2.5'), 1)),
  zlexcount: level(({ r, a, is }) => is(r.zlexcount(a, '(x', '+'), 2)),
  zscore: filled(async ({ r, a, is }) => {
    await is(r.zscore(a, 'z'), z.score);
    await is(r.zscore(a, 'none'), null);
  }),
  zmscore: filled(({ r, a, is }) => is(r.zmscore(a, ['y', 'none']), [2.5, null])),
  zrank: filled(async ({ r, a, is }) => {
    await is(r.zrank(a, 'z'), 2);
    await is(r.zrank(a, 'none'), null);
  }),
  zrankWithScore: filled(async ({ r, a, is, needs }) => {
    await needs('ZRANK', a, 'x', 'WITHSCORE');
    await is(r.zrankWithScore(a, 'y'), { rank: 1, score: 2.5 });
    await is(r.zrankWithScore(a, 'none'), null);
  }),
  zrevrank: filled(({ r, a, is }) => is(r.zrevrank(a, 'z'), 0)),
  zrevrankWithScore: filled(async ({ r, a, is, needs }) => {
    await needs('ZREVRANK', a, 'x', 'WITHSCORE');
    await is(r.zrevrankWithScore(a, 'x'), { rank: 2, score: 1 });
  }),
  zrandmember: filled(({ r, a, is }) => is(r.zrandmember(a), oneOf('x', 'y', 'z'))),
  zrandmemberCount: filled(({ r, a, is }) => is(r.zrandmemberCount(a, 5), unordered('x', 'y', 'z'))),
  zrandmemberWithScores: filled(({ r, b, is }) =>
    is(r.zrandmemberWithScores(b, -2), Array(2).fill({ member: 'y', score: 10 })),
  ),
  zscan: filled(({ r, a, is }) => is(r.zscan(a, 0, 'MATCH', 'z'), { cursor: '0', members: [z] })),
  zrange: filled(async ({ r, a, is }) => {
    await is(r.zrange(a, 0, 1), ['x', 'y']);
    await is(r.zrange(a, '+inf', '(1', 'BYSCORE', 'REV', 'LIMIT', 1, 5), ['y']);
  }),
  zrangeWithScores: filled(async ({ r, a, c, is }) => {
    await is(r.zrangeWithScores(a, 0, -1), [x, y, z]);
    await is(r.zrangeWithScores(a, 2, 3, 'BYSCORE'), [y]);
    await is(r.zrangeWithScores(c, 0, -1), []);
  }),
  zrangestore: filled(({ r, a, c, is }) => is(r.zrangestore(c, a, 0, 1, 'REV'), 2)),
  zrevrange: filled(({ r, a, is }) => is(r.zrevrange(a, 0, 1), ['z', 'y'])),
  zrevrangeWithScores: filled(({ r, a, is }) => is(r.zrevrangeWithScores(a, 0, 1), [z, y])),
  zrangebyscore: filled(({ r, a, is }) => is(r.zrangebyscore(a, 1, 3), ['x', 'y'])),
  zrangebyscoreWithScores: filled(({ r, a, is }) =>
    is(r.zrangebyscoreWithScores(a, 1, 3, 'LIMIT', 1, 1), [y]),
  ),
  zrevrangebyscore: filled(({ r, a, is }) => is(r.zrevrangebyscore(a, 3, 1), ['y', 'x'])),
  zrevrangebyscoreWithScores: filled(({ r, a, is }) => is(r.zrevrangebyscoreWithScores(a, 3, 1), [y, x])),
  zrangebylex: level(({ r, a, is }) => is(r.zrangebylex(a, '[y', '+'), ['y', 'z'])),
  zrevrangebylex: level(({ r, a, is }) => is(r.zrevrangebylex(a, '+', '-', 'LIMIT', 0, 1), ['z'])),
  zpopmin: filled(async ({ r, a, c, is }) => {
    await is(r.zpopmin(a), x);
    await is(r.zpopmin(c), null);
  }),
  zpopminCount: filled(async ({ r, a, c, is }) => {
    await is(r.zpopminCount(a, 1), [x]);
    await is(r.zpopminCount(a, 2), [y, z]);
    await is(r.zpopminCount(c, 2), []);
  }),
  zpopmax: filled(({ r, a, is }) => is(r.zpopmax(a), z)),
  zpopmaxCount: filled(({ r, a, is }) => is(r.zpopmaxCount(a, 2), [z, y])),
  zmpop: filled(async ({ r, a, c, is }) => {
    await is(r.zmpop([c, a], 'MIN', 'COUNT', 2), { key: a, members: [x, y] });
    await is(r.zmpop(1, c, 'MAX'), null);
  }),
  bzpopmin: filled(async ({ r, a, c, is }) => {
    await is(r.bzpopmin([c, a], 1), { key: a, ...x });
    await is(r.bzpopmin(c, 0.01), null);
  }),
  bzpopmax: filled(({ r, a, c, is }) => is(r.bzpopmax(c, a, 1), { key: a, ...z })),
  bzmpop: filled(({ r, a, c, is }) => is(r.bzmpop(1, 2, [c, a], 'MAX'), { key: a, members: [z] })),
  zdiff: filled(({ r, a, b, is }) => is(r.zdiff(2, a, b), ['x', 'z'])),
  zdiffWithScores: filled(({ r, a, b, is }) => is(r.zdiffWithScores([a, b]), [x, z])),
  zdiffstore: filled(({ r, a, b, c, is }) => is(r.zdiffstore(c, [a, b]), 2)),
  zinter: filled(({ r, a, b, is }) => is(r.zinter([a, b]), ['y'])),
  zinterWithScores: filled(async ({ r, a, b, is }) => {
    await is(r.zinterWithScores([a, b], 'WEIGHTS', [2, 1]), [{ member: 'y', score: 15 }]);
    await is(r.zinterWithScores(2, a, b, 'WEIGHTS', 2, 1, 'AGGREGATE', 'MIN'), [{ member: 'y', score: 5 }]);
  }),
  zinterstore: filled(({ r, a, b, c, is }) => is(r.zinterstore(c, 2, [a, b], 'AGGREGATE', 'MAX'), 1)),
  zintercard: filled(({ r, a, is }) => is(r.zintercard([a], 'LIMIT', 2), 2)),
  zunion: filled(({ r, a, b, is }) => is(r.zunion([a, b], 'WEIGHTS', 1, -1), ['y', 'x', 'z'])),
  zunionWithScores: filled(({ r, a, b, is }) =>
    is(r.zunionWithScores([a, b], 'AGGREGATE', 'MIN'), [x, y, z]),
  ),
  zunionstore: filled(({ r, a, b, c, is }) =>
    is(r.zunionstore(c, [a, b], 'WEIGHTS', [1, 2], 'AGGREGATE', 'SUM'), 3),
  ),
} satisfies Cases;
