import { createClient } from '@pipewatch/client';

// What a large application asks of the compiler: 170 different methods, and 30 more calls in batches.

const r = createClient();
const [a, b, c] = ['a', 'b', 'c'] as [string, string, string];

await r.get(a);
await r.set(a, 'x', 'EX', 100, 'NX');
await r.mget(a, b, c);
await r.getdel(a);
await r.getex(a, 'EX', 100);
await r.ttl(a);
await r.getrange(a, 1, -2);
await r.substr(a, 0, 1);
await r.strlen(a);
await r.digest(a);
await r.setGet(a, 'y', 'EX', 100);
await r.getset(a, 'x');
await r.setnx(a, 'x');
await r.setex(a, 100, 'x');
await r.psetex(a, 100_000, 'x');
await r.pttl(a);
await r.mset(a, 'abcxd', b, 'zabcd');
await r.msetnx({ [a]: 1, [b]: 2 });
await r.msetex({ [a]: 1, [b]: 2 }, 'NX', 'EX', 100);
await r.append(a, 'ab');
await r.setrange(a, 1, 'x');
await r.delex(a, 'IFEQ', 'y');
await r.incr(a);
await r.incrby(a, 5n);
await r.decr(a);
await r.decrby(a, '5');
await r.incrbyfloat(a, 1.5);
await r.increx(a, 'BYINT', 5, 'SATURATE', 'UBOUND', 3, 'EX', 100, 'ENX');
await r.increxByFloat(a, 1.5, 'LBOUND', 0);
await r.lcs(a, b);
await r.lcsLen(a, b);
await r.lcsIdx(a, b, 'MINMATCHLEN', 2, 'WITHMATCHLEN');
await r.getbit(a, 1);
await r.setbit(a, 1, 1);
await r.bitcount(a, 1, -1);
await r.bitpos(a, 1, 1);
await r.bitop('OR', c, [a, b]);
await r.bitfield(a, 'SET', 'u8', '#0', 250, 'OVERFLOW', 'FAIL', 'INCRBY', 'u8', 0, 9, 'GET', 'i8', 0);
await r.bitfieldRo(a, ['GET', 'u8', 0]);
await r.pfadd(a, ['x', 'y']);
await r.pfcount([a, b]);
await r.pfmerge(b, [a]);
await r.del([a, b, c]);
await r.unlink(a, b);
await r.exists(a, b, a);
await r.type(a);
await r.sadd(a, ['x', 1, 2]);
await r.touch([a, b]);
await r.rename(a, b);
await r.renamenx(a, b);
await r.copy(a, b, 'REPLACE');
await r.move(a, 1);
await r.expire(a, 100, 'GT');
await r.pexpire(a, 100_000);
await r.expireat(a, 1);
await r.persist(a);
await r.expiretime(a);
await r.pexpiretime(a);
await r.flushdb();
await r.randomkey();
await r.rpush(a, 'x', 'y', 'x', 'z');
await r.sort(a, 'DESC', 'LIMIT', 0, 2);
await r.sortRo(a, 'ALPHA');
await r.sortStore(a, 'ASC', 'STORE', b);
await r.lrange(b, 0, -1);
await r.dump(a);
await r.migrate('127.0.0.1', 0, '', 0, 1000, 'COPY', 'AUTH', 'secret', 'KEYS', [a, b]);
await r.objectEncoding(a);
await r.objectFreq(a);
await r.configSet('maxmemory-policy', 'noeviction');
await r.objectIdletime(a);
await r.objectRefcount(a);
await r.hset(a, new Map([[5, 'five']]));
await r.hget(a, 'x');
await r.hmget(a, ['y', 'z']);
await r.hgetall(a);
await r.hkeys(a);
await r.hvals(a);
await r.hlen(a);
await r.hexists(a, 'x');
await r.hstrlen(a, 'y');
await r.hrandfield(a);
await r.hrandfieldCount(a, 5);
await r.hsetnx(a, 'x', 5);
await r.hsetex(a, 'EX', 100, 'FIELDS', { x: 5, z: 6 });
await r.zadd(a, 'XX', 'GT', 'CH', { p: 2, none: 1 });
await r.zmscore(a, 'q', 'p', 's', 't', 'u', 'incr');
await r.zaddIncr(a, 'XX', 0.5, 'x');
await r.zincrby(a, 0.1, 'x');
await r.zrem(a, ['x', 'none']);
await r.zremrangebyrank(a, 0, 1);
await r.zremrangebylex(a, '-', '[y');
await r.zcard(a);
await r.zcount(a, 1, '(2.5');
await r.zlexcount(a, '(x', '+');
await r.zscore(a, 'none');
await r.zrank(a, 'none');
await r.zrankWithScore(a, 'none');
await r.zrevrank(a, 'z');
await r.zrevrankWithScore(a, 'x');
await r.zrandmember(a);
await r.zrandmemberCount(a, 5);
await r.zrandmemberWithScores(b, -2);
await r.zscan(a, 0, 'MATCH', 'z');
await r.zrange(a, '+inf', '(1', 'BYSCORE', 'REV', 'LIMIT', 1, 5);
await r.zrangeWithScores(a, 2, 3, 'BYSCORE');
await r.zrangestore(c, a, 0, 1, 'REV');
await r.zrevrange(a, 0, 1);
await r.zrevrangeWithScores(a, 0, 1);
await r.zrangebyscore(a, 1, 3);
await r.zrangebyscoreWithScores(a, 1, 3, 'LIMIT', 1, 1);
await r.zrevrangebyscore(a, 3, 1);
await r.zrevrangebyscoreWithScores(a, 3, 1);
await r.zrangebylex(a, '[y', '+');
await r.zrevrangebylex(a, '+', '-', 'LIMIT', 0, 1);
await r.zpopmin(a);
await r.zpopminCount(a, 1);
await r.zpopmax(a);
await r.zpopmaxCount(a, 2);
await r.zmpop([c, a], 'MIN', 'COUNT', 2);
await r.zdiff(2, a, b);
await r.zdiffWithScores([a, b]);
await r.zdiffstore(c, [a, b]);
await r.zinter([a, b]);
await r.zinterWithScores(2, a, b, 'WEIGHTS', 2, 1, 'AGGREGATE', 'MIN');
await r.zinterstore(c, 2, [a, b], 'AGGREGATE', 'MAX');
await r.zintercard([a], 'LIMIT', 2);
await r.zunion([a, b], 'WEIGHTS', 1, -1);
await r.zunionWithScores([a, b], 'AGGREGATE', 'MIN');
await r.zunionstore(c, [a, b], 'WEIGHTS', [1, 2], 'AGGREGATE', 'SUM');
await r.xgroupCreate(a, 'g', '$', 'MKSTREAM');
await r.xreadgroup('GROUP', 'streams', 'block', 'COUNT', 1, 'STREAMS', [a], ['>']);
await r.xadd(a, 'KEEPREF', 'IDMP', 'producer', 'message', 'MAXLEN', 9, '*', { n: 3 });
await r.xrange(a, '(1-0', '+', 'COUNT', 1);
await r.xlen(a);
await r.xrevrange(a, '+', '-');
await r.xread('BLOCK', 10, 'STREAMS', new Map([[a, '$']]));
await r.xdel(a, ['1-0', '9-0']);
await r.xdelex(a, 'ACKED', 'IDS', 1, '1-0');
await r.xtrim(a, 'MAXLEN', '=', 1);
await r.xsetid(a, '9-0');
await r.xinfoStream(a);
await r.xcfgset(a, 'IDMP-DURATION', 100, 'IDMP-MAXSIZE', 10);
await r.xgroupSetId(a, 'g', '1-0');
await r.xinfoGroups(a);
await r.xgroupDestroy(a, 'g');
await r.xgroupCreateConsumer(a, 'g', 'bob');
await r.xgroupDelConsumer(a, 'g', 'ann');
await r.xack(a, 'g', ['1-0', '9-0']);
await r.xackdel(a, 'g', 'DELREF', 'IDS', ['1-0', '9-0']);
await r.xnack(a, 'g', 'FAIL', 'IDS', ['1-0'], 'RETRYCOUNT', 3);
await r.xpending(a, 'g');
await r.xpendingRange(a, 'g', 'IDLE', 60_000, '-', '+', 1, 'ann');
await r.xclaim(a, 'g', 'ann', 0, ['1-0', '2-0'], 'RETRYCOUNT', 7);
await r.xclaimJustId(a, 'g', 'bob', 0, ['1-0', '2-0']);
await r.xautoclaim(a, 'g', 'bob', 0, 0, 'COUNT', 1);
await r.xautoclaimJustId(a, 'g', 'bob', 0, 0, 'COUNT', 5);
await r.xinfoStreamFull(a, 'COUNT', 1);
await r.xinfoConsumers(a, 'g');
await r.geoadd(a, 'XX', 'CH', [
  [5, 6, 'x'],
  [7, 8, 'none'],
]);
await r.geopos(a, ['oslo', 'none']);
await r.geohash(a, 'oslo', 'none');
await r.geodist(a, 'oslo', 'rome', 'km');
await r.geosearch(a, 'FROMMEMBER', 'oslo', 'BYBOX', 1, 1, 'km', 'COUNT', 5, 'ANY');
await r.geosearchWith(a, 'FROMMEMBER', 'oslo', 'BYRADIUS', 1, 'm', 'WITHCOORD', 'WITHDIST', 'WITHHASH');
await r.geosearchstore(b, a, 'FROMMEMBER', 'rome', 'BYRADIUS', 1, 'mi', 'STOREDIST');
await r.georadius(a, 12, 42, 100, 'km');
await r.georadiusRo(a, 0, 0, 1, 'km');
await r.georadiusbymember(a, 'oslo', 1, 'km');
await r.georadiusbymemberRo(a, 'oslo', 5000, 'km', 'DESC');

