import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Client, createClient } from '@pipewatch/client';
import { startEngine } from '@pipewatch/engine';
import { beforeAll, describe, expect, test } from 'vitest';
import { commands } from '../../packages/client/src/commands/table';
import { redisTarget, targets, useServer } from '../support/targets';
import { cases } from './cases';
import { runCase } from './run-case';
import { isRedis88, useClient } from './support';

/** With signs that mean something in a glob, and a character of two bytes. */
const PREFIX = 'é[1]?\\:';

test('every method has a case', () => {
  expect(cases.map(([method]) => method).sort()).toEqual(Object.keys(commands).sort());
});

/** With a folder, so that it can SAVE. */
const storingEngine = {
  name: 'engine',
  async start() {
    const dir = mkdtempSync(join(tmpdir(), 'pipewatch-methods-'));
    const engine = await startEngine({ dir, appendfsync: 'no' });
    const close = () => engine.close().then(() => rmSync(dir, { recursive: true }));
    return { url: engine.url, port: engine.port, close };
  },
};

describe.each(targets.with(0, storingEngine))('$name', (target) => {
  const server = useServer(target);
  const connect = () => createClient(server.url);

  describe.each([2, 3] as const)('RESP%i', (protocol) => {
    const client = useClient(server, { protocol });
    let lacksNothing = false;
    beforeAll(async () => {
      lacksNothing = target === redisTarget && (await isRedis88(client()));
    });

    const skipper = (skip: (note: string) => never) => (reason: string) => {
      if (lacksNothing && !reason.includes('without a config file')) throw new Error(reason);
      return skip(reason);
    };

    test.for(cases)('%s', async ([method, run], { skip }) => {
      await runCase(method, run, { client: client(), connect, skip: skipper(skip) });
    });

    // RANDOMKEY is refused under a prefix.
    test.for(cases.filter(([method]) => method !== 'randomkey'))(
      '%s with a key prefix, Buffers and bigints',
      async ([method, run], { skip }) => {
        const view = client().with({ keyPrefix: PREFIX, binary: true, bigint: true }) as unknown as Client;
        const tag = await runCase(method, run, {
          client: view,
          reformatted: true,
          connect,
          skip: skipper(skip),
        });
        const stored = await client().keys(`*${tag}*`);
        expect(stored.filter((key) => !key.startsWith(PREFIX + tag))).toEqual([]);
      },
    );
  });
});
