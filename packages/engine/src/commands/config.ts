import type { Command, Session } from '../execution/session';
import { error, map, OK, type Reply, type ReplyError, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import type { SettingName } from '../state/config';
import { parseSetting, SETTING_NAMES, SettingError, showSetting } from '../state/config';
import { ELEMENT_BYTES, fitsResult, HEAP_FULL } from '../state/heap';
import { Stats } from '../state/stats';
import { matchesGlob } from '../values/glob';
import { fail } from './arguments';
import { totalSize } from './collections';
import { command, container, NO_KEYS } from './define';

const FLAGS = 'admin noscript loading stale';

/** Settings for Redis's own tests. CONFIG GET finds them by their full name, never by a pattern. */
const HIDDEN_SETTINGS = ['key-load-delay'];

const refusal = (name: string, reason: string): ReplyError =>
  error(`CONFIG SET failed (possibly related to argument '${name}') - ${reason}`);

/** Applies every pair or none. */
function set({ server, canBlock }: Session, args: Args): Reply {
  if (args.length % 2 !== 0) throw SYNTAX_ERROR;
  const changes = new Map<SettingName, string | number>();
  for (let i = 2; i < args.length; i += 2) {
    const given = args[i] as string;
    const name =
      SETTING_NAMES.get(given.toLowerCase()) ??
      fail(`Unknown option or number of arguments for CONFIG SET - '${given}'`);
    if (changes.has(name)) throw refusal(given, 'duplicate parameter');
    try {
      changes.set(name, parseSetting(name, args[i + 1] as string, 'running'));
    } catch (thrown) {
      throw thrown instanceof SettingError ? refusal(given, thrown.message) : thrown;
    }
  }
  if (server.exposed && changes.get('requirepass') === '') {
    throw refusal('requirepass', 'a password is required while listening beyond loopback');
  }
  if ((changes.get('appendonly') ?? server.config.appendonly) !== server.config.appendonly) {
    throw refusal('appendonly', 'the engine keeps a file exactly when it is started with a folder');
  }
  if (changes.get('maxmemory') && !server.meter) {
    // The meter keeps a record of every key, and eviction then ranks them all.
    const keys = totalSize(server.keyspace.databases.map((db) => db.entries));
    if (!fitsResult(keys * ELEMENT_BYTES.built)) throw HEAP_FULL;
  }
  server.configure(Object.fromEntries(changes));
  if (canBlock) server.evict();
  return OK;
}

export const configCommand: Command = container('config', [
  command('config|get', -3, FLAGS, NO_KEYS, ({ server }, args) => {
    const patterns = args.slice(2).map((pattern) => pattern.toLowerCase());
    const found = [...SETTING_NAMES].filter(([alias]) =>
      HIDDEN_SETTINGS.includes(alias)
        ? patterns.includes(alias)
        : patterns.some((pattern) => matchesGlob(pattern, alias)),
    );
    return map(found.flatMap(([alias, name]) => [alias, showSetting(server.config, name)]));
  }),
  command('config|set', -4, FLAGS, NO_KEYS, set),
  command('config|resetstat', 2, FLAGS, NO_KEYS, ({ server }) => {
    server.stats = new Stats();
    Object.assign(server.keyspace.counters, {
      hits: 0,
      misses: 0,
      expiredKeys: 0,
      expiredFields: 0,
      evictedKeys: 0,
    });
    return OK;
  }),
  command('config|rewrite', 2, FLAGS, NO_KEYS, () => fail('The server is running without a config file')),
]);
