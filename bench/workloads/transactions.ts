import type { Client } from '@pipewatch/client';
import { multi } from './commands';
import { type Context, cycle, expectEqual, store, times, type Workload } from './workload';

const BALANCE = 1_000_000_000;

/** Moves 1 from one key to another, unless the first has less. */
type Mover = (from: string, to: string, index: number) => Promise<unknown>;
type Method = (context: Context) => Mover | Promise<Mover>;

const TRANSFER_SCRIPT = `
if tonumber(redis.call('GET', KEYS[1])) < tonumber(ARGV[1]) then return false end
return {redis.call('DECRBY', KEYS[1], ARGV[1]), redis.call('INCRBY', KEYS[2], ARGV[1])}`;

const TRANSFER_ONCE_SCRIPT = `
if not redis.call('SET', KEYS[3], 1, 'NX', 'EX', 86400) then return false end
return {redis.call('DECRBY', KEYS[1], ARGV[1]), redis.call('INCRBY', KEYS[2], ARGV[1])}`;

const byWatch: Method =
  ({ driver }) =>
  (from, to) =>
    driver.transact(from, (balance) =>
      Number(balance) < 1
        ? []
        : [
            [from, -1],
            [to, 1],
          ],
    );

const byScript: Method = ({ driver }) => {
  const script = driver.script(TRANSFER_SCRIPT, 2);
  return (from, to) => script([from, to], ['1']);
};

const byScriptOnce: Method = ({ driver, key }) => {
  const script = driver.script(TRANSFER_ONCE_SCRIPT, 3);
  return (from, to, index) => script([from, to, key(`once${index}`)], ['1']);
};

/** Pipewatch's own way of moving money, beside the way that the peers have. */
function against(peers: Method, own: (redis: Client, context: Context) => Mover): Method {
  return async (context) => {
    if (context.client !== 'pipewatch') return peers(context);
    const { open } = await import('../drivers/pipewatch');
    return own(open(context.target), context);
  };
}

const byAtomic =
  (redis: Client): Mover =>
  (from, to) =>
    redis.atomic().decrby(from, 1).expect({ min: 0 }).incrby(to, 1).exec();

const byMultiOnce =
  (redis: Client, { key }: Context): Mover =>
  (from, to, index) =>
    redis
      .multi()
      .decrby(from, 1)
      .incrby(to, 1)
      .exec({ once: key(index) });

function transfer(row: Omit<Workload, 'prepare' | 'callers'>, accounts: number, method: Method): Workload {
  return {
    ...row,
    callers: 200,
    async prepare(context) {
      const from = times(accounts, (index) => context.key(`from${index}`));
      const to = times(accounts, (index) => context.key(`to${index}`));
      await store(context, from, [`${BALANCE}`]);
      const move = await method(context);
      const total = async (keys: string[]): Promise<number> =>
        ((await context.driver.mget(keys, false)) as string[]).reduce((sum, value) => sum + Number(value), 0);
      return {
        call: (index) => move(cycle(from, index), cycle(to, index), index),
        async audit(calls) {
          expectEqual(await total(to), calls);
          expectEqual(await total(from), accounts * BALANCE - calls);
        },
      };
    },
  };
}

/** These keep their targets over a network too. */
const atomicWorkloads: Workload[] = [
  transfer(
    { id: 'atomic-watch', title: '`atomic()` on one key against WATCH, 200 callers', target: 25 },
    1,
    against(byWatch, byAtomic),
  ),
  transfer(
    { id: 'atomic-lua', title: '`atomic()` on one key against Lua, 200 callers', target: 0.8 },
    1,
    against(byScript, byAtomic),
  ),
];

const update: Workload = {
  id: 'update',
  title: '`update` on one key, 1,000 callers',
  target: 50,
  callers: 1000,
  async prepare({ driver, key }) {
    const counter = key('counter');
    const increment = (old: string | null): string => `${Number(old) + 1}`;
    return {
      call: () => driver.update(counter, increment),
      audit: async (calls) => expectEqual(await driver.get(counter, false), `${calls}`),
    };
  },
};

export const transactionWorkloads: Workload[] = [
  transfer(
    { id: 'watch-separate', title: '`watch` on separate keys, 200 callers', target: 2 },
    1000,
    byWatch,
  ),
  transfer({ id: 'watch-hot', title: '`watch` on one key, 200 callers', target: 8 }, 1, byWatch),
  ...atomicWorkloads,
  transfer(
    { id: 'multi-once', title: '`multi()` with `once` against Lua, 200 callers' },
    1000,
    against(byScriptOnce, byMultiOnce),
  ),
  update,
];

export const distantWorkloads: Workload[] = [
  multi({ id: 'multi', title: 'MULTI of 3, 100 callers' }),
  ...transactionWorkloads,
].map(({ target, p99: _p99, ...workload }) => ({
  ...workload,
  ...(atomicWorkloads.some(({ id }) => id === workload.id) ? { target } : {}),
  id: `distant-${workload.id}`,
  title: `${workload.title}, +1 ms`,
  server: 'distant',
}));
