// An HTTP shop and its workers, on the embedded engine. PORT picks the port (default 3000; 0 for any free one).
import { once } from 'node:events';
import type { AddressInfo } from 'node:net';
import { createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { startMirror } from './mirror';
import { createShopServer } from './server';
import { openShop } from './shop';

async function main(): Promise<void> {
  await using engine = await startEngine();
  await using redis = createClient(engine.url);
  const shop = await openShop(redis);
  await using _worker = shop.worker;
  await using mirror = startMirror(redis, shop.sale);
  const server = createShopServer(shop, mirror).listen(Number(process.env.PORT || 3000), '127.0.0.1');
  await once(server, 'listening');
  const stopped = new Promise((resolve) => process.on('SIGINT', resolve).on('SIGTERM', resolve));

  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  console.log(`The shop is at ${url}

  curl -X POST -H 'Idempotency-Key: k1' '${url}/orders?user=u1&size=S&size=M'
  curl '${url}/inbox?user=u1'
  curl -X POST ${url}/orders/ORDER_ID/pay
  curl -X POST ${url}/orders/ORDER_ID/cancel
  curl ${url}/orders/ORDER_ID
  curl '${url}/orders?user=u1'
  curl ${url}/report
  curl ${url}/audit
  curl ${url}`);

  await stopped;
  await once(server.close(), 'close');
}

main().catch((error: Error) => {
  console.error(`shop: ${error.message}`);
  process.exitCode = 1;
});
