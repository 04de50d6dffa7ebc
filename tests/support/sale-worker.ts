// A worker process of the crowd test. It confirms each order, some after an extension, and counts it in Redis exactly once.
import { consume, createClient, flashSale } from '@pipewatch/client';
import type { WorkerTask } from './sale-crowd';

const { url, name, handledKey } = JSON.parse(process.argv[2] as string) as WorkerTask;
const redis = createClient(url);
const sale = flashSale(redis, name);
process.on('disconnect', () => process.exit());

consume(redis, {
  stream: sale.ordersKey,
  group: 'workers',
  concurrency: 32,
  batchSize: 32,
  claimAfter: 1000,
  retryDelay: 10,
  trim: true,
  // Cut connections are the point here. What they leave undone shows in the test's counts.
  onError: () => {},
  async handler({ fields }) {
    const orderId = fields.orderId as string;
    if (fields.user?.endsWith('7')) await sale.extend(orderId, 1000);
    await sale.confirm(orderId);
    await redis.multi().hincrby(handledKey, orderId, 1).exec({ once: orderId });
    process.send?.(orderId);
  },
});
