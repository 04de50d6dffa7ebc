// The shop's Redis logic, apart from the SQL mirror.
import { type Client, consume, flashSale } from '@pipewatch/client';

export async function openShop(redis: Client) {
  const sale = flashSale(redis, 'sneakers');
  // Every instance does this at boot. It never resets a running sale.
  await sale.open({ stock: { S: 20, M: 50, L: 30 }, perUser: 2, holdFor: 10 * 60 * 1000 });

  const worker = consume(redis, {
    stream: sale.ordersKey,
    group: 'invoicing',
    concurrency: 8,
    // An order may be delivered twice; `once` lets only one delivery send the invoice.
    handler: ({ fields: { orderId, user, data } }) =>
      redis
        .multi()
        .rpush(`shop:inbox:${user}`, `Please pay ${data} for order ${orderId}.`)
        .exec({ once: `invoice:${orderId}` }),
  });

  const inbox = (user: string): Promise<string[]> => redis.lrange(`shop:inbox:${user}`, 0, -1);
  return { sale, worker, inbox };
}

export type Shop = Awaited<ReturnType<typeof openShop>>;
