import { describe, expect, test } from 'vitest';
import { UsageError } from '../errors';
import { type Command, PLAIN } from './command';
import { keysOf } from './key-positions';
import { prepare } from './prepare';
import { rawCommand } from './raw';
import { type Commands, commands } from './table';

type Given = [method: keyof Commands, ...args: unknown[]];

const callOf = ([method, ...args]: Given) => prepare(commands[method] as Command, args, PLAIN);
const sent = (...given: Given) => callOf(given).args.join(' ');
const refusal = (...given: Given) => {
  expect(() => callOf(given)).toThrow(UsageError);
  try {
    callOf(given);
  } catch (error) {
    return (error as Error).message;
  }
};

describe('a collection where Redis takes one value is refused', () => {
  test.for<Given>([
    ['set', 'k', ['v', 'EX', 1]],
    ['set', 'k', 'v', { EX: 1 }],
    ['get', ['k']],
    ['hset', 'k', 'f', ['a', 'b', 'c']],
    ['hset', 'k', 'f', { a: 1 }],
    ['hset', 'k', { f: ['a', 'b', 'c'] }],
    ['hset', 'k', ['f', ['a', 'b', 'c']]],
    ['hset', ['k', 'f', 'v']],
    ['mset', 'k', { a: 1 }],
    ['msetex', 1, 'k', { a: 1 }],
    ['hsetex', 'k', 'FIELDS', 1, 'f', ['a']],
    ['xadd', 'k', '*', 'f', { a: 1 }],
    ['xadd', 'k', '*', 'f', ['a', 'b', 'c']],
    ['xadd', 'k', { a: 1 }],
    ['xadd', 'k', 'MAXLEN', '~', 5, { a: 1 }],
    ['zadd', 'k', 1, ['a', 2, 'b']],
    ['sadd', 'k', 'a', ['b']],
    ['sadd', 'k', ['a'], 'b'],
    ['sadd', 'k', [['a']]],
    ['rpush', 'k', { a: 1 }],
    ['eval', 'return 1', [], 'a', ['b']],
    ['publish', 'channel', ['a']],
  ])('%s %j %j %j', (given) => {
    expect(refusal(...given)).toMatch(/but it is an (array|object)/);
  });
});

describe('an empty collection is refused where the next argument would take its place', () => {
  test.for<Given>([
    ['del', []],
    ['blpop', [], 5],
    ['hset', 'k', {}],
    ['zadd', 'k', 'NX', 'CH', new Map()],
    ['xadd', 'k', 'MAXLEN', 5, '*', {}],
    ['msetex', {}, 'EX', 1],
    ['lmpop', [], 'LEFT'],
    ['zunion', ['a'], 'WEIGHTS', [], 'AGGREGATE', 'MIN'],
    ['hexpire', 'k', 1, 'FIELDS', []],
    ['xread', 'STREAMS', [], []],
    ['xread', 'STREAMS', {}],
    ['xclaim', 'k', 'g', 'c', 0, [], 'FORCE'],
  ])('%s %j %j %j', (given) => {
    expect(refusal(...given)).toMatch(/is empty/);
  });

  test('and is fine where Redis takes none', () => {
    expect(sent('eval', 'lua', [], ['a'])).toBe('lua 0 a');
    expect(sent('pfadd', 'k', [])).toBe('k');
  });
});

test('a bad value is named by its place in the call as it was written', () => {
  expect(refusal('set', 'k', undefined)).toMatch(/^Argument 2 of SET /);
  expect(refusal('setGet', 'k', 'v', 'EX', null)).toMatch(/^In SET, argument 4 /);
  expect(refusal('xgroupCreate', 'k', undefined, '$')).toMatch(/^Argument 2 of XGROUP CREATE /);
  expect(refusal('sadd', 'k', ['a', 'b', Number.NaN])).toMatch(/^In SADD, item 3 of argument 2 .* NaN/);
  expect(refusal('sadd', 'k', new Array(2))).toMatch(/^In SADD, item 1 of argument 2 /);
  expect(refusal('hset', 'k', { a: 1, age: undefined })).toMatch(/the value of "age" in argument 2 /);
  expect(refusal('hset', 'k', new Map([[null, 1]]))).toMatch(/a name in argument 2 /);
  expect(refusal('zadd', 'k', [{ member: 'a', score: null }])).toMatch(/"score" in item 1 of argument 2 /);
  expect(refusal('blpop', ['a', 'b', 'c'], undefined)).toMatch(/^In BLPOP, argument 2 /);
});

