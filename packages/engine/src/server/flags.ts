import { homedir } from 'node:os';
import { parseArgs } from 'node:util';
import { SETTING_NAMES } from '../state/config';
import type { ServerOptions } from './options';

export const HELP = `Usage: pipewatch-engine [options]

Runs a Redis server until it is interrupted or gets SHUTDOWN.

  -p, --port N             Port to listen on; 0 picks a free one (default: 6379)
      --host ADDRESS       Address to listen on (default: 127.0.0.1). Any but a
                           loopback address needs a password. Also --bind
  -a, --password TEXT      What clients must give to AUTH. Also --requirepass.
                           To keep it out of the process list and the shell's
                           history, set PIPEWATCH_ENGINE_PASSWORD instead
      --dir FOLDER         Keep the data in this folder (default: keep nothing)
      --appendfsync WHEN   With --dir, when writes are forced to disk: always
                           (before any reply; the default), everysec or no
      --redis-version X.Y  Refuse what came after this Redis release, from 6.2 on
      --SETTING VALUE      Any setting of CONFIG SET, as for redis-server:
                           --maxmemory 64mb --notify-keyspace-events Ex --save ""
      --cluster            Run a cluster, on ports that count up from --port
      --shards N           With --cluster, how many primaries (default: 3)
      --sentinel           Run three sentinels (default port: 26379), then on the
                           next ports a primary and its replicas
      --name NAME          With --sentinel, the primary's name (default: mymaster)
      --sentinel-password TEXT
                           With --sentinel, what the sentinels' clients give to AUTH
      --replicas N         With --cluster or --sentinel, how many replicas each
                           primary has (default: 1)
  -v, --version            Show the version
  -h, --help               Show this text`;

const text = { type: 'string' } as const;
const OWN_OPTIONS = {
  port: { ...text, short: 'p' },
  host: text,
  bind: text,
  password: { ...text, short: 'a' },
  requirepass: text,
  dir: text,
  appendfsync: text,
  appendonly: text,
  'redis-version': text,
  cluster: { type: 'boolean' },
  sentinel: { type: 'boolean' },
  shards: text,
  replicas: text,
  name: text,
  'sentinel-password': text,
  version: { type: 'boolean', short: 'v' },
  help: { type: 'boolean', short: 'h' },
} as const;
const SETTINGS = [...SETTING_NAMES.keys()].filter((name) => !Object.hasOwn(OWN_OPTIONS, name));
const OPTIONS = { ...Object.fromEntries(SETTINGS.map((name) => [name, text])), ...OWN_OPTIONS };

/** Puts flags in lower case, drops a package script's leading `--`, and joins settings to their numbers. */
function tidy(argv: string[]): string[] {
  const args = argv[0] === '--' ? argv.slice(1) : argv;
  const words: string[] = [];
  for (const arg of args) {
    const last = words.at(-1) ?? '';
    // As redis-server does, take `--save 60 1` and `--slowlog-log-slower-than -1` for one setting each.
    if (/^-?\d+$/.test(arg) && SETTINGS.includes(last.slice(2))) words.push(`${words.pop()}=${arg}`);
    else if (/^\d+$/.test(arg) && last.startsWith('--save=')) words.push(`${words.pop()} ${arg}`);
    else words.push(arg.replace(/^--[a-z][a-z-]*(?==|$)/i, (flag) => flag.toLowerCase()));
  }
  return words;
}

