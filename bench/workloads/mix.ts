import { cycle, expectEqual, type Workload } from './workload';

type Step = [expected: string, method: string, ...args: (string | number)[]];

/** Many commands through one client, so that no call site in it sees only one of them. */
export const mixWorkload: Workload = {
  id: 'mix',
  title: 'Mix of 30 commands, 1,000 callers',
  target: 2,
  callers: 1000,
  async prepare({ driver, key }) {
    const [text, zero, hash, list, set, sorted, stream, none] = ['t', '0', 'h', 'l', 's', 'z', 'x', 'n'].map(
      key,
    ) as [string, string, string, string, string, string, string, string];
    await driver.raw('MSET', text, 'hello world', zero, '0');
    await driver.raw('HSET', hash, 'name', 'Ada', 'visits', '7');
    await driver.raw('RPUSH', list, 'a', 'b', 'c');
    await driver.raw('SADD', set, 'red', 'green');
    await driver.raw('ZADD', sorted, '1.5', 'low', '9', 'high');
    await driver.raw('XADD', stream, '*', 'a', '1');
    const steps: Step[] = [
      ['hello world', 'get', text],
      ['OK', 'set', key('scratch'), 'some value'],
      ['0', 'incrby', zero, 0],
      ['0', 'decrby', zero, 0],
      ['11', 'append', text, ''],
      ['11', 'strlen', text],
      ['hello', 'getrange', text, 0, 4],
      ['1', 'getbit', text, 1],
      ['null', 'getdel', none],
      ['-1', 'ttl', text],
      ['-1', 'pttl', hash],
      ['list', 'type', list],
      ['Ada', 'hget', hash, 'name'],
      ['7', 'hincrby', hash, 'visits', 0],
      ['2', 'hlen', hash],
      ['name,visits', 'hkeys', hash],
      ['Ada,7', 'hvals', hash],
      ['3', 'hstrlen', hash, 'name'],
      ['3', 'llen', list],
      ['b', 'lindex', list, 1],
      ['a,b,c', 'lrange', list, 0, -1],
      ['OK', 'lset', list, 0, 'a'],
      ['null', 'lpop', none],
      ['2', 'scard', set],
      ['null', 'spop', none],
      ['1.5', 'zscore', sorted, 'low'],
      ['2', 'zcard', sorted],
      ['1', 'zrank', sorted, 'high'],
      ['1', 'xlen', stream],
      ['ping', 'echo', 'ping'],
    ];
    const calls = steps.map(([expected, name, ...args]) => ({ expected, method: driver.method(name), args }));
    return {
      call(index) {
        const { method, args } = cycle(calls, index);
        return method(...args);
      },
      check: (reply, index) => expectEqual(String(reply), cycle(calls, index).expected),
    };
  },
};
