import { connect, isIP, type OnReadOpts, type Socket } from 'node:net';
import type { ConnectionOptions } from 'node:tls';
import { TimeoutError } from '../errors';

export type Address = { host: string; port: number } | { path: string };

export interface SocketSettings {
  readonly tls: ConnectionOptions | undefined;
  /** The host names that the user gave, for nodes that are announced by IP address. */
  readonly seedNames: readonly string[];
  readonly family: 0 | 4 | 6;
  /** Called when the engine finds that a test has ended without closing this socket's client. */
  readonly onAbandoned: () => void;
  /** Milliseconds of rest before TCP probes the peer. */
  readonly keepAliveDelay?: number;
}

/** Finds a peer that vanished while a connection was idle or blocked. */
const KEEP_ALIVE_DELAY = 15_000;

export function formatAddress(address: Address): string {
  if ('path' in address) return address.path;
  return address.host.includes(':') ? `[${address.host}]:${address.port}` : `${address.host}:${address.port}`;
}

const UNTRUSTED = /SELF_SIGNED|UNABLE_TO_(VERIFY|GET_ISSUER)/;

/** The likely mistake behind a failure to connect. A TLS mismatch shows only as silence or a hang-up. */
export function connectHint(cause: NodeJS.ErrnoException | undefined, { tls }: SocketSettings): string {
  const code = cause?.code ?? '';
  if (code === 'ECONNREFUSED') return ' Is Redis running, and on this port?';
  if (!tls) return isHangUp(cause) ? ' If it expects TLS, use a rediss:// URL.' : '';
  if (UNTRUSTED.test(code)) return " Set tls: { ca } to the server's certificate, or to that of its issuer.";
  if (code === 'ERR_TLS_CERT_ALTNAME_INVALID')
    return ' Set tls: { servername } to a name in the certificate.';
  const mayBePlain = cause instanceof TimeoutError || code === 'ERR_SSL_WRONG_VERSION_NUMBER';
  return mayBePlain ? ' If it does not speak TLS, use a redis:// URL.' : '';
}

/** True if the peer closed the socket. `cause` is the socket's error, if it had one. */
export function isHangUp(cause: unknown): boolean {
  return cause === undefined || (cause as NodeJS.ErrnoException).code === 'ECONNRESET';
}

/** The TLS options that say whose certificate to ask for and to accept. */
function identityOf(address: Address, { tls, seedNames }: SocketSettings): ConnectionOptions {
  if (!('host' in address) || tls?.servername !== undefined) return {};
  // Without a server name, hosts that share an address cannot pick the right certificate.
  if (!isIP(address.host)) return { servername: address.host };
  if (seedNames.length === 0) return {};
  const check = tls?.checkServerIdentity ?? process.getBuiltinModule('node:tls').checkServerIdentity;
  return {
    servername: seedNames[0],
    checkServerIdentity(_, certificate) {
      const mismatch = check(address.host, certificate);
      return mismatch && seedNames.every((name) => check(name, certificate)) ? mismatch : undefined;
    },
  };
}

/**
 * `onOpen` comes only after a TLS peer is verified, so that nothing secret is written before. The socket does not
 * keep the process alive: the client as a whole decides that.
 */
export function openSocket(
  address: Address,
  settings: SocketSettings,
  onread: OnReadOpts,
  onOpen: () => void,
): Socket {
  const { tls, family, keepAliveDelay = KEEP_ALIVE_DELAY } = settings;
  const options = { ...address, family, onread };
  const socket = tls
    ? process
        .getBuiltinModule('node:tls')
        .connect({ ...tls, ...identityOf(address, settings), ...options }, onOpen)
    : connect(options, onOpen);
  socket.once('pipewatch:abandoned', settings.onAbandoned);
  return socket.setNoDelay(true).setKeepAlive(true, keepAliveDelay).unref();
}

/** With `dropUnsent`, the kernel does not go on delivering what it has buffered. Node offers that for plain TCP. */
export function closeSocket(socket: Socket, dropUnsent: boolean): void {
  const isPlainTcp = socket.remotePort !== undefined && !('encrypted' in socket);
  if (dropUnsent && isPlainTcp && socket.writable) socket.resetAndDestroy();
  else socket.destroy();
}
