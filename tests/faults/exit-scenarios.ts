// Run by process.test.ts, in a process of its own that must end unaided.
import { createClient } from '@pipewatch/client';
import { FaultProxy } from '../support/fault-proxy';

const proxy = await FaultProxy.start({ url: process.argv[2] as string });
const outcome = (call: Promise<unknown>): Promise<string> =>
  call.then(
    () => 'resolved',
    () => 'rejected',
  );

const deaf = await createClient(proxy.url).connect();
const touchy = await createClient(proxy.url).connect();
for (const name of ['ready', 'disconnect', 'error', 'close'] as const) {
  touchy.on(name, () => {
    throw new Error(`thrown on ${name}`);
  });
}
touchy.on('reconnecting', () => Promise.reject(new Error('rejected on reconnecting')));
const failed = new Promise((resolve) => touchy.once('error', resolve));
await proxy.refuse();
await failed;
await proxy.accept();
console.log('reconnected', await deaf.ping(), await touchy.ping());

await deaf.watch('key', (tx) => tx.get('key'));
await deaf.with({ timeout: 600_000 }).ping();
const listening = (await deaf.subscribe('channel'))[Symbol.asyncIterator]().next();
const blocked = outcome(deaf.blpop('empty', 0));
await deaf.blpop('empty', 0.05);
await deaf.close();
console.log('closed while blocked and subscribed', await blocked, (await listening).done);

await touchy.subscribe('channel', () => {});
await Promise.all([new Promise((resolve) => touchy.once('error', resolve)), proxy.refuse()]);
const waiting = [touchy.get('key'), touchy.watch('key', () => 1)].map(outcome);
await touchy.close();
console.log('closed while reconnecting', ...(await Promise.all(waiting)));

createClient(proxy.url);
