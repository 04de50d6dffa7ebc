import { inspect } from 'node:util';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { createClient } from './create';
import { parseUrl } from './url';

test.each([
  ['redis://db.example:7000/2', { host: 'db.example', port: 7000, db: 2 }],
  ['db.example:7000', { host: 'db.example', port: 7000 }],
  ['redis:6379', { host: 'redis', port: 6379 }],
  [':7000', { host: 'localhost', port: 7000 }],
  ['redis://[::1]:7000', { host: '::1', port: 7000 }],
  ['[::1]', { host: '::1' }],
  ['REDISS://db.example/\r\n', { host: 'db.example', tls: true }],
  [' "valkey://db.example/3/" ', { host: 'db.example', db: 3 }],
  ['valkeys://db.example', { host: 'db.example', tls: true }],
  [
    'redis://tom:a/b+c=@d#e?f:g@db.example',
    { host: 'db.example', username: 'tom', password: 'a/b+c=@d#e?f:g' },
  ],
  ['redis://:a%2Fb%40@db.example', { host: 'db.example', password: 'a/b@' }],
  ['redis://:100%@db.example', { host: 'db.example', password: '100%' }],
  ['redis://secret@db.example', { host: 'db.example', password: 'secret' }],
  [
    'redis://db.example?password=a+b&db=4&family=6',
    { host: 'db.example', password: 'a+b', db: 4, family: 6 },
  ],
  ['/run/redis@1.sock', { path: '/run/redis@1.sock' }],
  ['unix://:secret@/run/redis.sock?db=1', { path: '/run/redis.sock', password: 'secret', db: 1 }],
  [
    'redis://db.example?SSL=True&user=tom&database=2',
    { host: 'db.example', tls: true, username: 'tom', db: 2 },
  ],
  ['rediss://db.example/0?ssl_cert_reqs=CERT_REQUIRED', { host: 'db.example', tls: true, db: 0 }],
  ['tls://db.example:6380', { host: 'db.example', port: 6380, tls: true }],
  [
    'db.example:6380,password=a/b+c@%41=,ssl=True,abortConnect=False',
    { host: 'db.example', port: 6380, password: 'a/b+c@%41=', tls: true },
  ],
  [
    ' db.example , SSL = true, User=tom, defaultDatabase=3, protocol=resp2,\r\n',
    { host: 'db.example', port: 6380, tls: true, username: 'tom', db: 3, protocol: 2 },
  ],
  ['password=x://y,[::1]:7000,ssl=False', { host: '::1', port: 7000, password: 'x://y', tls: false }],
  ['db.example,connectTimeout=900', { host: 'db.example', connectTimeout: 900 }],
  ['redis://:a,password=b@db.example', { host: 'db.example', password: 'a,password=b' }],
  ['tom:a,b=c@db.example', { host: 'db.example', username: 'tom', password: 'a,b=c' }],
])('reads %j', (url, expected) => {
  expect(parseUrl(url)).toEqual(expected);
});

test('any encoded username and password come back as they were', () => {
  const text = fc.string({ unit: 'grapheme', minLength: 1 });
  fc.assert(
    fc.property(text, text, (username, password) => {
      const url = `redis://${encodeURIComponent(username)}:${encodeURIComponent(password)}@db.example`;
      expect(parseUrl(url)).toEqual({ host: 'db.example', username, password });
    }),
    { seed: 1 },
  );
});

function refusalOf(create: () => unknown): string {
  try {
    create();
  } catch (error) {
    return inspect(error);
  }
  return 'accepted';
}

test.each([
  ['', /is empty/],
  ['6379', /only a number/],
  ['ftp://:sesame@db.example', /scheme other than/],
  ['https://:sesame@db.example', /HTTP API/],
  ['redis-sentinel://:sesame@db.example', /sentinel option/],
  ['REDIS_URL=redis://:sesame@db.example', /variable's name/],
  ['export REDIS_URL="redis://:sesame@db.example"', /variable's name/],
  ['redis-cli -u redis://:sesame@db.example', /redis-cli command/],
  ['redis-cli -h db.example -a sesame', /redis-cli command/],
  ['a.example:6379,b.example:6379,password=sesame', /several hosts/],
  ['db.example,serviceName=main,password=sesame', /sentinel option/],
  ['db.example,password=open,sesame=1', /parameter other than/],
  ['db.example,password=sesame,ssl=maybe', /neither true nor false/],
  ['password=sesame,ssl=True', /names no host/],
  ['rediss://db.example:6380,password=sesame', /mixes a URL with a connection string/],
  ['rediss://:sesame@db.example?ssl=false', /turns TLS off/],
  ['rediss://:sesame@db.example?ssl_cert_reqs=none', /tls: \{ ca \}/],
  ['redis://:sesame@::1:6379', /IPv6/],
  ['redis://:sesame@a.example,b.example', /several hosts/],
  ['redis://tom:sesame', /host and port/],
  ['redis://:sesame@db.example:70000', /host and port/],
  ['redis://:sesame@db.example/cache', /database that is not a number/],
  ['redis://db.example?password=sesame@x', /ambiguous/],
  ['redis://db.example?name=sesame@x', /ambiguous/],
  ['redis://db.example?sesame=1', /parameter other than/],
  ['unix://', /no socket file/],
])('refuses %j, naming the problem and not the password', (url, problem) => {
  const refusal = refusalOf(() => createClient(url));
  expect(refusal).toMatch(problem);
  expect(refusal).not.toContain('sesame');
});

test.each([
  [{ host: 'redis://:sesame@db.example' }, /"host".*URL/],
  [{ host: 'db.example:6379' }, /"host".*URL/],
  [{ port: '6379' }, /"port".*whole number/],
  [{ pasword: 'sesame' }, /no option "pasword"/],
  [{ commandTimeout: 5 }, /Use timeout/],
  [{ timeout: Number.NaN }, /"timeout".*milliseconds/],
  [{ url: 'rediss://:sesame@db.example', tls: false }, /asks for TLS/],
])('refuses the options %j, naming the problem and not the password', (options, problem) => {
  const refusal = refusalOf(() => createClient(options as never));
  expect(refusal).toMatch(problem);
  expect(refusal).not.toContain('sesame');
});
