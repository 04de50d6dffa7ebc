// Run by operations.test.ts, in a process of its own that never closes its client.
import { createClient } from '@pipewatch/client';

const redis = createClient(process.argv[2], { unref: true });
await redis.set('count', 1);
await redis.watch('count', (tx) => tx.multi().incr('count'));
// Nothing but this call keeps the process alive meanwhile.
await redis.blpop('empty', 0.2);
await redis.hset('hash', { field: 'value' });
await redis.with({ cache: true }).hgetall('hash');
void redis.incr('count').then((count) => console.log(`count ${count}`));
