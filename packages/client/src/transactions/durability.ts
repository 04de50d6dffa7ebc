import { PLAIN } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import { ownQuery } from '../connection/internal-commands';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import { DurabilityError } from '../errors';
import type { Argument } from '../resp/types';
import type { Durability } from './options';
import type { Task } from './task';

const WAIT = ownQuery('WAIT');
const WAITAOF = ownQuery('WAITAOF');

const DEFAULT_DURABLE_TIMEOUT = 5000;
/** Time for the answer to arrive after the server's own wait has run out. */
const MARGIN = 2000;

export const waitFailed = (cause: Error, result: unknown): DurabilityError =>
  new DurabilityError(`the wait failed. ${cause.message}`, result, cause);

/** WAIT and WAITAOF cover only what the server had done by the last write of `connection`. */
export async function confirmDurable(
  task: Task,
  connection: ReservedConnection,
  durability: Durability,
  result: unknown,
): Promise<void> {
  const { replicas = 0, fsync = false } = durability;
  const timeout = Math.ceil(durability.timeout ?? DEFAULT_DURABLE_TIMEOUT);
  const args = [...(fsync ? ['1'] : []), `${replicas}`, `${timeout}`];
  const settings = { ...PLAIN, timeout: timeout + MARGIN };
  const waiting = new Promise<number | [number, number]>((resolve, reject) =>
    connection.send(new CommandRequest(fsync ? WAITAOF : WAIT, args, settings, resolve, reject)),
  );
  const reply = await task.wait(waiting).catch((cause: Error) => {
    // The server may still be waiting, and would hold up the connection's next user.
    if (task.isOver) connection.discard(cause);
    throw waitFailed(cause, result);
  });

  const [synced, reached] = Array.isArray(reply) ? reply : [1, reply];
  if (synced < 1) throw new DurabilityError(`it was not on the primary's disk within ${timeout} ms.`, result);
  if (reached < replicas) {
    throw new DurabilityError(
      `${reached} of ${replicas} replicas confirmed it within ${timeout} ms.`,
      result,
    );
  }
}

/**
 * The same for a commit that came by the shared connection, which WAIT must not block. `findCommit` writes on
 * the connection that will wait, and tells whether that connection's server has the commit.
 */
export async function confirmOnOtherConnection(
  task: Task,
  key: Argument,
  durability: Durability,
  result: unknown,
  findCommit: (connection: ReservedConnection) => Promise<boolean>,
): Promise<void> {
  const connection = await task
    .reserve([key], durability.timeout ?? DEFAULT_DURABLE_TIMEOUT)
    .catch((error: Error) => Promise.reject(waitFailed(error, result)));
  const answer = findCommit(connection).catch((error: Error) => error);
  await confirmDurable(task, connection, durability, result).finally(() => connection.release());
  const isFound = await answer;
  if (isFound instanceof Error) throw waitFailed(isFound, result);
  if (!isFound) throw new DurabilityError('the primary that answers now does not have it.', result);
}
