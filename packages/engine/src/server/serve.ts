import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type AddressInfo, BlockList, createServer, isIPv6, type Socket } from 'node:net';
import type { Command } from '../execution/session';
import { Store } from '../persistence/store';
import { error } from '../protocol/reply';
import type { ServerState } from '../state/server-state';
import { Connection, formatAddress, type Interceptor } from './connection';
import { closers } from './shutdown';

const FSYNC_POLICIES = ['always', 'everysec', 'no'] as const;

export interface ServerOptions {
  /** The port to listen on. By default, a free one. */
  port?: number;
  /** The address to listen on: 127.0.0.1 by default. Any but a loopback address needs a `password`. */
  host?: string;
  /** What clients must give to AUTH. */
  password?: string;
  /** A folder to keep the data in, created if missing. Without one, the data ends with the engine. */
  dir?: string;
  /** With `dir`, when writes are forced to disk: before any reply (`always`, the default), each second, or at close. */
  appendfsync?: (typeof FSYNC_POLICIES)[number];
}

export interface Server extends AsyncDisposable {
  /** Such as `redis://127.0.0.1:40123`. It never includes the password. */
  readonly url: string;
  readonly port: number;
  /** The length of the unfinished write that was cut from the end of the file in `dir` at the start, or 0. */
  readonly tornBytes: number;
  /** Resolves after `close` or SHUTDOWN. Rejects if the engine stopped because its disk failed. */
  readonly closed: Promise<void>;
  /** Cuts every connection, frees the port and the folder, and settles as `closed`. Calling it again does no harm. */
  close(): Promise<void>;
  /** Lets the process exit while the engine is still running. */
  unref(): void;
}

function isLoopback(address: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

function checkOptions({ port = 0, dir, appendfsync }: ServerOptions): void {
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new RangeError(`The port must be a whole number from 0 to 65535, not ${JSON.stringify(port)}.`);
  }
  if (dir === '') throw new TypeError('dir is empty. Name a folder, or leave it out to keep nothing.');
  if (appendfsync === undefined) return;
  if (!FSYNC_POLICIES.includes(appendfsync)) {
    throw new RangeError(`appendfsync must be always, everysec or no, not ${JSON.stringify(appendfsync)}.`);
  }
  if (dir === undefined) throw new TypeError('appendfsync needs a dir to keep the data in.');
}

/** Puts a server on a TCP port. */
export async function serve(
  server: ServerState<Command>,
  options: ServerOptions = {},
  interceptor?: Interceptor,
): Promise<Server> {
  checkOptions(options);
  const { port = 0, host, password = '', dir, appendfsync = 'always' } = options;
  // Resolved here, so that the address that is checked is the one that is bound.
  const address = host ? (await lookup(host)).address : '127.0.0.1';
  server.exposed = Boolean(host) && !isLoopback(address);
  if (server.exposed && password === '') {
    throw new Error(
      `Other machines could reach the engine on ${host}. Give it a password, or use 127.0.0.1.`,
    );
  }
  server.configure({ bind: address, requirepass: Buffer.from(password).toString('latin1'), appendfsync });

  const sockets = new Set<Socket>();
  let keepsProcessAlive = true;
  const listener = createServer({ noDelay: true, keepAlive: true, allowHalfOpen: true }, (socket) => {
    sockets.add(socket);
    if (!keepsProcessAlive) socket.unref();
    socket.on('close', () => sockets.delete(socket));
    const { session } = new Connection(server, socket, interceptor);
    if (server.clients.size <= server.config.maxclients) {
      server.stats.connections++;
      return;
    }
    server.stats.rejectedConnections++;
    session.reply(error('max number of clients reached'));
    session.close();
  });

  let store: Store | undefined;
  try {
    if (dir !== undefined) store = await Store.open(server, dir);
    await once(listener.listen(port, address), 'listening');
  } catch (failure) {
    server.close();
    await store?.close();
    throw failure;
  }
  // A failed accept, as when file descriptors run out, concerns only the client that was connecting.
  listener.on('error', () => server.stats.rejectedConnections++);
  server.configure({ port: (listener.address() as AddressInfo).port });

  async function stop(): Promise<void> {
    const portFreed = new Promise((resolve) => listener.close(resolve));
    server.close();
    await store?.close();
    for (const socket of sockets) socket.destroy();
    await portFreed;
    if (store?.failure) throw store.failure;
  }

  let settle: ((stopping: Promise<void>) => void) | undefined;
  const closed = new Promise<void>((resolve) => {
    settle = resolve;
  });
  // Not everybody waits for it, and a failed disk must not end the process that hosts the engine.
  closed.catch(() => {});
  const beginClosing = (): void => {
    const resolve = settle;
    settle = undefined;
    resolve?.(stop());
  };
  const close = (): Promise<void> => {
    beginClosing();
    return closed;
  };
  closers.set(server, beginClosing);
  if (store) store.onFailure = beginClosing;
  return {
    url: `redis://${formatAddress(address, server.config.port)}`,
    port: server.config.port,
    tornBytes: store?.tornBytes ?? 0,
    closed,
    close,
    unref() {
      keepsProcessAlive = false;
      for (const handle of [listener, ...sockets]) handle.unref();
    },
    [Symbol.asyncDispose]: close,
  };
}
