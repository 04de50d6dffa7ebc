import { run } from '../execution/command-executor';
import type { Command, Session } from '../execution/session';
import type { Database } from '../keyspace/database';
import { type Effect, Journal } from '../keyspace/journal';
import { localSession, runLocally } from '../persistence/local-session';
import { ReplyError } from '../protocol/reply';
import { libraryRequests } from '../scripting';
import { formatAddress } from '../server/connection';
import type { Engine } from '../server/engine';
import type { Args } from '../state/command-spec';
import { randomId, type ServerState } from '../state/server-state';
import type { SlotRouter, Topology } from '../state/topology';

const UNBLOCKED = new ReplyError(
  'UNBLOCKED force unblock from blocking operation, instance state changed (master -> replica?)',
);

/** One server among several in this process. A primary hands each step's effects straight to its replicas. */
export class Node implements Topology {
  readonly id: string = randomId();
  readonly server: ServerState<Command>;
  readonly replicas = new Set<Node>();
  primary: Node | undefined;
  router: SlotRouter | undefined;
  /** Present once it is on a port. */
  engine: Engine | undefined;
  /** The replication offset, counted in atomic steps and not in bytes. */
  offset = 0;
  #isHeld = false;
  /** The steps that this replica has missed. */
  #backlog: Effect[][] = [];
  #replicationSession: Session | undefined;

  /** @param createServer Gets the node, so that the server's commands can refer to it. */
  constructor(
    readonly mode: Topology['mode'],
    createServer: (node: Node) => ServerState<Command>,
  ) {
    this.server = createServer(this);
    this.server.topology = this;
    this.promote();
  }

  get host(): string {
    return this.server.config.bind;
  }

  get port(): number {
    return this.server.config.port;
  }

  get address(): string {
    return formatAddress(this.host, this.port);
  }

  get isUp(): boolean {
    return this.engine?.isUp ?? false;
  }

  get connectedReplicas(): Node[] {
    return [...this.replicas].filter((replica) => replica.isUp);
  }

  get onlineReplicas(): number {
    return this.connectedReplicas.length;
  }

  /** Makes it a primary. What it had not applied is lost. */
  promote(): void {
    this.#leavePrimary();
    const { keyspace } = this.server;
    keyspace.isReplica = false;
    keyspace.journal = new Journal((effects) => this.#propagate(effects));
    keyspace.resumeExpiry();
  }

  /** Makes it a replica, with a copy of the primary's data in place of its own. */
  follow(primary: Node): void {
    const { keyspace, clients } = this.server;
    for (const client of this.primary ? [] : clients) {
      client.closeAfterReply ||= client.waiter !== undefined;
      client.waiter?.finish(UNBLOCKED);
    }
    this.#leavePrimary();
    this.primary = primary;
    primary.replicas.add(this);
    keyspace.isReplica = true;
    keyspace.journal = undefined;
    this.#copyFrom(primary);
  }

  holdReplication(): void {
    this.#isHeld = true;
  }

  releaseReplication(): void {
    this.#isHeld = false;
    this.catchUp();
  }

  /** Applies what this replica has missed, and lets its own replicas do so, as far as the links are up. */
  catchUp(): void {
    for (const replica of this.replicas) replica.catchUp();
    const { primary } = this;
    if (!primary?.isUp || !this.isUp || this.#isHeld) return;
    for (const effects of this.#backlog.splice(0)) this.#apply(effects);
    for (const { waiter } of primary.server.clients)
      if (waiter?.options.retryOnReplication) waiter.runAgain();
  }

  info(): Record<string, string | number> {
    const { primary, offset, connectedReplicas } = this;
    if (this.mode === 'sentinel') return {};
    const asReplica = primary && {
      master_host: primary.host,
      master_port: primary.port,
      master_link_status: primary.isUp ? 'up' : 'down',
      master_sync_in_progress: 0,
      slave_repl_offset: offset,
      slave_priority: this.server.config['replica-priority'],
      slave_read_only: 1,
    };
    const replicas = connectedReplicas.map((replica, i) => [
      `slave${i}`,
      `ip=${replica.host},port=${replica.port},state=online,offset=${replica.offset},lag=0`,
    ]);
    return {
      role: primary ? 'slave' : 'master',
      ...asReplica,
      connected_slaves: replicas.length,
      ...Object.fromEntries(replicas),
      master_replid: (primary ?? this).id,
      master_repl_offset: offset,
    };
  }

  #leavePrimary(): void {
    this.primary?.replicas.delete(this);
    this.primary = undefined;
    this.#backlog = [];
    this.#isHeld = false;
  }

  #propagate(effects: Effect[]): void {
    this.offset++;
    const { currentClient } = this.server;
    if (currentClient) currentClient.writeOffset = this.offset;
    for (const replica of this.replicas) {
      if (replica.#isHeld || !replica.isUp || !this.isUp || replica.#backlog.length > 0)
        replica.#backlog.push(effects);
      else replica.#apply(effects);
    }
  }

  #apply(effects: Effect[]): void {
    const { keyspace, commands } = this.server;
    this.#replicationSession ??= localSession(this.server);
    const session = this.#replicationSession;
    keyspace.tick();
    // As when a log is replayed, the effects themselves say when keys expired.
    keyspace.loading = true;
    for (const { db, args } of effects) {
      session.db = keyspace.databases[db] as Database;
      run(session, commands.full.lookup(args) as Command, args as Args);
    }
    keyspace.loading = false;
    this.offset++;
    keyspace.serveBlockedClients();
  }

  #copyFrom({ server: source, offset }: Node): void {
    const { server } = this;
    const { keyspace } = server;
    keyspace.tick();
    for (const request of [['FLUSHALL'], ['FUNCTION', 'FLUSH'], ...libraryRequests(source)])
      runLocally(server, ...request);
    for (const db of keyspace.databases) db.copyFrom(source.keyspace.databases[db.index] as Database);
    this.offset = offset;
    for (const client of server.clients) client.writeOffset = 0;
    keyspace.serveBlockedClients();
  }
}
