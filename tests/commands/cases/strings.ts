import { expect } from 'vitest';
import type { Cases } from '../run-case';
import { MILLISECONDS_LEFT, SECONDS_LEFT } from './matchers';

export const strings = {
  async get({ r, a, is }) {
    await is(r.get(a), null);
    await r.set(a, 'é');
    await is(r.get(a), 'é');
  },
  async mget({ r, a, b, is }) {
    await r.set(a, 1);
    await is(r.mget(a, b), ['1', null]);
    await is(r.mget([b, a]), [null, '1']);
  },
  async getdel({ r, a, is }) {
    await r.set(a, 'x');
    await is(r.getdel(a), 'x');
    await is(r.getdel(a), null);
  },
  async getex({ r, a, is }) {
    await r.set(a, 'x');
    await is(r.getex(a, 'EX', 100), 'x');
    await is(r.ttl(a), SECONDS_LEFT);
  },
  async getrange({ r, a, is }) {
    await r.set(a, 'hello');
    await is(r.getrange(a, 1, -2), 'ell');
  },
  async substr({ r, a, is }) {
    await r.set(a, 'hello');
    await is(r.substr(a, 0, 1), 'he');
  },
  async strlen({ r, a, is }) {
    await r.set(a, 'é');
    await is(r.strlen(a), 2);
  },
  async digest({ r, a, is }) {
    await is(r.digest(a), null);
    await r.set(a, 'x');
    await is(r.digest(a), expect.stringMatching(/^[0-9a-f]{16}$/));
    await is(r.set(a, 'y', 'IFDEQ', (await r.digest(a)) as string), 'OK');
  },
  async set({ r, a, is }) {
    await is(r.set(a, 'x', 'XX'), null);
    await is(r.set(a, 'x', 'EX', 100, 'NX'), 'OK');
    await is(r.set(a, 'y', 'XX', 'KEEPTTL'), 'OK');
    await is(r.ttl(a), SECONDS_LEFT);
  },
  async setGet({ r, a, is }) {
    await is(r.setGet(a, 'x'), null);
    await is(r.setGet(a, 'y', 'EX', 100), 'x');
  },
  async getset({ r, a, is }) {
    await is(r.getset(a, 'x'), null);
    await is(r.getset(a, 'y'), 'x');
  },
  async setnx({ r, a, is }) {
    await is(r.setnx(a, 'x'), 1);
    await is(r.setnx(a, 'y'), 0);
  },
  async setex({ r, a, is }) {
    await is(r.setex(a, 100, 'x'), 'OK');
    await is(r.ttl(a), SECONDS_LEFT);
  },
  async psetex({ r, a, is }) {
    await is(r.psetex(a, 100_000, 'x'), 'OK');
    await is(r.pttl(a), MILLISECONDS_LEFT);
  },
  async mset({ r, a, b, c, is }) {
    await is(r.mset(a, 0, b, 0), 'OK');
    await is(r.mset({ [a]: 1 }), 'OK');
    await is(r.mset(new Map([[b, 2]])), 'OK');
    await is(r.mset([[c, 3]]), 'OK');
    await is(r.mget(a, b, c), ['1', '2', '3']);
  },
  async msetnx({ r, a, b, c, is }) {
    await is(r.msetnx({ [a]: 1, [b]: 2 }), 1);
    await is(r.msetnx([b, 3, c, 4]), 0);
  },
  async msetex({ r, a, b, c, is }) {
    await is(r.msetex({ [a]: 1, [b]: 2 }, 'NX', 'EX', 100), 1);
    await is(r.msetex(2, b, 3, c, 4, 'NX'), 0);
    await is(r.msetex(1, [b, 5], 'KEEPTTL'), 1);
    await is(r.mget(a, b, c), ['1', '5', null]);
    await is(r.ttl(b), SECONDS_LEFT);
  },
  async append({ r, a, is }) {
    await is(r.append(a, 'ab'), 2);
    await is(r.append(a, 'c'), 3);
  },
  async setrange({ r, a, is }) {
    await is(r.setrange(a, 1, 'x'), 2);
    await is(r.get(a), '\0x');
  },
  async delex({ r, a, is }) {
    await r.set(a, 'x');
    await is(r.delex(a, 'IFEQ', 'y'), 0);
    await is(r.delex(a, 'IFEQ', 'x'), 1);
  },
  incr: ({ r, a, is }) => is(r.incr(a), 1),
  incrby: ({ r, a, is }) => is(r.incrby(a, 5n), 5),
  decr: ({ r, a, is }) => is(r.decr(a), -1),
  decrby: ({ r, a, is }) => is(r.decrby(a, '5'), -5),
  incrbyfloat: ({ r, a, is }) => is(r.incrbyfloat(a, 1.5), '1.5'),
  async increx({ r, a, is }) {
    await is(r.increx(a), { value: 1, increment: 1 });
    await is(r.increx(a, 'BYINT', 5, 'SATURATE', 'UBOUND', 3, 'EX', 100, 'ENX'), { value: 3, increment: 2 });
  },
  increxByFloat: ({ r, a, is }) =>
    is(r.increxByFloat(a, 1.5, 'LBOUND', 0), { value: '1.5', increment: '1.5' }),
  async lcs({ r, a, b, is }) {
    await r.mset(a, 'abcxd', b, 'zabcd');
    await is(r.lcs(a, b), 'abcd');
  },
  async lcsLen({ r, a, b, is }) {
    await r.mset(a, 'abcxd', b, 'zabcd');
    await is(r.lcsLen(a, b), 4);
  },
  async lcsIdx({ r, a, b, is }) {
    await r.mset(a, 'abcxd', b, 'zabcd');
    const run = { first: { start: 0, end: 2 }, second: { start: 1, end: 3 } };
    await is(r.lcsIdx(a, b, 'MINMATCHLEN', 2), { matches: [run], len: 4 });
    await is(r.lcsIdx(a, b, 'MINMATCHLEN', 2, 'WITHMATCHLEN'), { matches: [{ ...run, length: 3 }], len: 4 });
  },

  async getbit({ r, a, is }) {
    await r.set(a, '@');
    await is(r.getbit(a, 1), 1);
  },
  async setbit({ r, a, is }) {
    await is(r.setbit(a, 1, 1), 0);
    await is(r.get(a), '@');
  },
  async bitcount({ r, a, is }) {
    await r.set(a, 'a@');
    await is(r.bitcount(a), 4);
    await is(r.bitcount(a, 1, -1), 1);
  },
  async bitpos({ r, a, is }) {
    await r.set(a, 'a@');
    await is(r.bitpos(a, 1, 1), 9);
  },
  async bitop({ r, a, b, c, is }) {
    await r.mset(a, 'a', b, 'b');
    await is(r.bitop('OR', c, [a, b]), 1);
    await is(r.get(c), 'c');
  },
  bitfield: ({ r, a, is }) =>
    is(r.bitfield(a, 'SET', 'u8', '#0', 250, 'OVERFLOW', 'FAIL', 'INCRBY', 'u8', 0, 9, 'GET', 'i8', 0), [
      0,
      null,
      -6,
    ]),
  async bitfieldRo({ r, a, is }) {
    await r.set(a, 'a');
    await is(r.bitfieldRo(a, ['GET', 'u8', 0]), [97]);
  },

  async pfadd({ r, a, is }) {
    await is(r.pfadd(a, ['x', 'y']), 1);
    await is(r.pfadd(a, 'x'), 0);
    await is(r.pfadd(a, []), 0);
  },
  async pfcount({ r, a, b, is }) {
    await r.pfadd(a, 'x', 'y');
    await r.pfadd(b, 'y', 'z');
    await is(r.pfcount([a, b]), 3);
  },
  async pfmerge({ r, a, b, is }) {
    await r.pfadd(a, 'x', 'y');
    await is(r.pfmerge(b, [a]), 'OK');
    await is(r.pfcount(b), 2);
  },
} satisfies Cases;
