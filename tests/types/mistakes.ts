import { createClient } from '@pipewatch/client';

const redis = createClient();

// @ts-expect-error ioredis's [error, reply] pairs
export const [[error, count]] = await redis.multi().incr('a').exec();
// @ts-expect-error node-redis's spelling
redis.hGetAll('user:1');
// @ts-expect-error node-redis's options object
redis.set('k', 'v', { EX: 60 });
// @ts-expect-error an object as a value
redis.set('k', { name: 'tom' });
// @ts-expect-error watch without a callback
redis.watch('k');
// @ts-expect-error a Node-style callback
redis.get('k', () => {});
// @ts-expect-error a client is made by a function
new createClient();
