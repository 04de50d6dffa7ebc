import { fail } from '../commands/arguments';
import { command, countedKeys } from '../commands/define';
import type { Command, Session } from '../execution/session';
import type { Reply } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { loadDigest } from '../values/digest';
import { nextSlice, suspend } from './busy';
import { type Job, SLICE_ENDED } from './execution';
import { runnerOf } from './runner';

/** The flags of a shebang line or a function. The last three concern only replicas and clusters. */
export const SCRIPT_FLAGS = ['no-writes', 'allow-oom', 'allow-stale', 'no-cluster', 'allow-cross-slot-keys'];

/** Undefined for a script without a shebang line. */
export type Flags = readonly string[] | undefined;

/** What a request asks to run. */
export type Invocation = Job & { name: string; flags: Flags };

export function needingDigest(definition: Command): Command {
  // A script may call DIGEST or SET IFDEQ, and cannot wait for their hash function to load.
  definition.prepare = loadDigest;
  return definition;
}

/** A script that declares flags has been admitted whole. One without is judged command by command. */
function permissions({ server }: Session, flags: Flags, calledReadOnly: boolean): Partial<Job> {
  if (!flags) return { readOnly: calledReadOnly, ignoresMemory: !server.isFull };
  const readOnly = flags.includes('no-writes');
  if (calledReadOnly && !readOnly) fail('Can not execute a script with write flag using *_ro command.');
  return { readOnly, ignoresMemory: true };
}

function invoke(session: Session, definition: Command, request: Args, invocation: Invocation): Reply {
  const slice = nextSlice(session, request, invocation.name);
  const job = { ...invocation, ...permissions(session, invocation.flags, definition.onlyReads), slice };
  try {
    return runnerOf(session.server).run(session, job, definition);
  } catch (thrown) {
    if (thrown !== SLICE_ENDED) throw thrown;
    return suspend(session, request, job.kind === 'eval' ? 'SCRIPT' : 'FUNCTION', slice);
  }
}

/** A command of the form `NAME script numkeys key... arg...`, and its `_RO` form. */
export const withReadOnlyTwin = (
  name: string,
  resolve: (session: Session, args: Args) => Invocation,
  flagsOf: (session: Session, script: string) => Flags,
): Command[] =>
  [name, `${name}_ro`].map((each) => {
    const flags = `${each === name ? '' : 'readonly '}noscript stale skip_monitor no_mandatory_keys`;
    const definition: Command = command(each, -3, flags, countedKeys(2), (session, args) =>
      invoke(session, definition, args, resolve(session, args)),
    );
    definition.declaredFlags = (session, args) => flagsOf(session, args[1]);
    return needingDigest(definition);
  });

export function splitKeys(args: Args, count: number): { keys: string[]; args: string[] } {
  if (count > args.length - 3) fail("Number of keys can't be greater than number of args");
  if (count < 0) fail("Number of keys can't be negative");
  return { keys: args.slice(3, 3 + count), args: args.slice(3 + count) };
}

export const isFlushMode = (args: Args): boolean =>
  args.length === 2 || (args.length === 3 && /^a?sync$/i.test(args[2]));

/** The words of a `#!` line, and the source without them. The line's end stays, so line numbers do too. */
export function splitShebang(text: string, failure: string): [words: string[], source: string] {
  const end = text.indexOf('\n');
  if (end < 0) fail(failure);
  return [text.slice(0, end).trim().split(/\s+/), text.slice(end)];
}
