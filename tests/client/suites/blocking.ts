import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, times } from '../../support/clients';

export function blockingSuite(connect: Connect): void {
  test('a GET behind BLPOP and XREAD BLOCK answers while they still wait', async () => {
    const redis = connect();
    const [list, stream, key] = freshKeys();
    const popped = redis.blpop(list, 0);
    const read = redis.call('XREAD', 'BLOCK', 0, 'STREAMS', stream, '0');
    expect(await Promise.race([popped, read, redis.get(key)])).toBeNull();
    await redis.rpush(list, 'job');
    await redis.call('XADD', stream, '1-1', 'field', 'entry');
    expect(JSON.stringify(await popped)).toContain('job');
    expect(JSON.stringify(await read)).toContain('entry');
  });

  test('more blocked calls than there are transaction connections do not starve watch', async () => {
    const redis = connect();
    const [list] = freshKeys();
    const waiting = times(40, () => redis.brpop(list, 0));
    await redis.watch(list, (tx) => tx.multi().rpush(list, times(40, String)));
    expect(new Set((await Promise.all(waiting)).map((popped) => JSON.stringify(popped))).size).toBe(40);
  });

  test('blocked calls past the limit wait for a connection', async () => {
    const redis = connect({ maxBlockingConnections: 2 });
    const [list] = freshKeys();
    const waiting = times(6, () => redis.blpop(list, 0));
    await redis.rpush(list, times(6, String));
    expect(await Promise.all(waiting)).not.toContain(null);
  });

  test("the server's own timeout gives null", async () => {
    const [list] = freshKeys();
    expect(await connect().blpop(list, 0.01)).toBeNull();
  });

  test('a BLPOP that was given up takes no later element', async () => {
    const redis = connect();
    const [list] = freshKeys();
    await redis.blpop(list, 0.01);
    const error = await failureOf(redis.with({ timeout: 50 }).blpop(list, 0));
    expect(error.message).toMatch(/timed out after 50 ms/);
    await redis.rpush(list, 'job');
    expect(await redis.lrange(list, 0, -1)).toEqual(['job']);
  });

  test('a blocking command blocks in a pipeline, in order, and not in a transaction', async () => {
    const redis = connect();
    const [list, key] = freshKeys();
    expect(await redis.multi().blpop(list, 0).exec()).toEqual([null]);
    const pipeline = redis.pipeline().blpop(list, 0).get(key).exec();
    await redis.multi().set(key, 'after').rpush(list, 'job').exec();
    expect((await pipeline)[1]).toBe('after');
  });

  test("a pipeline's commands before a blocking one keep their place in call order", async () => {
    const redis = connect();
    const [list, key] = freshKeys();
    await redis.ping();
    const pipeline = redis
      .pipeline()
      .set(key, 1)
      .blpop(list, 0.01)
      .lpop(key)
      .blpop(list, 0.01)
      .get(key)
      .exec();
    const failure = failureOf(pipeline);
    await redis.set(key, 2);
    expect(await failure).toMatchObject({ results: ['OK', null, { code: 'WRONGTYPE' }, null, '2'] });
  });

  test.for(['AbortError', 'ClosedError'])(
    'a pipeline that is ended while it blocks sends no more, and says why: %s',
    async (name) => {
      const [redis, observer] = [connect(), connect()];
      const [list, before, after] = freshKeys();
      const stop = new AbortController();
      const pipeline = redis.with({ signal: stop.signal }).pipeline();
      const failure = failureOf(pipeline.incr(before).blpop(list, 0).incr(after).exec());
      await redis.blpop(list, 0.01);
      await expect.poll(() => redis.get(before), { timeout: 10_000 }).toBe('1');
      if (name === 'AbortError') stop.abort();
      else await redis.close();
      expect(await failure).toMatchObject({
        applied: 'partly',
        message: expect.stringMatching(/aborted|closed/),
        cause: { name },
        results: [1, { name }, { name }],
      });
      expect(await observer.get(after)).toBeNull();
    },
  );

  test('a pipeline that times out in its first command sends no more', async () => {
    const redis = connect();
    const [list, key] = freshKeys();
    const error = await failureOf(redis.with({ timeout: 50 }).pipeline().blpop(list, 0).incr(key).exec());
    expect(error.message).toMatch(/timed out after 50 ms/);
    expect(await redis.get(key)).toBeNull();
  });

  test('close ends blocked calls', async () => {
    const redis = connect();
    const [list] = freshKeys();
    const blocked = failureOf(redis.blpop(list, 0));
    await redis.blpop(list, 0.01);
    await redis.close();
    expect((await blocked).message).toMatch(/client is closed/);
  });
}
