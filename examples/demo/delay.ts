import { once } from 'node:events';
import { type AddressInfo, connect, createServer } from 'node:net';

/** Listens on loopback, and holds what clients send to `host` and `port` for `ms`, as a network would. */
export async function startDelayProxy(host: string, port: number, ms: number): Promise<number> {
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host, port, noDelay: true });
    client.on('data', (chunk) => setTimeout(() => upstream.write(chunk), ms));
    client.on('error', () => {}).on('close', () => upstream.destroy());
    upstream.on('error', () => client.destroy()).pipe(client);
  }).listen(0, '127.0.0.1');
  await once(server.unref(), 'listening');
  return (server.address() as AddressInfo).port;
}

/** The address of a proxy that adds `ms` to each round trip to the server at `url`. */
export async function delayed(url: string, ms: number): Promise<string> {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  if (address?.protocol !== 'redis:')
    throw new Error('--delay needs a server whose URL starts with redis://.');
  const host = address.hostname.replace(/^\[|\]$/g, '') || 'localhost';
  address.host = `127.0.0.1:${await startDelayProxy(host, Number(address.port || 6379), ms)}`;
  return address.href;
}
