import { StaleVersionError, versionedRecord } from '@pipewatch/client';
import { expect, it } from 'vitest';
import { AWKWARD_KEYS, type Connect, open, unique, upTo } from './support';

export function versionedRecordSuite(connect: Connect): void {
  async function setUp() {
    const redis = await open(connect);
    const key = unique();
    return { redis, key, record: versionedRecord(redis, key) };
  }

  it.each(AWKWARD_KEYS)(
    'is created, edited and deleted under the prefix %j at a key like %j',
    async (keyPrefix, name) => {
      const redis = await open(connect);
      const key = name + unique();
      const record = versionedRecord(redis.with({ keyPrefix }), key);
      expect(await record.read()).toEqual({ value: null, version: null });
      const version = await record.write('', await record.write('first', null));
      expect(await record.read()).toEqual({ value: '', version });
      expect(await redis.exists(keyPrefix + key)).toBe(1);
      await record.delete(version);
      expect(await redis.exists(keyPrefix + key)).toBe(0);
    },
  );

  it('refuses a stale write, a stale delete and a second creation, and says what it holds', async () => {
    const { record } = await setUp();
    const stale = await record.write('same', null);
    const version = await record.write('same', stale);
    for (const attempt of [
      () => record.write('x', stale),
      () => record.delete(stale),
      () => record.write('x', null),
    ]) {
      const error = await attempt().catch((error) => error);
      expect(error).toBeInstanceOf(StaleVersionError);
      expect(error).toMatchObject({ applied: 'no', current: { value: 'same', version } });
    }
  });

  it('refuses an old version after a delete, and after it is created again', async () => {
    const { record } = await setUp();
    const old = await record.write('a', null);
    await record.delete(old);
    await expect(record.write('b', old)).rejects.toThrow(/does not exist/);
    await record.write('a', null);
    await expect(record.write('b', old)).rejects.toThrow(/another version/);
  });

  it('lets exactly one of many writers of a version through', async () => {
    const { record, key } = await setUp();
    const version = await record.write('start', null);
    const rivals = await Promise.all(upTo(4).map(async () => versionedRecord(await open(connect), key)));
    const outcomes = await Promise.allSettled(upTo(20).map((n) => rivals[n % 4]?.write(n, version)));
    const winners = upTo(20).filter((n) => outcomes[n]?.status === 'fulfilled');
    expect(winners).toHaveLength(1);
    expect((await record.read()).value).toBe(`${winners[0]}`);
  });

  it("keeps bytes and the key's expiry", async () => {
    const { redis, key } = await setUp();
    const record = versionedRecord(redis.with({ binary: true }), key);
    const first = await record.write('a', null);
    await redis.expire(key, 100);
    const version = await record.write(Buffer.from(upTo(256)), first);
    expect(await record.read()).toEqual({ value: Buffer.from(upTo(256)), version });
    expect(await redis.ttl(key)).toBeGreaterThan(0);
  });

  it('refuses a missing version or a value that cannot be stored', async () => {
    const { record } = await setUp();
    const refused = { name: 'UsageError', applied: 'no' };
    await expect(record.write('a', undefined as never)).rejects.toMatchObject(refused);
    await expect(record.write({} as never, null)).rejects.toMatchObject(refused);
    await expect(record.delete(null as never)).rejects.toMatchObject(refused);
    expect((await record.read()).version).toBeNull();
  });

  it.each<Record<string, string>>([{ value: 'mine' }, { format: 'pipewatch-record/2' }])(
    'leaves the hash %j alone',
    async (hash) => {
      const { redis, key, record } = await setUp();
      await redis.hset(key, hash);
      await expect(record.read()).rejects.toThrow(/this release reads/);
      await expect(record.write('x', null)).rejects.toThrow(/this release reads/);
      expect(await redis.hgetall(key)).toEqual(hash);
    },
  );

  it('opens and writes stored format 1', async () => {
    const { redis, key, record } = await setUp();
    const stored = {
      format: 'pipewatch-record/1',
      version: '0b9f5c1e-6a0c-4a57-9d55-2f3c8e7a41d0',
      value: '{"a":1}',
    };
    await redis.hset(key, stored);
    expect(await record.read()).toEqual({ value: '{"a":1}', version: stored.version });
    const version = await record.write('next', stored.version);
    expect(await redis.hgetall(key)).toEqual({ format: 'pipewatch-record/1', version, value: 'next' });
  });
}
