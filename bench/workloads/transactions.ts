import { multi } from './commands';
import { saleWorkload } from './sale';
import { cycle, expectEqual, store, times, type Workload } from './workload';

const BALANCE = 1_000_000_000;

function transfer(id: string, title: string, target: number, callers: number, accounts: number): Workload {
  return {
    id,
    title,
    target,
    callers,
    async prepare(context) {
      const { driver } = context;
      const from = times(accounts, (index) => context.key(`from${index}`));
      const to = times(accounts, (index) => context.key(`to${index}`));
      await store(context, from, [`${BALANCE}`]);
      const total = async (keys: string[]): Promise<number> =>
        ((await driver.mget(keys, false)) as string[]).reduce((sum, value) => sum + Number(value), 0);
      return {
        call: (index) =>
          driver.transact(cycle(from, index), (balance) =>
            Number(balance) < 1
              ? []
              : [
                  [cycle(from, index), -1],
                  [cycle(to, index), 1],
                ],
          ),
        async audit(calls) {
          expectEqual(await total(to), calls);
          expectEqual(await total(from), accounts * BALANCE - calls);
        },
      };
    },
  };
}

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
  transfer('watch-separate', '`watch` on separate keys, 200 callers', 2, 200, 1000),
  transfer('watch-hot', '`watch` on one key, 200 callers', 8, 200, 1),
  update,
  saleWorkload(1, 1.5),
  saleWorkload(8, 1),
  saleWorkload(32, 1),
];

export const distantWorkloads: Workload[] = [
  multi({ id: 'multi', title: 'MULTI of 3, 100 callers' }),
  ...transactionWorkloads,
].map(({ target: _target, p99: _p99, ...workload }) => ({
  ...workload,
  id: `distant-${workload.id}`,
  title: `${workload.title}, +1 ms`,
  server: 'distant',
}));
