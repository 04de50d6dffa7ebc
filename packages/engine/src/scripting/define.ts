import { fail } from '../commands/arguments';
import { command, countedKeys, NO_KEYS } from '../commands/define';
import { type Reply, ReplyError } from '../protocol/reply';
import type { Args, Command } from '../session/command';
import type { Session } from '../session/session';
import { prepareLua } from './runner';

/** The flags of a shebang line or a function. Only `no-writes` concerns a server like this one. */
export const SCRIPT_FLAGS = ['no-writes', 'allow-oom', 'allow-stale', 'no-cluster', 'allow-cross-slot-keys'];

export function needingLua(definition: Command): Command {
  definition.prepare = prepareLua;
  return definition;
}

/** A command of the form `NAME script numkeys key... arg...`, and its `_RO` twin. */
export const withReadOnlyTwin = (
  name: string,
  run: (session: Session, args: Args, readOnly: boolean) => Reply,
): Command[] =>
  [false, true].map((readOnly) =>
    needingLua(
      command(
        readOnly ? `${name}_ro` : name,
        -3,
        `${readOnly ? 'readonly ' : ''}noscript stale skip_monitor no_mandatory_keys`,
        countedKeys(2),
        (session, args) => run(session, args, readOnly),
      ),
    ),
  );

export function splitKeys(args: Args, count: number): { keys: string[]; args: string[] } {
  if (count > args.length - 3) fail("Number of keys can't be greater than number of args");
  if (count < 0) fail("Number of keys can't be negative");
  return { keys: args.slice(3, 3 + count), args: args.slice(3 + count) };
}

/** Whether a script must not write. One that declares flags without `no-writes` counts as writing. */
export function isReadOnly(flags: readonly string[] | undefined, calledReadOnly: boolean): boolean {
  if (!flags) return calledReadOnly;
  if (flags.includes('no-writes')) return true;
  return calledReadOnly && fail('Can not execute a script with write flag using *_ro command.');
}

/** No request is read while a script runs, so there never is one to kill. */
export const killCommand = (parent: string): Command =>
  command(`${parent}|kill`, 2, 'noscript allow_busy', NO_KEYS, () => {
    throw new ReplyError('NOTBUSY No scripts in execution right now.');
  });

export const isFlushMode = (args: Args): boolean =>
  args.length === 2 || (args.length === 3 && /^a?sync$/i.test(args[2]));

/** The words of a `#!` line, and the source without them. The line's end stays, so line numbers do too. */
export function splitShebang(text: string, failure: string): [words: string[], source: string] {
  const end = text.indexOf('\n');
  if (end < 0) fail(failure);
  return [text.slice(0, end).trim().split(/\s+/), text.slice(end)];
}
