import { once } from 'node:events';
import { type AddressInfo, createServer, type Server, type Socket } from 'node:net';
import { createServer as createTlsServer } from 'node:tls';
import type { Command } from '../execution/session';
import { error } from '../protocol/reply';
import type { ServerState } from '../state/server-state';
import { Connection, type Interceptor } from './connection';
import type { CommonOptions } from './options';

const SOCKET_OPTIONS = { noDelay: true, keepAlive: true, allowHalfOpen: true };

/** A server's port and the sockets that came in on it. It can be closed and opened again. */
export class Listener {
  readonly #server: ServerState<Command>;
  readonly #interceptor: Interceptor | undefined;
  readonly #acceptor: Server;
  readonly #sockets = new Set<Socket>();
  #keepsProcessAlive = true;
  #frozen: { until: Promise<void>; end(): void } | undefined;

  constructor(server: ServerState<Command>, tls: CommonOptions['tls'], interceptor?: Interceptor) {
    this.#server = server;
    this.#interceptor = interceptor;
    const accept = (socket: Socket): void => this.#accept(socket);
    this.#acceptor = tls
      ? createTlsServer({ ...SOCKET_OPTIONS, ...tls }, accept)
      : createServer(SOCKET_OPTIONS, accept);
    this.#acceptor.on('connection', (socket) => {
      this.#sockets.add(socket);
      if (!this.#keepsProcessAlive) socket.unref();
      socket.on('close', () => this.#sockets.delete(socket));
    });
    // A failed accept, as when file descriptors run out, concerns only the client that was connecting.
    this.#acceptor.on('error', () => server.stats.rejectedConnections++);
  }

  get isOpen(): boolean {
    return this.#acceptor.listening;
  }

  get isFrozen(): boolean {
    return this.#frozen !== undefined;
  }

  /** Gives the port. */
  async open(port: number, address: string): Promise<number> {
    await once(this.#acceptor.listen(port, address), 'listening');
    return (this.#acceptor.address() as AddressInfo).port;
  }

  /** Stops accepting now, cuts the sockets after `lastWrites`, and resolves when the port is free. */
  async close(lastWrites?: Promise<unknown>): Promise<void> {
    const portFreed = new Promise((resolve) => this.#acceptor.close(resolve));
    await lastWrites;
    for (const socket of this.#sockets) socket.destroy();
    this.thaw();
    await portFreed;
  }

  /** Sockets stay open and new ones are accepted, but no request runs and nothing is sent. */
  freeze(): void {
    if (this.#frozen) return;
    let end!: () => void;
    const until = new Promise<void>((resolve) => {
      end = resolve;
    });
    this.#frozen = { until, end };
    for (const { peer } of this.#server.clients) if (peer instanceof Connection) peer.holdOutput(until);
  }

  thaw(): void {
    this.#frozen?.end();
    this.#frozen = undefined;
  }

  unref(): void {
    this.#keepsProcessAlive = false;
    for (const handle of [this.#acceptor, ...this.#sockets]) handle.unref();
  }

  #accept(socket: Socket): void {
    const server = this.#server;
    const connection = new Connection(server, socket, this.#interceptor);
    if (this.#frozen) connection.holdOutput(this.#frozen.until);
    if (server.clients.size <= server.config.maxclients) {
      server.stats.connections++;
      return;
    }
    server.stats.rejectedConnections++;
    connection.session.reply(error('max number of clients reached'));
    connection.session.close();
  }
}
