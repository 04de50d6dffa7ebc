import type { Frame } from '../../support/raw-connection';
import { unordered } from './compare';
import { Generator, type Request } from './generator';
import { SUBSCRIPTIONS } from './templates';
import { Difference, expectSame, Twin } from './twin';

export const REQUESTS_PER_ROUND = 500;

const mayBlock = ([name]: Request): boolean => /^(b[lrz]|xread)/i.test(name as string);

/** Unsubscribing from everything confirms the channels in hash order, so names are sorted apart from counts. */
const sortedLeaves = (frame: Frame): Frame =>
  unordered({
    type: '*',
    value: (frame.value as Frame[]).flatMap((item) => (Array.isArray(item.value) ? item.value : item)),
  });

/**
 * Plays one seed's requests on several connections to both servers. It compares every reply, every
 * keyspace event and the final data, and describes the first difference.
 */
export async function playRound(servers: { url: string }[], seed: number): Promise<string | undefined> {
  const generator = new Generator(seed);
  const twins = await Promise.all(
    ([2, 2, 2, 2, 3, 3, seed % 2 ? 2 : 3] as const).map((protocol) => Twin.open(servers, protocol)),
  );
  const [control, observer, ...rest] = twins as [Twin, Twin, ...Twin[]];
  const subscriber = rest.pop() as Twin;
  const history: string[] = [];
  try {
    await control.call(['FLUSHALL']);
    // Small stream nodes bring approximate trimming within reach.
    await control.call(['CONFIG', 'SET', 'notify-keyspace-events', 'EAnoc', 'stream-node-max-entries', '3']);
    await observer.drain(['PSUBSCRIBE', '__keyevent*']);
    while (history.length < REQUESTS_PER_ROUND) {
      const client = generator.pick(rest);
      await client.collect(control);
      for (const request of generator.next(client.queue !== undefined)) {
        history.push(`${rest.indexOf(client)}: ${JSON.stringify(request)}`);
        if (mayBlock(request) && !client.queue) await client.park(request);
        else await client.call(request);
      }
      if (generator.below(25) > 0) continue;
      const [request] = generator.expand(`!${generator.pick(SUBSCRIPTIONS)}`) as [Request];
      const frames = await subscriber.drain(request);
      expectSame(request, request.length === 1 ? frames.map(sortedLeaves) : frames);
    }
    for (const client of rest) await client.collect(control);
    const [actual, expected] = (await observer.drain()).map((frame) => frame.value as Frame[]) as [
      Frame[],
      Frame[],
    ];
    for (let i = 0; i < Math.max(actual.length, expected.length); i++) {
      const from = (events: Frame[]): Frame => ({
        type: '*',
        value: events.slice(Math.max(i - 2, 0), i + 1),
      });
      expectSame(['keyspace events'], [from(actual), from(expected)]);
    }
    await control.compareData();
    return undefined;
  } catch (thrown) {
    if (!(thrown instanceof Difference)) throw thrown;
    const shown = history.slice(-Number(process.env.DIFFERENTIAL_HISTORY ?? 3));
    return `Seed ${seed}: ${thrown.message}\n  after\n    ${shown.join('\n    ')}`;
  } finally {
    // RESET is answered, so the next round cannot meet this one's subscriptions.
    for (const twin of [observer, subscriber]) await twin.drain(['RESET']);
    await Promise.all(twins.map((twin) => twin.close()));
  }
}
