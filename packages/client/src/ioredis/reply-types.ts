import type { Commands, Integer, Text } from '../internals';

type Each<Names extends string, Reply> = Record<Names, Reply>;
type StreamEntry = [id: Text, fields: Text[]];
type Page = [cursor: Text, elements: Text[]];

/** The raw replies of the commands that the native client reshapes, or does not offer under this name. */
type Listed = Each<'scan' | 'sscan' | 'hscan' | 'zscan', Page> &
  Each<'blpop' | 'brpop', [key: Text, value: Text] | null> &
  Each<'bzpopmin' | 'bzpopmax', [key: Text, member: Text, score: Text] | null> &
  Each<'lmpop' | 'blmpop', [key: Text, values: Text[]] | null> &
  Each<'zmpop' | 'bzmpop', [key: Text, members: [member: Text, score: Text][]] | null> &
  Each<'zpopmin' | 'zpopmax' | 'vsim', Text[]> &
  Each<'zincrby' | 'incrbyfloat' | 'hincrbyfloat' | 'info' | 'type' | 'lolwut', Text> &
  Each<'zscore' | 'geodist' | 'xadd' | 'vgetattr', Text | null> &
  Each<'zmscore', (Text | null)[]> &
  Each<'geopos', ([longitude: Text, latitude: Text] | null)[]> &
  Each<'xrange' | 'xrevrange', StreamEntry[]> &
  Each<'xread' | 'xreadgroup', [key: Text, entries: StreamEntry[]][] | null> &
  Each<'time', number[]> &
  Each<'dump', Text> &
  Each<'ping', 'PONG'> &
  Each<'hgetall', Record<string, Text>> &
  Each<'exec', [error: Error | null, result: unknown][] | null> &
  Each<'auth' | 'select' | 'watch' | 'unwatch' | 'discard' | 'quit' | 'reset' | 'shutdown', 'OK'> &
  Each<'asking' | 'readonly' | 'readwrite' | 'replicaof' | 'slaveof' | 'failover', 'OK'> &
  Each<'wait' | 'vadd' | 'vcard' | 'vdim' | 'vismember' | 'vrem' | 'vsetattr', Integer> &
  Each<`${'' | 'p' | 's'}${'' | 'un'}subscribe`, Integer> &
  Each<'waitaof', [local: Integer, replicas: Integer]> &
  Each<
    'pubsub' | 'role' | 'hello' | 'command' | 'xpending' | 'xclaim' | 'xautoclaim' | 'bitfield_ro',
    unknown[]
  > &
  Each<`georadius${'' | 'bymember'}${'' | '_ro'}` | 'geosearch', unknown[]> &
  Each<
    'acl' | 'client' | 'cluster' | 'config' | 'debug' | 'function' | 'latency' | 'memory' | 'module',
    unknown
  > &
  Each<'object' | 'script' | 'sentinel' | 'slowlog' | 'xgroup' | 'xinfo' | 'sort' | 'sort_ro', unknown> &
  Each<
    'eval_ro' | 'evalsha_ro' | 'fcall_ro' | 'vemb' | 'vinfo' | 'vlinks' | 'vrandmember' | 'vrange',
    unknown
  >;

type Scalar = Text | Integer | string | null;
type Declared<Name extends keyof Commands> = Commands[Name]['types']['result'];

/** Scalars and lists of them are as the native client declares them. */
type FromTable = {
  [Name in Exclude<keyof Commands, keyof Listed> as Name extends Lowercase<Name> ? Name : never]: [
    Declared<Name>,
  ] extends [Scalar | Scalar[]]
    ? Declared<Name>
    : unknown;
};

/** Each command's reply, with placeholders for text and integers. */
export type RawReplies = FromTable & Listed;

export type Filled<Reply, Bytes> = Reply extends Text
  ? Bytes
  : Reply extends Integer
    ? number
    : Reply extends Error
      ? Reply
      : Reply extends object
        ? { [Part in keyof Reply]: Filled<Reply[Part], Bytes> }
        : Reply;

type Count = number | string;

/** Arguments with which a command gives another reply than its usual one. */
export interface Variants {
  ping: [args: [message: string | number | Buffer], reply: Text];
  lpop: [args: [key: unknown, count: Count], reply: Text[] | null];
  rpop: [args: [key: unknown, count: Count], reply: Text[] | null];
  spop: [args: [key: unknown, count: Count], reply: Text[]];
  srandmember: [args: [key: unknown, count: Count], reply: Text[]];
  hrandfield: [
    args: [key: unknown, count: Count] | [key: unknown, count: Count, withValues: string],
    reply: Text[],
  ];
  zrandmember: [
    args: [key: unknown, count: Count] | [key: unknown, count: Count, withScores: string],
    reply: Text[],
  ];
  set: [args: [key: unknown, value: unknown, ...options: unknown[], get: 'GET' | 'get'], reply: Text | null];
  zadd: [
    args: [key: unknown, ...options: string[], incr: 'INCR', by: Count, member: unknown],
    reply: Text | null,
  ];
  config: [args: [get: 'GET' | 'get', ...names: string[]], reply: Text[]];
  script: [args: [load: 'LOAD' | 'load', source: unknown], reply: Text];
  client: [args: [subcommand: 'LIST' | 'list' | 'INFO' | 'info'], reply: Text];
}
