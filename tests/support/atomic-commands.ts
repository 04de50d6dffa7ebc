/** A method of the client, with its arguments. */
export type MethodCall = [method: string, ...args: (string | number)[]];

/** The year 2100, so that equal commands give equal expiries. */
const FAR = 4_102_444_800_000;
const WORDS = ['a', 'b', 'c', 'd', 'é'];

/**
 * A method and its arguments. `$str`, `$hash` and so on are mostly keys of that type, `$key` is any key, and the
 * other words after `$` are drawn by `drawCommand`. Relative expiries are only those that delete or fail.
 */
const TEMPLATES = `
get $str | mget $key $key | strlen $str | getrange $str $index $index | exists $key $key | type $key
set $key $value | set $key $value NX | set $key $value XX | set $key $value KEEPTTL | set $key $value PXAT $time
set $key $value EX 0 | setGet $key $value | getset $str $value | setnx $key $value | getdel $str | getex $str PERSIST
getex $str PXAT $time | mset $key $value $key $value | msetnx $key $value $key $value | append $str $value
setrange $str $count $value | setbit $str $offset 1 | incr $str | decr $str | incrby $str $amount | decrby $str $amount
incrbyfloat $str 0.25 | bitop OR $key $str $str | bitfield $str INCRBY u8 0 1 | bitfield $str set i13 #2 -7 GET u4 0 INCRBY u5 6 9 | pfadd $str $word
del $key | del $key $key | unlink $key | rename $key $key | renamenx $key $key | copy $key $key | copy $key $key REPLACE
pexpireat $key $time | pexpireat $key $time NX | expire $key -1 | pexpire $key 0 | expire $key x | persist $key
hget $hash $word | hmget $hash $word $word | hlen $hash | hset $hash $word $value | hset $hash $word $value $word $value
hset $hash $word | hsetnx $hash $word $value | hdel $hash $word | hdel $hash a b c d é | hincrby $hash $word $amount
hincrbyfloat $hash $word 0.5 | hpexpireat $hash $time FIELDS 2 $word $word | hpersist $hash FIELDS 1 $word
hgetdel $hash FIELDS 2 $word $word | hgetex $hash PXAT $time FIELDS 1 $word | hsetex $hash PXAT $time FIELDS 1 $word $value
lrange $list 0 -1 | llen $list | lpush $list $word $word | rpush $list $word | lpushx $list $word | rpushx $list $word
lpop $list | rpop $list | lpopCount $list $count | rpopCount $list $count | lset $list $index $word
lrem $list $index $word | ltrim $list $index $index | linsert $list BEFORE $word $word | linsert $list AFTER $word $word
lmove $list $list $end $end | rpoplpush $list $list | lmpop 2 $list $list $end COUNT $count
scard $set | sismember $set $word | sadd $set $word $word | srem $set $word | srem $set a b c d é | smove $set $set $word
sunionstore $key $set $set | sinterstore $key $set $set | sdiffstore $key $set $set
zscore $zset $word | zrangeWithScores $zset 0 -1 | zadd $zset $score $word $score $word | zadd $zset GT CH $score $word
zaddIncr $zset $score $word | zincrby $zset $score $word | zrem $zset $word $word | zpopmin $zset | zpopmax $zset
zpopminCount $zset $count | zpopmaxCount $zset $count | zmpop 2 $zset $zset MAX COUNT $count
zremrangebyrank $zset $index $index | zremrangebyscore $zset $score $score | zremrangebylex $zset - +
zunionstore $key 2 $zset $zset | zrangestore $key $zset 0 1 | geoadd $zset 13.4 52.5 $word
xlen $stream | xrange $stream - + | xadd $stream * f $value | xadd $stream $id f $value | xadd $stream MAXLEN 2 * f $value
xadd $stream NOMKSTREAM * f $value | xadd $stream * f | xdel $stream $id | xtrim $stream MAXLEN $count
xtrim $stream MINID $id | xack $stream group $id $id`
  .split(/[|\n]/)
  .map((template) => template.trim().split(' '))
  .filter(([method]) => method !== '');

export const TYPES = ['str', 'hash', 'list', 'set', 'zset', 'stream'] as const;
export const KEYS = TYPES.flatMap((type) => [`${type}1`, `${type}2`]);
/** Stream ids that lie in the future, so that `*` gives the same id whenever it runs. */
export const streamId = (sequence: number): string => `${FAR}-${sequence}`;

export class Draws {
  constructor(readonly random: () => number) {}

  below(limit: number): number {
    return Math.floor(this.random() * limit);
  }

  pick<T>(choices: readonly T[]): T {
    return choices[this.below(choices.length)] as T;
  }

  word(): string {
    return this.pick(WORDS);
  }

  value(): string {
    return this.pick(['1', '-7', '', 'text', '9007199254740993', '9223372036854775806', '2.5']);
  }

  futureTime(): number {
    return FAR + this.below(1000);
  }

  /** A command on few keys, so that the commands of a batch meet. */
  command(keys: readonly string[]): MethodCall {
    const [method, ...parts] = this.pick(TEMPLATES) as [string, ...string[]];
    return [method, ...parts.map((part) => (part.startsWith('$') ? this.#fill(part.slice(1), keys) : part))];
  }

  #fill(kind: string, keys: readonly string[]): string | number {
    const draw: Record<string, () => string | number> = {
      key: () => this.pick(keys),
      word: () => this.word(),
      value: () => this.value(),
      index: () => this.below(9) - 4,
      count: () => this.below(5),
      offset: () => this.below(200),
      amount: () => this.pick([1, 5, -3, 2 ** 53]),
      score: () => this.pick([0, 1, -2.5, 0.1, 1e300, '+inf', '-inf']),
      time: () => (this.below(4) === 0 ? 1000 : this.futureTime()),
      end: () => this.pick(['LEFT', 'RIGHT']),
      id: () => streamId(1 + this.below(6)),
    };
    return draw[kind]?.() ?? (this.below(8) === 0 ? this.pick(keys) : `${kind}${1 + (this.below(3) >> 1)}`);
  }
}
