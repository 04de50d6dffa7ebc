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
  version: { type: 'boolean', short: 'v' },
  help: { type: 'boolean', short: 'h' },
} as const;
const SETTINGS = [...SETTING_NAMES.keys()].filter((name) => !Object.hasOwn(OWN_OPTIONS, name));
const OPTIONS = { ...Object.fromEntries(SETTINGS.map((name) => [name, text])), ...OWN_OPTIONS };

/** Flags in any letter case, after the `--` that a package script may pass on. */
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
      const isSafe = !followsPassword && !/^(?:require)?pass./.test(token.name);
      throw new Error(`${isSafe ? token.rawName : place} is not an option.`);
    }
    followsPassword = token.name === 'password' || token.name === 'requirepass';
    if (token.name === 'port' && token.value !== undefined && !/^\s*\d+\s*$/.test(token.value)) {
      // Other programs take -p for a password.
      throw new Error(
        token.rawName === '-p' ? '-p takes a port number.' : `--port takes a number, not "${token.value}".`,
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

/** What the command line asks for. No error quotes a password. */
export function parseFlags(argv: string[], env: NodeJS.ProcessEnv): ServerOptions | 'help' | 'version' {
  const args = tidy(argv);
  if (args.includes('--help')) return 'help';
  checkWords(args);
  const { values } = parseArgs({ args, options: OPTIONS });
  if (values.help) return 'help';
  if (values.version) return 'version';
  const appendonly = values.dir === undefined ? 'no' : 'yes';
  if ((values.appendonly?.trim().toLowerCase() ?? appendonly) !== appendonly) {
    throw new Error('--appendonly is yes with --dir FOLDER, and no without it.');
  }
  const settings = Object.entries(values).filter(([name]) => SETTINGS.includes(name));
  return {
    port: Number(values.port ?? 6379),
    host: toHost(values.host ?? values.bind),
    password: values.password ?? values.requirepass ?? env.PIPEWATCH_ENGINE_PASSWORD,
    // Shells leave the tilde of --dir=~/data as it is.
    dir: values.dir?.replace(/^~(?=$|[/\\])/, () => homedir()),
    appendfsync: values.appendfsync?.trim().toLowerCase() as ServerOptions['appendfsync'],
    redisVersion: values['redis-version'],
    config: settings.length > 0 ? (Object.fromEntries(settings) as Record<string, string>) : undefined,
  };
}
