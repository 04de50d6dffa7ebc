import type { Message } from '@pipewatch/client';
import { expect, test } from 'vitest';
import { type Connect, failureOf, freshKeys, gate, times } from '../../support/clients';

async function firstOf<T>(count: number, source: AsyncIterable<T>): Promise<T[]> {
  const items: T[] = [];
  for await (const item of source) if (items.push(item) === count) break;
  return items;
}

const payloads = <T>(messages: Message<T>[]): T[] => messages.map(({ message }) => message);

export function pubsubSuite(connect: Connect): void {
  test('a handler gets each message with its channel, while commands go on working', async () => {
    const redis = connect();
    const [a, b] = freshKeys();
    const seen: unknown[] = [];
    const done = gate();
    await redis.subscribe([a, b, a], (...args) => seen.push(args) === 2 && done.open());
    await redis.pipeline().publish(a, 'één').publish(b, '').exec();
    await done.opened;
    expect(seen).toEqual([
      ['één', a, undefined],
      ['', b, undefined],
    ]);
  });

  test('an iterator gets the messages in order', async () => {
    const redis = connect();
    const [channel] = freshKeys();
    const subscription = await redis.subscribe(channel);
    await Promise.all(times(1000, (i) => redis.publish(channel, i)));
    expect(payloads(await firstOf(1000, subscription))).toEqual(times(1000, String));
  });

  test('a pattern subscription names the channel and the pattern', async () => {
    const redis = connect();
    const [name] = freshKeys();
    const subscription = await redis.psubscribe(`${name}.*`);
    await redis.publish(`${name}.news`, 'hi');
    expect(await firstOf(1, subscription)).toEqual([
      { message: 'hi', channel: `${name}.news`, pattern: `${name}.*` },
    ]);
  });

  test('a sharded channel is apart from an ordinary one of the same name', async ({ skip }) => {
    const redis = connect();
    const [channel] = freshKeys();
    const probe = await redis.spublish(channel, 'probe').catch((error) => error.message);
    skip(/unknown command/.test(probe), 'Sharded channels came with Redis 7.');
    const [sharded, ordinary] = [await redis.ssubscribe(channel), await redis.subscribe(channel)];
    await redis.publish(channel, 'ordinary');
    await redis.spublish(channel, 'sharded');
    expect(payloads(await firstOf(1, sharded))).toEqual(['sharded']);
    expect(payloads(await firstOf(1, ordinary))).toEqual(['ordinary']);
    expect(await redis.spublish(channel, 'left')).toBe(0);
  });

  test('text and binary subscribers of one channel each get their own form', async () => {
    const redis = connect();
    const [channel] = freshKeys();
    const [text, binary] = [
      await redis.subscribe(channel),
      await redis.with({ binary: true }).subscribe(channel),
    ];
    await redis.publish(channel, Buffer.from([104, 255]));
    expect(await firstOf(1, binary)).toEqual([
      { message: Buffer.from([104, 255]), channel, pattern: undefined },
    ]);
    expect(payloads(await firstOf(1, text))).toEqual(['h\ufffd']);
  });

  test('one subscriber leaving a channel does not end it for another', async () => {
    const redis = connect();
    const [channel] = freshKeys();
    const [leaver, stayer] = await Promise.all([redis.subscribe(channel), redis.subscribe(channel)]);
    await leaver.unsubscribe();
    await redis.publish(channel, 'hi');
    expect(payloads(await firstOf(1, stayer))).toEqual(['hi']);
    expect(await firstOf(1, leaver)).toEqual([]);
  });

  test('subscribing again while an unsubscribe is under way works', async () => {
    const redis = connect();
    const [channel] = freshKeys();
    void (await redis.subscribe(channel)).unsubscribe();
    const again = await redis.subscribe(channel);
    await redis.publish(channel, 'hi');
    expect(payloads(await firstOf(1, again))).toEqual(['hi']);
  });

  test.each([{ maxBuffered: 3 }, { maxBufferedBytes: 30 }])(
    'a reader that falls behind %o gets what was buffered, then an error',
    async (options) => {
      const redis = connect();
      const [channel] = freshKeys();
      const [slow, witness] = [await redis.subscribe(channel, options), await redis.subscribe(channel)];
      await Promise.all(times(5, (i) => redis.publish(channel, `message #${i}`)));
      await firstOf(5, witness);
      const seen: string[] = [];
      const readAll = async () => {
        for await (const { message } of slow) seen.push(message);
      };
      expect(await failureOf(readAll())).toMatchObject({ name: 'QueueFullError' });
      expect(seen).toEqual(['message #0', 'message #1', 'message #2']);
    },
  );

  test('a handler that throws or rejects is reported, and gets the next message', async () => {
    const redis = connect();
    const [channel] = freshKeys();
    const errors: string[] = [];
    const done = gate();
    redis.on('error', ({ message }) => errors.push(message) === 2 && done.open());
    await redis.subscribe(channel, (message) => {
      if (message === 'throw') throw new Error(message);
      return Promise.reject(new Error(message));
    });
    await redis.pipeline().publish(channel, 'throw').publish(channel, 'reject').exec();
    await done.opened;
    expect(errors).toEqual(['throw', 'reject']);
  });

  test('a signal, and closing the client, each end a loop that is waiting', async () => {
    const redis = connect();
    const [channel] = freshKeys();
    const controller = new AbortController();
    const aborted = firstOf(1, await redis.with({ signal: controller.signal }).subscribe(channel));
    const closed = firstOf(1, await redis.subscribe(channel));
    controller.abort();
    expect(await aborted).toEqual([]);
    await redis.close();
    expect(await closed).toEqual([]);
  });

  test('the ways of other clients are refused with advice', async () => {
    const redis = connect();
    await expect(redis.subscribe('a', 'b' as never)).rejects.toThrow(/as one array/);
    await expect(redis.subscribe([])).rejects.toThrow(/a name or an array/);
    expect(() => redis.on('message' as never, () => {})).toThrow(/callback of subscribe/);
  });
}
