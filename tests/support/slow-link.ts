import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type Socket } from 'node:net';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';

const PIECE = 8192;

/** A loopback proxy on which each connection carries a steady `bytesPerSecond` to the server. Replies are not slowed. */
export async function startSlowLink(
  target: { port: number },
  bytesPerSecond: number,
): Promise<{ url: string; close(): Promise<void> }> {
  async function* trickle(source: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    for await (const chunk of source) {
      for (let at = 0; at < chunk.length; at += PIECE) {
        const piece = chunk.subarray(at, at + PIECE);
        await sleep((1000 * piece.length) / bytesPerSecond);
        yield piece;
      }
    }
  }
  const clients = new Set<Socket>();
  const listener = createServer({ allowHalfOpen: true, noDelay: true }, (client) => {
    clients.add(client);
    const server = connect({ host: '127.0.0.1', port: target.port, noDelay: true });
    // Either side may hang up at any time, and the pipeline then closes the other.
    pipeline(client, trickle, server, client).catch(() => {});
  });
  await once(listener.listen(0, '127.0.0.1'), 'listening');
  return {
    url: `redis://127.0.0.1:${(listener.address() as AddressInfo).port}`,
    async close() {
      for (const client of clients) client.destroy();
      await once(listener.close(), 'close');
    },
  };
}
