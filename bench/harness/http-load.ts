import { connect, type Socket } from 'node:net';
import { HOST } from '../drivers/driver';
import { serve } from './child';

export interface HttpLoad {
  port: number;
  connections: number;
  requests: number;
}

const sockets: Socket[] = [];

/** Keeps one request under way on a socket. It speaks bare HTTP, to leave the cores to the server under test. */
function request(socket: Socket, next: () => number | undefined): Promise<void> {
  return new Promise((resolve, reject) => {
    const send = (): void => {
      const user = next();
      if (user !== undefined) socket.write(`GET /${user} HTTP/1.1\r\nHost: bench\r\n\r\n`);
      else resolve(void socket.off('data', answered));
    };
    // A response is one small write, and so one read.
    const answered = (response: Buffer): void => {
      if (response.toString('latin1', 0, 12) === 'HTTP/1.1 200') send();
      else reject(new Error(`The server answered: ${response}`));
    };
    socket.on('data', answered);
    send();
  });
}

serve<HttpLoad>(async ({ port, connections, requests }) => {
  while (sockets.length < connections) sockets.push(connect({ host: HOST, port, noDelay: true }));
  let sent = 0;
  await Promise.all(sockets.map((socket) => request(socket, () => (sent < requests ? sent++ : undefined))));
});
