// All of the shop's Redis logic.
import { type Client, consume, flashSale } from '@pipewatch/client';

export async function openShop(redis: Client) {
  const sale = flashSale(redis, 'sneakers');
  // Every instance does this at boot. It never resets a running sale.
  await sale.open({ stock: 100, perUser: 2, holdFor: 10 * 60 * 1000 });

  const worker = consume(redis, {
    stream: sale.ordersKey,
    group: 'invoicing',
    concurrency: 8,
    trim: true,
    // An order may be delivered twice; `once` lets only one delivery send the invoice.
    handler: ({ fields: { orderId, user, quantity } }) =>
      redis
        .multi()
        .rpush(`shop:inbox:${user}`, `Please pay for order ${orderId} (quantity ${quantity}).`)
        .exec({ once: `invoice:${orderId}` }),
  });

  const inbox = (user: string): Promise<string[]> => redis.lrange(`shop:inbox:${user}`, 0, -1);
  return { sale, worker, inbox };
}

export type Shop = Awaited<ReturnType<typeof openShop>>;
