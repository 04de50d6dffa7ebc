import { ClosedError, createClient } from '@pipewatch/client';
import { expect, onTestFinished, test } from 'vitest';
import { gate } from '../support/clients';
import { engineTarget, useServer } from '../support/targets';

const server = useServer(engineTarget);

function connect(options) {
  const redis = createClient(server.url, options);
  onTestFinished(() => redis.close());
  return redis;
}

test('views tell their client and the options in force', () => {
  const redis = connect({ keyPrefix: 'a:', timeout: 50 });
  const [first, second] = [new AbortController().signal, new AbortController().signal];
  const view = redis.with({ signal: first }).with({ signal: second, binary: true });
  expect(view.root).toBe(redis);
  expect(redis.root).toBe(redis);
  expect(view.callOptions).toMatchObject({ binary: true, keyPrefix: 'a:', timeout: 50, readFrom: 'primary' });
  expect(view.callOptions.signals[1]).toBe(second);
  expect(redis.callOptions.signals).toBeUndefined();
});

test('close() lets the work of finishBeforeClose make further calls, and nobody else', async () => {
  const redis = connect();
  const step = gate();
  const work = redis.finishBeforeClose(async (view) => {
    await step.opened;
    await view.with({ timeout: 30_000 }).set('k', '1');
    await view.atomic().incr('k').exec({ once: true });
    await view.watch('k', async (tx) => tx.multi().set('k', `${await tx.get('k')}!`));
    return view.get('k');
  });
  const finished = await redis.finishBeforeClose((view) => view);
  const closed = redis.close();
  for (const late of [redis.get('k'), finished.get('k'), redis.finishBeforeClose(() => 1)])
    await expect(late).rejects.toBeInstanceOf(ClosedError);
  step.open();
  expect(await work).toBe('2!');
  await closed;
});
