import type { Connection } from '../connection/connection';
import type { Request } from '../connection/request';
import { Endpoint } from '../endpoint/endpoint';
import type { ReservedConnection } from '../endpoint/reserved-connection';
import type { EndpointSettings } from '../endpoint/settings';
import { ConnectionError } from '../errors';
import type { Argument } from '../resp/types';
import { suitsReplica } from './replica-reader';
import { SentinelGroup, type SentinelGroupOptions } from './sentinel-group';
import { SentinelReplicas } from './sentinel-replicas';
import { StandaloneRouter } from './standalone';

/** A sentinel's report can be out of date, so the role that the server itself gives is checked. */
function requirePrimary({ session, address }: Connection): void {
  if (!session.hello?.isReplica) return;
  throw new ConnectionError(`The sentinels name ${address} as the primary, but it is a replica.`);
}

/** One endpoint whose address the sentinels decide, and its replicas for reads. */
export class SentinelRouter extends StandaloneRouter {
  readonly #group: SentinelGroup;
  readonly #replicas: SentinelReplicas;

  constructor(options: SentinelGroupOptions, settings: EndpointSettings) {
    const { name, mapAddress } = options;
    const group = new SentinelGroup(options, {
      isPrimaryAway: () => primary.isSuspect,
      // The old primary may go on taking writes that it will later throw away, so it is left at once.
      primaryChanged: () =>
        primary.reset(new ConnectionError(`The sentinels replaced the primary "${name}".`)),
    });
    const primary: Endpoint = new Endpoint(
      { label: name, isAnnounced: true, locate: () => group.primary(), prepare: requirePrimary },
      settings,
    );
    super(primary);
    this.#group = group;
    this.#replicas = new SentinelReplicas({ settings, mapAddress, primary, list: () => group.replicas() });
  }

  override send(request: Request): void {
    if (suitsReplica(request)) this.#replicas.send(request);
    else this.endpoint.send(request);
  }

  /** The sentinels name Redis itself, so no proxy stands in the way of WATCH. */
  override reserve(_keys: readonly Argument[], patience: number): Promise<ReservedConnection> {
    return this.endpoint.reserve(patience);
  }

  override beginClose(): void {
    this.#replicas.beginClose();
    super.beginClose();
  }

  override close(): void {
    this.#group.close();
    this.#replicas.close();
    super.close();
  }
}
