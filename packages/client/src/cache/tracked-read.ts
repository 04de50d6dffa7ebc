import { type Call, PLAIN } from '../commands/command';
import { CommandRequest } from '../connection/command-request';
import type { Connection } from '../connection/connection';
import type { Progress, Wire } from '../connection/request';
import { ReplyError, UsageError } from '../errors';
import type { Argument, Decoding, Reply } from '../resp/types';
import { recoveryFor } from '../retry';
import { now } from '../timers';
import type { Tracker } from './tracker';

/** PTTL's and HPTTL's answer for what does not exist. */
export const MISSING = -2;

type Question = 'tracking' | 'caching' | 'key-ttl' | 'field-ttls' | 'field-names';

/** What the server said along with a reply that may be kept. */
export interface Validity {
  readonly tracker: Tracker;
  /** By `now`, from before the server was asked. Expiries are counted from it, so they err on the early side. */
  readonly askedAt: number;
  /** When the first of the keys and named fields expires. */
  expiresAt: number;
  /** What PTTL said of each key. */
  readonly keyTtls: Reply[];
  /** The fields of a hash that was read whole. Their expiries still have to be asked for. */
  fieldNames: Argument[];
}

export interface TrackedReply {
  readonly reply: Reply;
  /** Undefined if the reply must not be kept. */
  readonly validity: Validity | undefined;
}

function cannotTrack(why: string, cause?: unknown): UsageError {
  return new UsageError(
    `with({ cache: true }) needs a server that tracks keys for this client. ${why}`,
    'no',
    cause,
  );
}

/** The time when the first of these times to live ends. */
export function firstExpiry(askedAt: number, ttls: readonly Reply[]): number {
  let shortest = Number.POSITIVE_INFINITY;
  for (const ttl of ttls as number[]) if (ttl >= 0 && ttl < shortest) shortest = Number(ttl);
  return askedAt + shortest;
}

/** A caller's read, as one that others may come to share. Its signals concern that caller alone. */
export function sharedCall({ command, args, settings }: Call): Call {
  return { command, args, settings: { ...PLAIN, binary: settings.binary, timeout: settings.timeout } };
}

/**
 * A read that the server will report changes to. A PTTL of each key goes first and starts the tracking, so a write
 * that comes between the PTTL and the read is reported too. Given no keys, it sends the read alone.
 */
export class TrackedRead extends CommandRequest {
  readonly #keys: readonly Argument[];
  readonly #trackerOf: (connection: Connection) => Tracker;
  /** The commands sent ahead of the read, and how many of them are answered. */
  #questions: Question[] = [];
  #answered = 0;
  #sentAt = 0;
  #fieldTtls: Reply[] = [];
  #tracker: Tracker | undefined;
  #validity: Validity | undefined;
  #refusal: UsageError | undefined;

  constructor(
    { command, args, settings }: Call,
    keys: readonly Argument[],
    trackerOf: (connection: Connection) => Tracker,
    resolve: (result: TrackedReply) => void,
    reject: (error: Error) => void,
  ) {
    super(command, args, settings, resolve, reject);
    this.#keys = keys;
    this.#trackerOf = trackerOf;
  }

  /** Each caller keeps its own time. The read's timeout only tells the connection how long a silence to allow. */
  override startLimits(): void {}

  override get decoding(): Decoding {
    return this.#answered < this.#questions.length ? 'bytes' : super.decoding;
  }

  protected override encodeCalls(wire: Wire): Progress {
    this.#questions = [];
    this.#fieldTtls = [];
    this.#answered = 0;
    this.#tracker = this.#validity = this.#refusal = undefined;
    if (wire.session.hello?.protocol !== 3) {
      this.#refusal = cannotTrack('That takes RESP3, which the protocol option or a proxy has turned off.');
    } else if (!this.isAfterAsking && this.#keys.length > 0) {
      // ASKING holds for one command, and a key that is migrating is not worth keeping.
      this.#askQuestions(wire);
    }
    return super.encodeCalls(wire);
  }

  override takeReply(reply: Reply): boolean {
    const question = this.#questions[this.#answered++];
    if (question === undefined) {
      if (!(reply instanceof ReplyError)) this.#tracker?.confirm(this.#sentAt, this.#keys[0] as Argument);
      if (this.#showsExpiredField(reply)) this.#validity = undefined;
      return super.takeReply(reply);
    }
    if (reply instanceof ReplyError) this.#refused(question, reply);
    else if (this.#validity !== undefined) this.#learn(question, reply, this.#validity);
    return false;
  }

  override complete(): void {
    const error = this.replyError ?? this.#refusal;
    if (error === undefined)
      this.succeed({ reply: this.reply, validity: this.#validity } satisfies TrackedReply);
    else this.reject(error);
  }

  #askQuestions({ encoder, connection }: Wire): void {
    const tracker = this.#trackerOf(connection);
    const ask = (question: Question, word: string, args: Argument[]): void => {
      this.#questions.push(question);
      encoder.command(word, args);
    };
    this.#sentAt = now();
    this.#tracker = tracker;
    this.#validity = {
      tracker,
      askedAt: this.#sentAt,
      expiresAt: Number.POSITIVE_INFINITY,
      keyTtls: [],
      fieldNames: [],
    };
    if (!tracker.isTracking) ask('tracking', 'CLIENT', ['TRACKING', 'ON', 'OPTIN']);
    for (const key of this.#keys) {
      ask('caching', 'CLIENT', ['CACHING', 'YES']);
      ask('key-ttl', 'PTTL', [key]);
    }
    const { readsFields } = this.command;
    if (readsFields === undefined || !tracker.hasFieldExpiry) return;
    const [key = '', ...fields] = this.args;
    if (readsFields === 'named') ask('field-ttls', 'HPTTL', [key, 'FIELDS', `${fields.length}`, ...fields]);
    else ask('field-names', 'HKEYS', [key]);
  }

  #learn(question: Question, reply: Reply, validity: Validity): void {
    if (question === 'tracking') validity.tracker.trackingAccepted();
    if (question === 'field-ttls') this.#fieldTtls = reply as Reply[];
    if (question === 'field-names') validity.fieldNames = reply as Buffer[];
    if (question === 'key-ttl') validity.keyTtls.push(reply);
    if (question === 'key-ttl' || question === 'field-ttls') {
      validity.expiresAt = Math.min(
        validity.expiresAt,
        firstExpiry(this.#sentAt, Array.isArray(reply) ? reply : [reply]),
      );
    }
  }

  /** In the millisecond in which a field expires, HPTTL calls it missing while HGET still gives it. */
  #showsExpiredField(reply: Reply): boolean {
    const values = Array.isArray(reply) ? reply : [reply];
    return this.#fieldTtls.some((ttl, at) => ttl === MISSING && values[at] !== null && values[at] !== 0);
  }

  #refused(question: Question, error: ReplyError): void {
    if (question === 'field-ttls' && isUnknownCommand(error)) {
      this.#tracker?.fieldExpiryMissing();
      return;
    }
    // Only the first error counts: after a temporary error, those of the later questions only follow from it.
    if (this.#validity !== undefined && recoveryFor(error) === 'none') this.#refusal = refusalFor(error);
    this.#validity = undefined;
  }
}

export const isUnknownCommand = (error: Error): boolean =>
  /^ERR un(known|supported) command/.test(error.message);

function refusalFor(error: ReplyError): UsageError {
  const hint = error.code === 'NOPERM' ? ' Allow +client|tracking +client|caching +pttl +hpttl +hkeys.' : '';
  return cannotTrack(`The server said: ${error.message}.${hint}`, error);
}