/** A word that is not understood may be part of a password, so it is named by its place alone. */
function checkWords(args: string[]): void {
  const { tokens } = parseArgs({ args, options: OPTIONS, strict: false, tokens: true });
  let followsPassword = false;
  for (const token of tokens) {
    const place = `Argument ${token.index + 1}`;
    if (token.kind === 'positional' && !followsPassword && /\.conf$/i.test(token.value)) {
      throw new Error(
        `The engine reads no config file, such as ${token.value}. Give its settings as flags: --maxmemory 64mb.`,
      );
    }
    if (token.kind !== 'option') {
      throw new Error(
        `${place} belongs to no option. Quote a value with spaces; give a host as --host ADDRESS.`,
      );
    }
    if (!Object.hasOwn(OPTIONS, token.name)) {
      const isSafe = !followsPassword && !/^(?:require|sentinel-)?pass./.test(token.name);
      throw new Error(`${isSafe ? token.rawName : place} is not an option.`);
    }
    followsPassword = /password$|^requirepass$/.test(token.name);
    if (
      /^(?:port|shards|replicas)$/.test(token.name) &&
      token.value !== undefined &&
      !/^\s*\d+\s*$/.test(token.value)
    ) {
      // Other programs take -p for a password.
      throw new Error(
        token.rawName === '-p'
          ? '-p takes a port number.'
          : `--${token.name} takes a number, not "${token.value}".`,
      );
    }
  }
}

function toHost(given: string | undefined): string | undefined {
  const host = given?.trim().replace(/^\[(.*)\]$/, '$1');
  if (host !== undefined && /[@/\s]|^(?:[^:]*|\[.*\]):\d+$/.test(host)) {
    throw new Error(
      '--host takes one name or address. Give the port and the password as options of their own.',
    );
  }
  return host;
}

export interface Flags extends ServerOptions {
  cluster?: { shards?: number; replicas?: number };
  sentinel?: { name?: string; replicas?: number; sentinelPassword?: string };
}

/** Flags that need another flag: any one of those listed. */
const COMPANIONS = {
  shards: ['cluster'],
  replicas: ['cluster', 'sentinel'],
  name: ['sentinel'],
  'sentinel-password': ['sentinel'],
};

function checkCombination(given: string[]): void {
  for (const [name, companions] of Object.entries(COMPANIONS)) {
    if (given.includes(name) && !companions.some((each) => given.includes(each)))
      throw new Error(`--${name} needs --${companions.join(' or --')}.`);
  }
  const [first, second] = ['cluster', 'sentinel', 'dir'].filter((name) => given.includes(name));
  if (second) throw new Error(`--${first} does not go with --${second}.`);
  if (given.includes('appendfsync') && !given.includes('dir')) throw new Error('--appendfsync needs --dir.');
  if (given.includes('cluster-enabled')) throw new Error('Give --cluster in place of --cluster-enabled.');
}

const toNumber = (digits: string | undefined): number | undefined =>
  digits === undefined ? digits : Number(digits);

/** What the command line asks for. No error quotes a password. */
export function parseFlags(argv: string[], env: NodeJS.ProcessEnv): Flags | 'help' | 'version' {
  const args = tidy(argv);
  if (args.includes('--help')) return 'help';
  checkWords(args);
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) return 'help';
  if (values.version) return 'version';
  checkCombination(Object.keys(values));
  const replicas = toNumber(values.replicas);
  const appendonly = values.dir === undefined ? 'no' : 'yes';
  if ((values.appendonly?.trim().toLowerCase() ?? appendonly) !== appendonly) {
    throw new Error('--appendonly is yes with --dir FOLDER, and no without it.');
  }
  const settings = Object.entries(values).filter(([name]) => SETTINGS.includes(name));
  return {
    port: Number(values.port ?? (values.sentinel ? 26_379 : 6379)),
    host: toHost(values.host ?? values.bind),
    password: values.password ?? values.requirepass ?? env.PIPEWATCH_ENGINE_PASSWORD,
    // Shells leave the tilde of --dir=~/data as it is.
    dir: values.dir?.replace(/^~(?=$|[/\\])/, () => homedir()),
    appendfsync: values.appendfsync?.trim().toLowerCase() as ServerOptions['appendfsync'],
    cluster: values.cluster ? { shards: toNumber(values.shards), replicas } : undefined,
    sentinel: values.sentinel
      ? { name: values.name, replicas, sentinelPassword: values['sentinel-password'] }
      : undefined,
    redisVersion: values['redis-version'],
    config: settings.length > 0 ? (Object.fromEntries(settings) as Record<string, string>) : undefined,
  };
}
