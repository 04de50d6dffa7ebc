import type { ConnectionOptions } from 'bullmq';
import { expectEqual, times, type Workload } from './workload';

const CONCURRENCY = 100;

/** A call adds `size` jobs, and ends when a worker in the same process has completed them. */
function jobs(row: Pick<Workload, 'id' | 'title' | 'callers'>, size: number): Workload {
  return {
    ...row,
    unitsPerCall: size,
    async prepare({ client, driver }) {
      const { Queue, Worker } = await import('bullmq');
      const connection = driver.forBullMq?.() as ConnectionOptions;
      const queue = new Queue(client, { connection, defaultJobOptions: { removeOnComplete: true } });
      const waiting = new Map<number, { left: number; done(): void }>();
      let completed = 0;
      new Worker(client, async () => {}, { connection, concurrency: CONCURRENCY }).on(
        'completed',
        ({ data }) => {
          const call = waiting.get(data.call);
          completed++;
          if (call !== undefined && --call.left === 0) call.done();
        },
      );
      const add = (call: number): Promise<unknown> =>
        size === 1
          ? queue.add('job', { call })
          : queue.addBulk(times(size, () => ({ name: 'job', data: { call } })));
      return {
        async call(index) {
          await Promise.all([
            new Promise<void>((done) => waiting.set(index, { left: size, done })),
            add(index),
          ]);
          waiting.delete(index);
        },
        audit: async (calls) => expectEqual(completed, calls * size),
      };
    },
  };
}

export const bullMqWorkloads: Workload[] = [
  jobs({ id: 'bullmq-one', title: 'BullMQ jobs, one at a time', callers: 1 }, 1),
  jobs({ id: 'bullmq-add', title: 'BullMQ jobs, added by 100 callers', callers: 100 }, 1),
  jobs({ id: 'bullmq-bulk', title: 'BullMQ jobs, added 500 at a time', callers: 1 }, 500),
];
