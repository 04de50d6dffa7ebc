import { createClient } from '@pipewatch/client';

const r = createClient();
declare const names: readonly string[];
declare const maybe: 'NX' | undefined;

r.set('k', 'v', 'EX', 60, 'NX');
r.set('k', Buffer.from('v'), 'NX', 'PX', 60n);
r.del(...names);
r.del(names);
r.hset('k', { name: 'Ann', age: 30 });
r.zadd('k', 'XX', 'GT', 'CH', [{ member: 'a', score: 1 }]);
r.xadd('k', 'NOMKSTREAM', 'MAXLEN', '~', 1000, '*', { n: 1 });
r.xreadgroup('GROUP', 'g', 'c', 'BLOCK', 0, 'COUNT', 1, 'STREAMS', { k: '>' });

// @ts-expect-error a misspelt option
r.set('k', 'v', 'EXX', 60);
// @ts-expect-error an option without its value
r.set('k', 'v', 'EX');
// @ts-expect-error options that exclude each other
r.set('k', 'v', 'NX', 'XX');
// @ts-expect-error two expiries
r.set('k', 'v', 'EX', 60, 'KEEPTTL');
// @ts-expect-error options as an object
r.set('k', 'v', { EX: 60 });
// @ts-expect-error a time that is no number
r.expire('k', 'soon');
// @ts-expect-error an option that may be undefined
r.expire('k', 60, maybe);
// @ts-expect-error no value
r.set('k', undefined);
// @ts-expect-error an object as a value
r.hset('k', { address: { city: 'Oslo' } });
// @ts-expect-error an array as one value
r.hset('k', 'f', ['a', 'b']);
// @ts-expect-error an object as one value
r.xadd('k', '*', 'f', { a: 1 });
// @ts-expect-error no id
r.xadd('k', { a: 1 });
// @ts-expect-error a misspelt option
r.xadd('k', 'MAXLENGTH', 5, '*', { a: 1 });
// @ts-expect-error member before score
r.zadd('k', 'ann', 1);
// @ts-expect-error NX excludes GT
r.zadd('k', 'NX', 'GT', 1, 'ann');
// @ts-expect-error LIMIT needs BYSCORE or BYLEX
r.zrange('k', 0, 9, 'LIMIT', 0, 1);
// @ts-expect-error no timeout
r.blpop(['a', 'b']);
// @ts-expect-error no such end
r.lmpop(['a'], 'MIDDLE');
// @ts-expect-error no STREAMS
r.xread('COUNT', 1, 'k', '0');
// @ts-expect-error no such unit
r.geodist('k', 'a', 'b', 'yd');
// @ts-expect-error a misspelt option
r.sort('k', 'DESCENDING');
// @ts-expect-error a misspelt filter
r.scanIterator({ pattern: '*' });

// Options that change the reply's shape belong to other methods.
// @ts-expect-error setGet
r.set('k', 'v', 'GET');
// @ts-expect-error zrangeWithScores
r.zrange('k', 0, -1, 'WITHSCORES');
// @ts-expect-error zunionWithScores
r.zunion(['a', 'b'], 'WITHSCORES');
// @ts-expect-error zaddIncr
r.zadd('k', 'INCR', 1, 'ann');
// @ts-expect-error lpopCount
r.lpop('k', 2);
// @ts-expect-error sortStore
r.sort('k', 'STORE', 'out');
// @ts-expect-error xclaimJustId
r.xclaim('k', 'g', 'c', 0, ['1-0'], 'JUSTID');
