import {
  ask,
  askTogether,
  CLIENT,
  keepReplyError,
  ownCall,
  ownQuery,
  ownWrite,
} from '../connection/internal-commands';
import { parseClientInfo } from '../endpoint/client-list';
import type { PooledConnection } from '../endpoint/reserved-connection';
import { type BatchError, ReplyError, UsageError } from '../errors';
import type { Argument } from '../resp/types';

const WATCH = ownQuery('WATCH');
const MULTI = ownQuery('MULTI');
const DISCARD = ownQuery('DISCARD');
const EXISTS = ownQuery('EXISTS');
const SET = ownWrite('SET');
const DEL = ownWrite('DEL');

/** Milliseconds after which the test's key expires, should the connection break before it is deleted. */
const KEY_LIFETIME = '10000';

const send = (connection: PooledConnection, ...call: Parameters<typeof ownCall>): Promise<unknown> =>
  ask(connection, ...call).catch(keepReplyError);

/** Proves without a write that WATCH and MULTI reach one connection of a real server. False if it cannot tell. */
async function sharesOneConnection(connection: PooledConnection, key: Argument): Promise<boolean> {
  const info = async () => parseClientInfo(String(await send(connection, CLIENT, ['INFO'])));
  const { addr, watch } = await info();
  if (addr === connection.localAddress) return true;
  // Redis 7.4 added the count of watched keys, which DISCARD resets.
  if (watch === undefined) return false;
  const [, before, multi, discard, after] = await Promise.all([
    send(connection, WATCH, [key]),
    info(),
    send(connection, MULTI, []),
    send(connection, DISCARD, []),
    info(),
  ]);
  const error = [multi, discard].find((reply) => reply instanceof ReplyError);
  if (error !== undefined) connection.discard(error);
  return before.watch === '1' && after.watch === '0';
}

/** Writes a watched key, which has to cancel the transaction after it. False if the server refuses a step. */
async function commitsDespiteWrite(connection: PooledConnection, key: Argument): Promise<boolean> {
  if ((await send(connection, WATCH, [key])) instanceof ReplyError) return false;
  if ((await send(connection, SET, [key, '', 'PX', KEY_LIFETIME])) instanceof ReplyError) return false;
  const [replies] = await Promise.all([
    askTogether(connection, [ownCall(EXISTS, [key])]).catch((error: BatchError) => error.results),
    send(connection, DEL, [key]),
  ]);
  if (connection.failure) throw connection.failure;
  return Array.isArray(replies);
}

/** Finds out, once, whether a proxy runs WATCH and MULTI on different connections and so lets every EXEC commit. */
export class WatchCheck {
  #verdict: 'works' | 'broken' | undefined;
  #running: Promise<void> | undefined;

  get hasPassed(): boolean {
    return this.#verdict === 'works';
  }

  /** Rejects if WATCH does not work. The test's key starts with `sampleKey`, so that an ACL is likely to allow it. */
  async require(
    label: string,
    reserve: () => Promise<PooledConnection>,
    sampleKey: Argument = '',
  ): Promise<void> {
    if (this.#verdict === undefined) {
      this.#running ??= this.#run(reserve, sampleKey).finally(() => {
        this.#running = undefined;
      });
      await this.#running;
    }
    if (this.#verdict === 'works') return;
    throw new UsageError(
      `WATCH does not work through ${label}: a transaction committed after its watched key had changed. ` +
        'A proxy probably runs them on different connections. Connect to Redis directly, or use atomic().',
    );
  }

  async #run(reserve: () => Promise<PooledConnection>, sampleKey: Argument): Promise<void> {
    const key = Buffer.concat([
      Buffer.from(sampleKey),
      Buffer.from(`:pipewatch:probe:${crypto.randomUUID()}`),
    ]);
    const connection = await reserve();
    try {
      const works =
        (await sharesOneConnection(connection, key)) || !(await commitsDespiteWrite(connection, key));
      this.#verdict = works ? 'works' : 'broken';
    } catch (error) {
      // Whatever became of the test's own write, nothing of the caller's was sent.
      if (!(connection.failure instanceof ReplyError)) throw connection.failure ?? error;
      this.#verdict = 'works';
    } finally {
      connection.release();
    }
  }
}
