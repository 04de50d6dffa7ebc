import { type Client, DurabilityError, type GroupPlan } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, gate, never, times } from '../../support/clients';

const increment = (old: string | null): number => Number(old) + 1;

/** Takes units from a stock, and notes the size of each group. */
function seller(redis: Client, key: string, more: Partial<GroupPlan<number, boolean>> = {}) {
  const groups: number[] = [];
  const take = redis.groupCommit<number, boolean>({
    keys: [key],
    async decide(tx, members) {
      groups.push(members.length);
      let stock = Number(await tx.get(key));
      for (const member of members) {
        if (member.request < 1) member.fail(new RangeError('not a quantity'));
        else if (member.request > stock) member.decline(false);
        else {
          stock -= member.request;
          member.accept(true);
        }
      }
      return tx.multi().set(key, stock);
    },
    ...more,
  });
  return { take, groups };
}

export function groupCommitSuite(connect: Connect): void {
  test('concurrent updates apply in order, and each gets its own new value', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const values = await Promise.all(times(2000, () => redis.update(key, increment)));
    expect(values).toEqual(times(2000, (i) => `${i + 1}`));
    expect(await redis.get(key)).toBe('2000');
  });

  test('updates from rival clients lose nothing', async () => {
    const [key] = freshKeys();
    const addMany = async (redis: Client) => {
      for (let i = 0; i < 20; i++) await redis.update(key, increment);
    };
    await Promise.all(times(3, () => connect()).flatMap((redis) => times(10, () => addMany(redis))));
    expect(await connect().get(key)).toBe('600');
  });

  test('update keeps the expiry, and null deletes the key with it', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.set(key, 1, 'EX', 1000);
    await redis.update(key, async (old) => increment(old));
    expect(await redis.ttl(key)).toBeGreaterThan(900);
    expect(await Promise.all([redis.update(key, () => null), redis.update(key, increment)])).toEqual([
      null,
      '1',
    ]);
    expect(await redis.ttl(key)).toBe(-1);
    await redis.update(key, () => null);
    expect(await redis.exists(key)).toBe(0);
  });

  test('update with ttl sets the expiry in milliseconds, as one update at a time would', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await Promise.all([
      redis.update(key, increment, { ttl: 9e6 }),
      redis.update(key, increment, { ttl: 60_000 }),
      redis.update(key, increment),
    ]);
    expect(Math.ceil((await redis.ttl(key)) / 30)).toBe(2);
    await Promise.all([
      redis.update(key, increment, { ttl: 60_000 }),
      redis.update(key, () => null),
      redis.update(key, increment),
    ]);
    expect(await redis.ttl(key)).toBe(-1);
  });

  test("update takes watch's options", async () => {
    const redis = connect();
    const [key] = freshKeys();
    await expect(redis.update(key, () => redis.incr(key), { retries: 1 })).rejects.toMatchObject({
      attempts: 2,
    });
    const hung = redis.update(key, never, { deadline: 30 });
    const next = redis.update(key, increment, { deadline: 30 });
    await expect(hung).rejects.toThrow(/took over 30 ms/);
    expect(await next).toBe('3');
  });

  test('an update that hangs frees its key when its caller gives up', async () => {
    const [redis, controller, started] = [connect(), new AbortController(), gate()];
    const [key] = freshKeys();
    const options = { deadline: 600_000 };
    const view = redis.with({ signal: controller.signal });
    const hung = failureOf(view.update(key, () => started.open() ?? never(), options));
    const next = redis.update(key, increment, options);
    await started.opened;
    controller.abort();
    expect(await hung).toMatchObject({ name: 'AbortError', applied: 'no' });
    expect(await next).toBe('1');
  });

  test('a second close() with a shorter timeout ends the calls that wait for a callback', async () => {
    const redis = connect();
    const [a, b, c] = freshKeys();
    const options = { deadline: 600_000 };
    const started = times(3, () => gate());
    const [hangA, hangB, hangC] = started.map((each) => () => each.open() ?? never());
    const take = redis.groupCommit({ keys: [c], options, decide: hangC });
    const calls = [
      redis.watch(a, hangA, options),
      redis.watch(a, () => 'queued', options),
      redis.update(b, hangB, options),
      redis.update(b, increment, options),
      take(1),
    ].map(failureOf);
    await Promise.all(started.map((each) => each.opened));
    await Promise.all([redis.close({ timeout: 600_000 }), redis.close({ timeout: 0 })]);
    expect(await Promise.all(calls)).toMatchObject(times(5, () => ({ name: 'ClosedError', applied: 'no' })));
  });

  test('a decide that hangs fails its callers by the deadline, and what it answers later is dropped', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const options = { deadline: 50 };
    const { take } = seller(redis, key, { options, decide: never });
    expect(await Promise.allSettled(times(20, () => take(1)))).toMatchObject(
      times(20, () => ({ reason: { name: 'TimeoutError', applied: 'no' } })),
    );

    const late = gate();
    let runs = 0;
    const slow = seller(redis, key, {
      options,
      async decide(_tx, members) {
        const isFirst = ++runs === 1;
        if (isFirst) await late.opened;
        for (const member of members) member.decline(isFirst);
        late.open();
        // The first run answers meanwhile. A round trip could outlast the deadline.
        await new Promise(setImmediate);
        return undefined;
      },
    });
    expect(await Promise.all([slow.take(1), slow.take(1)])).toEqual([false, false]);
  });

  test("one update's failure is its own", async () => {
    const redis = connect();
    const [key] = freshKeys();
    const mine = new Error('mine');
    const updaters = [increment, () => Promise.reject(mine), () => undefined as never, increment];
    expect(await Promise.allSettled(updaters.map((updater) => redis.update(key, updater)))).toMatchObject([
      { value: '1' },
      { reason: mine },
      { reason: { name: 'UsageError', applied: 'no' } },
      { value: '2' },
    ]);
  });

  test('bytes that a failed update changed are not seen by the next', async () => {
    const redis = connect().with({ binary: true });
    const [key] = freshKeys();
    await redis.set(key, Buffer.from([255, 0]));
    const spoiler = failureOf(redis.update(key, (old) => Promise.reject(old?.fill(7))));
    expect(await redis.update(key, (old) => old)).toEqual(Buffer.from([255, 0]));
    await spoiler;
  });

  test('an update that times out is left out of the commit that the others share', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.update(key, () => 0);
    const slow = gate();
    const before = redis.update(key, increment);
    const hasty = failureOf(redis.with({ timeout: 100 }).update(key, (old) => Number(old) + 100));
    const after = redis.update(key, (old) => slow.opened.then(() => increment(old)));
    expect(await hasty).toMatchObject({ name: 'TimeoutError', applied: 'no' });
    slow.open();
    expect([await before, await after, await redis.get(key)]).toEqual(['1', '2', '2']);
  });

  test('update of a key of another type fails and changes nothing', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.rpush(key, 'x');
    await expect(redis.update(key, increment)).rejects.toMatchObject({ code: 'WRONGTYPE', applied: 'no' });
    expect(await redis.llen(key)).toBe(1);
  });

  test('waiting requests are decided together, in order, in groups of capped size', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.set(key, 130);
    const { take, groups } = seller(redis, key, { maxSize: 100 });
    expect(await Promise.all(times(250, () => take(1)))).toEqual(times(250, (i) => i < 130));
    expect(groups).toEqual([100, 100, 50]);
  });

  test('a request can be accepted, declined or failed without touching the others', async () => {
    const redis = connect();
    const [key] = freshKeys();
    await redis.set(key, 3);
    expect(await Promise.allSettled([2, 2, 0, 1].map(seller(redis, key).take))).toMatchObject([
      { value: true },
      { value: false },
      { reason: { name: 'RangeError' } },
      { value: true },
    ]);
  });

  test('a request that wrote nothing does not share the failure of a commit', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const { take } = seller(redis, key, {
      async decide(tx, members) {
        const batch = tx.multi();
        for (const member of members) {
          if (member.request === 0) member.decline(false);
          else member.accept(batch.incr(key).lpop(key).length > 0);
        }
        return batch;
      },
    });
    expect(await Promise.allSettled([take(0), take(1)])).toMatchObject([
      { value: false },
      { reason: { applied: 'partly' } },
    ]);
  });

  test("an error that decide throws is its callers' error, whatever it says of another commit", async () => {
    const [key] = freshKeys();
    const nested = new DurabilityError('no replica answered.', 'other');
    const { take } = seller(connect(), key, {
      async decide(_tx, members) {
        for (const member of members) member.decline(false);
        throw nested;
      },
    });
    await expect(take(1)).rejects.toBe(nested);
  });

  test('callers who keep giving up do not hold up one who waits', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const verdicts: Promise<unknown>[] = [];
    const addQuitter = () => {
      const controller = new AbortController();
      const quitting = redis.with({ signal: controller.signal }).update(key, (old) => {
        controller.abort();
        if (verdicts.length < 100) addQuitter();
        return increment(old);
      });
      verdicts.push(failureOf(quitting).then(({ applied }) => applied));
    };
    addQuitter();
    const quittersMeanwhile = await redis.update(key, increment).then(() => verdicts.length);
    expect(quittersMeanwhile).toBeLessThan(10);
    expect(await Promise.all(verdicts.slice(0, 2))).toEqual(['no', 'unknown']);
  });

  test('a plan that leaves a request unanswered, or accepts one without writes, is a clear error', async () => {
    const redis = connect();
    const [key] = freshKeys();
    const silent = seller(redis, key, { decide: async () => undefined });
    await expect(silent.take(1)).rejects.toThrow(/must answer every member/);
    const empty = seller(redis, key, { decide: async (_tx, [member]) => void member?.accept(true) });
    await expect(empty.take(1)).rejects.toThrow(/must return its tx\.multi/);
    expect(() => seller(redis, key, { decide: undefined })).toThrow(/decide/);
  });
}
