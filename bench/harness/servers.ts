import { selfSignedCertificate } from '../../tests/support/certificate';
import { admin, startCluster, startMember } from '../../tests/support/redis-cluster';
import type { Target } from '../drivers/driver';
import type { ServerKind } from '../workloads/workload';
import { Child } from './child';

export interface Server {
  url: string;
  target: Target;
  flush(): Promise<void>;
  /** What Redis has used so far, over all its processes. */
  cpuSeconds(): Promise<number>;
}

async function cpuSecondsOf(node: { url: string }): Promise<number> {
  const info = String(await admin(node, ['INFO', 'cpu']));
  return [...info.matchAll(/^used_cpu_(?:sys|user):(\S+)/gm)].reduce(
    (sum, match) => sum + Number(match[1]),
    0,
  );
}

function serverOf(nodes: { url: string }[], target: Target): Server {
  return {
    url: `redis://127.0.0.1:${target.port}`,
    target,
    flush: async () => void (await Promise.all(nodes.map((node) => admin(node, ['FLUSHALL'])))),
    cpuSeconds: async () => (await Promise.all(nodes.map(cpuSecondsOf))).reduce((sum, each) => sum + each),
  };
}

/** The benchmark's own servers, one kind at a time, so that idle ones take nothing from the rest. */
export class Servers {
  readonly #binary: string;
  #current: { kind: ServerKind; server: Server } | undefined;
  #cleanUps: (() => unknown)[] = [];

  constructor(binary: string) {
    this.#binary = binary;
  }

  async get(kind: ServerKind): Promise<Server> {
    if (this.#current?.kind !== kind) {
      await this[Symbol.asyncDispose]();
      this.#current = { kind, server: await this.#start(kind) };
    }
    return this.#current.server;
  }

  async [Symbol.asyncDispose](): Promise<void> {
    for (const cleanUp of this.#cleanUps.splice(0).reverse()) await cleanUp();
  }

  async #start(kind: ServerKind): Promise<Server> {
    if (kind === 'cluster') {
      const cluster = await startCluster({ binary: this.#binary, replicas: 0 });
      this.#cleanUps.push(() => cluster.close());
      return serverOf(cluster.nodes, { port: cluster.nodes[0]?.port ?? 0, cluster: true });
    }
    const tls = kind === 'tls' ? selfSignedCertificate() : undefined;
    const redis = await startMember(this.#binary, [], { tls });
    this.#cleanUps.push(
      () => tls?.remove(),
      () => redis.close(),
    );
    if (kind !== 'distant') return serverOf([redis], { port: redis.announcedPort, ca: tls?.ca });
    const proxy = new Child('delay-proxy');
    this.#cleanUps.push(() => proxy.stop());
    return serverOf([redis], { port: await proxy.ask<number>({ port: redis.port }) });
  }
}
