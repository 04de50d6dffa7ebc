import { describe, expect, test } from 'vitest';
import { engineTarget, hasRedis, redisTarget, useServer } from '../support/targets';
import { Generator } from './differential/generator';
import { FAMILIES } from './differential/templates';
import { open, requireReferenceVersion } from './support';

describe.skipIf(!hasRedis)("the engine's command table", () => {
  const engine = useServer(engineTarget);
  const redis = useServer(redisTarget);

  test("has Redis's arity, flags, key positions and ACL categories", async (context) => {
    await requireReferenceVersion(context, redis);
    const [ours, theirs] = [await open(engine), await open(redis)];
    const names = await ours.call('COMMAND', 'LIST');
    const summary = async (client) =>
      (await client.call('COMMAND', 'INFO', ...names)).map(
        ([name, arity, flags, ...rest]) =>
          `${name} ${arity} ${flags.sort()} ${rest.slice(0, 3)} ${rest[3].sort()}`,
      );
    expect(names.length).toBeGreaterThan(200);
    expect(await summary(ours)).toEqual(await summary(theirs));
  });

  test('finds the keys that Redis finds, and what is done to them', async (context) => {
    await requireReferenceVersion(context, redis);
    const [ours, theirs] = [await open(engine), await open(redis)];
    const generator = new Generator(1);
    for (const template of Object.values(FAMILIES)
      .flat()
      .filter((each) => !each.startsWith('!'))) {
      for (const request of Array.from({ length: 5 }, () => generator.expand(`!${template}`)).flat()) {
        const keys = (client) => client.call('COMMAND', 'GETKEYSANDFLAGS', ...request);
        expect(await keys(ours), request.join(' ')).toEqual(await keys(theirs));
      }
    }
  });
});
