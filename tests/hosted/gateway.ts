import { once } from 'node:events';
import { type AddressInfo, createServer, type Socket } from 'node:net';
import { CommandScanner } from '../support/command-scanner';
import { type Frame, RawConnection } from '../support/raw-connection';

/** Runs a command on one connection to Redis, and gives the reply's bytes. */
export type Upstream = (args: string[]) => Promise<string>;

function bytesOf({ type, value }: Frame): string {
  if (value === null) return type === '_' ? '_\r\n' : `${type}-1\r\n`;
  if (typeof value !== 'string')
    return `${type}${type === '%' ? value.length / 2 : value.length}\r\n${value.map(bytesOf).join('')}`;
  return '$='.includes(type) ? `${type}${value.length}\r\n${value}\r\n` : `${type}${value}\r\n`;
}

/**
 * A stand-in for the front of a hosted service: a loopback server before a real Redis. `serve` is called for each
 * client, and gives the function that answers that client's commands, one at a time.
 */
export async function startGateway(
  redis: { url: string },
  serve: (openUpstream: () => Upstream) => Upstream,
) {
  const clients = new Set<Socket>();
  const upstreams: Promise<RawConnection>[] = [];
  const openUpstream = (): Upstream => {
    const opening = RawConnection.open(redis);
    upstreams.push(opening);
    return async (args) => {
      const connection = await opening;
      connection.send(...args);
      return bytesOf(await connection.readFrame());
    };
  };
  const relay = async (client: Socket): Promise<void> => {
    const [scanner, answer] = [new CommandScanner(), serve(openUpstream)];
    for await (const chunk of client) {
      for (const { args } of scanner.scan(chunk)) client.write(await answer(args), 'latin1');
    }
  };
  const listener = createServer({ noDelay: true }, (client) => {
    clients.add(client);
    // Clients hang up at any time.
    relay(client.on('error', () => {})).catch(() => client.destroy());
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  const cutAll = (): void => {
    for (const client of clients) client.destroy();
  };
  return {
    url: `redis://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    cutAll,
    async close(): Promise<void> {
      cutAll();
      await once(listener.close(), 'close');
      for (const upstream of upstreams) await (await upstream).close();
    },
  };
}
