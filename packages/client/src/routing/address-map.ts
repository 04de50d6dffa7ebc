import { formatAddress } from '../connection/socket';
import { ConnectionError } from '../errors';

export interface HostAndPort {
  host: string;
  port: number;
}

/** Turns an address that a server announces into one that this process can reach. */
export type AddressMap = (announced: HostAndPort) => HostAndPort;

/** Runs the user's function, which may throw or give anything. */
export function reachable(announced: HostAndPort, map: AddressMap): HostAndPort {
  try {
    const { host, port }: Partial<HostAndPort> = map({ ...announced }) ?? {};
    if (typeof host === 'string' && Number.isInteger(port)) return { host, port: port as number };
    throw new TypeError('It must return { host, port }, with a number as the port.');
  } catch (cause) {
    const message = `mapAddress failed for ${formatAddress(announced)}. ${(cause as Error)?.message}`;
    throw new ConnectionError(message, { cause, transient: false });
  }
}
