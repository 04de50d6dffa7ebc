import type { Connection } from '../connection/connection';
import { askHere, CLIENT, keepReplyError } from '../connection/internal-commands';
import { now } from '../timers';

/** One connection as CLIENT LIST and CLIENT INFO show it. */
export type ClientInfo = Record<string, string | undefined>;

/** The server counts a connection's age in whole seconds. */
const AGE_TOLERANCE = 1.5;
/** Where the server cannot be asked, an upload is taken to move at least this many bytes a millisecond. */
const SLOWEST_UPLOAD = 32;
/** More than the buffers between a client and its server hold. */
const MAX_BUFFERED = 8 * 1024 * 1024;

export function parseClientInfo(line: string): ClientInfo {
  return Object.fromEntries(line.split(' ').map((pair) => pair.trim().split(/=(.*)/, 2)));
}

export function parseClientList(reply: string): Map<number, ClientInfo> {
  const entries = reply.split('\n').map(parseClientInfo);
  return new Map(entries.map((info) => [Number(info.id), info]));
}

/** True if an entry that was asked for at `askedAt` is as old as the connection. */
export function fitsAge({ age }: ClientInfo, { session }: Connection, askedAt: number): boolean {
  return (
    Number(age) > (askedAt - session.startedAt) / 1000 - AGE_TOLERANCE &&
    Number(age) < (now() - session.startedAt) / 1000 + AGE_TOLERANCE
  );
}

/**
 * The server's entries for `others`, asked through another connection; undefined if it will not say. After a
 * restart or a failover an id belongs to another client, so the user, the name and the age must fit too.
 */
async function findOnServer(via: Connection, others: Connection[]): Promise<ClientInfo[] | undefined> {
  const ownId = via.session.hello?.id;
  const ids = others.flatMap(({ session }) => session.hello?.id ?? []);
  if (ownId === undefined || ids.length === 0) return undefined;
  const askedAt = now();
  const reply = await askHere(via, CLIENT, ['LIST', 'ID', ...[ownId, ...ids].map(String)]).catch(
    keepReplyError,
  );
  if (typeof reply !== 'string') return undefined;

  const entries = parseClientList(reply);
  const own = entries.get(ownId);
  return others.flatMap((other) => {
    const info = entries.get(other.session.hello?.id as number);
    if (info === undefined || info === own || other.address !== via.address) return [];
    return fitsAge(info, other, askedAt) && info.user === own?.user && info.name === own?.name ? [info] : [];
  });
}

/** Ends lost connections on the server, so that writes still on their way cannot run. A refusal is ignored. */
export async function killOnServer(via: Connection, lost: Connection[]): Promise<void> {
  const found = (await findOnServer(via, lost)) ?? [];
  const kill = ({ id }: ClientInfo): Promise<unknown> =>
    askHere(via, CLIENT, ['KILL', 'ID', id as string]).catch(keepReplyError);
  await Promise.all(found.map(kill));
}

/** As `Supervisor.checkUpload`. A connection's idle time on the server starts again with every read. */
export async function checkUpload(
  via: Connection,
  silent: Connection,
  bytes: number,
): Promise<'arriving' | number> {
  const found = await findOnServer(via, [silent]);
  if (found === undefined) return Math.min(bytes, MAX_BUFFERED) / SLOWEST_UPLOAD;
  return Number(found[0]?.idle) <= 1 ? 'arriving' : 0;
}
