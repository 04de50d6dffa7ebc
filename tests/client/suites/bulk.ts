import { Readable } from 'node:stream';
import { BulkError } from '@pipewatch/client';
import { expect, test, vi } from 'vitest';
import { type Connect, failureOf, freshKeys, gate, never, times } from '../../support/clients';

export function bulkSuite(connect: Connect): void {
  test.each(['sync', 'async'])(
    'a %s source is applied in order, and read only a little ahead',
    async (kind) => {
      const redis = connect();
      const [key] = freshKeys();
      let [done, furthestAhead] = [0, 0];
      function* commands() {
        for (let i = 0; i < 20_000; i++) {
          furthestAhead = Math.max(furthestAhead, i - done);
          yield ['RPUSH', key, i] as const;
        }
      }
      async function* later() {
        yield* commands();
      }
      const onProgress = (count: number) => {
        done = count;
      };
      expect(await redis.bulk(kind === 'sync' ? commands() : later(), { onProgress })).toBe(20_000);
      expect(done).toBe(20_000);
      expect(furthestAhead).toBeLessThan(1000);
      expect(await redis.lrange(key, 0, -1)).toEqual(times(20_000, String));
    },
  );

  test('a blocking command is not overtaken by the chunks after it', async () => {
    const redis = connect();
    const [key, empty] = freshKeys();
    const pushes = times(300, (i) => ['RPUSH', key, i] as const);
    expect(await redis.bulk([['BLPOP', empty, 0.01], ...pushes])).toBe(301);
    expect(await redis.lrange(key, 0, -1)).toEqual(times(300, String));
  });

  test('a source that pauses has its commands sent meanwhile', async () => {
    const redis = connect();
    const [key] = freshKeys();
    async function* commands() {
      yield ['RPUSH', key, 'first'] as const;
      await redis.blpop(key, 0);
    }
    expect(await redis.bulk(commands())).toBe(1);
  });

  test('a refused command stops an endless source, and the error says exactly what was applied', async () => {
    const redis = connect();
    const [key] = freshKeys();
    function* commands() {
      for (let i = 0; ; i++) yield [i === 700 ? 'LPOP' : 'INCR', key] as const;
    }
    const error = await failureOf(redis.bulk(commands()));
    expect(error).toBeInstanceOf(BulkError);
    expect(error).toMatchObject({
      applied: 'partly',
      failures: [{ index: 700, error: { code: 'WRONGTYPE' } }],
    });
    expect(Number(await redis.get(key))).toBe((error.taken as number) - 1);
  });

  test('a bad command ends the load after those before it', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const load = redis.bulk([
      ['INCR', key],
      ['SET', key, undefined as never],
      ['INCR', key],
    ]);
    await expect(load).rejects.toMatchObject({ applied: 'partly', taken: 1, cause: { name: 'UsageError' } });
    expect(await redis.get(key)).toBe('1');
  });

  test('close() lets a load finish, and refuses a new one', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const load = redis.bulk(times(2000, () => ['INCR', key] as const));
    const closed = redis.close({ timeout: 600_000 });
    await expect(redis.bulk([['INCR', key]])).rejects.toMatchObject({ name: 'ClosedError' });
    expect(await load).toBe(2000);
    await closed;
  });

  test.for([
    ['AbortError', 'source'],
    ['ClosedError', 'source'],
    ['AbortError', 'onProgress'],
    ['ClosedError', 'onProgress'],
  ])('%s ends a load that waits for its %s', async ([name, idle]) => {
    const [redis, controller, answered] = [connect(), new AbortController(), gate()];
    const [key] = freshKeys();
    async function* commands() {
      yield ['INCR', key] as const;
      if (idle === 'source') await never();
    }
    const onProgress = () => answered.open() ?? (idle === 'onProgress' && never());
    const load = failureOf(redis.with({ signal: controller.signal }).bulk(commands(), { onProgress }));
    await answered.opened;
    if (name === 'AbortError') controller.abort();
    else await redis.close({ timeout: 0 });
    expect(await load).toMatchObject({ name: 'BulkError', taken: 1, failures: [], cause: { name } });
  });

  test('a failure ends a load whose source is idle, and nothing that it yields later is sent', async () => {
    const [redis, resumed, ended] = [connect(), gate(), gate()];
    const [key] = freshKeys();
    async function* commands() {
      try {
        yield* [['SET', key, 'text'] as const, ['INCR', key] as const];
        await resumed.opened;
        yield ['SET', key, 'late'] as const;
      } finally {
        ended.open();
      }
    }
    await expect(redis.bulk(commands())).rejects.toMatchObject({ taken: 2, failures: [{ index: 1 }] });
    resumed.open();
    await ended.opened;
    await new Promise(setImmediate);
    expect(await redis.get(key)).toBe('text');
  });

  test('a failure destroys a stream that is idle', async () => {
    const [key] = freshKeys();
    const source = new Readable({ objectMode: true, read() {} });
    source.push(['SET', key, 'text']);
    source.push(['INCR', key]);
    await expect(connect().bulk(source)).rejects.toMatchObject({ taken: 2, failures: [{ index: 1 }] });
    expect(source.destroyed).toBe(true);
  });

  test('a signal that has already fired destroys a stream', async () => {
    const source = new Readable({ objectMode: true, read() {} });
    const load = connect().with({ signal: AbortSignal.abort() }).bulk(source);
    await expect(load).rejects.toMatchObject({ name: 'BulkError', taken: 0 });
    expect(source.destroyed).toBe(true);
  });

  test('a failure cancels a web stream that is idle', async () => {
    const [key] = freshKeys();
    const cancel = vi.fn();
    const source = new ReadableStream({
      start(controller) {
        controller.enqueue(['SET', key, 'text']);
        controller.enqueue(['INCR', key]);
      },
      cancel,
    });
    await expect(connect().bulk(source)).rejects.toMatchObject({ taken: 2, failures: [{ index: 1 }] });
    expect(cancel).toHaveBeenCalledOnce();
  });

  test('an onProgress that rejects fails the load', async () => {
    const [key] = freshKeys();
    const cause = new Error('no progress bar');
    const load = connect().bulk([['INCR', key]], { onProgress: () => Promise.reject(cause) });
    await expect(load).rejects.toMatchObject({ name: 'BulkError', taken: 1, cause });
  });

  test('an empty source gives 0, and what is no source is refused', async () => {
    expect(await connect().bulk([])).toBe(0);
    await expect(connect().bulk((() => []) as never)).rejects.toThrow(/takes an iterable/);
  });
}
