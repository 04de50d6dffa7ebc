import { setTimeout as sleep } from 'node:timers/promises';
import { type Plain, RawConnection } from './raw-connection';
import { freePort, RedisProcess } from './redis-process';

const SLOTS = 16_384;

/** Polls until `check` gives something truthy. For states that no server announces with an event. */
export async function until<T>(
  what: string,
  check: () => T | Promise<T>,
  limit = 45_000,
): Promise<NonNullable<T>> {
  const giveUpAt = performance.now() + limit;
  for (;;) {
    const found = await check();
    if (found) return found;
    if (performance.now() > giveUpAt) throw new Error(`Gave up waiting until ${what}.`);
    await sleep(20);
  }
}

/** One command on a connection of its own, so that it works across kills. An error reply is thrown. */
export async function admin(
  server: { url: string },
  args: (string | number)[],
  password?: string,
): Promise<Plain> {
  const connection = await RawConnection.open(server);
  try {
    if (password !== undefined) await connection.call('AUTH', password);
    const reply = await connection.call(...args);
    if (reply !== null && typeof reply === 'object' && 'error' in reply) throw new Error(reply.error);
    return reply;
  } finally {
    await connection.close();
  }
}

/** PEM files of a self-signed certificate, which is thus its own authority. */
export interface Certificate {
  certFile: string;
  keyFile: string;
}

export const tlsConfig = ({ certFile, keyFile }: Certificate, port: number): string[] => [
  `tls-port ${port}`,
  `tls-cert-file "${certFile}"`,
  `tls-key-file "${keyFile}"`,
  `tls-ca-cert-file "${certFile}"`,
  'tls-auth-clients no',
  'tls-replication yes',
];

/** A server of a replicated group. With TLS it keeps a plain port too, for `admin`. */
export type Member = Pick<RedisProcess, 'url' | 'port' | 'kill' | 'launch' | 'freeze' | 'thaw' | 'close'> & {
  announcedPort: number;
};

export async function startMember(
  binary: string,
  config: string[],
  { tls, sentinel }: { tls?: Certificate | undefined; sentinel?: boolean } = {},
): Promise<RedisProcess & Member> {
  const tlsPort = tls ? await freePort() : 0;
  const server = await RedisProcess.start(binary, {
    sentinel,
    config: [
      ...(tls ? tlsConfig(tls, tlsPort) : []),
      ...(sentinel ? [] : ['repl-diskless-sync-delay 0', 'repl-ping-replica-period 1']),
      ...config,
    ],
  });
  return Object.assign(server, { announcedPort: tlsPort || server.port });
}

export interface ClusterOptions {
  binary: string;
  /** For each of the three primaries. Default 1. */
  replicas?: number;
  /** Milliseconds of silence after which a node counts as failed. Default 15,000, as in Redis. */
  nodeTimeout?: number;
  password?: string;
  tls?: Certificate;
  /** More lines of redis.conf. */
  config?: string[];
}

type SlotRange = [first: number, last: number, ...nodes: [host: string, port: number, id: string][]];

const after = (node: Member, nodes: Member[]): Member =>
  nodes[(nodes.indexOf(node) + 1) % nodes.length] as Member;

/** Real redis-server processes on loopback, joined into a cluster. */
export class RedisCluster {
  /** The first three start as the primaries. */
  readonly nodes: Member[] = [];
  protected readonly options: ClusterOptions;
  protected readonly ids = new Map<Member, string>();

  constructor(options: ClusterOptions) {
    this.options = options;
  }

  get urls(): string[] {
    return this.nodes.map((node) => `redis${this.options.tls ? 's' : ''}://127.0.0.1:${node.announcedPort}`);
  }

  call(node: Member, ...args: (string | number)[]): Promise<Plain> {
    return admin(node, args, this.options.password);
  }

  idOf(node: Member): string {
    return this.ids.get(node) as string;
  }

