/** The engine's cluster and sentinels behind the interfaces of the real ones, so that one suite runs on both. */
import { readFileSync } from 'node:fs';
import {
  type EngineCluster,
  type EngineNode,
  type EngineSentinels,
  startCluster,
  startSentinels,
} from '@pipewatch/engine';
import { type Certificate, type Member, RedisCluster } from './redis-cluster';
import { SentinelSet } from './redis-sentinel';

/** A test file sets `useDoubles` before it imports the suites that it wants on the engine. */
export const topology = { useDoubles: false };

/** The doubles detect no failure. This stands in for that while a test has asked for a short timeout. */
const DETECTION_MS = 200;
const SHORT_TIMEOUT_MS = 5000;

const tlsOf = (files: Certificate | undefined): { key: Buffer; cert: Buffer } | undefined =>
  files && { key: readFileSync(files.keyFile), cert: readFileSync(files.certFile) };

function memberOf(node: EngineNode, onFailure: () => void = () => {}): Member {
  const { url, port, stop, start, thaw } = node;
  return {
    url,
    port,
    announcedPort: port,
    kill: () => stop().then(onFailure),
    launch: start,
    freeze() {
      node.freeze();
      onFailure();
    },
    thaw,
    close: stop,
  };
}

export class ClusterDouble extends RedisCluster {
  #cluster!: EngineCluster;
  #detectsFailures = false;

  override async form(): Promise<void> {
    const { replicas, password, tls } = this.options;
    this.#cluster = await startCluster({ replicas, password, tls: tlsOf(tls) });
    for (const node of this.#cluster.nodes) await this.#add(node);
  }

  override async addNode(): Promise<Member> {
    return this.#add(await this.#cluster.addShard({ replicas: 0 }));
  }

  override async setNodeTimeout(ms: number): Promise<void> {
    this.#detectsFailures = ms < SHORT_TIMEOUT_MS;
  }

  override close(): Promise<void> {
    return this.#cluster.close();
  }

  async #add(node: EngineNode): Promise<Member> {
    const member = memberOf(node, () => {
      const slot = [...Array(16_384).keys()].find((each) => this.#cluster.primaryOf(each) === node);
      if (this.#detectsFailures && slot !== undefined)
        setTimeout(() => this.#cluster.failover(slot), DETECTION_MS);
    });
    this.nodes.push(member);
    this.ids.set(member, String(await this.call(member, 'CLUSTER', 'MYID')));
    return member;
  }
}

export class SentinelDouble extends SentinelSet {
  #set!: EngineSentinels;
  #detectsFailures = false;

  override async form(): Promise<void> {
    const { replicas = 2, priorities = [], password, sentinelPassword, tls } = this.options;
    const set = await startSentinels({
      name: this.name,
      replicas,
      password,
      sentinelPassword,
      tls: tlsOf(tls),
    });
    this.#set = set;
    this.sentinels.push(...set.sentinels.map((node) => memberOf(node)));
    for (const node of set.nodes) {
      const replace = (): void => {
        if (this.#detectsFailures && node === set.primary) setTimeout(() => set.failover(), DETECTION_MS);
      };
      this.servers.push(memberOf(node, replace));
    }
    for (const [i, priority] of priorities.entries())
      await this.call(this.servers[i + 1] as Member, 'CONFIG', 'SET', 'replica-priority', priority);
  }

  override rejoin(): Promise<void> {
    return this.#set.rejoin();
  }

  override async failOver(): Promise<void> {
    await this.#set.failover({ keepOldPrimary: true });
  }

  override async cutOff(replica: Member): Promise<void> {
    await this.call(replica, 'ENGINE', 'HOLD-REPLICATION');
  }

  override async setDownAfter(ms: number): Promise<void> {
    this.#detectsFailures = ms < SHORT_TIMEOUT_MS;
  }

  override close(): Promise<void> {
    return this.#set.close();
  }
}
