import type { KeyObserver } from '../keyspace/database';
import { push, type Reply } from '../protocol/reply';
import { MultiMap } from '../values/multi-map';
import type { Hub } from './hub';
import type { Session } from './session';

const CHANNEL = '__redis__:invalidate';

/** One client's CLIENT TRACKING settings. */
export interface Tracking {
  mode: 'bcast' | 'optin' | 'optout' | undefined;
  prefixes: string[];
  noLoop: boolean;
  /** The client that gets the messages, if not this one. */
  redirect: Session | undefined;
  /** CLIENT CACHING has made the next command an exception to the mode. */
  excepted: boolean;
}

/** Tells clients when keys that they may have cached change. Keys of all databases share one namespace. */
export class Tracker implements KeyObserver {
  readonly #hub: Hub;
  readonly #clients = new Set<Session>();
  readonly #broadcastTo = new Set<Session>();
  readonly #readers = new MultiMap<Session>();
  /** Changed keys that each BCAST client has yet to hear of, by prefix. */
  readonly #unsent = new Map<Session, MultiMap<string>>();
  /** Kept between evictions: a new iterator would step over every key deleted so far. */
  #oldest: Iterator<string> | undefined;

  constructor(hub: Hub) {
    this.#hub = hub;
  }

  get clientCount(): number {
    return this.#clients.size;
  }

  start(session: Session, tracking: Tracking): void {
    session.tracking = tracking;
    this.#clients.add(session);
    if (tracking.mode === 'bcast') this.#broadcastTo.add(session);
    this.#hub.keyspace.observers.add(this);
  }

  stop(session: Session): void {
    if (!this.#clients.delete(session)) return;
    session.tracking = undefined;
    this.#broadcastTo.delete(session);
    if (this.#clients.size > 0) return;
    this.#forgetAll();
    this.#hub.keyspace.observers.delete(this);
  }

  read(key: string): void {
    const session = this.#hub.gate.current;
    if (!session?.tracking) return;
    const { mode, excepted } = session.tracking;
    if (mode === 'bcast' || (mode === 'optin' && !excepted) || (mode === 'optout' && excepted)) return;
    this.#readers.add(key, session);
    this.trim();
  }

  /** Past the limit on remembered keys, the oldest are declared changed to make room. */
  trim(): void {
    while (this.#readers.size > (this.#hub.config['tracking-table-max-keys'] || Infinity)) {
      this.#oldest ??= this.#readers.keys();
      const oldest = this.#oldest.next();
      if (oldest.done) this.#oldest = undefined;
      else this.#invalidate(oldest.value, undefined);
    }
  }

  changed(_db: unknown, key: string, hasExpired: boolean): void {
    const author = hasExpired ? undefined : this.#hub.gate.current;
    this.#invalidate(key, author);
    for (const session of this.#broadcastTo) {
      const prefix = session.tracking?.prefixes.find((each) => key.startsWith(each));
      if (prefix === undefined || isOwnChange(session, author)) continue;
      if (this.#unsent.size === 0) void Promise.resolve().then(() => this.#broadcast());
      const unsent = this.#unsent.get(session) ?? new MultiMap();
      this.#unsent.set(session, unsent);
      unsent.add(prefix, key);
    }
  }

  /** As in Redis, one message for each prefix covers all the requests that were read together. */
  #broadcast(): void {
    for (const [session, unsent] of this.#unsent)
      for (const keys of unsent.values()) send(session, [...keys]);
    this.#unsent.clear();
  }

  /** After a flush or a swap of databases. */
  invalidateAll(): void {
    this.#forgetAll();
    for (const session of this.#clients) send(session, null);
  }

  #forgetAll(): void {
    this.#readers.clear();
    this.#oldest = undefined;
  }

  #invalidate(key: string, author: Session | undefined): void {
    for (const session of this.#readers.get(key) ?? []) {
      if (!this.#broadcastTo.has(session) && !isOwnChange(session, author)) send(session, [key]);
    }
    this.#readers.delete(key);
  }
}

/** Under NOLOOP a client does not hear of what it changed itself. */
const isOwnChange = (session: Session, author: Session | undefined): boolean =>
  session === author && session.tracking?.noLoop === true;

function send(session: Session, keys: Reply): void {
  const { tracking } = session;
  if (!tracking) return;
  const target = tracking.redirect ?? session;
  if (target.closed) {
    if (session.protocol === 3) session.deliver(push(['tracking-redir-broken', target.id]));
  } else if (target.protocol === 3) {
    target.deliver(push(['invalidate', keys]));
  } else if (tracking.redirect && target.subscriptions.size > 0) {
    target.deliver(push(['message', CHANNEL, keys]));
  }
}
