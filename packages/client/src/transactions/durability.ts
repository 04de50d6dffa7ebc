import { PLAIN } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import { ownQuery, type Sender } from '../connection/internal-commands';
import { DurabilityError } from '../errors';
import type { Durability } from './options';

const WAIT = ownQuery('WAIT');
const WAITAOF = ownQuery('WAITAOF');

const DEFAULT_TIMEOUT = 5000;
/** Time for the answer to arrive after the server's own wait has run out. */
const MARGIN = 2000;

/** Must use the connection that committed: WAIT and WAITAOF cover only that connection's writes. */
export async function confirmDurable(lease: Sender, durability: Durability, result: unknown): Promise<void> {
  const { replicas = 0, fsync = false } = durability;
  const timeout = Math.ceil(durability.timeout ?? DEFAULT_TIMEOUT);
  const args = [...(fsync ? ['1'] : []), `${replicas}`, `${timeout}`];
  const settings = { ...PLAIN, timeout: timeout + MARGIN };
  const reply = await new Promise<number | [number, number]>((resolve, reject) =>
    lease.send(new CommandRequest(fsync ? WAITAOF : WAIT, args, settings, resolve, reject)),
  ).catch((cause: Error) => {
    throw new DurabilityError(`the wait failed. ${cause.message}`, result, cause);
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