await r
  .pipeline()
  .set(a, 'x', 'EX', 100, 'NX')
  .hsetnx(a, 'x', 5)
  .zincrby(a, 0.1, 'x')
  .zcount(a, 1, '(2.5')
  .zrevrank(a, 'z')
  .zscan(a, 0, 'MATCH', 'z')
  .zrevrangeWithScores(a, 0, 1)
  .zrangebylex(a, '[y', '+')
  .zpopmaxCount(a, 2)
  .zinter([a, b])
  .zunionWithScores([a, b], 'AGGREGATE', 'MIN')
  .xrange(a, '(1-0', '+', 'COUNT', 1)
  .xdelex(a, 'ACKED', 'IDS', 1, '1-0')
  .xgroupSetId(a, 'g', '1-0')
  .xack(a, 'g', ['1-0', '9-0'])
  .exec();
await r
  .with({ binary: true })
  .multi()
  .msetex({ [a]: 1, [b]: 2 }, 'NX', 'EX', 100)
  .hsetex(a, 'EX', 100, 'FIELDS', { x: 5, z: 6 })
  .zrem(a, ['x', 'none'])
  .zlexcount(a, '(x', '+')
  .zrevrankWithScore(a, 'x')
  .zrange(a, '+inf', '(1', 'BYSCORE', 'REV', 'LIMIT', 1, 5)
  .zrangebyscore(a, 1, 3)
  .zrevrangebylex(a, '+', '-', 'LIMIT', 0, 1)
  .zmpop([c, a], 'MIN', 'COUNT', 2)
  .zinterWithScores(2, a, b, 'WEIGHTS', 2, 1, 'AGGREGATE', 'MIN')
  .exec();
await r.watch([a], async (tx) => {
  if ((await tx.get(a)) === (await tx.hget(b, 'f'))) return 'same' as const;
  return tx.multi().set(a, 1, 'EX', 60).hincrby(b, 'f', 1).xadd(c, '*', { n: 1 });
});
