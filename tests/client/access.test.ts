import { randomUUID } from 'node:crypto';
import { inspect } from 'node:util';
import type { Client } from '@pipewatch/client';
import { describe, expect } from 'vitest';
import { failureOf, freshKeys, gate, never } from '../support/clients';
import { nextEvent, test } from '../support/fault-fixtures';
import { hasRedis, hasRedisBinary } from '../support/targets';

const password = 'hunter2-sesame';
const everythingIn = (value: unknown): string =>
  inspect(value, { depth: null, showHidden: true, getters: true });

/** Adds a user who may do anything but what `rules` take away. */
async function addUser(admin: Client, ...rules: string[]): Promise<{ username: string; password: string }> {
  const username = randomUUID();
  await admin.call('ACL', 'SETUSER', username, 'on', `>${password}`, '~*', '&*', '+@all', rules);
  return { username, password };
}

describe.runIf(hasRedis)('logging in', () => {
  test('holds for every kind of connection, and the password cannot be printed', async ({
    connect,
    server,
    direct,
  }) => {
    const { username } = await addUser(direct);
    const redis = connect(server.url.replace('//', `//${username}:${password}@`));
    const [key] = freshKeys();
    const subscription = await redis.subscribe(key);
    await Promise.all([redis.ping(), redis.blpop(key, 0.01)]);
    const shown = await redis.watch(key, (tx) => everythingIn([tx, redis, redis.multi(), subscription]));
    expect((await direct.call<string>('CLIENT', 'LIST')).split(`user=${username}`)).toHaveLength(5);
    expect(shown + JSON.stringify(redis)).not.toContain(password);
  });

  test('works for a user who may do no more than GET', async ({ connect, server, direct }) => {
    const redis = await connect(server.url, await addUser(direct, '-@all', '+get')).connect();
    expect(await redis.get('missing')).toBeNull();
    await expect(redis.incr('missing')).rejects.toMatchObject({ code: 'NOPERM', applied: 'no' });
  });

  test('with a wrong password fails at once, and runs nothing as another user', async ({
    connect,
    server,
    direct,
  }) => {
    const { username } = await addUser(direct);
    const [key] = freshKeys();
    const redis = connect(server.url, { username, password: `${password}!`, reconnectWait: 600_000 });
    const [event, ...errors] = await Promise.all([
      nextEvent(redis, 'error'),
      ...[redis.incr(key), redis.watch(key, (tx) => tx.multi().incr(key)), redis.subscribe(key)].map(
        failureOf,
      ),
    ]);
    for (const error of errors)
      expect(error).toMatchObject({ applied: 'no', message: expect.stringContaining('WRONGPASS') });
    expect(everythingIn([event, errors])).not.toContain(password);
    expect(await direct.get(key)).toBeNull();
  });

  test.runIf(hasRedisBinary)('without a password that is needed says so', async ({ connect, launch }) => {
    const { url } = await launch(`requirepass ${password}`);
    await expect(connect(url).get('key')).rejects.toThrow(/NOAUTH.*Give a password/);
  });

  test('asks the provider for each new connection, and takes the username from the options', async ({
    connect,
    proxy,
    direct,
  }) => {
    const { username } = await addUser(direct);
    let token = password;
    const redis = connect(proxy.url, { username, credentials: async () => ({ password: token }) });
    expect(await redis.call('ACL', 'WHOAMI')).toBe(username);
    token = 'rotated';
    await direct.call('ACL', 'SETUSER', username, 'resetpass', `>${token}`);
    await Promise.all([nextEvent(redis, 'disconnect'), proxy.cutAll()]);
    expect(await redis.call('ACL', 'WHOAMI')).toBe(username);
  });

  test.for([
    ['rejects', () => Promise.reject(new Error('the vault is sealed')), /sealed/],
    ['hangs', never, /No answer/],
    ['gives a bare string', () => password, /\{ username, password \}/],
  ] as const)(
    'with a provider that %s fails clearly',
    async ([, credentials, cause], { connect, server }) => {
      const error = await failureOf(
        connect(server.url, { credentials: credentials as never, connectTimeout: 100 }).ping(),
      );
      expect(error).toMatchObject({ applied: 'no', cause: { message: expect.stringMatching(cause) } });
      expect(everythingIn(error)).not.toContain(password);
    },
  );
});

