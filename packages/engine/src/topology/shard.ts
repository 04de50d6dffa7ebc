import { randomId } from '../state/server-state';
import type { Node } from './node';

export const MAX_REPLICAS = 8;

const priorityOf = ({ server }: Node): number => server.config['replica-priority'];

/** A primary and its replicas. */
export class Shard {
  readonly id: string = randomId();
  /** Rises with each failover. */
  epoch = 0;
  primary: Node;

  /** @param nodes The first becomes the primary. */
  constructor(readonly nodes: readonly Node[]) {
    this.primary = nodes[0] as Node;
    for (const replica of this.replicas) replica.follow(this.primary);
  }

  get replicas(): Node[] {
    return this.nodes.filter((node) => node !== this.primary);
  }

  /** The replica that Sentinel would choose: by `replica-priority`, then by how much it has applied. */
  get bestReplica(): Node | undefined {
    return this.replicas
      .filter((node) => node.isUp && node.primary === this.primary && priorityOf(node) > 0)
      .sort((a, b) => priorityOf(a) - priorityOf(b) || b.offset - a.offset)[0];
  }

  /** Checks a test's choice of the next primary, or makes the choice. */
  successor(chosen: Node | undefined = this.bestReplica): Node {
    if (!chosen) throw new Error(`The primary at ${this.primary.address} has no replica that is up.`);
    if (chosen.primary !== this.primary)
      throw new Error(
        `The node at ${chosen.address} is no replica of the primary at ${this.primary.address}.`,
      );
    if (!chosen.isUp) throw new Error(`The replica at ${chosen.address} is stopped or frozen.`);
    return chosen;
  }

  /** Writes that the successor has not applied are lost. Gives the nodes whose role or primary has changed. */
  failOver(successor: Node, keepOldPrimary = false): Node[] {
    const followers = this.nodes.filter(
      (node) => node !== successor && !(keepOldPrimary && node === this.primary),
    );
    successor.promote();
    this.primary = successor;
    this.epoch++;
    for (const node of followers) node.follow(successor);
    return [successor, ...followers];
  }
}
