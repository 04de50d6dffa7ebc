import { timingSafeEqual } from 'node:crypto';
import type { Command, Session } from '../execution/session';
import { arityError, OK, type Reply, ReplyError, record, Status, SYNTAX_ERROR } from '../protocol/reply';
import type { Args } from '../state/command-spec';
import { hashPassword } from '../state/user';
import { userNamed } from './acl';
import { databaseAt, fail, Options, toInt32, toInteger } from './arguments';
import { command, NO_KEYS } from './define';

const PONG = new Status('PONG');
const HANDSHAKE_FLAGS = 'noscript loading stale fast no_auth allow_busy';

export const toLabel = (text: string, what = 'Client names'): string =>
  /[^!-~]/.test(text) ? fail(`${what} cannot contain spaces, newlines or special characters.`) : text;

function authenticate(session: Session, name: string, password: string): void {
  const user = userNamed(session.server, name);
  // Hashed first, so that the comparison takes the same time whatever the lengths.
  const given = Buffer.from(hashPassword(password));
  const matches = user?.passwordHashes.some((digest) => timingSafeEqual(given, Buffer.from(digest)));
  if (!user?.enabled || (user.needsPassword && !matches)) {
    throw new ReplyError('WRONGPASS invalid username-password pair or user is disabled.');
  }
  session.authenticated = true;
  session.user = session.server.users.get(name);
}

function hello(session: Session, args: Args): Reply {
  const protocol =
    args.length > 1
      ? toInteger(args[1], 'Protocol version is not an integer or out of range')
      : session.protocol;
  if (protocol !== 2 && protocol !== 3) throw new ReplyError('NOPROTO unsupported protocol version');
  let credentials: [string, string] | undefined;
  let { name } = session;
  for (const options = new Options(args, 2); options.remaining > 0; ) {
    const word = options.word();
    if (word === 'auth' && options.remaining >= 2) credentials = [options.value(), options.value()];
    else if (word === 'setname' && options.remaining >= 1) name = toLabel(options.value());
    else fail(`Syntax error in HELLO option '${options.last}'`);
  }
  if (credentials) authenticate(session, ...credentials);
  if (!session.authenticated) {
    throw new ReplyError(
      'NOAUTH HELLO must be called with the client already authenticated, otherwise the HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the RESP protocol version at the same time',
    );
  }
  session.name = name;
  session.protocol = protocol;
  return record({
    server: 'redis',
    version: session.server.version,
    proto: protocol,
    id: session.id,
    mode: session.server.topology.mode,
    role: session.server.keyspace.isReplica ? 'replica' : 'master',
    modules: [],
  });
}

export const connectionCommands: Command[] = [
  command('ping', -1, 'fast', NO_KEYS, ({ subscriptions, protocol }, args) => {
    if (args.length > 2) throw arityError('ping');
    if (subscriptions.size > 0 && protocol === 2) return ['pong', args[1] ?? ''];
    return args[1] ?? PONG;
  }),
  command('echo', 2, 'loading stale fast', NO_KEYS, (_, args) => args[1]),
  command('select', 2, 'loading stale fast', NO_KEYS, (session, args) => {
    session.db = databaseAt(session, toInt32(args[1]));
    return OK;
  }),
  command('hello', -1, HANDSHAKE_FLAGS, NO_KEYS, hello),
  command('auth', -2, HANDSHAKE_FLAGS, NO_KEYS, (session, args) => {
    if (args.length > 3) throw SYNTAX_ERROR;
    if (args.length === 2 && session.server.config.requirepass === '') {
      fail(
        'AUTH <password> called without any password configured for the default user. Are you sure your configuration is correct?',
      );
    }
    authenticate(session, args.length === 3 ? args[1] : 'default', args.at(-1) as string);
    return OK;
  }),
  command('quit', -1, HANDSHAKE_FLAGS, NO_KEYS, (session) => {
    session.closeAfterReply = true;
    return OK;
  }),
  command('reset', 1, HANDSHAKE_FLAGS, NO_KEYS, (session) => {
    session.server.detach(session);
    session.db = databaseAt(session, 0);
    session.protocol = 2;
    session.name = '';
    session.user = undefined;
    session.silentFor = 0;
    session.noTouch = session.noEvict = session.readsFromReplica = false;
    session.authenticated = session.server.config.requirepass === '';
    return new Status('RESET');
  }),
];
