import { lookup } from 'node:dns/promises';
import { BlockList, isIPv6 } from 'node:net';
import type { Command } from '../execution/session';
import { Store } from '../persistence/store';
import type { ServerState } from '../state/server-state';
import { formatAddress, type Interceptor } from './connection';
import { Listener } from './listener';
import { checkServerOptions, parseConfig, type ServerOptions } from './options';
import { forgetProcessState } from './reset';
import { closers } from './shutdown';

export interface Server extends AsyncDisposable {
  /** Such as `redis://127.0.0.1:40123`. It never includes the password. */
  readonly url: string;
  readonly port: number;
  /** The length of the unfinished write that was cut from the end of the file in `dir` at the start, or 0. */
  readonly tornBytes: number;
  /** False while it is stopped, frozen or closed. */
  readonly isUp: boolean;
  /** Cuts every connection and refuses new ones, as a server that is down. The data stays. */
  stop(): Promise<void>;
  /** Comes back on the same port with the same data. As after a real restart, the script cache is empty. */
  start(): Promise<void>;
  /** Answers nothing while its connections stay open, as a server that hangs. */
  freeze(): void;
  /** Goes on with what clients sent while it was frozen. */
  thaw(): void;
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

/** Puts a server on a TCP port. */
export async function serve(
  server: ServerState<Command>,
  options: ServerOptions = {},
  interceptor?: Interceptor,
): Promise<Server> {
  checkServerOptions(options);
  const { port = 0, host, password = '', tls, dir, appendfsync = 'always' } = options;
  // Resolved here, so that the address that is checked is the one that is bound.
  const address = host ? (await lookup(host)).address : '127.0.0.1';
  server.exposed = Boolean(host) && !isLoopback(address);
  if (server.exposed && password === '') {
    throw new Error(
      `Other machines could reach the engine on ${host}. Give it a password, or use 127.0.0.1.`,
    );
  }
  server.configure({
    ...parseConfig(options.config),
    bind: address,
    requirepass: Buffer.from(password).toString('latin1'),
    appendfsync,
  });

  const listener = new Listener(server, tls, interceptor);
  let store: Store | undefined;
  try {
    if (dir !== undefined) store = await Store.open(server, dir);
    server.configure({ port: await listener.open(port, address) });
  } catch (failure) {
    server.close();
    await store?.close();
    throw failure;
  }

  /** `stop`, `start` and `close` run one at a time, so that none finds the port half open. */
  let lastChange: Promise<unknown> = Promise.resolve();
  function inTurn(change: () => Promise<void>): Promise<void> {
    const done = lastChange.then(change);
    lastChange = done.catch(() => {});
    return done;
  }

  async function release(): Promise<void> {
    server.close();
    await listener.close(store?.close());
    if (store?.failure) throw store.failure;
  }

  async function stop(): Promise<void> {
    if (!listener.isOpen) return;
    const closing = listener.close();
    for (const client of server.clients) client.close();
    server.pause.end();
    await closing;
  }

  async function start(): Promise<void> {
    if (listener.isOpen) return;
    forgetProcessState(server);
    await listener.open(server.config.port, address);
  }

  const whileOpen = (change: () => Promise<void>): Promise<void> =>
    settle ? inTurn(change) : Promise.reject(new Error('The engine is closed.'));

  let settle: ((stopping: Promise<void>) => void) | undefined;
  const closed = new Promise<void>((resolve) => {
    settle = resolve;
  });
  // Nobody may be awaiting `closed`, and a failed disk must not end the process that hosts the engine.
  closed.catch(() => {});
  const beginClosing = (): void => {
    const resolve = settle;
    settle = undefined;
    resolve?.(inTurn(release));
  };
  const close = (): Promise<void> => {
    beginClosing();
    return closed;
  };
  closers.set(server, beginClosing);
  if (store) store.onFailure = beginClosing;
  return {
    url: `${tls ? 'rediss' : 'redis'}://${formatAddress(address, server.config.port)}`,
    port: server.config.port,
    tornBytes: store?.tornBytes ?? 0,
    get isUp() {
      return listener.isOpen && !listener.isFrozen;
    },
    stop: () => whileOpen(stop),
    start: () => whileOpen(start),
    freeze: () => listener.freeze(),
    thaw: () => listener.thaw(),
    closed,
    close,
    unref: () => listener.unref(),
    [Symbol.asyncDispose]: close,
  };
}
