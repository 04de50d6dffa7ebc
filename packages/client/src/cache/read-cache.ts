import { withoutContext } from '../async-context';
import { rejectWithCallerStack } from '../caller-stack';
import type { Call, Command } from '../commands/command';
import { strings } from '../commands/families/strings';
import { keyId, keysOf } from '../commands/key-positions';
import { wordOf } from '../commands/words';
import type { Connection } from '../connection/connection';
import { askHere, ownQuery } from '../connection/internal-commands';
import { decodingOf, resultOf } from '../connection/request';
import { limitCall } from '../deadline';
import { ReplyError, UsageError } from '../errors';
import type { Argument, Reply } from '../resp/types';
import type { Dispatcher } from '../routing/dispatcher';
import { now, setImmediate } from '../timers';
import { OwnWrites } from './own-writes';
import { SharedMisses } from './shared-misses';
import { copyOf, type Entry, type Slot, Store } from './store';
import {
  firstExpiry,
  isUnknownCommand,
  MISSING,
  TrackedRead,
  type TrackedReply,
  type Validity,
} from './tracked-read';
import { MAX_UNHEARD, Tracker } from './tracker';

const HPTTL = ownQuery('HPTTL');
/** A loop of hits never waits for I/O. After this many milliseconds it is made to, so that invalidations are read. */
const MAX_TIME_WITHOUT_IO = 1;

export interface CacheStats {
  /** Reads answered from memory, or by a read that was under way. MGET counts each key. */
  hits: number;
  /** Reads sent to the server. */
  misses: number;
  entries: number;
  /** An estimate of the memory that the entries take. */
  bytes: number;
}

export interface CacheSettings {
  readonly maxCacheBytes: number;
  readonly silenceTimeout: number;
  readonly isCluster: boolean;
}

/** False for a command whose reply can change without a write to one of its keys. */
const isCacheable = (command: Command): boolean =>
  command.access === 'read' && !command.volatile && command.blockingTime === undefined;

const changesTracking = ({ command, args }: Call): boolean =>
  command.word === 'CLIENT' && (command.subcommand ?? wordOf(args[0])) === 'TRACKING';

const TRACKING_IN_USE =
  "CLIENT TRACKING would end the reports that this client's cache relies on. Nothing was sent. Use another client.";

function idOf(call: Call): string {
  const { command, args } = call;
  const decoding = decodingOf(call);
  // The commonest read is found by its key alone, which spares building and hashing a string.
  if (command === strings.get && decoding === 'text' && args.length === 1) {
    const key = keyId(args[0] as Argument);
    if (key.charCodeAt(0) > 0) return key;
  }
  let id = `\0${decoding}\0${command.word}`;
  for (const arg of args) {
    const text = keyId(arg);
    id += ` ${text.length}:${text}`;
  }
  return id;
}

/** MGET gives null for a key of another type, where GET fails. */
function nullIfWrongType(error: unknown): null {
  if (error instanceof ReplyError && error.code === 'WRONGTYPE') return null;
  throw error;
}

/** Answers reads from memory for as long as the server is known not to have changed their keys. */
export class ReadCache {
  readonly #ownWrites: OwnWrites;
  readonly #maxUnheard: number;
  readonly #dispatcher: Dispatcher;
  readonly #settings: CacheSettings;
  readonly #store: Store;
  readonly #underWay: SharedMisses;
  readonly #trackers = new WeakMap<Connection, Tracker>();
  #hits = 0;
  #misses = 0;
  /** The event loop's next turn, and when the first hit before it was served. */
  #turn: { since: number; next: Promise<void> } | undefined;

  constructor(dispatcher: Dispatcher, settings: CacheSettings) {
    this.#dispatcher = dispatcher;
    this.#settings = settings;
    this.#maxUnheard = Math.min(MAX_UNHEARD, settings.silenceTimeout);
    this.#underWay = new SharedMisses(this.#maxUnheard);
    this.#store = new Store(settings.maxCacheBytes, this.#underWay.endSharing);
    this.#ownWrites = new OwnWrites(this.#store, this.#underWay.endAllSharing);
    dispatcher.observeRequests((request, calls) => {
      if (calls.some(changesTracking)) request.reject(new UsageError(TRACKING_IN_USE));
      else this.#ownWrites.note(request, calls);
    });
  }

  get stats(): CacheStats {
    return { hits: this.#hits, misses: this.#misses, entries: this.#store.size, bytes: this.#store.bytes };
  }

  clear(): void {
    this.#store.invalidateAll();
  }

  /** Settles a caller's promise through its `resolve`. False, with nothing done, if the call is to go the usual way. */
  read(call: Call, resolve: (result: unknown) => void): boolean {
    const isRefused = this.#dispatcher.isClosing || call.settings.signals?.some((signal) => signal.aborted);
    if (isRefused || !isCacheable(call.command)) return false;
    const time = now();
    const isSplit = call.command.traits.splitBySlot === 'in key order' && call.args.length > 0;
    const reply = isSplit ? this.#eachKey(call, time) : this.#lookUp(call, time);
    if (reply === undefined) return false;
    if (reply instanceof Promise) this.#deliverLater(call, reply, resolve);
    else if (this.#mustYield(time)) this.#deliverLater(call, this.#afterTurn(reply), resolve);
    else deliver(call, reply, resolve);
    return true;
  }

  #eachKey({ args, settings }: Call, time: number): Reply | Promise<Reply> {
    const replies = args.map((key) => {
      const reply = this.#lookUp({ command: strings.get, args: [key], settings }, time) as
        | Reply
        | Promise<Reply>;
      return reply instanceof Promise ? reply.catch(nullIfWrongType) : reply;
    });
    return replies.some((reply) => reply instanceof Promise) ? Promise.all(replies) : (replies as Reply[]);
  }

  #lookUp(call: Call, time: number): Reply | Promise<Reply> | undefined {
    const id = idOf(call);
    // A call that is held back for order's sake has not yet been seen by `OwnWrites`.
    if (this.#dispatcher.order.isEmpty) {
      const entry = this.#store.get(id);
      const known = entry && this.#isFresh(entry, time) ? entry.reply : this.#underWay.join(id, time);
      if (known !== undefined) {
        this.#hits++;
        return known;
      }
    }
    const keys = keysOf(call);
    return keys?.length ? this.#fetch(call, id, keys) : undefined;
  }

