import { expect } from 'vitest';
import { type Cases, singleServer } from '../run-case';
import { between, FAR, MILLISECONDS_LEFT, SECONDS_LEFT, unordered } from './matchers';

export const keys = {
  async del({ r, a, b, c, is }) {
    await r.mset(a, 1, b, 2);
    await is(r.del([a, b, c]), 2);
  },
  async unlink({ r, a, b, is }) {
    await r.set(a, 1);
    await is(r.unlink(a, b), 1);
  },
  async exists({ r, a, b, is }) {
    await r.set(a, 1);
    await is(r.exists(a, b, a), 2);
  },
  async type({ r, a, is }) {
    await is(r.type(a), 'none');
    await r.sadd(a, 1);
    await is(r.type(a), 'set');
  },
  async touch({ r, a, b, is }) {
    await r.set(a, 1);
    await is(r.touch([a, b]), 1);
  },
  async rename({ r, a, b, is }) {
    await r.set(a, 1);
    await is(r.rename(a, b), 'OK');
    await is(r.mget(a, b), [null, '1']);
  },
  async renamenx({ r, a, b, c, is }) {
    await r.mset(a, 1, b, 2);
    await is(r.renamenx(a, b), 0);
    await is(r.renamenx(a, c), 1);
  },
  async copy({ r, a, b, is }) {
    await r.mset(a, 1, b, 2);
    await is(r.copy(a, b), 0);
    await is(r.copy(a, b, 'REPLACE'), 1);
  },
  move: singleServer(async ({ r, a, is }) => {
    await r.set(a, 1);
    await is(r.move(a, 1), 1);
    await is(r.exists(a), 0);
  }),
  async expire({ r, a, is }) {
    await is(r.expire(a, 100), 0);
    await r.set(a, 1);
    await is(r.expire(a, 100), 1);
  },
  async pexpire({ r, a, is }) {
    await r.set(a, 1);
    await is(r.pexpire(a, 100_000), 1);
    await is(r.ttl(a), SECONDS_LEFT);
  },
  async expireat({ r, a, is }) {
    await r.set(a, 1);
    await is(r.expireat(a, 1), 1);
    await is(r.exists(a), 0);
  },
  async pexpireat({ r, a, is }) {
    await r.set(a, 1);
    await is(r.pexpireat(a, FAR), 1);
    await is(r.exists(a), 0);
  },
  async persist({ r, a, is }) {
    await r.set(a, 1, 'EX', 100);
    await is(r.persist(a), 1);
    await is(r.persist(a), 0);
  },
  async ttl({ r, a, is }) {
    await is(r.ttl(a), -2);
    await r.set(a, 1);
    await is(r.ttl(a), -1);
  },
  async pttl({ r, a, is }) {
    await r.set(a, 1, 'EX', 100);
    await is(r.pttl(a), MILLISECONDS_LEFT);
  },
  async expiretime({ r, a, is }) {
    await r.set(a, 1, 'EXAT', FAR);
    await is(r.expiretime(a), FAR);
    await is(r.expire(a, 100, 'GT'), 0);
  },
  async pexpiretime({ r, a, is }) {
    await r.set(a, 1, 'EXAT', FAR);
    await is(r.pexpiretime(a), FAR * 1000);
  },
  keys: singleServer(async ({ r, a, b, tag, is }) => {
    await r.mset(a, 1, b, 2);
    await is(r.keys(`${tag}*`), unordered(a, b));
  }),
  scan: singleServer(async ({ r, a, b, tag, is }) => {
    await r.set(a, 1);
    await r.sadd(b, 1);
    await is(r.scan(0, 'MATCH', `${tag}*`, 'COUNT', 100_000), { cursor: '0', keys: unordered(a, b) });
    await is(r.scan('0', 'TYPE', 'set', 'COUNT', 100_000, 'MATCH', `${tag}*`), { cursor: '0', keys: [b] });
  }),
  randomkey: singleServer(async ({ r, a, is }) => {
    await r.flushdb();
    await is(r.randomkey(), null);
    await r.set(a, 1);
    await is(r.randomkey(), a);
  }),
  // A cluster allows patterns only in its later versions.
  sort: singleServer(async ({ r, a, tag, is }) => {
    await r.rpush(a, 2, 10, 1);
    await r.mset(`${tag}:w1`, 3, `${tag}:w2`, 2, `${tag}:w10`, 1);
    await r.hset(`${tag}:h2`, 'name', 'two');
    await is(r.sort(a, 'DESC', 'LIMIT', 0, 2), ['10', '2']);
    await is(r.sort(a, 'BY', 'nosort'), ['2', '10', '1']);
    await is(r.sort(a, 'BY', `${tag}:w*`, 'GET', '#', 'GET', `${tag}:h*->name`), [
      '10',
      null,
      '2',
      'two',
      '1',
      null,
    ]);
  }),
  async sortRo({ r, a, is }) {
    await r.rpush(a, 2, 10, 1);
    await is(r.sortRo(a, 'ALPHA'), ['1', '10', '2']);
  },
  async sortStore({ r, a, b, is }) {
    await r.rpush(a, 2, 1);
    await is(r.sortStore(a, 'ASC', 'STORE', b), 2);
    await is(r.lrange(b, 0, -1), ['1', '2']);
  },
  async dump({ r, a, is }) {
    await is(r.dump(a), null);
    await r.set(a, 'x');
    expect(await r.dump(a)).toBeInstanceOf(Buffer);
  },
  async restore({ r, a, b, is }) {
    await r.rpush(a, 'x', 'y');
    await is(r.restore(b, 0, (await r.dump(a)) as Buffer, 'REPLACE'), 'OK');
    await is(r.lrange(b, 0, -1), ['x', 'y']);
  },
  // With no key to move, the server does not dial the address.
  migrate: singleServer(async ({ r, a, b, is }) => {
    await is(r.migrate('127.0.0.1', 0, a, 0, 1000), 'NOKEY');
    await is(r.migrate('127.0.0.1', 0, '', 0, 1000, 'COPY', 'AUTH', 'secret', 'KEYS', [a, b]), 'NOKEY');
  }),
  async objectEncoding({ r, a, is }) {
    await is(r.objectEncoding(a), null);
    await r.set(a, 1);
    await is(r.objectEncoding(a), 'int');
  },
  objectFreq: singleServer(async ({ r, a, is, needs }) => {
    await needs('CONFIG', 'SET', 'maxmemory-policy', 'allkeys-lfu');
    try {
      await r.set(a, 'x');
      await is(r.objectFreq(a), between(1, 10));
    } finally {
      await r.configSet('maxmemory-policy', 'noeviction');
    }
  }),
  async objectIdletime({ r, a, is }) {
    await r.set(a, 'x');
    await is(r.objectIdletime(a), between(0, 40));
  },
  async objectRefcount({ r, a, is }) {
    await r.set(a, 'x');
    await is(r.objectRefcount(a), 1);
  },
} satisfies Cases;
