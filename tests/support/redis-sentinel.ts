import type { Plain } from './raw-connection';
import { admin, type Certificate, type Member, startMember, until } from './redis-cluster';

export interface SentinelSetOptions {
  binary: string;
  /** Default 2. */
  replicas?: number;
  /** The `replica-priority` of each. */
  priorities?: number[];
  /** Milliseconds of silence after which the primary counts as down. Default 30,000, as in Redis. */
  downAfter?: number;
  /** Of the data servers. */
  password?: string;
  sentinelPassword?: string;
  tls?: Certificate;
  /** More lines of the data servers' redis.conf. */
  config?: string[];
}

const fieldsOf = (flat: Plain): Record<string, string> =>
  Object.fromEntries(
    (flat as string[]).flatMap((name, at, all) => (at % 2 ? [] : [[name, all[at + 1] as string]])),
  );

/** A primary, its replicas and three sentinels, as real processes on loopback. */
export class SentinelSet {
  readonly name = 'main';
  /** The first starts as the primary. */
  readonly servers: Member[] = [];
  readonly sentinels: Member[] = [];
  protected readonly options: SentinelSetOptions;

  constructor(options: SentinelSetOptions) {
    this.options = options;
  }

  /** The `sentinel` option of `createClient`, without credentials. */
  get option(): { name: string; nodes: string[] } {
    return { name: this.name, nodes: this.sentinels.map((node) => `127.0.0.1:${node.announcedPort}`) };
  }

  call(node: Member, ...args: (string | number)[]): Promise<Plain> {
    const { password, sentinelPassword } = this.options;
    return admin(node, args, this.sentinels.includes(node) ? sentinelPassword : password);
  }

  async form(): Promise<void> {
    const {
      binary,
      replicas = 2,
      downAfter = 30_000,
      password,
      sentinelPassword,
      tls,
      config = [],
    } = this.options;
    const { name } = this;
    const shared = [...(password ? [`requirepass ${password}`, `masterauth ${password}`] : []), ...config];
    const primary = await startMember(binary, shared, { tls });
    this.servers.push(primary);
    for (let i = 0; i < replicas; i++) {
      const priority = this.options.priorities?.[i] ?? 100;
      const lines = [
        ...shared,
        `replica-priority ${priority}`,
        `replicaof 127.0.0.1 ${primary.announcedPort}`,
      ];
      this.servers.push(await startMember(binary, lines, { tls }));
    }
    // A sentinel looks for replicas at once, and then only every ten seconds.
    await this.#untilReplicated(primary);
    const lines = [
      `sentinel monitor ${name} 127.0.0.1 ${primary.announcedPort} 2`,
      `sentinel down-after-milliseconds ${name} ${downAfter}`,
      `sentinel failover-timeout ${name} 3000`,
      `sentinel parallel-syncs ${name} ${replicas}`,
      ...(password ? [`sentinel auth-pass ${name} ${password}`] : []),
      ...(sentinelPassword ? [`requirepass ${sentinelPassword}`] : []),
    ];
    for (let i = 0; i < 3; i++)
      this.sentinels.push(await startMember(binary, lines, { tls, sentinel: true }));
    await this.healthy();
  }

  /** The primary, as `witness` names it. */
  async primary(witness = this.sentinels[0] as Member): Promise<Member> {
    const [, port] = (await this.call(witness, 'SENTINEL', 'GET-MASTER-ADDR-BY-NAME', this.name)) as string[];
    return this.servers.find((server) => server.announcedPort === Number(port)) as Member;
  }

  /** Resolves when the sentinels agree, know each other, and could fail over to any replica. */
  async healthy(): Promise<void> {
    await until('the sentinels are ready for a failover', async () => {
      const primary = await this.primary();
      for (const sentinel of this.sentinels) {
        const state = fieldsOf(await this.call(sentinel, 'SENTINEL', 'MASTER', this.name));
        if (state.flags !== 'master' || Number(state.port) !== primary.announcedPort) return false;
        const count = async (what: string, flags: string): Promise<number> =>
          ((await this.call(sentinel, 'SENTINEL', what, this.name)) as Plain[])
            .map(fieldsOf)
            .filter((each) => each.flags === flags && each.runid !== '').length;
        if ((await count('SENTINELS', 'sentinel')) < 2) return false;
        if ((await count('REPLICAS', 'slave')) < this.servers.length - 1) return false;
      }
      return true;
    });
    await this.#untilReplicated(await this.primary());
  }

  /** Turns a replaced primary into a replica now. The sentinels would, but only after several seconds. */
  async rejoin(server: Member): Promise<void> {
    const successor = await until('the sentinel names another primary', async () => {
      const primary = await this.primary();
      return primary === server ? undefined : primary;
    });
    await this.call(server, 'REPLICAOF', '127.0.0.1', successor.announcedPort);
  }

  /** Starts a failover while the primary is well. */
  async failOver(): Promise<void> {
    await this.call(this.sentinels[0] as Member, 'SENTINEL', 'FAILOVER', this.name);
  }

  /** Resolves once some sentinel names another primary than `old`. */
  async replacementOf(old: Member): Promise<void> {
    await until('a sentinel names another primary', async () =>
      (await Promise.all(this.sentinels.map((sentinel) => this.primary(sentinel)))).some(
        (named) => named !== old,
      ),
    );
  }

  /** Keeps writes from reaching a replica. */
  async cutOff(replica: Member): Promise<void> {
    await this.call(replica, 'CONFIG', 'SET', 'masterauth', 'keeps-it-from-reconnecting');
    await this.call(replica, 'CLIENT', 'KILL', 'TYPE', 'master');
  }

  async setDownAfter(ms: number): Promise<void> {
    for (const sentinel of this.sentinels) {
      await this.call(sentinel, 'SENTINEL', 'SET', this.name, 'down-after-milliseconds', ms);
    }
  }

  async close(): Promise<void> {
    await Promise.all([...this.sentinels, ...this.servers].map((node) => node.close()));
  }

  async #untilReplicated(primary: Member): Promise<void> {
    await until('every replica is in step', async () => {
      const online = String(await this.call(primary, 'INFO', 'replication')).match(/state=online/g) ?? [];
      return online.length === this.servers.length - 1;
    });
  }
}

export async function startSentinels(options: SentinelSetOptions): Promise<SentinelSet> {
  const set = new SentinelSet(options);
  try {
    await set.form();
    return set;
  } catch (error) {
    await set.close();
    throw error;
  }
}
