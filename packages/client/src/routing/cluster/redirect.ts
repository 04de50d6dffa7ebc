import type { ReplyError } from '../../errors';
import type { HostAndPort } from '../address-map';

/** The node did not run the command, and says where or when it would be run. */
export function isRedirect({ code, applied }: ReplyError): boolean {
  return (
    applied === 'no' && (code === 'MOVED' || code === 'ASK' || code === 'TRYAGAIN' || code === 'CLUSTERDOWN')
  );
}

export interface Destination {
  slot: number;
  address: HostAndPort;
}

/** A node that leaves the host out means the one at which it was itself reached. */
export function announcedAddress(
  host: string | null | undefined,
  port: number,
  ownHost: string,
): HostAndPort {
  return { host: host && host !== '?' ? host : ownHost, port };
}

/** Where MOVED or ASK points. */
export function destinationOf(refusal: ReplyError, ownHost: string): Destination | undefined {
  const [, slot, host, port] = /^(?:MOVED|ASK) (\d+) (.*):(\d+)$/.exec(refusal.message) ?? [];
  if (slot === undefined) return undefined;
  return { slot: Number(slot), address: announcedAddress(host, Number(port), ownHost) };
}
