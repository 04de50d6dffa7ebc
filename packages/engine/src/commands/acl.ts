import { explainDenial } from '../execution/admission';
import type { Command, Handler, Session } from '../execution/session';
import { arityError, OK, type Reply, record, set } from '../protocol/reply';
import type { Client } from '../state/client';
import type { Args } from '../state/command-spec';
import { CATEGORIES } from '../state/command-spec';
import type { ServerState } from '../state/server-state';
import { hashPassword, RuleError, User } from '../state/user';
import { fail, subcommandError } from './arguments';
import { countArgs } from './collections';
import { command, container, NO_KEYS } from './define';
import { everyCommand } from './introspection';

export function userNamed({ users, config, commands }: ServerState, name: string): User | undefined {
  if (name !== 'default') return users.get(name);
  const user = new User(name);
  const password = config.requirepass === '' ? 'nopass' : `#${hashPassword(config.requirepass)}`;
  for (const rule of ['on', password, '~*', '&*', '+@all']) user.apply(rule, commands);
  return user;
}

const namesOf = ({ users }: ServerState): string[] => ['default', ...users.keys()].sort();

function disconnect(caller: Session, isAffected: (client: Client) => boolean): void {
  for (const session of [...caller.server.clients].filter(isAffected)) session.kill(caller);
}

/** Applies every rule or none. */
function setUser(caller: Session, args: Args): Reply {
  const { users, commands, exposed } = caller.server;
  const name = args[2];
  if (/[ \t-\r\0]/.test(name)) fail("Usernames can't contain spaces or null characters");
  if (name === 'default')
    fail("The engine cannot change the 'default' user. Set its password with CONFIG SET requirepass");
  const user = users.get(name) ?? new User(name);
  const draft = Object.assign(new User(name), user);
  for (const rule of args.slice(3)) {
    try {
      draft.apply(rule, commands);
    } catch (thrown) {
      if (thrown instanceof RuleError) fail(`Error in ACL SETUSER modifier '${rule}': ${thrown.message}`);
      throw thrown;
    }
  }
  if (exposed && (!draft.needsPassword || draft.passwordHashes.includes(hashPassword(''))))
    fail('A password is required while listening beyond loopback');
  users.set(name, Object.assign(user, draft));
  const hasLostChannel = ({ subscriptions }: Client): boolean =>
    Object.entries(subscriptions.names).some(([kind, channels]) =>
      [...channels].some((channel) => !user.mayUseChannel(channel, kind === 'pattern')),
    );
  disconnect(caller, (session) => session.user === user && hasLostChannel(session));
  return OK;
}

function describe(user: User): Record<'commands' | 'keys' | 'channels', string> & { flags: string[] } {
  const keys = [...user.keyPatterns].map(
    ([pattern, granted]) => `${granted === 'RW' ? '' : `%${granted}`}~${pattern}`,
  );
  return {
    flags: [user.enabled ? 'on' : 'off', ...(user.needsPassword ? [] : ['nopass']), 'sanitize-payload'],
    commands: user.commandRules.join(' '),
    keys: keys.join(' '),
    channels: user.channelPatterns.map((pattern) => `&${pattern}`).join(' '),
  };
}

function toLine(user: User): string {
  const { flags, commands, keys, channels } = describe(user);
  const passwords = user.passwordHashes.map((digest) => `#${digest}`);
  const reset = channels === '&*' ? '' : 'resetchannels';
  return ['user', user.name, ...flags, ...passwords, keys, reset, channels, commands]
    .filter(Boolean)
    .join(' ');
}

function dryRun({ server }: Session, args: Args): Reply {
  const user = userNamed(server, args[2]) ?? fail(`User '${args[2]}' not found`);
  const request = args.slice(3) as readonly string[] as Args;
  const target = server.commands.lookup(request) ?? fail(`Command '${args[3]}' not found`);
  if (!target.accepts(request.length)) throw arityError(target.name);
  const denial = user.denial(target, request);
  return denial ? explainDenial(user, denial, true) : OK;
}

const subcommand = (name: string, arity: number, flags: string, handler: Handler): Command =>
  command(`acl|${name}`, arity, `${flags} noscript loading stale`, NO_KEYS, handler);

export const aclCommand: Command = container('acl', [
  subcommand('whoami', 2, '', ({ user }) => user?.name ?? 'default'),
  subcommand('cat', -2, '', (session, args) => {
    if (args.length === 2) return CATEGORIES;
    if (args.length > 3) throw subcommandError(args);
    const category = args[2].toLowerCase();
    if (!CATEGORIES.includes(category)) fail(`Unknown category '${args[2]}'`);
    return everyCommand(session).flatMap(({ name, categories }) =>
      categories.includes(category) ? name : [],
    );
  }),
  subcommand('users', 2, 'admin', ({ server }) => namesOf(server)),
  subcommand('list', 2, 'admin', ({ server }) =>
    namesOf(server).map((name) => toLine(userNamed(server, name) as User)),
  ),
  subcommand('getuser', 3, 'admin', ({ server }, args) => {
    const user = userNamed(server, args[2]);
    if (!user) return null;
    const { flags, ...rules } = describe(user);
    return record({ flags: set(flags), passwords: user.passwordHashes, ...rules, selectors: [] });
  }),
  subcommand('setuser', -3, 'admin', setUser),
  subcommand('deluser', -3, 'admin', (caller, args) => {
    if (args.includes('default', 2)) fail("The 'default' user cannot be removed");
    const { users } = caller.server;
    const removed = countArgs(args, 2, (name) => users.delete(name));
    disconnect(caller, ({ user }) => user !== undefined && !users.has(user.name));
    return removed;
  }),
  subcommand('dryrun', -4, 'admin', dryRun),
]);
