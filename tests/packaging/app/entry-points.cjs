// Uses every entry point through the loader that the first argument names, and prints what it got.
const load = process.argv[2] === 'import' ? (name) => import(name) : async (name) => require(name);

async function main() {
  const { startEngine } = await load('@pipewatch/engine');
  const { Client, createClient } = await load('@pipewatch/client');
  const { Redis, default: DefaultRedis } = await load('@pipewatch/client/ioredis');
  const nodeRedis = await load('@pipewatch/client/node-redis');

  const engine = await startEngine();
  const native = createClient(engine.url);
  const dropIn = new Redis(engine.url);
  const facade = await nodeRedis.createClient({ url: engine.url }).connect();
  await native.atomic().incrby('count', 2).expect(2).exec();
  await dropIn.incr('count');
  const seen = {
    cached: await native.with({ cache: true }).get('count'),
    facade: await facade.get('count'),
    sharesCore: dropIn.native instanceof Client,
    hasDefault: DefaultRedis === Redis,
  };
  await Promise.all([native.close(), dropIn.quit(), facade.close()]);
  await engine.close();
  console.log(JSON.stringify(seen));
}

main();
