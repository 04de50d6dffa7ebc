import { version } from '../../package.json';
import type { Command } from '../commands/command';
import type { Connection } from '../connection/connection';
import { askHere, CLIENT, fieldOf, HELLO, ownQuery, PING } from '../connection/internal-commands';
import type { Hello } from '../connection/session';
import { ConnectionError, ReplyError } from '../errors';
import type { Reply } from '../resp/types';
import { isLoading, recoveryFor } from '../retry';
import { logIn, withoutSecret } from './login';
import type { Credentials, EndpointSettings } from './settings';

const SELECT = ownQuery('SELECT');
const LIBRARY = 'pipewatch';

const WHAT_TO_USE: Record<string, string> = {
  cluster: 'is a cluster node. Use createCluster([url])',
  sentinel: 'is a sentinel. Use createClient({ sentinel: { name, nodes: [url] } })',
  standalone: 'is a plain Redis server. Use createClient(url)',
};

export interface HandshakePlan {
  /** False for a proxy that hangs up on HELLO, as twemproxy does. */
  sendsHello: boolean;
  /** A server that is loading its data answers HELLO, and refuses PING. */
  checksLoading: boolean;
}

export function parseHello(reply: unknown): Hello | undefined {
  if (!Array.isArray(reply)) return undefined;
  const id = fieldOf(reply, 'id');
  return {
    id: typeof id === 'number' ? id : undefined,
    protocol: Number(fieldOf(reply, 'proto')),
    version: String(fieldOf(reply, 'version')),
    isReplica: fieldOf(reply, 'role') === 'replica',
  };
}

function refused({ address }: Connection, error: ReplyError, password: string | undefined): ConnectionError {
  const cause = new ReplyError(withoutSecret(error.message, password));
  const said =
    error.code === 'NOAUTH'
      ? 'NOAUTH Authentication required. Give a password in the URL or as an option.'
      : cause.message;
  return new ConnectionError(`${address} refused the connection: ${said}`, {
    cause,
    transient: recoveryFor(error) !== 'none',
  });
}

/** An ACL may refuse PING, and a proxy HELLO, and the connection still works. */
const turnsClientAway = (error: ReplyError): boolean =>
  error.code === 'NOAUTH' || error.code === 'DENIED' || isLoading(error) || recoveryFor(error) === 'wait';

/** CLIENT SETINFO came with Redis 7.2. */
const hasSetInfo = (hello: Hello): boolean =>
  hello.version.localeCompare('7.2', 'en', { numeric: true }) >= 0;

/**
 * Logs in and sets the connection up. AUTH and HELLO need no ACL permission, and an ACL user is sent nothing else
 * unless an option asks for it.
 */
export async function handshake(
  connection: Connection,
  settings: EndpointSettings,
  credentials: Credentials,
  { sendsHello, checksLoading }: HandshakePlan,
): Promise<void> {
  const { username, password } = credentials;
  const step = (command: Command, ...args: string[]): Promise<Reply | Error> =>
    askHere(connection, command, args).catch((error: Error) => error);
  const check = (reply: unknown, isFatal: (error: ReplyError) => boolean = () => true): void => {
    if (!(reply instanceof Error)) return;
    if (!(reply instanceof ReplyError)) throw reply;
    if (isFatal(reply)) throw refused(connection, reply, password);
  };

  // An ACL user may lack CLIENT SETINFO, so there the library names itself through HELLO instead.
  const isAclUser = Boolean(username) && username !== 'default';
  const fallbackName = isAclUser && settings.libraryInfo === undefined ? `${LIBRARY}/${version}` : undefined;
  const name = settings.name ?? fallbackName;
  const [login, helloReply, select] = await Promise.all([
    logIn(connection, credentials).catch((error: Error) => error),
    sendsHello && step(HELLO, `${settings.protocol}`, ...(name === undefined ? [] : ['SETNAME', name])),
    settings.db !== 0 && step(SELECT, `${settings.db}`),
  ]);
  if (!(login && settings.excusesLogin?.(login))) check(login);
  check(helloReply, turnsClientAway);
  const mode = fieldOf(helloReply, 'mode');
  if (settings.mode !== undefined && typeof mode === 'string' && mode !== settings.mode) {
    throw new ConnectionError(`${connection.address} ${WHAT_TO_USE[mode]}.`, { transient: false });
  }
  check(select);

  const hello = parseHello(helloReply);
  if (hello === undefined || checksLoading) check(await step(PING), turnsClientAway);
  if (hello === undefined) {
    if (settings.name !== undefined) check(await step(CLIENT, 'SETNAME', settings.name));
    return;
  }
  connection.session.greeted(hello);
  // Behind a login or a proxy, the first transaction waits to hear that MULTI is allowed.
  if (!username && !password) connection.session.multiAnswered(true);
  if ((settings.libraryInfo ?? !isAclUser) && hasSetInfo(hello)) {
    await Promise.all([
      step(CLIENT, 'SETINFO', 'LIB-NAME', LIBRARY),
      step(CLIENT, 'SETINFO', 'LIB-VER', version),
    ]);
  }
}
