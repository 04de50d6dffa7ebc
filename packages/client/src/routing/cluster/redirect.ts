import type { ReplyError } from '../../errors';
import type { HostAndPort } from '../address-map';

export interface Destination {
  slot: number;
  address: HostAndPort;
}

/** What a node that should announce a host name announces when it has none. It is not the answering node. */
export const UNKNOWN_HOST = '?';

/** Where MOVED or ASK points, if it says. A node that leaves the host out means the one it was reached at. */
export function destinationOf(error: ReplyError, ownHost: string): Destination | undefined {
  const [, slot, host, port] = /^(?:MOVED|ASK) (\d+) (.*):(\d+)$/.exec(error.message) ?? [];
  if (slot === undefined || host === UNKNOWN_HOST) return undefined;
  return { slot: Number(slot), address: { host: host || ownHost, port: Number(port) } };
}
