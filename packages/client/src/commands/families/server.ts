import type { Reply } from '../../resp/types';
import { query, type Reader, read, takes, write } from '../command';
import { listAt, pairsAt } from '../expanders';
import { most, sum } from '../merges';
import {
  double,
  integer,
  integerOrNull,
  listOf,
  ok,
  recordOf,
  string,
  stringOrNull,
  strings,
  text,
  tuple,
  unless,
} from '../readers';
import { keyless, toEveryNode, toEveryPrimary, volatile, withSecrets } from '../traits';
import type { FlushMode, Integer, Key, Many, ManyPairs, Numeric, Optional, Value } from '../types';

/** A command that took longer than `slowlog-log-slower-than`. */
export interface SlowlogEntry<N = number> {
  id: N;
  unixSeconds: N;
  microseconds: N;
  args: string[];
  clientAddress: string;
  clientName: string;
}

/** A server's part in replication. */
export type Role<N = number> =
  | { role: 'master'; offset: N; replicas: { host: string; port: number; offset: N }[] }
  | { role: 'slave'; host: string; port: number; state: string; offset: N }
  | { role: 'sentinel'; primaries: string[] };

type ClientType = [option: 'TYPE', type: 'NORMAL' | 'MASTER' | 'REPLICA' | 'PUBSUB'];
type ClientFilter =
  | [option: 'ID' | 'MAXAGE', value: Numeric]
  | [option: 'ADDR' | 'LADDR' | 'USER', value: string]
  | [option: 'SKIPME', value: 'YES' | 'NO']
  | ClientType;

const sections = listAt(0, { mayBeEmpty: true });

/** An object from pieces such as `name:value`. */
function settings(pieces: string[], separator: string): Record<string, string> {
  const found: [string, string][] = [];
  for (const piece of pieces) {
    const at = piece.indexOf(separator);
    if (at > 0 && !piece.startsWith('#')) found.push([piece.slice(0, at), piece.slice(at + 1)]);
  }
  return Object.fromEntries(found);
}

const infoFields = (reply: Reply): Record<string, string> => settings(string(reply).split('\r\n'), ':');
const clientFields = (reply: Reply): Record<string, string> =>
  settings(string(reply).trimEnd().split(' '), '=');
const clients = (reply: Reply): Record<string, string>[] =>
  string(reply).split('\n').filter(Boolean).map(clientFields);

const replica = tuple({ host: string, port: double, offset: integer });
const roles = {
  master: tuple({ role: string, offset: integer, replicas: listOf(replica) }),
  slave: tuple({ role: string, host: string, port: double, state: string, offset: integer }),
  sentinel: tuple({ role: string, primaries: strings }),
};
const role: Reader<Role<Integer>> = (reply, call) =>
  roles[string((reply as Reply[])[0]) as keyof typeof roles](reply, call) as Role<Integer>;

const slowlogEntry = tuple<SlowlogEntry<Integer>>({
  id: integer,
  unixSeconds: integer,
  microseconds: integer,
  args: strings,
  clientAddress: string,
  clientName: string,
});

