import { once } from 'node:events';
import { startEngine } from '@pipewatch/engine';
import { FlowProducer, Queue, QueueEvents, Worker } from 'bullmq';
import { describe, expect, onTestFinished, test } from 'vitest';
import { targets, useServer } from '../support/targets';

describe.each(targets)('BullMQ on $name', (target) => {
  const server = useServer(target);
  const options = () => ({ connection: { host: new URL(server.url).hostname, port: server.port } });

  async function ready(part) {
    onTestFinished(() => part.close());
    await part.waitUntilReady();
    return part;
  }

  const queueNamed = (name) => ready(new Queue(name, options()));
  const eventsOf = (name) => ready(new QueueEvents(name, { ...options(), lastEventId: '0' }));
  const workerOn = (name, processor, extra = {}) =>
    ready(new Worker(name, processor, { ...options(), ...extra }));

  test('rival workers run each job once', async () => {
    const [queue, events] = [await queueNamed('squares'), await eventsOf('squares')];
    const seen = [];
    const square = async ({ data }) => seen.push(data.n) && data.n ** 2;
    await workerOn('squares', square, { concurrency: 4 });
    await workerOn('squares', square, { concurrency: 4 });
    const numbers = [...Array(40).keys()];
    const jobs = await queue.addBulk(numbers.map((n) => ({ name: 'square', data: { n } })));
    events.setMaxListeners(0);
    queue.setMaxListeners(0);
    expect(await Promise.all(jobs.map((job) => job.waitUntilFinished(events)))).toEqual(
      numbers.map((n) => n ** 2),
    );
    expect(seen.sort((a, b) => a - b)).toEqual(numbers);
    expect(await queue.getJobCounts('completed', 'active', 'waiting')).toEqual({
      completed: 40,
      active: 0,
      waiting: 0,
    });
  });

  test('jobs run by priority, and a repeated id is added once', async () => {
    const [queue, events] = [await queueNamed('ranked'), await eventsOf('ranked')];
    const last = await queue.add('low', {}, { priority: 2_000_000 });
    await queue.add('high', {}, { priority: 1, jobId: 'same' });
    await queue.add('again', {}, { priority: 1, jobId: 'same' });
    await queue.add('middle', {}, { priority: 5 });
    const order = [];
    await workerOn('ranked', async ({ name }) => order.push(name));
    await last.waitUntilFinished(events);
    expect(order).toEqual(['high', 'middle', 'low']);
  });

  test('a delayed job waits for its time', async () => {
    const [queue, events] = [await queueNamed('later'), await eventsOf('later')];
    const distant = await queue.add('distant', {}, { delay: 3_600_000 });
    const soon = await queue.add('soon', {}, { delay: 300 });
    await workerOn('later', async () => Date.now());
    expect(await soon.waitUntilFinished(events)).toBeGreaterThanOrEqual(soon.timestamp + 300);
    expect(await distant.getState()).toBe('delayed');
    await distant.promote();
    await distant.waitUntilFinished(events);
    expect(await queue.getDelayedCount()).toBe(0);
  });

  test('a failing job is retried until its attempts are used up', async () => {
    const [queue, events] = [await queueNamed('flaky'), await eventsOf('flaky')];
    await workerOn('flaky', async ({ attemptsMade, data }) => {
      if (attemptsMade < data.failures) throw new Error(`failure ${attemptsMade + 1}`);
      return attemptsMade;
    });
    const retrying = { attempts: 3, backoff: { type: 'exponential', delay: 20 } };
    const recovers = await queue.add('recovers', { failures: 2 }, retrying);
    expect(await recovers.waitUntilFinished(events)).toBe(2);
    const doomed = await queue.add('doomed', { failures: 3 }, retrying);
    await expect(doomed.waitUntilFinished(events)).rejects.toThrow('failure 3');
    expect((await queue.getFailed()).map((job) => job.name)).toEqual(['doomed']);
  });

  test("a flow's parent runs after its children, with their results", async () => {
    const events = await eventsOf('totals');
    await workerOn('totals', async (job) => Object.values(await job.getChildrenValues()).sort());
    await workerOn('parts', async ({ data }) => data.n * 2);
    const flows = await ready(new FlowProducer(options()));
    const children = [1, 2, 3].map((n) => ({ name: 'part', queueName: 'parts', data: { n } }));
    const { job } = await flows.add({ name: 'total', queueName: 'totals', children });
    expect(await job.waitUntilFinished(events)).toEqual([2, 4, 6]);
  });

  test("events tell a job's life in order, and the queue can be wiped", async () => {
    const [queue, events] = [await queueNamed('watched'), await eventsOf('watched')];
    const story = [];
    for (const name of ['waiting', 'active', 'progress', 'completed'])
      events.on(name, () => story.push(name));
    const completed = once(events, 'completed');
    await queue.add('job', { text: 'é😀' });
    await workerOn('watched', async (job) => {
      await job.updateProgress(50);
      return job.data.text;
    });
    expect((await completed)[0].returnvalue).toBe('é😀');
    expect(story).toEqual(['waiting', 'active', 'progress', 'completed']);
    await queue.obliterate();
    expect(await queue.getCompletedCount()).toBe(0);
  });

  test('a job scheduler repeats its job', async () => {
    const queue = await queueNamed('ticks');
    const worker = await workerOn('ticks', async () => {});
    const ids = new Set();
    const thrice = new Promise((resolve) =>
      worker.on('completed', ({ id }) => ids.add(id).size === 3 && resolve(ids)),
    );
    await queue.upsertJobScheduler('tick', { every: 100, limit: 3 });
    for (const id of await thrice) expect(id).toMatch(/^repeat:tick:\d{13}$/);
  });
});

test('a FlowProducer goes on working after a reset', async () => {
  await using engine = await startEngine();
  const producer = new FlowProducer({ connection: { host: '127.0.0.1', port: engine.port } });
  for (let round = 0; round < 2; round++) {
    const { job } = await producer.add({
      name: 'a',
      queueName: 'q',
      children: [{ name: 'b', queueName: 'q' }],
    });
    expect(await job.getState()).toBe('waiting-children');
    await engine.reset();
  }
  await producer.close();
});
