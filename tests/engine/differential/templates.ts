/**
 * Request templates. `<pool>` draws a value, `(a|b)` is a choice, `[a|b]` an optional one, `{a}` repeats,
 * and `#{a}` repeats after its count. `;` joins requests that go out back to back. A leading `!` shields
 * a template from corruption, where that would make the right answer a matter of chance.
 */
const EXPIRY = 'EX <seconds>|PX <millis>|EXAT <unixSeconds>|PXAT <unixMillis>';
const COMPARISON = 'IFEQ <value>|IFNE <value>|IFDEQ <digest>|IFDNE <digest>';
const POLICY = '[KEEPREF|DELREF|ACKED]';
const TRIM = '(MAXLEN [=|~] <count>|MINID [=|~] <id>) [LIMIT <count>|LIMIT 0|||]';
const END = '(LEFT|RIGHT)';
const WEIGHTED = '(1 <zset> [WEIGHTS <score>]|2 <zset> (<zset>|<set>) [WEIGHTS <score> <score>]|#{<zset>})';
const AGGREGATE = '[AGGREGATE (SUM|MIN|MAX|COUNT)]';
const CONDITION = '[NX|XX|GT|LT]';
const AREA =
  '(FROMMEMBER <member>|FROMLONLAT <longitude> <latitude>) (BYRADIUS <reach>|BYBOX <reach> <reach>) <unit>';
const expiring = (prefix: string): string =>
  `(${prefix}EXPIRE <key> <seconds>|${prefix}PEXPIRE <key> <millis>|${prefix}EXPIREAT <key> <unixSeconds>|${prefix}PEXPIREAT <key> <unixMillis>)`;