export const server = {
  /** Gives `'PONG'`, or the message, once the server answers. */
  ping: read('PING', takes<Optional<[message: string]>>(), string, keyless, volatile),
  /** Gives the message back. */
  echo: query('ECHO', takes<[message: Value]>(), text, keyless),
  /** The server's clock: Unix seconds, and the microseconds within that second. */
  time: read('TIME', takes<[]>(), tuple({ seconds: double, microseconds: double }), keyless, volatile),
  /** The server's report on itself, as text. Redis 6.2 takes one section at most. */
  info: query('INFO', takes<Many<string>>(sections), string, keyless),
  /** As `info`, as an object of all its `name:value` lines. */
  infoFields: query('INFO', takes<Many<string>>(sections), infoFields, keyless),
  /** Whether the server is a primary or a replica, and how far replication has got. */
  role: query('ROLE', takes<[]>(), role, keyless),
  /** How many keys the database has, whatever their prefix. */
  dbsize: query('DBSIZE', takes<[]>(), integer, toEveryPrimary(sum)),
  /** Deletes every key of the database, whatever its prefix. */
  flushdb: write('FLUSHDB', takes<FlushMode>(), ok, toEveryPrimary()),
  /** Deletes every key of every database, whatever its prefix. */
  flushall: write('FLUSHALL', takes<FlushMode>(), ok, toEveryPrimary()),
  /** Exchanges the contents of two databases. */
  swapdb: write('SWAPDB', takes<[first: Numeric, second: Numeric]>(), ok, keyless),
  /** The bytes that a key and its value take in memory, or null for a missing key. */
  memoryUsage: query(
    'MEMORY USAGE',
    takes<[key: Key, ...Optional<[option: 'SAMPLES', count: Numeric]>]>(),
    integerOrNull,
    volatile,
  ),
  /** How many commands the server knows. */
  commandCount: query('COMMAND COUNT', takes<[]>(), integer, keyless),

  /** Writes a snapshot, and holds every client until it is on disk. */
  save: write('SAVE', takes<[]>(), ok, keyless),
  /** Starts a snapshot in the background, and gives the server's word on it. */
  bgsave: write('BGSAVE', takes<Optional<[option: 'SCHEDULE']>>(), string, keyless),
  /** Starts compacting the append-only file, and gives the server's word on it. */
  bgrewriteaof: write('BGREWRITEAOF', takes<[]>(), string, keyless),
  /** The Unix time in seconds of the last good snapshot. */
  lastsave: query('LASTSAVE', takes<[]>(), integer, keyless),

  /** The settings that match some globs, by name. Redis 6.2 takes one glob. */
  configGet: query('CONFIG GET', takes<Many<string>>(listAt(0)), recordOf(string), keyless, withSecrets),
  /** Changes settings of the running server. Redis 6.2 takes one at a time. */
  configSet: write('CONFIG SET', takes<ManyPairs<string>>(pairsAt(0)), ok, toEveryNode(), withSecrets),
  /** Saves the running settings to the server's configuration file. */
  configRewrite: write('CONFIG REWRITE', takes<[]>(), ok, toEveryNode()),
  /** Sets the counters in `info` back to zero. */
  configResetStat: write('CONFIG RESETSTAT', takes<[]>(), ok, toEveryNode()),

  /** The latest slow commands, newest first: 10 unless a count is given. */
  slowlogGet: query(
    'SLOWLOG GET',
    takes<Optional<[count: Numeric]>>(),
    listOf(slowlogEntry),
    keyless,
    withSecrets,
  ),
  /** How many entries the slow log has. */
  slowlogLen: query('SLOWLOG LEN', takes<[]>(), integer, keyless),
  /** Empties the slow log. */
  slowlogReset: write('SLOWLOG RESET', takes<[]>(), ok, keyless),

  /** The server's number for the connection that carries this call. */
  clientId: query('CLIENT ID', takes<[]>(), integer, keyless),
  /** The name of the connection that carries this call, or null. */
  clientGetName: query('CLIENT GETNAME', takes<[]>(), stringOrNull, keyless),
  /** What the server knows of the connection that carries this call. */
  clientInfo: query('CLIENT INFO', takes<[]>(), clientFields, keyless),
  /** What the server knows of each of its connections. */
  clientList: query(
    'CLIENT LIST',
    takes<Optional<ClientType | [option: 'ID', ...ids: Many<Numeric>]>>(listAt(1)),
    clients,
    keyless,
  ),
  /**
   * Closes the connections that pass every filter, and gives how many.
   *
   * One or two of `ID id`, `ADDR address`, `LADDR address`, `USER name`, `TYPE type`, `MAXAGE seconds`, `SKIPME YES | NO`
   */
  clientKill: write(
    'CLIENT KILL',
    takes<[...ClientFilter, ...Optional<ClientFilter>]>(),
    unless((reply) => reply === 'OK', ok, integer),
    keyless,
  ),

  /** The user that this client is logged in as. */
  aclWhoami: query('ACL WHOAMI', takes<[]>(), string, keyless),
  /** The names of all users. */
  aclUsers: query('ACL USERS', takes<[]>(), strings, keyless),
  /** Every user with its rules, one line each. */
  aclList: query('ACL LIST', takes<[]>(), strings, keyless, withSecrets),
  /** Creates a user, or adds rules to one. */
  aclSetUser: write(
    'ACL SETUSER',
    takes<[username: string, ...rules: Many<string>]>(listAt(1, { mayBeEmpty: true })),
    ok,
    toEveryNode(),
    withSecrets,
  ),
  /** Deletes users and closes their connections. Gives how many existed. */
  aclDelUser: write('ACL DELUSER', takes<Many<string>>(listAt(0)), integer, toEveryNode(most)),
};