  async form(): Promise<void> {
    const count = 3 * (1 + (this.options.replicas ?? 1));
    for (let i = 0; i < count; i++)
      await this.call(await this.#start(), 'CLUSTER', 'SET-CONFIG-EPOCH', i + 1);
    const primaries = this.nodes.slice(0, 3);
    for (const [i, node] of primaries.entries()) {
      const [first, end] = [i, i + 1].map((third) => Math.round((third * SLOTS) / 3)) as [number, number];
      await this.call(
        node,
        'CLUSTER',
        'ADDSLOTS',
        ...Array.from({ length: end - first }, (_, n) => first + n),
      );
    }
    for (const [i, node] of this.nodes.entries()) await this.#meet(node, this.nodes.slice(0, i));
    await this.#untilAcquainted();
    for (const [i, node] of this.nodes.slice(3).entries()) {
      await this.call(node, 'CLUSTER', 'REPLICATE', this.idOf(primaries[i % 3] as Member));
    }
    await this.healthy();
  }

  /** A primary that owns no slot yet. */
  async addNode(): Promise<Member> {
    const others = [...this.nodes];
    const node = await this.#start();
    await this.#meet(node, others);
    await this.#untilAcquainted();
    await this.healthy();
    return node;
  }

  /** Resolves when every node serves, all agree on the slots, and every replica is listed and in step. */
  async healthy(): Promise<void> {
    await until('the cluster is healthy', async () => {
      const views = new Set<string>();
      const replicas: string[] = [];
      for (const node of this.nodes) {
        if (!String(await this.call(node, 'CLUSTER', 'INFO')).includes('cluster_state:ok')) return false;
        if (String(await this.call(node, 'CLUSTER', 'NODES')).includes('disconnected')) return false;
        const replication = String(await this.call(node, 'INFO', 'replication'));
        if (replication.includes('master_link_status:down')) return false;
        if (replication.includes('role:slave') && !(await this.#isSpare(node)))
          replicas.push(this.idOf(node));
        const ranges = (await this.#ranges(node)).map(([first, last, ...nodes]) => {
          const [primary, ...others] = nodes.map(([, , id]) => id);
          return `${first}-${last} ${primary} ${others.sort()}`;
        });
        views.add(ranges.sort().join());
      }
      const [view = ''] = views;
      if (views.size === 1 && replicas.every((id) => view.includes(id))) return true;
      await this.#gossip();
      return false;
    });
  }

  async slotOf(key: string): Promise<number> {
    return (await this.call(this.nodes[0] as Member, 'CLUSTER', 'KEYSLOT', key)) as number;
  }

  /** The primary of a slot, then its replicas, as `witness` sees it. */
  async shardOf(slot: number, witness = this.nodes[0] as Member): Promise<[Member, ...Member[]]> {
    const range = (await this.#ranges(witness)).find(([first, last]) => first <= slot && slot <= last);
    const [, , ...listed] = range as SlotRange;
    return listed.map(([, , id]) => this.nodes.find((node) => this.idOf(node) === id)) as [Member];
  }

  async primaries(): Promise<Member[]> {
    const ids = (await this.#ranges(this.nodes[0] as Member)).map((range) => range[2]?.[2]);
    return this.nodes.filter((node) => ids.includes(this.idOf(node)));
  }

  /** Starts moving a slot key by key, by default to another primary. */
  async beginMigration(slot: number, target?: Member): Promise<Migration> {
    const [from] = await this.shardOf(slot);
    const primaries = await this.primaries();
    const to = target ?? after(from, primaries);
    await this.call(to, 'CLUSTER', 'SETSLOT', slot, 'IMPORTING', this.idOf(from));
    await this.call(from, 'CLUSTER', 'SETSLOT', slot, 'MIGRATING', this.idOf(to));

    const { password } = this.options;
    const login = password === undefined ? [] : ['AUTH', password];
    const move = async (...keys: string[]): Promise<void> => {
      await this.call(
        from,
        'MIGRATE',
        '127.0.0.1',
        to.announcedPort,
        '',
        0,
        20_000,
        ...login,
        'KEYS',
        ...keys,
      );
    };
    const finish = async (keysAtOnce = 100): Promise<void> => {
      for (;;) {
        const keys = (await this.call(from, 'CLUSTER', 'GETKEYSINSLOT', slot, keysAtOnce)) as string[];
        if (keys.length === 0) break;
        await move(...keys);
      }
      for (const node of new Set([to, from, ...primaries])) {
        // A primary that has lost its last slot may already have turned into a replica.
        await this.call(node, 'CLUSTER', 'SETSLOT', slot, 'NODE', this.idOf(to)).catch((error) => {
          if (!/SETSLOT only with/.test(error.message)) throw error;
        });
      }
      await this.#untilOwns(to, slot);
    };
    return { from, to, move, finish };
  }

  async moveSlot(slot: number, target?: Member): Promise<Migration> {
    const migration = await this.beginMigration(slot, target);
    await migration.finish();
    return migration;
  }

  /** Whether the servers can move a slot in one step, as Redis 8.4 and Valkey 9 can. */
  async hasAtomicMigration(): Promise<boolean> {
    return /MIGRATION|MIGRATESLOTS/.test(await this.#help());
  }

  async moveSlotAtomically(slot: number): Promise<void> {
    const [from] = await this.shardOf(slot);
    const to = after(from, await this.primaries());
    if ((await this.#help()).includes('MIGRATESLOTS')) {
      await this.call(from, 'CLUSTER', 'MIGRATESLOTS', 'SLOTSRANGE', slot, slot, 'NODE', this.idOf(to));
    } else {
      await this.call(to, 'CLUSTER', 'MIGRATION', 'IMPORT', slot, slot);
    }
    await this.#untilOwns(to, slot);
  }

  /** Resolves once a replica has taken over. */
  async promotionOf(replica: Member): Promise<void> {
    await until(
      'the replica is promoted',
      async () => ((await this.call(replica, 'ROLE')) as Plain[])[0] === 'master',
    );
  }

  async setNodeTimeout(ms: number): Promise<void> {
    for (const node of this.nodes) await this.call(node, 'CONFIG', 'SET', 'cluster-node-timeout', ms);
  }

  async close(): Promise<void> {
    await Promise.all(this.nodes.map((node) => node.close()));
  }

  async #start(): Promise<Member> {
    const { binary, nodeTimeout = 15_000, password, tls, config = [] } = this.options;
    const lines = [
      'cluster-enabled yes',
      `cluster-node-timeout ${nodeTimeout}`,
      'cluster-replica-validity-factor 0',
      'cluster-allow-replica-migration no',
      ...(tls ? ['tls-cluster yes'] : []),
      ...(password === undefined ? [] : [`requirepass ${password}`, `masterauth ${password}`]),
      ...config,
    ];
    const node = await startMember(binary, lines, { tls });
    this.nodes.push(node);
    this.ids.set(node, String(await this.call(node, 'CLUSTER', 'MYID')));
    return node;
  }

  async #meet(node: Member, others: Member[]): Promise<void> {
    for (const other of others) await this.call(node, 'CLUSTER', 'MEET', '127.0.0.1', other.announcedPort);
  }

  /** A meeting makes two nodes exchange their state now, and not at their next ping, which is seconds away. */
  async #gossip(): Promise<void> {
    for (const [i, node] of this.nodes.entries()) await this.#meet(node, this.nodes.slice(0, i));
    await sleep(150);
  }

  /** Whether it replicates a primary that owns no slot, and so is in no list of slots. */
  async #isSpare(node: Member): Promise<boolean> {
    const lines = String(await this.call(node, 'CLUSTER', 'NODES')).split('\n');
    const primaryId = lines.find((line) => line.includes('myself'))?.split(' ')[3];
    return lines.some((line) => line.startsWith(`${primaryId} `) && /master .*connected$/.test(line));
  }

  async #untilAcquainted(): Promise<void> {
    for (const node of this.nodes) {
      await until('the nodes know each other', async () => {
        const known = String(await this.call(node, 'CLUSTER', 'NODES'));
        return this.nodes.every((other) => known.includes(this.idOf(other)));
      });
    }
  }

  async #untilOwns(owner: Member, slot: number): Promise<void> {
    await until('every node knows the new owner', async () => {
      for (const node of this.nodes) if ((await this.shardOf(slot, node))[0] !== owner) return false;
      return true;
    });
  }

  async #help(): Promise<string> {
    return String(await this.call(this.nodes[0] as Member, 'CLUSTER', 'HELP'));
  }

  async #ranges(witness: Member): Promise<SlotRange[]> {
    return (await this.call(witness, 'CLUSTER', 'SLOTS')) as SlotRange[];
  }
}

export interface Migration {
  from: Member;
  to: Member;
  move(...keys: string[]): Promise<void>;
  /** Moves the keys that are left, and hands the slot over. */
  finish(keysAtOnce?: number): Promise<void>;
}

export async function startCluster(options: ClusterOptions): Promise<RedisCluster> {
  const cluster = new RedisCluster(options);
  try {
    await cluster.form();
    return cluster;
  } catch (error) {
    await cluster.close();
    throw error;
  }
}
