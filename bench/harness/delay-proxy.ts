import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';
import { HOST } from '../drivers/driver';
import { serve } from './child';

// Holds what clients send for about a millisecond, as a network would.
serve<{ port: number }>(async ({ port }) => {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: HOST, port, noDelay: true });
    client.on('data', (chunk) => setTimeout(() => upstream.write(chunk), 1));
    client.on('error', () => {}).on('close', () => upstream.destroy());
    upstream.on('error', () => client.destroy()).pipe(client);
  }).listen(0, HOST);
  await once(server, 'listening');
  return (server.address() as AddressInfo).port;
});
