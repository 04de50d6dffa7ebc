import type { Connection } from '../connection/connection';
import { askHere, HELLO, ignore, PING } from '../connection/internal-commands';
import type { Hello } from '../connection/session';
import { setImmediate } from '../timers';
import { parseHello } from './handshake';

// A process that was frozen, as serverless ones are, can write before it sees that the server has closed the
// socket. That write's outcome would be unknown, so a connection that has been quiet is checked first.

/** After this many milliseconds, the socket is read once more before it is used. */
const SHORT_REST = 250;
/** After this many, the notice of the close may have been lost too, and the server is asked. */
const LONG_REST = 5000;

const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/**
 * True if nothing has been heard for `SHORT_REST`, even while a reply is owed. The clock is read once for
 * each write, not for each request.
 */
export function hasRested(connection: Connection): boolean {
  return !connection.hasUnflushed && connection.unheardFor > SHORT_REST;
}

/** A round trip that needs no ACL permission. Gives the server's present state, if it tells. */
export async function askServer(connection: Connection): Promise<Hello | undefined> {
  return parseHello(await askHere(connection, connection.session.hello ? HELLO : PING).catch(ignore));
}

/** Afterwards the connection has a `failure` if it is dead. */
export async function checkAfterRest(connection: Connection): Promise<Hello | undefined> {
  if (connection.unheardFor > LONG_REST) return askServer(connection);
  // Sockets are read between turns of the event loop: once for a waiting reply, and once for a close behind it.
  for (let turn = 0; turn < 3; turn++) await nextTurn();
  return undefined;
}
