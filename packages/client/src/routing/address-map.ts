export interface HostAndPort {
  host: string;
  port: number;
}

/** Turns an address that a server announces into one that this process can reach. */
export type AddressMap = (announced: HostAndPort) => HostAndPort;
