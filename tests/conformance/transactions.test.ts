import { describe, expect, onTestFinished, test } from 'vitest';
import { RawConnection } from '../support/raw-connection';
import { targets, useServer } from '../support/targets';
import cases from './transaction-cases.json';

describe.each(targets)('transactions on $name', (target) => {
  const server = useServer(target);

  async function open() {
    const connection = await RawConnection.open(server);
    onTestFinished(() => connection.close());
    return connection;
  }

  for (const { name, steps } of cases) {
    test(name, async () => {
      await (await open()).call('FLUSHALL');
      const connections = new Map();
      for (const { conn, send, reply } of steps) {
        if (!connections.has(conn)) connections.set(conn, await open());
        expect(await connections.get(conn).call(...send), `${conn}: ${send.join(' ')}`).toEqual(reply);
      }
    });
  }
});
