// What must work under every runner. Each takes the modules as that runner has loaded them.
const assert = require('node:assert');
const { mkdtempSync } = require('node:fs');

exports.plain = {
  async 'Lua, DIGEST and dir work'({ startEngine, createClient }) {
    const dir = mkdtempSync('data-');
    for (const count of [1, 2]) {
      const engine = await startEngine({ dir });
      const redis = createClient(engine.url);
      await assert.rejects(startEngine({ dir }), /Another engine is using/);
      assert.equal(await redis.eval("return cjson.encode({redis.call('incr', 'n')})", 0), `[${count}]`);
      assert.match(await redis.call('DIGEST', 'n'), /^[\da-f]{16}$/);
      assert.equal(await redis.blpop('nothing', 0.02), null);
      await redis.close();
      await engine.close();
    }
  },

  async 'explore finds a lost update'({ explore, createClient }) {
    const increment = async (redis) => redis.set('n', Number(await redis.get('n')) + 1);
    const test = async (engine) => {
      const [a, b] = [createClient(engine.url), createClient(engine.url)];
      await Promise.all([increment(a), increment(b)]);
      assert.equal(await a.get('n'), '2');
      await Promise.all([a.close(), b.close()]);
    };
    await assert.rejects(explore(test), { reason: 'failed', message: /B: GET n → nil/ });
  },
};

exports.withSetUp = {
  async 'keys expire by the fake clock'({ app, testEngine, fakeTime, advance }) {
    await app.redis.ping();
    fakeTime();
    await app.logIn('ann');
    advance(3_599_000);
    assert.equal(await app.isLoggedIn('ann'), true);
    advance(2000);
    assert.equal(await app.isLoggedIn('ann'), false);
    assert.equal(testEngine().clock.now(), Date.now());
  },

  async 'a blocked command times out by the fake clock'({ app, testEngine, fakeTime, advance }) {
    fakeTime();
    const blocked = testEngine().next('BLPOP');
    const job = app.redis.blpop('jobs', 600);
    await blocked;
    advance(600_000);
    assert.equal(await job, null);
  },
};
