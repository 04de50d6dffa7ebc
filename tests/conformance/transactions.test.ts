import { describe, expect, onTestFinished, test } from 'vitest';
import { requireReferenceVersion } from '../engine/support';
import { RawConnection } from '../support/raw-connection';
import { targets, useServer } from '../support/targets';
import cases from './transaction-cases.json';

/** Other servers word these errors differently, or lack the command. */
const PARTICULAR_TO_REFERENCE = /unknown command|SET IFEQ|^WATCH inside MULTI|^nested MULTI/;

describe.each(targets)('transactions on $name', (target) => {
  const server = useServer(target);

  async function open() {
    const connection = await RawConnection.open(server);
    onTestFinished(() => connection.close());
    return connection;
  }

  for (const { name, steps } of cases) {
    test(name, async (context) => {
      if (PARTICULAR_TO_REFERENCE.test(name)) await requireReferenceVersion(context, server);
      await (await open()).call('FLUSHALL');
      const connections = new Map();
      for (const { conn, send, reply } of steps) {
        if (!connections.has(conn)) connections.set(conn, await open());
        expect(await connections.get(conn).call(...send), `${conn}: ${send.join(' ')}`).toEqual(reply);
      }
    });
  }
});
