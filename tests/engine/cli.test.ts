import { readFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { describe, expect, test } from 'vitest';
import { parseFlags } from '../../packages/engine/src/server/flags';
import { block, freshFolder, open, run, spawnEngine, start } from './support';

const parse = (line, env = {}) => parseFlags(line.split(' ').filter(Boolean), env);

describe('flags', () => {
  test.each([
    ['', { port: 6379 }],
    ['--port=7000', { port: 7000 }],
    ['-p7000', { port: 7000 }],
    ['-- --PORT 7000', { port: 7000 }],
    ['--bind [::1] --requirepass=--Secret', { port: 6379, host: '::1', password: '--Secret' }],
    ['-a Secret --host localhost', { port: 6379, host: 'localhost', password: 'Secret' }],
    [
      '--dir=~/data --appendonly YES --appendfsync EverySec',
      { port: 6379, dir: `${homedir()}/data`, appendfsync: 'everysec' },
    ],
    [
      '--save 60 1 300 10 --MaxMemory 64mb --slowlog-log-slower-than -1 --redis-version 7.2',
      {
        port: 6379,
        redisVersion: '7.2',
        config: { save: '60 1 300 10', maxmemory: '64mb', 'slowlog-log-slower-than': '-1' },
      },
    ],
    ['--cluster --shards 5', { port: 6379, cluster: { shards: 5 } }],
    ['--sentinel --replicas 2', { port: 26_379, sentinel: { replicas: 2 } }],
    ['--nonsense --help', 'help'],
    ['-v', 'version'],
  ])('%j is understood', (line, expected) => {
    expect(parse(line)).toEqual(expected);
  });

  test('the password comes from the environment unless a flag gives it', () => {
    const env = { PIPEWATCH_ENGINE_PASSWORD: 'one' };
    expect([parse('', env).password, parse('--password two', env).password]).toEqual(['one', 'two']);
  });

  test.each([
    ['--port abc', /--port takes a number, not "abc"/],
    ['--port', /--port.*missing/],
    ['--prot 1', /--prot is not an option/],
    ['--host localhost:7000', /--host takes one name/],
    ['--appendonly yes', /--dir/],
    ['--password my secret', /Argument 3 belongs to no option/],
    ['--password my --secret', /Argument 3 is not an option/],
    ['--password -secret', /--password=-XYZ/],
    ['--passwordsecret', /Argument 1 is not an option/],
    ['--pasword=secret', /--pasword is not an option/],
    ['/etc/redis/redis.conf --port 1', /no config file, such as \/etc\/redis\/redis.conf/],
    ['--password my secret.conf', /Argument 3/],
    ['--replicas 2', /needs --cluster or --sentinel/],
    ['--cluster --dir data', /--cluster does not go with --dir/],
    ['--sentinel --sentinel-password my --secret', /Argument 4/],
    ['-p secret', /-p takes a port number/],
    ['--host redis://:secret@localhost', /--host takes one name/],
    ['redis://:secret@localhost', /Argument 1/],
  ])('%j is refused, with no password quoted', (line, message) => {
    expect(() => parse(line)).toThrow(message);
    expect(() => parse(line)).not.toThrow(/secret/);
  });
});

describe('pipewatch-engine', () => {
  test.each(['SIGINT', 'SIGTERM', 'SHUTDOWN'])('exits cleanly on %s, with its data kept', async (way) => {
    const dir = freshFolder();
    const engine = spawnEngine(['--port', '0', '--dir', dir, '--appendfsync', 'no', '--password', 'secret']);
    const { url } = await engine.ready();
    const [client, blocked] = [await open({ url }), await open({ url })];
    expect(await run(client, 'AUTH secret', 'SET k v EX 1000')).toEqual(['OK', 'OK']);
    await run(blocked, 'AUTH secret');
    await block(blocked, 'BLPOP list 1000');
    if (process.platform === 'linux')
      expect(readFileSync(`/proc/${engine.pid}/cmdline`, 'utf8')).not.toContain('secret');

    if (way === 'SHUTDOWN') client.send(way);
    else void engine.kill(way);
    const stdout = `Ready to accept connections at ${url}\n`;
    expect(await engine.exited).toEqual({ code: 0, signal: null, stdout, stderr: '' });
    expect(await run((await start({ dir })).client, 'GET k')).toEqual(['v']);
  });

  test("takes redis-server's flags for settings", async () => {
    const flags = '--port 0 --maxmemory 64mb --notify-keyspace-events Ex --daemonize no --save'.split(' ');
    const client = await open(await spawnEngine([...flags, '']).ready());
    expect(await run(client, 'CONFIG GET maxmemory notify-keyspace-events save')).toEqual([
      ['maxmemory', '67108864', 'notify-keyspace-events', 'xE', 'save', ''],
    ]);
  });

  test('--help lists the options', async () => {
    const { code, stdout } = await spawnEngine(['--help']).exited;
    expect([code, stdout]).toEqual([
      0,
      expect.stringMatching(/--port.*--host.*--password.*--dir.*--appendfsync/s),
    ]);
  });

  test('a bad flag and a taken port each end with one clear message', async () => {
    const { engine } = await start();
    expect(await spawnEngine(['--prot']).exited).toMatchObject({
      code: 1,
      stderr: 'pipewatch-engine: --prot is not an option.\nRun pipewatch-engine --help for the options.\n',
    });
    expect(await spawnEngine(['-p', String(engine.port)]).exited).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^pipewatch-engine: .*address already in use .*\n$/),
    });
  });
});
