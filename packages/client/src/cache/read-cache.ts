import { withoutContext } from '../async-context';
import { rejectWithCallerStack } from '../caller-stack';
import type { Call, Command } from '../commands/command';
import { keysOf } from '../commands/key-positions';
import { wordOf } from '../commands/words';
import { resultOf } from '../connection/request';
import { limitCall } from '../deadline';
import { UsageError } from '../errors';
import { slotOf } from '../key-slot';
import type { Argument, Reply } from '../resp/types';
import { keysBySlot } from '../routing/cluster/scatter';
import type { Dispatcher } from '../routing/dispatcher';
import { now, setImmediate } from '../timers';
import { Fetcher } from './fetcher';
import { OwnWrites } from './own-writes';
import { getIdOf, idOf } from './read-id';
import { SharedMisses } from './shared-misses';
import { copyOf, type Entry, Store } from './store';
import { MAX_UNHEARD, type Tracker } from './tracker';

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

/**
 * Whether every key has an entry, and those of each cluster slot show a state that existed. The entries of one
 * connection always do: even while a transaction's invalidations arrive, those left show the state before it.
 */
function isOneState(entries: readonly (Entry | undefined)[], keys: readonly Argument[]): entries is Entry[] {
  if (entries.includes(undefined)) return false;
  const all = entries as Entry[];
  const { tracker } = all[0] as Entry;
  if (all.every((entry) => entry.tracker === tracker)) return true;
  const trackers = new Map<number, Tracker>();
  return all.every((entry, at) => {
    entry.clusterSlot ??= slotOf(keys[at] as Argument);
    const other = trackers.get(entry.clusterSlot);
    if (other === undefined) trackers.set(entry.clusterSlot, entry.tracker);
    return other === undefined || other === entry.tracker;
  });
}

/** Answers reads from memory for as long as the server is known not to have changed their keys. */
export class ReadCache {
  readonly #ownWrites: OwnWrites;
  readonly #dispatcher: Dispatcher;
  readonly #isCluster: boolean;
  readonly #store: Store;
  readonly #underWay: SharedMisses;
  readonly #fetcher: Fetcher;
  #hits = 0;
  #misses = 0;
  /** The event loop's next turn, and when the first hit before it was served. */
  #turn: { since: number; next: Promise<void> } | undefined;

  constructor(dispatcher: Dispatcher, { maxCacheBytes, silenceTimeout, isCluster }: CacheSettings) {
    const maxUnheard = Math.min(MAX_UNHEARD, silenceTimeout);
    const underWay = new SharedMisses(maxUnheard);
    const store = new Store(maxCacheBytes, underWay.endSharing);
    this.#dispatcher = dispatcher;
    this.#isCluster = isCluster;
    this.#underWay = underWay;
    this.#store = store;
    this.#fetcher = new Fetcher({ dispatcher, store, underWay, maxUnheard, isCluster });
    this.#ownWrites = new OwnWrites(store, underWay.endAllSharing);
    dispatcher.observeRequests((request, calls) => {
      if (calls.some(changesTracking)) request.reject(new UsageError(TRACKING_IN_USE));
      else this.#ownWrites.note(request, calls);
    });
    dispatcher.beforeOtherConnection(underWay.sendSecondReads);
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
    const reply = isSplit ? this.#lookUpEachKey(call, time) : this.#lookUp(call, time);
    if (reply === undefined) return false;
    if (reply instanceof Promise) this.#deliverLater(call, reply, resolve);
    else if (this.#mustYield(time)) this.#deliverLater(call, this.#afterTurn(reply), resolve);
    else deliver(call, reply, resolve);
    return true;
  }

  #lookUp(call: Call, time: number): Reply | Promise<Reply> | undefined {
    const id = idOf(call);
    const entry = this.#freshEntry(id, time);
    const known = entry === undefined ? this.#join(call, id, time) : entry.reply;
    if (known !== undefined) {
      this.#hits++;
      return known;
    }
    const keys = keysOf(call);
    if (!keys?.length) return undefined;
    this.#misses++;
    return this.#fetcher.fetch(call, id, keys);
  }

  /** For MGET. As on the server, the values of each cluster slot are from one moment. */
  #lookUpEachKey(call: Call, time: number): Reply | Promise<Reply> {
    const keys = call.args;
    // Its entries would only push out each other, and all the rest.
    if (!this.#store.canHold(keys.length)) {
      this.#misses += keys.length;
      return this.#fetcher.fetchOnly(call);
    }
    const entries = keys.map((key) => this.#freshEntry(getIdOf(key, call), time));
    if (isOneState(entries, keys)) {
      this.#hits += keys.length;
      return entries.map((entry) => entry.reply);
    }
    const split = this.#isCluster ? keysBySlot(keys) : undefined;
    if (split === undefined || split.groups.length === 1) return this.#fetchMissing(call, entries, time);
    const replies = split.groups.map((args) => this.#lookUpEachKey({ ...call, args }, time));
    return Promise.all(replies).then(split.inOrder);
  }

  #fetchMissing(call: Call, entries: (Entry | undefined)[], time: number): Promise<Reply> {
    const id = idOf(call);
    const shared = this.#join(call, id, time);
    if (shared !== undefined) {
      this.#hits += entries.length;
      return shared;
    }
    // No entry is missing, so they came from two nodes: their slot has moved.
    if (!entries.includes(undefined)) entries.fill(undefined);
    for (const entry of entries) {
      if (entry === undefined) this.#misses++;
      else this.#hits++;
    }
    return this.#fetcher.fetchMissing(call, id, entries, time);
  }

  /** A call that is held back for order's sake may not yet have been seen by `OwnWrites`. */
  get #mayReuse(): boolean {
    return this.#dispatcher.order.isEmpty;
  }

  #freshEntry(id: string, time: number): Entry | undefined {
    const entry = this.#mayReuse ? this.#store.get(id) : undefined;
    if (entry === undefined || time >= entry.slot.expiresAt) return undefined;
    return entry.tracker.isCurrent(time, this.#ownWrites.reportedBy) ? entry : undefined;
  }

  #join(call: Call, id: string, time: number): Promise<Reply> | undefined {
    return this.#mayReuse ? this.#underWay.join(id, time, call.settings) : undefined;
  }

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
