import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { TimeoutError } from '../errors';

export type Address = { host: string; port: number } | { path: string };

export interface SocketSettings {
  readonly tls: ConnectionOptions | undefined;
  readonly family: 0 | 4 | 6;
}

/** Finds a peer that vanished while a connection was idle or blocked. */
const KEEP_ALIVE_DELAY = 15_000;

export function formatAddress(address: Address): string {
  if ('path' in address) return address.path;
  return address.host.includes(':') ? `[${address.host}]:${address.port}` : `${address.host}:${address.port}`;
}

/** The likely mistake behind a failure to connect. A TLS mismatch shows only as silence or a hang-up. */
export function connectHint(cause: NodeJS.ErrnoException | undefined, { tls }: SocketSettings): string {
  const code = cause?.code;
  if (code === 'ECONNREFUSED') return ' Is Redis running, and on this port?';
  if (!tls) return !cause || code === 'ECONNRESET' ? ' If it expects TLS, use a rediss:// URL.' : '';
  const mayBePlain = cause instanceof TimeoutError || code === 'ERR_SSL_WRONG_VERSION_NUMBER';
  return mayBePlain ? ' If it does not speak TLS, use a redis:// URL.' : '';
}

/** `onOpen` comes only after a TLS peer is verified, so that nothing secret is written before. */
export function openSocket(
  address: Address,
  { tls, family }: SocketSettings,
  onread: OnReadOpts,
  onOpen: () => void,
): Socket {
  const options = { ...address, family, onread };
  // Without a server name, hosts that share an address cannot pick the right certificate.
  const servername = 'host' in address && !isIP(address.host) ? address.host : undefined;
  const socket = tls
    ? process.getBuiltinModule('node:tls').connect({ servername, ...tls, ...options }, onOpen)
    : connect(options, onOpen);
  return socket.setNoDelay(true).setKeepAlive(true, KEEP_ALIVE_DELAY);
}
