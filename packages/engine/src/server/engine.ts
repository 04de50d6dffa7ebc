import { lookup } from 'node:dns/promises';
import { once } from 'node:events';
import { type AddressInfo, BlockList, createServer, isIPv6, type Socket } from 'node:net';
import { commands } from '../commands';
import { systemClock } from '../keyspace/clock';
import { error } from '../protocol/reply';
import { scriptingCommands } from '../scripting';
import { CommandTable } from '../session/command';
import { Hub } from '../session/hub';

import { Connection, formatAddress } from './connection';

export interface EngineOptions {
  /** The port to listen on. By default, a free one. */
  port?: number;
  /** The address to listen on: 127.0.0.1 by default. Any but a loopback address needs a `password`. */
  host?: string;
  /** What clients must give to AUTH. */
  password?: string;
}

export interface Engine extends AsyncDisposable {
  /** Such as `redis://127.0.0.1:40123`. It never includes the password. */
  readonly url: string;
  readonly port: number;
  /** Cuts every connection and frees the port. Calling it again does no harm. */
  close(): Promise<void>;
}

const table = new CommandTable([...commands, ...scriptingCommands]);

function isLoopback(address: string): boolean {
  const loopback = new BlockList();
  loopback.addSubnet('127.0.0.0', 8);
  loopback.addAddress('::1', 'ipv6');
  return loopback.check(address, isIPv6(address) ? 'ipv6' : 'ipv4');
}

/** Starts a Redis server, with no data, inside this process. */
export function startEngine(options: EngineOptions = {}): Promise<Engine> {
  return serve(createHub(), options);
}

export const createHub = (clock = systemClock): Hub => new Hub(table, clock);

/** Puts a hub on a TCP port. */
export async function serve(
  hub: Hub,
  { port = 0, host, password = '' }: EngineOptions = {},
): Promise<Engine> {
  if (!Number.isInteger(port) || port < 0 || port > 65_535) {
    throw new RangeError(`The port must be a whole number from 0 to 65535, not ${JSON.stringify(port)}.`);
  }
  // Resolved here, so that the address that is checked is the one that is bound.
  const address = host ? (await lookup(host)).address : '127.0.0.1';
  hub.exposed = Boolean(host) && !isLoopback(address);
  if (hub.exposed && password === '') {
    throw new Error(
      `Other machines could reach the engine on ${host}. Give it a password, or use 127.0.0.1.`,
    );
  }
  hub.configure({ bind: address, requirepass: Buffer.from(password).toString('latin1') });

  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true, keepAlive: true, allowHalfOpen: true }, (socket) => {
    sockets.add(socket);
    socket.on('close', () => sockets.delete(socket));
    const { session } = new Connection(hub, socket);
    if (hub.sessions.size <= hub.config.maxclients) {
      hub.stats.connections++;
      return;
    }
    hub.stats.rejectedConnections++;
    session.reply(error('max number of clients reached'));
    session.close();
  });
  await once(server.listen(port, address), 'listening');
  // A failed accept, as when file descriptors run out, concerns only the client that was connecting.
  server.on('error', () => hub.stats.rejectedConnections++);
  hub.configure({ port: (server.address() as AddressInfo).port });

  let closing: Promise<void> | undefined;
  const close = (): Promise<void> => {
    closing ??= new Promise((resolve) => {
      server.close(() => resolve());
      hub.close();
      for (const socket of sockets) socket.destroy();
    });
    return closing;
  };
  return {
    url: `redis://${formatAddress(address, hub.config.port)}`,
    port: hub.config.port,
    close,
    [Symbol.asyncDispose]: close,
  };
}
