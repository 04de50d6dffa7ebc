import { createClient, defineCommand } from '@pipewatch/client';

const redis = createClient();
const jsonGet = defineCommand<[key: string], { name: string }>('JSON.GET', { parse: JSON.parse });
const jsonSet = defineCommand<[key: string, path: string, json: string], 'OK'>('JSON.SET', {
  access: 'write',
});

export const name: string = (await redis.call(jsonGet, 'user')).name;
export const replies: ['OK', { name: string }] = await redis
  .multi()
  .call(jsonSet, 'user', '$', '{}')
  .call(jsonGet, 'user')
  .exec();
export const committed: ['OK'] = await redis.watch('user', async (tx) =>
  tx.multi().call(jsonSet, 'user', '$.old', (await tx.call(jsonGet, 'user')).name),
);
redis.vadd('k', new Float32Array(2), 'a', 'NOQUANT', 'SETATTR', '{}');
redis.vsim('k', [1, 2], 'COUNT', 3, 'FILTER', '.a > 1');

// @ts-expect-error a missing argument
redis.call(jsonSet, 'user', '$');
// @ts-expect-error an argument of the wrong type
redis.pipeline().call(jsonGet, 1);
// @ts-expect-error a write through tx
redis.watch('user', (tx) => tx.call(jsonSet, 'user', '$', '{}'));
// @ts-expect-error doubles are not sent as floats
redis.vadd('k', new Float64Array(2), 'a');