  #isFresh({ slot, tracker }: Entry, time: number): boolean {
    return time < slot.expiresAt && tracker.isCurrent(time, this.#ownWrites.reportedBy);
  }

  #fetch(call: Call, id: string, keys: Argument[]): Promise<Reply> {
    const slot = this.#store.reserve(id, [...new Set(keys.map(keyId))]);
    const reply = new Promise<Reply>((resolve, reject) => {
      const answered = ({ reply, validity }: TrackedReply): void => {
        this.#underWay.remove(slot);
        resolve(this.#keep(slot, keys[0] as Argument, reply, validity));
      };
      const failed = (error: Error): void => {
        this.#underWay.remove(slot);
        this.#store.abandon(slot);
        reject(error);
      };
      this.#dispatcher.submit(new TrackedRead(call, keys, this.#trackerOf, answered, failed));
    });
    this.#misses++;
    if (this.#store.isAlive(slot))
      this.#underWay.add({ slot, sentAt: now(), reply, repeat: () => this.#repeat(call, keys) });
    return reply;
  }

  /** Goes straight to the router, as every call that is held back was made after those that wait for this reply. */
  #repeat(call: Call, keys: Argument[]): Promise<Reply> {
    const dispatcher = this.#dispatcher;
    return new Promise((resolve, reject) => {
      const request = new TrackedRead(call, keys, this.#trackerOf, ({ reply }) => resolve(reply), reject);
      dispatcher.beginTask();
      request.observe(dispatcher.endTask);
      dispatcher.router.send(request);
    });
  }

  #keep(slot: Slot, key: Argument, reply: Reply, validity: Validity | undefined): Reply | Promise<Reply> {
    if (validity?.fieldNames.length === 0) slot.expiresAt = validity.expiresAt;
    // On a cluster, a missing key can be created on another node once its slot has moved, and nobody reports that.
    if (validity === undefined || (validity.hasMissingKey && this.#settings.isCluster)) {
      this.#store.abandon(slot);
    } else if (validity.fieldNames.length === 0) {
      this.#store.fill(slot, reply, validity.tracker, validity.expiresAt);
    } else {
      this.#dispatcher.beginTask();
      return firstFieldExpiry(key, validity).then((at) => {
        this.#dispatcher.endTask();
        this.#store.fill(slot, reply, validity.tracker, Math.min(at, validity.expiresAt));
        return reply;
      });
    }
    return reply;
  }

  readonly #trackerOf = (connection: Connection): Tracker => {
    let tracker = this.#trackers.get(connection);
    if (tracker === undefined) {
      tracker = new Tracker(connection, this.#maxUnheard, this.#store);
      this.#trackers.set(connection, tracker);
    }
    return tracker;
  };

  #mustYield(time: number): boolean {
    this.#turn ??= { since: time, next: withoutContext(() => this.#nextTurn()) };
    return time - this.#turn.since > MAX_TIME_WITHOUT_IO;
  }

  async #nextTurn(): Promise<void> {
    await new Promise((resolve) => setImmediate(resolve));
    this.#turn = undefined;
  }

  async #afterTurn(reply: Reply): Promise<Reply> {
    await this.#turn?.next;
    return reply;
  }

  #deliverLater(call: Call, coming: Promise<Reply>, resolve: (result: unknown) => void): void {
    let isSettled = false;
    const settle = (outcome: Reply | Error): void => {
      if (isSettled) return;
      isSettled = true;
      limit?.clear();
      deliver(call, outcome, resolve);
    };
    const limit = limitCall({ cancel: settle }, call.settings);
    coming.then(settle, settle);
  }
}

function deliver(call: Call, outcome: Reply | Error, resolve: (result: unknown) => void): void {
  const result = outcome instanceof Error ? outcome : resultOf(call, copyOf(outcome));
  if (result instanceof Error) rejectWithCallerStack(resolve, result);
  else resolve(result);
}

/** When the first field of a hash expires; in the past if that cannot be told. */
async function firstFieldExpiry(key: Argument, { tracker, fieldNames }: Validity): Promise<number> {
  const askedAt = now();
  const args = [key, 'FIELDS', `${fieldNames.length}`].concat(fieldNames);
  try {
    const ttls = (await askHere(tracker.connection, HPTTL, args)) as Reply[];
    return ttls.includes(MISSING) ? askedAt : firstExpiry(askedAt, ttls);
  } catch (error) {
    if (!isUnknownCommand(error as Error)) return askedAt;
    tracker.fieldExpiryMissing();
    return Number.POSITIVE_INFINITY;
  }
}
