import type { Client } from '../../client/client';
import type { Format } from '../../commands/public-types';
import { Deadline } from '../../deadline';
import { PipewatchError } from '../../errors';
import { checkOptions, milliseconds, refuseSurplus } from '../../options-check';
import { sleep } from '../../timers';
import { checkClient } from '../check-client';
import { isClientFinished } from '../client-finished';
import { Acknowledger } from './acknowledger';
import { assertCanHoldDeadLetters, bury, deadLetterKeyFor } from './dead-letters';
import { FAR_ID } from './ids';
import { type ConsumerLag, measureLag } from './lag';
import { Lifetime } from './lifetime';
import { forgetDeadConsumers, leaveGroup, renewClaims, trimAcknowledged } from './maintenance';
import { isGone, Membership } from './membership';
import { type ConsumerOptions, settingsFrom } from './options';
import { StreamReader } from './stream-reader';
import { Workers } from './workers';

const DEFAULT_STOP_TIMEOUT = 30_000;

/** A running member of a stream's consumer group. */
export interface Consumer extends AsyncDisposable {
  /** Its name in the group, as XINFO CONSUMERS shows it. */
  readonly name: string;
  /** Resolves once the group exists. Rejects if that cannot be done now; the consumer keeps trying. */
  ready(): Promise<void>;
  /** How far the whole group is behind. */
  lag(): Promise<ConsumerLag>;
  /** The key of the dead-letter stream. */
  deadLetterKey(): Promise<string>;
  /**
   * Reads no more, finishes and acknowledges what it holds, and leaves the group. What is not done after
   * `timeout` ms (default 30,000), or waits for a retry, is left to other consumers.
   */
  stop(options?: { timeout?: number | undefined }): Promise<void>;
}

/** What is learnt on joining. */
interface Joined {
  /** The id after which the group starts again if it is deleted. */
  origin: string;
  deadLetterKey: string;
}

/** Handles a stream's entries as one consumer of a group, at least once each. It starts at once. */
export function consume<F extends Format>(
  redis: Client<F>,
  options: ConsumerOptions<F['text']>,
  ...surplus: []
): Consumer {
  checkClient(redis, 'consume(redis, { stream, group, handler })');
  refuseSurplus('consume(client, options)', surplus);
  const settings = settingsFrom(options as ConsumerOptions);
  // A replica may lag, and an entry that it lacks would pass for a deleted entry.
  const primary = (redis as Client).with({ bigint: false, cache: false, readFrom: 'primary' });
  return new StreamConsumer(new Membership(primary, settings));
}

class StreamConsumer implements Consumer {
  readonly name: string;
  readonly #member: Membership;
  readonly #lifetime: Lifetime;
  readonly #acks: Acknowledger;
  readonly #workers: Workers;
  readonly #reader: StreamReader;
  readonly #ended: Promise<void>;
  #joining: Promise<Joined> | undefined;

  constructor(member: Membership) {
    this.name = member.name;
    this.#member = member;
    this.#lifetime = new Lifetime(member.settings.report);
    this.#acks = new Acknowledger(member, this.#lifetime);
    this.#workers = new Workers(member, this.#lifetime, this.#acks, async (entry, reason) =>
      bury(member, await this.deadLetterKey(), entry, reason),
    );
    this.#reader = new StreamReader(member, this.#lifetime, this.#workers, this.#acks);
    this.#ended = this.#run();
  }

  async ready(): Promise<void> {
    await this.#join();
  }

  async lag(): Promise<ConsumerLag> {
    await this.#join();
    return measureLag(this.#member);
  }

  async deadLetterKey(): Promise<string> {
    return (await this.#join()).deadLetterKey;
  }

  async stop(options: { timeout?: number | undefined } = {}): Promise<void> {
    checkOptions('stop()', options, { timeout: milliseconds });
    const { timeout = DEFAULT_STOP_TIMEOUT } = options;
    this.#lifetime.drain();
    const deadline = new Deadline(timeout, () => {
      if (this.#lifetime.halted.aborted) return;
      const message = `The consumer did not drain within ${timeout} ms. Its unfinished entries stay pending.`;
      this.#member.settings.report(new PipewatchError(message, 'partly'));
      this.#lifetime.halt();
    });
    await this.#ended;
    deadline.clear();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.stop();
  }

  #join(): Promise<Joined> {
    this.#joining ??= join(this.#member).catch((error) => {
      this.#joining = undefined;
      throw error;
    });
    return this.#joining;
  }

  async #run(): Promise<void> {
    const member = this.#member;
    const lifetime = this.#lifetime;
    member.redis.on('close', lifetime.halt);
    const halted = new Promise<undefined>((resolve) =>
      lifetime.halted.addEventListener('abort', () => resolve(undefined)),
    );
    const joined = await Promise.race([lifetime.retry(() => this.#join()), halted]);
    if (joined !== undefined) {
      await Promise.race([this.#serve(joined), halted]);
      await this.#leave();
    }
    lifetime.halt();
    member.redis.off('close', lifetime.halt);
  }

  async #serve({ origin }: Joined): Promise<void> {
    const member = this.#member;
    const interval = member.settings.claimAfter / 4;
    void this.#every(interval, async () => {
      if (await renewClaims(member, this.#workers, interval / 2)) this.#reader.mayHaveUnreceived = true;
    });
    void this.#every(interval, async () => {
      await forgetDeadConsumers(member);
      if (member.settings.trim) await trimAcknowledged(member);
    });
    await this.#reader.run(origin);
    await this.#workers.untilBelow(0);
    await this.#acks.flush();
  }

  async #leave(): Promise<void> {
    const member = this.#member;
    // Halting ends the renewals, which would undo the handing back.
    this.#lifetime.halt();
    try {
      await leaveGroup(member, [...this.#workers.heldIds()]);
      if (member.settings.trim) await trimAcknowledged(member);
    } catch (error) {
      if (!isGone(error) && !isClientFinished(error)) member.settings.report(error);
    }
  }

  async #every(interval: number, task: () => Promise<void>): Promise<void> {
    const { halted, failed } = this.#lifetime;
    for (await sleep(interval, halted); !halted.aborted; await sleep(interval, halted)) {
      // A deleted group is made again by the reader.
      await task().catch((error) => isGone(error) || failed(error));
    }
  }
}

async function join(member: Membership): Promise<Joined> {
  const { redis, stream, settings } = member;
  await member.createGroup(settings.from === 'start' ? '0' : '$', 'MKSTREAM');
  const deadLetterKey = settings.deadLetter ?? deadLetterKeyFor(stream, await member.markAlive());
  const [info, type] = await Promise.all([member.groupInfo(), redis.type(deadLetterKey)]);
  assertCanHoldDeadLetters(deadLetterKey, String(type));
  // This reads nothing, but is refused if the two streams are in different cluster slots.
  if (settings.deadLetter !== undefined) await redis.xread('STREAMS', stream, deadLetterKey, FAR_ID, FAR_ID);
  const position = info?.lastDeliveredId ?? '0';
  return { origin: settings.from === 'start' ? '0' : position, deadLetterKey };
}
