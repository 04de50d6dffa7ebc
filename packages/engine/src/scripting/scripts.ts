import { fail, toInteger } from '../commands/arguments';
import { command, container, NO_KEYS } from '../commands/define';
import { OK, type Reply, ReplyError } from '../protocol/reply';
import type { Args, Command } from '../session/command';
import type { Session } from '../session/session';
import {
  isFlushMode,
  isReadOnly,
  killCommand,
  needingLua,
  SCRIPT_FLAGS,
  splitKeys,
  splitShebang,
  withReadOnlyTwin,
} from './define';
import { sha1 } from './redis-api';
import { perHub, runnerOf } from './runner';

interface Script {
  readonly sha: string;
  readonly source: string;
  /** Undefined without a shebang line. */
  readonly flags?: readonly string[];
}

/** As in Redis, the least recently used scripts of EVAL are dropped, and those of SCRIPT LOAD never. */
const MAX_EVAL_SCRIPTS = 500;
const SHA_LENGTH = 40;
const NO_SCRIPT = new ReplyError('NOSCRIPT No matching script. Please use EVAL.');

const cacheOf = perHub(() => ({ scripts: new Map<string, Script>(), evictable: new Set<string>() }));

function parseScript(sha: string, text: string): Script {
  if (!text.startsWith('#!')) return { sha, source: text };
  const [[engine, ...options], source] = splitShebang(text, 'Invalid script shebang');
  if (engine !== '#!lua') fail(`Unexpected engine in script shebang: ${engine}`);
  const flags = options.flatMap((option) => {
    if (!option.startsWith('flags=')) fail(`Unknown lua shebang option: ${option}`);
    return option === 'flags=' ? [] : option.slice('flags='.length).split(',');
  });
  for (const flag of flags)
    if (!SCRIPT_FLAGS.includes(flag)) fail(`Unexpected flag in script shebang: ${flag}`);
  return { sha, source, flags };
}

function load(session: Session, text: string, mayEvict: boolean): Script {
  const { scripts, evictable } = cacheOf(session.hub);
  const sha = sha1(text);
  if (!mayEvict) evictable.delete(sha);
  const known = scripts.get(sha);
  if (known) return known;
  const script = parseScript(sha, text);
  runnerOf(session.hub).run(session, { kind: 'compile', id: sha, source: script.source });
  scripts.set(sha, script);
  if (mayEvict && evictable.add(sha).size > MAX_EVAL_SCRIPTS) {
    const [oldest] = evictable;
    evictable.delete(oldest as string);
    scripts.delete(oldest as string);
  }
  return script;
}

function evaluate(session: Session, args: Args, calledReadOnly: boolean, find: () => Script): Reply {
  const input = splitKeys(args, toInteger(args[2]));
  const { sha, source, flags } = find();
  const { evictable } = cacheOf(session.hub);
  if (evictable.delete(sha)) evictable.add(sha);
  const readOnly = isReadOnly(flags, calledReadOnly);
  return runnerOf(session.hub).run(session, { kind: 'eval', id: sha, name: sha, source, readOnly, ...input });
}

export const scriptCommands: Command[] = [
  ...withReadOnlyTwin('eval', (session, args, readOnly) =>
    evaluate(session, args, readOnly, () => load(session, args[1], true)),
  ),
  ...withReadOnlyTwin('evalsha', (session, args, readOnly) => {
    if (args[1].length !== SHA_LENGTH) throw NO_SCRIPT;
    return evaluate(session, args, readOnly, () => {
      const script = cacheOf(session.hub).scripts.get(args[1].toLowerCase());
      if (!script) throw NO_SCRIPT;
      return script;
    });
  }),
  container('script', [
    needingLua(
      command(
        'script|load',
        3,
        'noscript stale',
        NO_KEYS,
        (session, args) => load(session, args[2], false).sha,
      ),
    ),
    command('script|exists', -3, 'noscript', NO_KEYS, ({ hub }, args) =>
      args.slice(2).map((sha) => Number(cacheOf(hub).scripts.has(sha.toLowerCase()))),
    ),
    command('script|flush', -2, 'noscript', NO_KEYS, ({ hub }, args) => {
      if (!isFlushMode(args)) fail('SCRIPT FLUSH only support SYNC|ASYNC option');
      const { scripts, evictable } = cacheOf(hub);
      scripts.clear();
      evictable.clear();
      return OK;
    }),
    killCommand('script'),
  ]),
];