export const FAMILIES: Record<string, string[]> = {
  strings: [
    'SET <string> <value>',
    `SET <string> <value> [NX|XX|${COMPARISON}] [GET] [${EXPIRY}|KEEPTTL]`,
    '(GET|GETDEL|STRLEN|DIGEST|INCR|DECR) <string>',
    '(SETNX|GETSET|APPEND) <string> <value>',
    '(SETEX <string> <seconds>|PSETEX <string> <millis>) <value>',
    `GETEX <string> [${EXPIRY}|PERSIST]`,
    `DELEX <string> [${COMPARISON}]`,
    'MGET {<string>}',
    '(MSET|MSETNX) {<string> <value>}',
    `MSETEX #{<string> <value>} [NX|XX] [${EXPIRY}|KEEPTTL]`,
    '(GETRANGE|SUBSTR) <string> <index> <index>',
    'SETRANGE <string> <count> <value>',
    '(INCRBY|DECRBY) <string> <integer>',
    'INCRBYFLOAT <string> <float>',
    `INCREX <string> [BYINT <integer>] [SATURATE] [LBOUND <integer>] [UBOUND <integer>] [${EXPIRY}|PERSIST] [ENX||]`,
    'INCREX <string> BYFLOAT <float> [SATURATE] [LBOUND <float>] [UBOUND <float>]',
    'LCS <string> <string> [LEN|IDX] [MINMATCHLEN <count>] [WITHMATCHLEN]',
  ],
  bitmaps: [
    'SET <string> <value>',
    'SETBIT <string> <offset> (0|1)',
    'GETBIT <string> <offset>',
    'BITCOUNT <string> [<index> <index> [BYTE|BIT]]',
    'BITPOS <string> (0|1) [<index> [<index> [BYTE|BIT]]]',
    'BITOP (AND|OR|XOR|NOT|DIFF|DIFF1|ANDOR|ONE) <string> {<string>}',
    'BITFIELD <string> {[OVERFLOW (WRAP|SAT|FAIL)] (GET <field>|SET <field> <bits>|INCRBY <field> <bits>)}',
    'BITFIELD_RO <string> {GET <field>}',
  ],
  keys: [
    '(DEL|UNLINK|EXISTS|TOUCH) {<key>}',
    '(TYPE|PERSIST|TTL|PTTL|EXPIRETIME|PEXPIRETIME) <key>',
    `${expiring('')} ${CONDITION} [XX|GT||||]`,
    '(RENAME|RENAMENX) (<key> <key>|<hash> <hash>|<list> <list>|<stream> <stream>)',
    'COPY (<key> <key>|<hash> <hash>|<zset> <zset>|<stream> <stream>) [DB <db>] [REPLACE]',
    'MOVE <key> <db>',
    'KEYS <pattern>',
    '!SCAN 0 COUNT 10000 [MATCH <pattern>] [TYPE (string|LIST|hash|nothing)]',
    '!SCAN (x|-1|0 COUNT 0|0 MATCH|0 NOVALUES|18446744073709551616)',
    '(DBSIZE|RANDOMKEY|OBJECT FREQ <key>)',
  ],
  hashes: [
    '(HSET|HMSET) <hash> {<member> <value>}',
    'HSET <hash> {<member> <value>}',
    'HSETNX <hash> <member> <value>',
    '(HGET|HEXISTS|HSTRLEN) <hash> <member>',
    '(HMGET|HDEL) <hash> {<member>}',
    '(HLEN|HKEYS|HVALS|HGETALL) <hash>',
    '(HINCRBY <hash> <member> <integer>|HINCRBYFLOAT <hash> <member> <float>)',
    'HRANDFIELD <hash> [<index> [WITHVALUES]]',
    '!HSCAN <hash> 0 COUNT 1000 [MATCH <pattern>] [NOVALUES|TYPE x]',
    `${expiring('H').replaceAll('<key>', '<hash>')} ${CONDITION} FIELDS #{<member>}`,
    '(HTTL|HPTTL|HEXPIRETIME|HPEXPIRETIME|HPERSIST|HGETDEL) <hash> FIELDS #{<member>}',
    `HGETEX <hash> [${EXPIRY}|PERSIST] FIELDS #{<member>}`,
    `HSETEX <hash> [FNX|FXX] [${EXPIRY}|KEEPTTL] FIELDS #{<member> <value>}`,
  ],
  lists: [
    '(LPUSH|RPUSH) <list> {<member>} {<member>}',
    '(LPUSH|RPUSH|LPUSHX|RPUSHX) <list> {<member>}',
    '(LPOP|RPOP) <list> [<count>]',
    '(LLEN <list>|LINDEX <list> <index>)',
    '(LRANGE|LRANGE|LTRIM) <list> <index> <index>',
    '(LSET|LREM) <list> <index> <member>',
    'LINSERT <list> (BEFORE|AFTER) <member> <member>',
    'LPOS <list> <member> [RANK <index>] [COUNT <count>] [MAXLEN <count>]',
    `(RPOPLPUSH <list> <list>|LMOVE <list> <list> ${END} ${END})`,
    `(LMPOP|BLMPOP <timeout>) #{<list>} ${END} [COUNT <count>]`,
    '(BLPOP|BRPOP) {<list>} <timeout>',
    `(BRPOPLPUSH <list> <list>|BLMOVE <list> <list> ${END} ${END}) <timeout>`,
  ],
  sets: [
    'SADD <set> {<member>} {<member>}',
    '(SADD|SREM|SMISMEMBER) <set> {<member>}',
    '(SCARD <set>|SMEMBERS <set>|SISMEMBER <set> <member>)',
    'SMOVE <set> <set> <member>',
    '!SPOP <set> (0|1000|-1|x|1 1)',
    'SRANDMEMBER <set> [<index>]',
    '(SINTER|SUNION|SDIFF) {<set>}',
    '(SINTERSTORE|SUNIONSTORE|SDIFFSTORE) <set> {<set>}',
    'SINTERCARD #{<set>} [LIMIT <count>]',
    '!SSCAN <set> 0 COUNT 1000 [MATCH <pattern>]',
  ],
  sortedSets: [
    'ZADD <zset> {<score> <member>} {<score> <member>}',
    'ZADD <zset> [NX|XX] [GT|LT] [CH] [INCR] {<score> <member>}',
    'ZINCRBY <zset> <score> <member>',
    '(ZREM|ZMSCORE) <zset> {<member>}',
    '(ZCARD <zset>|ZSCORE <zset> <member>|(ZRANK|ZREVRANK) <zset> <member> [WITHSCORE])',
    '(ZRANGE|ZRANGESTORE <zset>) <zset> (<index> <index>|<bound> <bound> BYSCORE) [REV] [LIMIT <index> <index>] [WITHSCORES]',
    'ZREVRANGE <zset> <index> <index> [WITHSCORES]',
    '(ZRANGEBYSCORE|ZREVRANGEBYSCORE) <zset> <bound> <bound> [WITHSCORES] [LIMIT <index> <index>]',
    '((ZCOUNT|ZREMRANGEBYSCORE) <zset> <bound> <bound>|ZREMRANGEBYRANK <zset> <index> <index>)',
    '!ZADD lexical {0 <member>} {0 <member>}',
    '(ZRANGEBYLEX|ZREVRANGEBYLEX) lexical <lex> <lex> [LIMIT <index> <index>]',
    'ZRANGE lexical <lex> <lex> BYLEX [REV] [LIMIT <index> <index>]',
    '(ZLEXCOUNT|ZREMRANGEBYLEX) lexical <lex> <lex>',
    '(ZPOPMIN|ZPOPMAX) <zset> [<count>]',
    '(BZPOPMIN|BZPOPMAX) {<zset>} <timeout>',
    '(ZMPOP|BZMPOP <timeout>) #{<zset>} (MIN|MAX) [COUNT <count>]',
    `(ZUNION|ZINTER) ${WEIGHTED} ${AGGREGATE} [WITHSCORES]`,
    `(ZUNIONSTORE|ZINTERSTORE) <zset> ${WEIGHTED} ${AGGREGATE}`,
    '(ZDIFF #{<zset>} [WITHSCORES]|ZDIFFSTORE <zset> #{<zset>}|ZINTERCARD #{<zset>} [LIMIT <count>])',
    'ZRANDMEMBER <zset> [<index> [WITHSCORES]]',
    '!ZSCAN <zset> 0 COUNT 1000 [MATCH <pattern>]',
  ],
  sort: [
    '(RPUSH <list>|SADD <set>) {<count>} {<count>}',
    '!(SET weight<count> <index>|HSET record<count> f <index>)',
    '(SORT|SORT_RO) (<list>|<set>|<zset>) [ASC|DESC] [ALPHA] [LIMIT <index> <index>] [GET <lookup>] [STORE <list>]',
    '!SORT (<list>|<set>|<zset>) BY (weight*|record*->f) [DESC] [LIMIT <index> <index>] [{GET <lookup>}]',
    '!DEL sorted ; (RPUSH sorted {<member>} {<member>}|ZADD sorted {<count> <member>}) ; SORT sorted BY nosort [DESC] [LIMIT <count> <index>]',
    '!SORT <set> BY nosort STORE <list>',
  ],
  streams: [
    'XADD <stream> <newId> {<member> <value>}',
    'XADD <stream> <newId> <member> <value> ; XADD <stream> <newId> <member> <value>',
    `XADD <stream> [NOMKSTREAM] ${POLICY} [${TRIM}] (<newId>|<id>) <member> <value>`,
    // An id ahead of the clock makes the following automatic ones predictable.
    '!XADD future 9000000000000-* a b ; XADD future [IDMP <consumer> <member>|IDMPAUTO <consumer>] * <member> b',
    '!(XINFO STREAM future|XCFGSET future [IDMP-DURATION (0|500|600)] [IDMP-MAXSIZE (0|1|2|x)])',
    '(XRANGE|XREVRANGE) <stream> <idBound> <idBound> [COUNT <count>]',
    '(XLEN <stream>|XDEL <stream> {<id>})',
    `XDELEX <stream> ${POLICY} IDS #{<id>}`,
    `XTRIM <stream> ${TRIM} ${POLICY}`,
    'XSETID <stream> (<id>|<newId>) [ENTRIESADDED <offset>] [MAXDELETEDID <id>]',
    'XREAD [COUNT <count>] [BLOCK <timeout>] STREAMS (<stream> <readId>|<stream> <stream> <readId> <readId>)',
    'XINFO STREAM <stream> [FULL [COUNT <count>]]',
  ],
  groups: [
    'XADD <stream> <newId> <member> <value>',
    'XADD <stream> <newId> <member> <value> ; XADD <stream> <newId> <member> <value>',
    'XGROUP CREATE <stream> <group> (0|$|<id>) [MKSTREAM] [ENTRIESREAD <index>]',
    '(XGROUP SETID <stream> <group> (0|$|<id>) [ENTRIESREAD <index>]|XGROUP DESTROY <stream> <group>|XDEL <stream> <id>)',
    'XGROUP (CREATECONSUMER|DELCONSUMER) <stream> <group> <consumer>',
    'XREADGROUP GROUP <group> <consumer> [COUNT <count>] STREAMS <stream> >',
    'XREADGROUP GROUP <group> <consumer> [COUNT <count>] [BLOCK <timeout>] [NOACK] STREAMS (<stream> (>|0|<readId>)|<stream> <stream> > >)',
    // Which entries have been idle longest depends on the clock, so these claim all or none.
    '!XREADGROUP GROUP <group> <consumer> CLAIM (0|<idle>|-1|x) [NOACK] STREAMS <stream> (>|>|0)',
    'XACK <stream> <group> {<id>}',
    `XACKDEL <stream> <group> ${POLICY} IDS #{<id>}`,
    'XNACK <stream> <group> (SILENT|FAIL|FATAL) IDS #{<id>} [RETRYCOUNT <count>] [FORCE]',
    'XPENDING <stream> <group> [[IDLE <idle>] (- +|<idBound> <idBound>) <count> [<consumer>]]',
    'XCLAIM <stream> <group> <consumer> <idle> {<id>} [IDLE 5000000|TIME 1000] [RETRYCOUNT <index>] [FORCE] [JUSTID] [LASTID <id>]',
    'XAUTOCLAIM <stream> <group> <consumer> <idle> <idBound> [COUNT <count>] [JUSTID]',
    '(XINFO GROUPS <stream>|XINFO CONSUMERS <stream> <group>|XINFO STREAM <stream> FULL)',
  ],
  // Each member has places of its own, since Redis leaves the order of equal distances open.
  geo: [
    'GEOADD <places> [NX|XX] [CH] {(13.36 38.11|15.08 37.5) a|(13.4 38.2|179.9 -3) b|(-179.95 -3.1|2.35 48.85) c|(20 84.9|-150 84) d|(13.3601 38.1101|181 0) e}',
    '((GEOPOS|GEOHASH) <places> {<member>}|GEODIST <places> <member> <member> [<unit>]|ZREM <places> <member>)',
    `GEOSEARCH <places> ${AREA} [ASC|DESC] [COUNT <count>] [WITHDIST] [WITHHASH] [WITHCOORD]`,
    `GEOSEARCHSTORE <places> <places> ${AREA} [DESC] [COUNT <count>]`,
    '((GEORADIUS|GEORADIUS_RO) <places> <longitude> <latitude>|(GEORADIUSBYMEMBER|GEORADIUSBYMEMBER_RO) <places> <member>) <reach> <unit> [WITHDIST|STORE <places>] [COUNT <count>]',
  ],
  connection: [
    '(PING [<value>]|ECHO <value>|NOSUCHCOMMAND [{<member>}]|CLIENT NOSUCH|XINFO NOSUCH)',
    '(PUBLISH|SPUBLISH) <channel> <value>',
    '(PUBSUB (CHANNELS|SHARDCHANNELS) [<pattern>]|PUBSUB (NUMSUB|SHARDNUMSUB) [{<channel>}]|PUBSUB NUMPAT)',
    '(SELECT <db>|SELECT 0|SWAPDB <db> <db>)',
    // No failed logins: inside EXEC, Redis 8.8 leaves their replies out.
    '!(HELLO (2|3|4|x) [SETNAME <member>|AUTH default x|NOSUCH]|AUTH [default] x)',
    '(CLIENT SETNAME <member>|CLIENT GETNAME|CLIENT SETINFO (LIB-NAME|LIB-VER) <member>)',
    '!(WAIT (0|x) (0|-1)|RESET|TIME|FLUSHDB [SYNC|ASYNC|NOSUCH]|CONFIG GET (databases|maxmemory-policy))',
  ],
};

export const TRANSACTIONS = ['WATCH {<key>}', 'MULTI', 'MULTI', 'EXEC', '(UNWATCH|DISCARD|EXEC|WATCH <key>)'];

export const SUBSCRIPTIONS = [
  '(SUBSCRIBE|SSUBSCRIBE|UNSUBSCRIBE|SUNSUBSCRIBE) {<channel>}',
  '(PSUBSCRIBE|PUNSUBSCRIBE) news*',
  '(UNSUBSCRIBE|PUNSUBSCRIBE|SUNSUBSCRIBE|GET missing|PING)',
];
