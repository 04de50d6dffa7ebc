import { createHash } from 'node:crypto';
import type { Client } from '@pipewatch/client';
import { expect, vi } from 'vitest';
import { after, type Cases, type Context, singleServer } from '../run-case';

const READ = "return {redis.call('GET', KEYS[1]), #KEYS, unpack(ARGV)}";
const SHA = createHash('sha1').update(READ).digest('hex');
/** Bounded, so that a kill that fails does not leave the server spinning. */
const SPIN = "local stop = redis.call('TIME')[1] + 10 while redis.call('TIME')[1] + 0 < stop do end";
const LIBRARY = `#!lua name=cases
redis.register_function{function_name='peek', flags={'no-writes'}, callback=function(KEYS, ARGV) ${READ} end}`;
const SPINNER = `#!lua name=spinner
redis.register_function('spin', function() ${SPIN} end)`;

const stored = after(({ r, a }) => r.set(a, 'x'));
const cached = after(({ r, a }) => Promise.all([r.set(a, 'x'), r.eval(READ, [a])]));
const loaded = after(({ r, a }) => Promise.all([r.set(a, 'x'), r.functionLoad('REPLACE', LIBRARY)]));

async function kills(
  { r, is, connect }: Context,
  spin: (other: Client) => Promise<unknown>,
  kill: () => Promise<unknown>,
) {
  await expect(kill()).rejects.toMatchObject({ code: 'NOTBUSY' });
  await r.configSet('lua-time-limit', 5);
  const outcome = spin(connect()).catch((error) => error.message);
  await vi.waitFor(() => is(kill(), 'OK'), { timeout: 9000, interval: 5 });
  expect(await outcome).toMatch(/killed/i);
  await r.configSet('lua-time-limit', 5000);
}

export const scripting = {
  eval: stored(async ({ r, a, b, is }) => {
    await is(r.eval(READ, 2, a, b, 'p'), ['x', 2, 'p']);
    await is(r.eval(READ, [a, b], ['p', 'q']), ['x', 2, 'p', 'q']);
    await is(r.eval(READ, 1, [a], 'p'), ['x', 1, 'p']);
    await is(r.eval('return {#KEYS, #ARGV}', [], ['p']), [0, 1]);
    await is(r.eval('return 7'), 7);
  }),
  evalRo: stored(({ r, a, is }) => is(r.evalRo(READ, [a]), ['x', 1])),
  evalsha: cached(({ r, a, is }) => is(r.evalsha(SHA, [a], []), ['x', 1])),
  evalshaRo: cached(({ r, a, is }) => is(r.evalshaRo(SHA, 1, a), ['x', 1])),
  scriptLoad: ({ r, is }) => is(r.scriptLoad(READ), SHA),
  scriptExists: singleServer(cached(({ r, is }) => is(r.scriptExists([SHA, '0'.repeat(40)]), [1, 0]))),
  scriptFlush: singleServer(
    cached(async ({ r, is }) => {
      await is(r.scriptFlush('SYNC'), 'OK');
      await is(r.scriptExists(SHA), [0]);
    }),
  ),
  scriptKill: singleServer(async (context) => {
    await context.needs('CONFIG', 'SET', 'lua-time-limit', 5000);
    await kills(
      context,
      (other) => other.eval(SPIN),
      () => context.r.scriptKill(),
    );
  }),
  fcall: singleServer(loaded(({ r, a, is }) => is(r.fcall('peek', [a], ['p']), ['x', 1, 'p']))),
  fcallRo: singleServer(loaded(({ r, a, is }) => is(r.fcallRo('peek', 1, a), ['x', 1]))),
  functionLoad: ({ r, is }) => is(r.functionLoad('REPLACE', LIBRARY), 'cases'),
  functionList: singleServer(
    loaded(({ r, is }) => {
      const functions = [{ name: 'peek', description: null, flags: ['no-writes'] }];
      return is(r.functionList('LIBRARYNAME', 'cases', 'WITHCODE'), [
        { libraryName: 'cases', engine: 'LUA', functions, libraryCode: LIBRARY },
      ]);
    }),
  ),
  functionDelete: singleServer(loaded(({ r, is }) => is(r.functionDelete('cases'), 'OK'))),
  functionFlush: singleServer(
    loaded(async ({ r, is }) => {
      await is(r.functionFlush(), 'OK');
      await is(r.functionList(), []);
    }),
  ),
  functionDump: singleServer(
    loaded(async ({ r, is }) => {
      expect(await r.functionDump()).toBeInstanceOf(Buffer);
      await is(
        r.functionDump(),
        expect.toSatisfy((dump: Buffer | string) => dump.includes('cases')),
      );
    }),
  ),
  functionRestore: singleServer(
    loaded(async ({ r, a, is }) => {
      const dump = await r.functionDump();
      await r.functionFlush();
      await is(r.functionRestore(dump, 'APPEND'), 'OK');
      await is(r.fcall('peek', [a]), ['x', 1]);
    }),
  ),
  functionKill: singleServer(async (context) => {
    await context.r.functionLoad('REPLACE', SPINNER);
    await kills(
      context,
      (other) => other.fcall('spin'),
      () => context.r.functionKill(),
    );
  }),
} satisfies Cases;
