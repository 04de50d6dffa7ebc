import { type Call, query, takes } from '../../commands/command';
import { asIs } from '../../commands/readers';
import { ask, ignore, ownQuery, ownWrite, type Sender, tell } from '../../connection/internal-commands';
import { ClosedError, ReplyError } from '../../errors';
import type { Argument } from '../../resp/types';
import type { TransactionContext } from '../context';
import { keyBeside } from '../own-keys';

const HKEYS = query('HKEYS', takes(), asIs(), { alwaysBinary: true });
const HPEXPIRETIME = ownQuery('HPEXPIRETIME');
const HMGET = ownQuery('HMGET');
const TIME = ownQuery('TIME');
const SET = ownWrite('SET');
const EXISTS = ownQuery('EXISTS');

const MISSING = -2;
/** No commit takes this many milliseconds to reach the server. */
const FAR_OFF = 60_000;

/** The field names in the reply of HGETALL, HKEYS, HSCAN or HRANDFIELD. */
function namesIn(result: unknown): Argument[] {
  if (result === null) return [];
  if (typeof result === 'string' || ArrayBuffer.isView(result)) return [result as Argument];
  if (Array.isArray(result)) return result.map((item) => (Array.isArray(item) ? item[0] : item));
  const page = Object.values(result as object).find(Array.isArray);
  return page === undefined ? Object.keys(result as object) : namesIn(page);
}

/**
 * Makes a commit fail if a hash field that was read has expired. WATCH misses that until the server gets round to
 * deleting the field, but it does see a key's expiry. So a key that expires with the first such field is watched.
 */
export class FieldExpiry {
  /** Undefined once the attempt has given its connection up. */
  #connection: Sender | undefined;
  readonly #context: TransactionContext;
  readonly #questions: Promise<unknown>[] = [];
  readonly #sender: Sender = {
    send: (request) =>
      this.#connection === undefined ? request.fail(new ClosedError()) : this.#connection.send(request),
  };
  #first: { key: Argument; field: Argument; at: number } | undefined;

  constructor(connection: Sender, context: TransactionContext) {
    this.#connection = connection;
    this.#context = context;
  }

  /** Sends a read of a hash, and with it asks when its fields expire. */
  track({ command, args }: Call, send: () => Promise<unknown>): Promise<unknown> {
    const [key = '', ...named] = args;
    if (command.readsFields === 'named') this.#questions.push(this.#askAbout(key, named, false));
    const keys = command.readsFields === 'all' ? ask(this.#sender, HKEYS, [key]) : undefined;
    const reply = send();
    if (command.readsFields !== 'named') {
      this.#questions.push(
        (keys ?? reply).then((result) => this.#askAbout(key, namesIn(result), true), ignore),
      );
    }
    return reply;
  }

  /** Call it before the commit. False if a field has expired already. */
  async guard(keyPrefix: string, watch: (keys: Argument[]) => void): Promise<boolean> {
    await Promise.all(this.#questions);
    if (this.#first === undefined) return true;
    const connection = this.#sender;
    const { key, field, at } = this.#first;
    const [seconds] = (await ask(connection, TIME)) as string[];
    if (at - Number(seconds) * 1000 > FAR_OFF) return true;
    const timer = keyBeside(key, `${keyPrefix}pipewatch:expiry:`, crypto.randomUUID());
    try {
      await ask(connection, SET, [timer, '', 'PXAT', `${at}`]);
    } catch (error) {
      if (!(error instanceof ReplyError) || error.code !== 'NOPERM') throw error;
      // Reading an expired field deletes it, which trips the WATCH. Only the instant before EXEC stays unguarded.
      tell(connection, HMGET, [key, field]);
      return true;
    }
    if (this.#connection !== undefined) watch([timer]);
    return (await ask(connection, EXISTS, [timer])) === 1;
  }

  /** The connection goes to its next user, so nothing more may be sent on it. */
  stop(): void {
    this.#connection = undefined;
  }

  /** `wereSeen` fields existed a moment ago. */
  async #askAbout(key: Argument, fields: Argument[], wereSeen: boolean): Promise<void> {
    if (fields.length === 0) return;
    let times: number[];
    try {
      times = (await ask(this.#sender, HPEXPIRETIME, [
        key,
        'FIELDS',
        `${fields.length}`,
        ...fields,
      ])) as number[];
    } catch (error) {
      // Any other error fails the read or the commit too.
      if (error instanceof ReplyError && /^(ERR un|NOPERM .*command)/.test(error.message))
        this.#context.hasFieldExpiry = false;
      return;
    }
    const gone = wereSeen ? fields.filter((_, index) => times[index] === MISSING) : [];
    if (gone.length > 0) tell(this.#sender, HMGET, [key, ...gone]);
    for (const [index, at] of times.entries()) {
      if (at >= 0 && at < (this.#first?.at ?? Number.POSITIVE_INFINITY))
        this.#first = { key, field: fields[index] as Argument, at };
    }
  }
}
