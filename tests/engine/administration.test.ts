import { describe, expect, onTestFinished, test } from 'vitest';
import { targets, useServer } from '../support/targets';
import { block, open, openEmptied } from './support';

const say = (client, line) => client.call(...line.split(' '));
const refusal = (pattern) => ({ error: expect.stringMatching(pattern) });

describe.each(targets)('on $name', (target) => {
  const server = useServer(target);

  const fresh = (context, protocol) => openEmptied(context, server, protocol);

  async function configure(client, name, value) {
    const [, before] = await client.call('CONFIG', 'GET', name);
    onTestFinished(() => client.call('CONFIG', 'SET', name, before));
    expect(await client.call('CONFIG', 'SET', name, value)).toBe('OK');
  }

  async function signIn(admin, rules) {
    expect(await say(admin, `ACL SETUSER ann reset on >secret ${rules}`)).toBe('OK');
    const ann = await open(server);
    expect(await say(ann, 'AUTH ann secret')).toBe('OK');
    return ann;
  }

  test('an ACL user is held to its commands, keys and channels', async (context) => {
    const admin = await fresh(context);
    const ann = await signIn(admin, '+@all -@dangerous +sort -del ~own:* %R~shared:* &news.*');
    for (const line of ['SET own:a 1', 'GET shared:a', 'COPY shared:a own:b', 'PUBLISH news.a x'])
      expect((await say(ann, line))?.error, line).toBe(undefined);
    for (const line of [
      'DEL own:a',
      'FLUSHALL',
      'GET other',
      'SET shared:a 1',
      'PUBLISH x x',
      'PSUBSCRIBE *',
    ])
      expect(await say(ann, line), line).toEqual(refusal(/^NOPERM/));
    expect(await say(ann, 'SORT own:list GET other*')).toEqual(refusal(/insufficient ACL/));
    expect(await say(admin, 'ACL DRYRUN ann GET other')).toBe(
      "User ann has no permissions to access the 'other' key",
    );
    expect((await say(admin, 'ACL LIST'))[0]).toMatch(
      /^user ann on sanitize-payload #2bb80d\w+ ~own:\* %R~shared:\* resetchannels &news.\* \+@all -@dangerous \+sort -del$/,
    );
    expect(await say(ann, 'ACL WHOAMI')).toBe('ann');
    await say(ann, 'RESET');
    expect(await say(ann, 'ACL WHOAMI')).toBe('default');
  });

  test('a bad rule changes nothing, and a wrong password or a disabled user cannot sign in', async (context) => {
    const admin = await fresh(context);
    const ann = await signIn(admin, '+@all ~*');
    expect(await say(admin, 'ACL SETUSER ann -get +nosuch')).toEqual(refusal(/modifier '\+nosuch'/));
    expect(await say(ann, 'GET k')).toBe(null);
    expect(await say(ann, 'AUTH ann wrong')).toEqual(refusal(/^WRONGPASS/));
    await say(admin, 'ACL SETUSER ann off');
    expect(await say(ann, 'AUTH ann secret')).toEqual(refusal(/^WRONGPASS/));
  });

  test('lost permissions reach queued commands, subscribers and open connections', async (context) => {
    const admin = await fresh(context);
    const subscriber = await signIn(admin, '+@all ~* &*');
    const ann = await signIn(admin, '+@all ~* &*');
    await say(subscriber, 'SUBSCRIBE news');
    await say(ann, 'MULTI');
    await say(ann, 'SET k v');
    await say(admin, 'ACL SETUSER ann -set resetchannels');
    expect(await say(ann, 'EXEC')).toEqual([refusal(/^NOPERM ACLs rules changed/)]);
    await subscriber.closed;
    expect(await say(admin, 'ACL DELUSER ann')).toBe(1);
    await ann.closed;
  });

  test('past maxmemory, writes are refused until something is deleted', async (context) => {
    const client = await fresh(context);
    await configure(client, 'maxmemory', '20mb');
    await say(client, 'SETRANGE big 30000000 x');
    expect(await say(client, 'MEMORY USAGE big')).toBeGreaterThan(30_000_000);
    expect(await say(client, 'SET k v')).toEqual(refusal(/^OOM/));
    await say(client, 'MULTI');
    await say(client, 'SET k v');
    expect(await say(client, 'EXEC')).toEqual(refusal(/^EXECABORT/));
    expect(await say(client, 'DEL big')).toBe(1);
    expect(await say(client, 'SET k v')).toBe('OK');
  });

  test('a tracking client hears once of a change to what it read, and of a flush', async (context) => {
    const writer = await fresh(context);
    const reader = await open(server, 3);
    await say(reader, 'CLIENT TRACKING on');
    await say(reader, 'GET read');
    for (const line of ['SET unread 1', 'SET read 1', 'SET read 2', 'FLUSHALL']) await say(writer, line);
    expect([await reader.read(), await reader.read()]).toEqual([
      ['invalidate', ['read']],
      ['invalidate', null],
    ]);
    expect(await say(reader, 'PING')).toBe('PONG');
  });

  test('a key that no longer fits the tracking table is declared changed', async (context) => {
    await configure(await fresh(context), 'tracking-table-max-keys', 1);
    const reader = await open(server, 3);
    for (const line of ['CLIENT TRACKING on', 'MGET a b']) await say(reader, line);
    expect(await reader.read()).toEqual(['invalidate', [expect.stringMatching(/^[ab]$/)]]);
  });

  test('OPTIN tracks only the read that follows CLIENT CACHING', async (context) => {
    const writer = await fresh(context);
    const reader = await open(server, 3);
    for (const line of ['CLIENT TRACKING on OPTIN', 'GET a', 'CLIENT CACHING yes', 'GET b', 'GET c'])
      await say(reader, line);
    await say(writer, 'MSET a 1 c 1 b 1');
    expect(await reader.read()).toEqual(['invalidate', ['b']]);
  });

  test("BCAST sends a prefix's changes to the redirect, without the client's own under NOLOOP", async (context) => {
    const writer = await fresh(context);
    const [owner, listener] = [await open(server), await open(server)];
    const id = await say(listener, 'CLIENT ID');
    await say(listener, 'SUBSCRIBE __redis__:invalidate');
    await say(owner, `CLIENT TRACKING on REDIRECT ${id} BCAST PREFIX user: NOLOOP`);
    await say(owner, 'SET user:own 1');
    await say(writer, 'MSET other 1 user:1 1 user:2 1');
    expect(await listener.read()).toEqual(['message', '__redis__:invalidate', ['user:1', 'user:2']]);
  });

  test('the slow log abridges long requests and hides passwords', async (context) => {
    const client = await fresh(context);
    await configure(client, 'slowlog-log-slower-than', 0);
    await say(client, 'ACL SETUSER bob >secret');
    await client.call('RPUSH', 'list', 'x'.repeat(130), ...Array(40).fill('y'));
    const [push, setUser] = (await say(client, 'SLOWLOG GET 2')).map((entry) => entry[3]);
    expect([push[2], push[31]]).toEqual([`${'x'.repeat(128)}... (2 more bytes)`, '... (12 more arguments)']);
    expect(setUser).toEqual(['ACL', 'SETUSER', '(redacted)', '(redacted)']);
  });

  test('a blocked command is counted once', async (context) => {
    const client = await fresh(context);
    await say(client, 'CONFIG RESETSTAT');
    await block(await open(server), 'BLPOP list 0');
    await say(client, 'RPUSH list a');
    expect(await say(client, 'INFO commandstats')).toMatch(/cmdstat_blpop:calls=1,usec=\d+,usec_per_call=/);
  });
});
