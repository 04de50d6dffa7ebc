import type { Args, CommandSpec } from './command-spec';

const MOVE = ['RW access delete', 'RW insert'];

/** Redis's flags for a command's keys. The last of each list stands for all remaining keys. */
const FLAGS_AND_COMMANDS: [flags: string[], names: string][] = [
  [
    ['RO'],
    `exists hexists hlen hstrlen llen memory|usage object|encoding object|freq object|idletime object|refcount
     scard sismember strlen touch type watch xlen zcard`,
  ],
  [['RO access'], 'xreadgroup'],
  [['RW access'], 'pfcount'],
  [
    ['RW access delete'],
    'blmpop blpop brpop bzmpop bzpopmax bzpopmin getdel hgetdel lmpop lpop rpop spop zmpop zpopmax zpopmin',
  ],
  [
    ['RW delete'],
    `delex hdel lrem ltrim srem xautoclaim xdel xdelex xgroup|delconsumer xgroup|destroy xtrim zrem
     zremrangebylex zremrangebyrank zremrangebyscore`,
  ],
  [
    ['RW update'],
    `expire expireat geoadd hexpire hexpireat hmset hpersist hpexpire hpexpireat hset hsetex lset persist
     pexpire pexpireat setrange xack xadd xcfgset xclaim xgroup|setid xidmprecord xnack xsetid zadd`,
  ],
  [['RW update delete'], 'xackdel'],
  [
    ['RW insert'],
    'append hsetnx linsert lpush lpushx pfadd rpush rpushx sadd xgroup|create xgroup|createconsumer',
  ],
  [['RM delete'], 'del unlink'],
  [['OW update'], 'mset msetex psetex restore set setex'],
  [['OW insert'], 'msetnx setnx'],
  [MOVE, 'blmove brpoplpush lmove rpoplpush smove'],
  [['RW access delete', 'OW update'], 'rename'],
  [['RW access delete', 'OW insert'], 'renamenx'],
  [['RW access insert', 'RO access'], 'pfmerge'],
  [['RO access', 'OW update'], 'copy georadius georadiusbymember sort'],
  [
    ['OW update', 'RO access'],
    'bitop geosearchstore sdiffstore sinterstore sunionstore zdiffstore zinterstore zrangestore zunionstore',
  ],
];

const FLAGS = new Map(
  FLAGS_AND_COMMANDS.flatMap(([flags, names]) => names.split(/\s+/).map((name) => [name, flags] as const)),
);

function flagsOf({ name, onlyReads }: CommandSpec, args: Args): string[] {
  const mentions = (word: RegExp, from: number): boolean => args.slice(from).some((arg) => word.test(arg));
  if (name === 'set' && mentions(/^get$/i, 3)) return ['RW access update'];
  if (name === 'set' && mentions(/^ifd?(?:eq|ne)$/i, 3)) return ['RW update'];
  if (name === 'bitfield' && !mentions(/^(?:set|incrby)$/i, 2)) return ['RO access'];
  if (name === 'delex' && args.length === 2) return ['RM delete'];
  return FLAGS.get(name) ?? [onlyReads ? 'RO access' : 'RW access update'];
}

/** The keys of a request, each with what the command does to it. */
export function keyAccesses(command: CommandSpec, args: Args): [key: string, flags: string[]][] {
  const flags = flagsOf(command, args).map((each) => each.split(' '));
  return command.keysIn(args).map((key, i) => [key, flags[Math.min(i, flags.length - 1)] as string[]]);
}