describe.runIf(hasRedis)('where an ACL refuses', () => {
  test('WATCH, EXEC is never sent', async ({ connect, proxy, direct }) => {
    const [key] = freshKeys();
    const redis = connect(proxy.url, await addUser(direct, '-watch'));
    const traffic = proxy.record();
    await expect(redis.watch(key, (tx) => tx.multi().incr(key))).rejects.toMatchObject({
      code: 'NOPERM',
      applied: 'no',
    });
    await redis.close();
    expect(traffic.names()).toContain('WATCH');
    expect(traffic.names()).not.toContain('EXEC');
  });

  test('a key that the callback reads, catching the error does not get a commit', async ({
    connect,
    server,
    direct,
  }) => {
    const [key, secret] = freshKeys();
    const redis = connect(server.url, await addUser(direct, 'resetkeys', `~${key}`));
    const commit = redis.watch(key, async (tx) =>
      tx.multi().set(key, (await tx.get(secret).catch(() => '')) ?? ''),
    );
    await expect(commit).rejects.toMatchObject({ code: 'NOPERM' });
    expect(await direct.get(key)).toBeNull();
  });

  test("the client's own keys, the error names the pattern to allow", async ({ connect, server, direct }) => {
    const redis = connect(server.url, await addUser(direct, 'resetkeys', '~app:*', '~shop:app:*'));
    const refusals = [
      redis.multi().incr('app:n').exec({ once: 'id' }),
      redis.watch('app:n', (tx) => tx.multi().incr('app:n'), { once: 'id' }),
      redis.update('app:n', () => 1, { once: true }),
    ].map(failureOf);
    const refusal = { code: 'NOPERM', applied: 'no', message: expect.stringContaining('allow ~pipewatch:*') };
    expect(await Promise.all(refusals)).toMatchObject([refusal, refusal, refusal]);
    const prefixed = redis.with({ keyPrefix: 'shop:' }).atomic().incr('app:n').exec({ once: true });
    await expect(prefixed).rejects.toThrow('allow ~shop:pipewatch:*');
    expect((await failureOf(redis.atomic().incr('other').exec())).message).not.toContain('pipewatch');
  });

  test('MULTI, the commands do not run on their own, until it is allowed', async ({
    connect,
    server,
    direct,
  }) => {
    const [key] = freshKeys();
    const user = await addUser(direct, '-multi');
    const redis = connect(server.url, user);
    const commits = [
      () => redis.multi().incr(key).exec(),
      () => redis.watch(key, (tx) => tx.multi().incr(key)),
    ];
    for (const commit of commits)
      await expect(commit()).rejects.toMatchObject({ code: 'NOPERM', applied: 'no' });
    expect(await redis.get(key)).toBeNull();

    await direct.call('ACL', 'SETUSER', user.username, '+multi');
    for (const commit of commits) await commit().catch(() => redis.ping().then(commit));
    expect(await redis.get(key)).toBe('2');
  });

  test('MULTI on a live connection, the one transaction that ran loose says so', async ({
    connect,
    server,
    direct,
  }) => {
    const [key] = freshKeys();
    const user = await addUser(direct);
    const redis = connect(server.url, user);
    await redis.multi().get(key).exec();
    await direct.call('ACL', 'SETUSER', user.username, '-multi');
    const commit = () => redis.multi().incr(key).exec();
    await expect(commit()).rejects.toMatchObject({
      applied: 'yes',
      message: expect.stringContaining('one by one'),
    });
    await expect(commit()).rejects.toMatchObject({ applied: 'no', code: 'NOPERM' });
    expect(await direct.get(key)).toBe('1');
  });

  test('EXEC, nothing is applied and the connection stays usable', async ({ connect, server, direct }) => {
    const [key] = freshKeys();
    const redis = connect(server.url, await addUser(direct, '-exec', '-discard'));
    await expect(redis.multi().incr(key).exec()).rejects.toMatchObject({ applied: 'no' });
    expect(await redis.incr(key)).toBe(1);
  });

  test('DISCARD and UNWATCH, transactions still work', async ({ connect, server, direct }) => {
    const [a, b] = freshKeys();
    const redis = connect(server.url, await addUser(direct, '-discard', '-unwatch'));
    await redis.watch(a, (tx) => tx.get(a));
    await direct.incr(a);
    expect(await redis.watch(b, (tx) => tx.multi().incr(b), { retries: 0 })).toEqual([1]);
  });

  test('a channel, subscribing fails; withdrawn later, it ends that subscription only', async ({
    connect,
    server,
    direct,
  }) => {
    const [kept, withdrawn, forbidden] = freshKeys();
    const user = await addUser(direct, 'resetchannels', `&${kept}`, `&${withdrawn}`);
    const redis = connect(server.url, user);
    await expect(redis.subscribe(forbidden)).rejects.toMatchObject({ code: 'NOPERM' });
    const restored = gate();
    await redis.subscribe(kept, () => {}, { onRestored: restored.open });
    const ended = failureOf((await redis.subscribe(withdrawn))[Symbol.asyncIterator]().next());
    await direct.call('ACL', 'SETUSER', user.username, 'resetchannels', `&${kept}`);
    expect(await ended).toMatchObject({ code: 'NOPERM' });
    await restored.opened;
    expect(await direct.publish(kept, 'still here')).toBe(1);
  });
});
