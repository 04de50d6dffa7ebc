import type { KeyObserver } from '../keyspace/database';
import { push, type Reply } from '../protocol/reply';
import { MultiMap } from '../values/multi-map';
import type { Client, ClientHost, Tracking } from './client';

const CHANNEL = '__redis__:invalidate';

/** Tells clients when keys that they may have cached change. Keys of all databases share one namespace. */
export class Tracker implements KeyObserver {
  readonly #server: ClientHost;
  readonly #clients = new Set<Client>();
  readonly #broadcastTo = new Set<Client>();
  #readers = new MultiMap<Client>();
  /** Changed keys that each BCAST client has yet to hear of, by prefix. */
  readonly #unsent = new Map<Client, MultiMap<string>>();
  #trimmedKeys = 0;

  constructor(server: ClientHost) {
    this.#server = server;
  }

  get clientCount(): number {
    return this.#clients.size;
  }

  start(client: Client, tracking: Tracking): void {
    client.tracking = tracking;
    this.#clients.add(client);
    if (tracking.mode === 'bcast') this.#broadcastTo.add(client);
    this.#server.keyspace.observers.add(this);
  }

  stop(client: Client): void {
    if (!this.#clients.delete(client)) return;
    client.tracking = undefined;
    this.#broadcastTo.delete(client);
    if (this.#clients.size > 0) return;
    this.#readers = new MultiMap();
    this.#server.keyspace.observers.delete(this);
  }

  read(key: string): void {
    const client = this.#server.currentClient;
    if (!client?.tracking) return;
    const { mode, excepted } = client.tracking;
    if (mode === 'bcast' || (mode === 'optin' && !excepted) || (mode === 'optout' && excepted)) return;
    this.#readers.add(key, client);
    this.trim();
  }

  /** Past the limit on remembered keys, older ones are declared changed to make room. */
  trim(): void {
    while (this.#readers.size > (this.#server.config['tracking-table-max-keys'] || Infinity)) {
      // The newest key fills the slot that is freed, so going round the other slots takes the oldest first.
      const slot = this.#trimmedKeys++ % (this.#readers.size - 1);
      this.#invalidate(this.#readers.at(slot).key, undefined);
    }
  }

  changed(_db: unknown, key: string, hasExpired: boolean): void {
    const author = hasExpired ? undefined : this.#server.currentClient;
    this.#invalidate(key, author);
    for (const client of this.#broadcastTo) {
      const prefix = client.tracking?.prefixes.find((each) => key.startsWith(each));
      if (prefix === undefined || isOwnChange(client, author)) continue;
      if (this.#unsent.size === 0) void Promise.resolve().then(() => this.#broadcast());
      const unsent = this.#unsent.get(client) ?? new MultiMap();
      this.#unsent.set(client, unsent);
      unsent.add(prefix, key);
    }
  }

  /** As in Redis, one message for each prefix covers all the requests that were read together. */
  #broadcast(): void {
    for (const [client, unsent] of this.#unsent)
      for (const { values } of unsent.rows()) send(client, [...values]);
    this.#unsent.clear();
  }

  /** After a flush or a swap of databases. */
  invalidateAll(): void {
    this.#readers = new MultiMap();
    for (const client of this.#clients) send(client, null);
  }

  #invalidate(key: string, author: Client | undefined): void {
    for (const client of this.#readers.delete(key)?.values ?? []) {
      if (!this.#broadcastTo.has(client) && !isOwnChange(client, author)) send(client, [key]);
    }
  }
}

/** Under NOLOOP a client does not hear of what it changed itself. */
const isOwnChange = (client: Client, author: Client | undefined): boolean =>
  client === author && client.tracking?.noLoop === true;

function send(client: Client, keys: Reply): void {
  const { tracking } = client;
  if (!tracking) return;
  const target = tracking.redirect ?? client;
  if (target.closed) {
    if (client.protocol === 3) client.deliver(push(['tracking-redir-broken', target.id]));
  } else if (target.protocol === 3) {
    target.deliver(push(['invalidate', keys]));
  } else if (tracking.redirect && target.subscriptions.size > 0) {
    target.deliver(push(['message', CHANNEL, keys]));
  }
}