test('counts and groups that do not add up are refused', () => {
  expect(refusal('zunion', 3, ['a', 'b'])).toMatch(/must be 2/);
  expect(refusal('zunionWithScores', 2, 'a')).toMatch(/counts more items/);
  expect(refusal('eval', 'lua', 1, ['key', 'arg'])).toMatch(/must be 2/);
  expect(refusal('msetex', ['a', 1, 'b'], 'NX')).toMatch(/whole groups/);
  expect(refusal('hset', 'k', [['a', 1, 2], ['b']])).toMatch(/whole groups/);
  expect(refusal('xread', 'STREAMS', ['a', 'b', 'c'], ['0'])).toMatch(/as many ids/);
  expect(refusal('blpop', ['a', '5'])).toMatch(/one timeout/);
});

test('an option that a method adds never stands in for a missing argument', () => {
  expect(refusal('setGet', 'k')).toMatch(/at least 2 arguments/);
});

test('a lone { member, score } is not stored as the members "member" and "score"', () => {
  expect(refusal('zadd', 'k', { member: '42', score: 1 })).toMatch(/in an array/);
  expect(refusal('zadd', 'k', { value: 42, score: 1 })).toMatch(/in an array/);
});

test('keys and names that spell an option are still keys and names', () => {
  expect(sent('hexpire', 'FIELDS', 5, 'FIELDS', ['FIELDS'])).toBe('FIELDS 5 FIELDS 1 FIELDS');
  expect(sent('xackdel', 'IDS', 'IDS', 'IDS', ['1'])).toBe('IDS IDS IDS 1 1');
  expect(sent('zunion', ['WEIGHTS'], 'weights', [2])).toBe('1 WEIGHTS weights 2');
  expect(sent('xadd', 'MAXLEN', 'IDMP', '~', 'LIMIT', '*', { a: 1 })).toBe('MAXLEN IDMP ~ LIMIT * a 1');
  expect(keysOf(callOf(['migrate', 'host', 1, '', 0, 5, 'AUTH', 'keys', 'KEYS', ['a']]))).toEqual(['a']);
});

test("the caller's collections are left as they were", () => {
  const keys = Object.freeze(['a', 'b']);
  expect(prepare(commands.del as Command, [keys], { ...PLAIN, keyPrefix: 'p:' }).args).toEqual([
    'p:a',
    'p:b',
  ]);
  expect(sent('zdiffWithScores', keys)).toBe('2 a b WITHSCORES');
  expect(sent('hset', 'k', Object.freeze(['f', 1]))).toBe('k f 1');
});

describe('300,000 items are flattened and their keys found', () => {
  const count = 300_000;
  const items = Array.from({ length: count }, (_, i) => `k${i}`);
  const pairs = new Map(items.map((item) => [item, 1]));

  test.for<[string, Given, args: number, keys: number]>([
    ['del', ['del', items], count, count],
    ['mset', ['mset', pairs], 2 * count, count],
    ['zadd', ['zadd', 'k', pairs], 2 * count + 1, 1],
    ['blpop', ['blpop', items, 0], count + 1, count],
    ['zunionstore', ['zunionstore', 'k', items, 'WEIGHTS', items], 2 * count + 3, count + 1],
    ['eval', ['eval', 'lua', items, items], 2 * count + 2, count],
    ['xread', ['xread', 'STREAMS', pairs], 2 * count + 1, count],
  ])('%s', ([, given, args, keys]) => {
    const call = callOf(given);
    expect([call.args.length, keysOf(call)?.length]).toEqual([args, keys]);
  });
});

test('call() spreads arrays, and refuses their holes', () => {
  const mset = rawCommand('mset');
  expect(prepare(mset, ['a', [1, 'b'], 2], PLAIN).args).toEqual(['a', '1', 'b', '2']);
  expect(() => prepare(mset, ['a', new Array(1), 'b', 2], PLAIN)).toThrow(/item 1 of argument 2/);
});
