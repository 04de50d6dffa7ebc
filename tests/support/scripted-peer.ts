import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { CommandScanner } from './command-scanner';

/** Gives the bytes that answer a command, or undefined for the answer of a willing server. */
export type PeerScript = (args: string[], socket: Socket) => string | undefined;

export interface ScriptedPeer {
  readonly url: string;
  /** Every command received: the name, then the arguments. */
  readonly commands: string[][];
  close(): Promise<void>;
}

/** A loopback server that says what no real Redis would. */
export async function startScriptedPeer(script: PeerScript): Promise<ScriptedPeer> {
  const commands: string[][] = [];
  const sockets = new Set<Socket>();
  const server = createServer((socket) => {
    const scanner = new CommandScanner();
    sockets.add(socket);
    // Clients are expected to hang up on it.
    socket.on('error', () => {});
    socket.on('data', (chunk) => {
      for (const { args } of scanner.scan(chunk)) {
        commands.push(args);
        socket.write(script(args, socket) ?? '+OK\r\n', 'latin1');
      }
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `redis://127.0.0.1:${(server.address() as AddressInfo).port}`,
    commands,
    async close() {
      for (const socket of sockets) socket.destroy();
      await once(server.close(), 'close');
    },
  };
}
