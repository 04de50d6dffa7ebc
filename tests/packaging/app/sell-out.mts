import { createClient, flashSale } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';

async function main(): Promise<void> {
  const engine = await startEngine();
  const redis = createClient(engine.url);
  const sale = flashSale(redis, 'sneakers');
  await sale.open({ stock: 10, perUser: 1 });
  const buyers = Array.from({ length: 50 }, (_, index) => sale.buy({ user: `u${index}` }));
  const sold = (await Promise.all(buyers)).filter((purchase) => purchase.status === 'ok').length;
  const [orders, fromLua]: [number, unknown] = await redis
    .multi()
    .xlen(sale.ordersKey)
    .eval('return 7', 0)
    .exec();
  console.log(JSON.stringify({ sold, orders, fromLua }));
  await redis.close();
  await engine.close();
}

void main();
