import type { Call, CallSettings } from '../commands/command';
import { keysOf } from '../commands/key-positions';
import { ask, ownCall, ownWrite, tell } from '../connection/internal-commands';
import { MultiRequest } from '../connection/multi-request';
import { BatchError } from '../errors';
import { wallClock } from '../timers';
import { confirmOnOtherConnection } from './durability';
import type { Durability } from './options';
import { keyBeside } from './own-keys';
import { Task, type Tasks } from './task';

const ZADD = ownWrite('ZADD');
const ZREM = ownWrite('ZREM');
const ZREMRANGEBYSCORE = ownWrite('ZREMRANGEBYSCORE');

/** How long a marker that nobody removed is kept. Its score is by a client's clock, and those may differ. */
const MARKER_TTL = 24 * 60 * 60 * 1000;

/** A transaction that ends with one call of the client's own. */
class MarkedRequest extends MultiRequest {
  override get standsFor(): readonly Call[] {
    return this.calls.slice(0, -1);
  }
}

/**
 * Commits on the shared connection, and so in call order, together with a marker. The connection that waits
 * removes the marker: that is the write which WAIT needs, and it shows that the server has the commit.
 */
export async function commitDurably(
  tasks: Tasks,
  calls: Call[],
  settings: CallSettings,
  durability: Durability,
): Promise<unknown> {
  const [key] = calls.flatMap((call) => keysOf(call) ?? []);
  // A sorted set without an expiry, so that no `volatile-*` policy evicts a marker.
  const set = keyBeside(key, `${settings.keyPrefix}pipewatch:durable:`, '#commits');
  const marker = crypto.randomUUID();
  const { dispatcher } = tasks;
  const task = new Task(tasks, settings);
  try {
    const replies = await new Promise((resolve) => {
      const request = new MarkedRequest(calls, settings, resolve);
      calls.push(ownCall(ZADD, [set, `${wallClock() + MARKER_TTL}`, marker]));
      dispatcher.submit(request);
    });
    await confirmOnOtherConnection(task, set, durability, replies, async (connection) => {
      tell(connection, ZREMRANGEBYSCORE, [set, '0', `${wallClock()}`]);
      return (await ask(connection, ZREM, [set, marker])) === 1;
    });
    return replies;
  } catch (error) {
    if (error instanceof BatchError) tell(dispatcher.router, ZREM, [set, marker]);
    throw error;
  } finally {
    task.end();
  }
}
