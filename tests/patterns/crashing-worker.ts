import { consume, createClient } from '@pipewatch/client';

// Dies of the entry whose n is 1. Otherwise it closes its client, without stop(), once the group is done.
const redis = createClient(process.argv[2]);
const consumer = consume(redis, {
  stream: process.argv[3] as string,
  group: 'g',
  claimAfter: 100,
  maxDeliveries: 2,
  handler: ({ fields }) => fields.n === '1' && process.kill(process.pid, 'SIGKILL'),
});
for (let lag = await consumer.lag(); lag.waiting + lag.pending > 0; lag = await consumer.lag());
await redis.close();
