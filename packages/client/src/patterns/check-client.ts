import type { Client } from '../client/client';
import { UsageError } from '../errors';

/** `usage` is a sample call. Another library's client would otherwise fail with a TypeError. */
export function checkClient(client: unknown, usage: string): void {
  if (typeof (client as Client | undefined)?.atomic === 'function' && (client as Client).root !== undefined)
    return;
  throw new UsageError(`${usage.split('(')[0]}() takes a Pipewatch client first: ${usage}.`);
}
