import type { Connection } from '../connection/connection';
import { askHere, keepReplyError, ownQuery } from '../connection/internal-commands';
import { Deadline, within } from '../deadline';
import { ConnectionError, ReplyError } from '../errors';
import { retryDelay } from '../retry';
import { wallClock } from '../timers';
import type { Credentials, EndpointSettings, ExpiringCredentials } from './settings';

const AUTH = ownQuery('AUTH');

/** The login itself is wrong. Any other answer to AUTH, such as a quota error, may pass. */
const WRONG_LOGIN =
  /^(WRONGPASS|NOAUTH|DENIED)|^ERR (AUTH <|Client sent AUTH|invalid (user|pass)|wrong number)/i;
/** Redis's own texts, which quote nothing. Masking a password such as "pass" in them would give it away. */
const FIXED_REFUSAL = /^(WRONGPASS invalid username-password pair|ERR invalid password$)/;
/** The shortest piece of a password that is taken out of a message. */
const SECRET_PIECE = 4;
/** The share of a token's remaining life after which the next is fetched. */
const RENEW_AFTER = 0.7;

/** A server or a proxy may quote a command back, and perhaps only its start. */
export function withoutSecret(message: string, password: string | undefined): string {
  if (!password) return message;
  const start = password.slice(0, SECRET_PIECE);
  let safe = '';
  let from = 0;
  for (let at = message.indexOf(start); at >= 0; at = message.indexOf(start, from)) {
    safe += `${message.slice(from, at)}***`;
    for (from = at; from < message.length && message[from] === password[from - at]; ) from++;
  }
  return safe + message.slice(from);
}

export async function logIn(connection: Connection, { username, password }: Credentials): Promise<void> {
  if (!username && !password) return;
  const args = username ? [username, password ?? ''] : [password as string];
  const reply = await askHere(connection, AUTH, args).catch(keepReplyError);
  if (!(reply instanceof ReplyError)) return;

  const isUnknown = /unknown command|unsupported command/i.test(reply.message);
  const isWrong = WRONG_LOGIN.test(reply.message);
  const said = FIXED_REFUSAL.test(reply.message) ? reply.message : withoutSecret(reply.message, password);
  const cause = new ReplyError(isUnknown ? `${reply.code} (AUTH failed: the server lacks it)` : said);
  const hint = isWrong ? ' Check the username and password.' : '';
  throw new ConnectionError(`${connection.address} refused the connection: ${cause.message}${hint}`, {
    cause,
    transient: !isWrong && !isUnknown,
  });
}

export async function fetchCredentials(settings: EndpointSettings): Promise<ExpiringCredentials> {
  const { credentials, connectTimeout } = settings;
  try {
    const late = (): Error => new Error(`No answer for ${connectTimeout} ms.`);
    return await within(connectTimeout, Promise.resolve(credentials()), late);
  } catch (cause) {
    throw new ConnectionError('The credentials provider failed; see `cause`.', { cause });
  }
}

export interface RenewalHost {
  readonly connections: () => Connection[];
  /** AUTH is queued on every connection, and has `ms` to get through. */
  renewing(ms: number): void;
}

/** Logs a server's open connections in again before the token that they used expires. */
export class LoginRenewal {
  readonly #settings: EndpointSettings;
  readonly #host: RenewalHost;
  /** When the first of the tokens in use expires. */
  #expiresAt = Number.POSITIVE_INFINITY;
  #planned: Deadline | undefined;
  #failures = 0;

  constructor(settings: EndpointSettings, host: RenewalHost) {
    this.#settings = settings;
    this.#host = host;
  }

  /** A connection has logged in with these credentials. */
  loggedIn({ expiresAt }: ExpiringCredentials): void {
    if (expiresAt === undefined || Number(expiresAt) >= this.#expiresAt) return;
    this.#expiresAt = Number(expiresAt);
    this.#planned?.clear();
    // A provider may give the same token until it has expired, and must not be asked in a tight loop.
    const delay = Math.max((this.#expiresAt - wallClock()) * RENEW_AFTER, retryDelay(this.#failures + 1));
    this.#planned = new Deadline(delay, () => void this.#renew());
  }

  stop(): void {
    this.#planned?.clear();
  }

  async #renew(): Promise<void> {
    const expiresAt = this.#expiresAt;
    this.#expiresAt = Number.POSITIVE_INFINITY;
    if (this.#host.connections().length === 0) return;
    try {
      const credentials = await fetchCredentials(this.#settings);
      const isNew = !(Number(credentials.expiresAt) <= expiresAt);
      this.#failures = isNew ? 0 : this.#failures + 1;
      if (isNew) {
        for (const connection of this.#host.connections()) void this.#logInAgain(connection, credentials);
        this.#host.renewing(expiresAt - wallClock());
      }
      this.loggedIn(credentials);
    } catch (error) {
      this.#failures++;
      this.#settings.emit('error', error as Error);
      this.loggedIn({ expiresAt });
    }
  }

  async #logInAgain(connection: Connection, credentials: Credentials): Promise<void> {
    try {
      await logIn(connection, credentials);
    } catch (error) {
      // Replace the connection before the server drops it. A RESP2 subscriber cannot AUTH, so it always ends
      // up here.
      connection.retire(new ConnectionError((error as Error).message));
    }
  }
}
