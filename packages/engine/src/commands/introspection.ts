import type { Command, Handler, Session } from '../execution/session';
import { type Reply, Status, SYNTAX_ERROR, set } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { keyAccesses } from '../state/key-access';
import { matchesGlob } from '../values/glob';
import { fail, toKeyword } from './arguments';
import { command, container, NO_KEYS } from './define';

const FLAGS = 'loading stale';

export const everyCommand = ({ server }: Session): Command[] =>
  server.commands.commands.flatMap((each) => [each, ...each.subcommands.values()]);

/** Tips and key specifications are left empty: the key positions and GETKEYS say where the keys are. */
function describe(each: Command): Reply {
  const [first, last, step] = each.keys;
  const flags = set(each.flags.map((flag) => new Status(flag)));
  const categories = set(each.categories.map((name) => new Status(`@${name}`)));
  const subcommands = [...each.subcommands.values()].map(describe);
  return [each.name, each.arity, flags, first, last, step, categories, set([]), set([]), subcommands];
}

const describeAll: Handler = ({ server }) => server.commands.commands.map(describe);

function keysOf({ server }: Session, args: Args): [key: string, flags: string[]][] {
  const request = args.slice(2) as readonly string[] as Args;
  const target = server.commands.lookup(request) ?? fail('Invalid command specified');
  if (!target.takesKeys) fail('The command has no key arguments');
  if (!target.accepts(request.length)) fail('Invalid number of arguments specified for command');
  const keys = keyAccesses(target, request);
  return keys.length > 0 || target.has('no_mandatory_keys')
    ? keys
    : fail('Invalid arguments specified for command');
}

function list(session: Session, args: Args): Reply {
  let found = everyCommand(session);
  if (args.length > 2) {
    if (args.length !== 5) throw SYNTAX_ERROR;
    toKeyword(args[2], 'filterby');
    const filter = toKeyword(args[3], 'module', 'aclcat', 'pattern');
    const value = args[4].toLowerCase();
    found = found.filter((each) =>
      filter === 'pattern'
        ? matchesGlob(value, each.name)
        : filter === 'aclcat' && each.categories.includes(value),
    );
  }
  return found.map((each) => each.name);
}

export const commandCommand: Command = container(
  'command',
  [
    command('command|count', 2, FLAGS, NO_KEYS, ({ server }) => server.commands.commands.length),
    command('command|list', -2, FLAGS, NO_KEYS, list),
    command('command|getkeys', -3, FLAGS, NO_KEYS, (session, args) =>
      keysOf(session, args).map(([key]) => key),
    ),
    command('command|getkeysandflags', -3, FLAGS, NO_KEYS, (session, args) =>
      keysOf(session, args).map(([key, flags]) => [key, set(flags.map((flag) => new Status(flag)))]),
    ),
    command('command|info', -2, FLAGS, NO_KEYS, (session, args) => {
      if (args.length === 2) return describeAll(session, args);
      const byName = new Map(everyCommand(session).map((each) => [each.name, each]));
      return args.slice(2).map((name) => {
        const found = byName.get(name.toLowerCase());
        return found ? describe(found) : null;
      });
    }),
  ],
  command('command', -1, FLAGS, NO_KEYS, describeAll),
);
