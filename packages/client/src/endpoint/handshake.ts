import type { Command } from '../commands/command';
import type { Connection } from '../connection/connection';
import { ask, fieldOf, ownQuery, PING } from '../connection/direct';
import { ConnectionError, ReplyError } from '../errors';
import type { Reply } from '../resp/types';
import type { Credentials, EndpointSettings } from './settings';

const AUTH = ownQuery('AUTH');
const HELLO = ownQuery('HELLO');
const SELECT = ownQuery('SELECT');
const SET_NAME = ownQuery('CLIENT SETNAME');
const MULTI = ownQuery('MULTI');
const DISCARD = ownQuery('DISCARD');
const EXEC = ownQuery('EXEC');

const PASSING = /^(LOADING|BUSY|MASTERDOWN|ERR max number of clients)/;

const WHAT_TO_USE: Record<string, string> = {
  cluster: 'is a cluster node. Use createCluster([url])',
  sentinel: 'is a sentinel. Use createClient({ sentinel: { name, nodes: [url] } })',
  standalone: 'is a plain Redis server. Use createClient(url)',
};

function refused(connection: Connection, refusal: ReplyError, password: string | undefined): ConnectionError {
  // A server without AUTH, or a proxy, may quote the command back, and perhaps only its start.
  const quotes = refusal.command === 'AUTH' && !/^(WRONGPASS|ERR AUTH <|DENIED)/.test(refusal.message);
  const said = quotes && !PASSING.test(refusal.message) ? `${refusal.code} (AUTH failed)` : refusal.message;
  const cause = new ReplyError(
    password && refusal.code !== 'WRONGPASS' ? said.replaceAll(password, '***') : said,
  );
  const hint =
    refusal.code === 'NOAUTH'
      ? ' Give a password in the URL or as an option.'
      : refusal.command === 'AUTH' && !PASSING.test(said)
        ? ' Check the username and password.'
        : '';
  return new ConnectionError(`${connection.address} refused the connection: ${cause.message}${hint}`, {
    cause,
    transient: PASSING.test(refusal.message),
  });
}

export function isLoading(error: Error): boolean {
  return error.cause instanceof ReplyError && error.cause.code === 'LOADING';
}

/** Logs in and sets the connection up, in one round trip. */
export async function handshake(
  connection: Connection,
  settings: EndpointSettings,
  { username, password }: Credentials,
): Promise<void> {
  const step = (command: Command, ...args: string[]): Promise<Reply | Error> =>
    ask(connection, command, args).catch((error: Error) => error);
  const [auth, hello, select, name, ping, multi, discard] = await Promise.all([
    username ? step(AUTH, username, password ?? '') : password ? step(AUTH, password) : null,
    step(HELLO, `${settings.protocol}`),
    settings.db === 0 ? null : step(SELECT, `${settings.db}`),
    settings.name === undefined ? null : step(SET_NAME, 'SETNAME', settings.name),
    step(PING),
    // A transaction is sent in one piece, so whether MULTI is allowed has to be known beforehand.
    step(MULTI),
    step(DISCARD),
  ]);

  const mode = fieldOf(hello, 'mode');
  if (settings.mode !== undefined && typeof mode === 'string' && mode !== settings.mode) {
    throw new ConnectionError(`${connection.address} ${WHAT_TO_USE[mode]}.`, { transient: false });
  }
  // HELLO may be refused, as replies are read in either protocol; so may PING, by an ACL.
  const health = ping instanceof ReplyError && !/^(NOAUTH|LOADING|DENIED)$/.test(ping.code) ? null : ping;
  const turnedAway = hello instanceof ReplyError && /^(DENIED|ERR max)/.test(hello.message) ? hello : null;
  for (const reply of [auth, turnedAway, health, select, name]) {
    if (reply instanceof Error)
      throw reply instanceof ReplyError ? refused(connection, reply, password) : reply;
  }

  if (multi instanceof ReplyError) {
    if (PASSING.test(multi.message)) throw refused(connection, multi, password);
    connection.multiRefusal = multi;
  } else if (discard instanceof ReplyError) {
    await step(EXEC);
  }
  if (connection.failure) throw connection.failure;
}
