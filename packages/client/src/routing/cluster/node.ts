import { ask, ownQuery } from '../../connection/direct';
import { formatAddress } from '../../connection/socket';
import { Dialer, type Locator } from '../../endpoint/dialer';
import { Endpoint } from '../../endpoint/endpoint';
import type { EndpointHooks } from '../../endpoint/hooks';
import type { EndpointSettings } from '../../endpoint/settings';
import { ClosedError } from '../../errors';
import type { HostAndPort } from '../address-map';
import { SideChannel } from '../side-channel';

const READONLY = ownQuery('READONLY');

export interface NodeOptions {
  /** As the cluster knows it. */
  announced: HostAndPort;
  /** Where this process reaches it. */
  reach(): HostAndPort;
  settings: EndpointSettings;
  hooks(node: ClusterNode): EndpointHooks;
  allowReplicaReads: boolean;
}

export class ClusterNode {
  readonly announced: HostAndPort;
  readonly endpoint: Endpoint;
  readonly sideChannel: SideChannel;
  readonly #sideDialer: Dialer;

  constructor({ announced, reach, settings, hooks, allowReplicaReads }: NodeOptions) {
    const locator: Locator = { label: formatAddress(announced), locate: reach };
    const prepare: Locator['prepare'] = async (connection) => void (await ask(connection, READONLY));
    this.announced = announced;
    this.endpoint = new Endpoint(
      allowReplicaReads ? { ...locator, prepare } : locator,
      settings,
      hooks(this),
    );
    // The cluster vouches for the address, so a failure to connect is an outage, worth waiting through.
    this.endpoint.dialer.hasConnected = true;
    this.#sideDialer = new Dialer(locator, settings);
    this.sideChannel = new SideChannel(this.#sideDialer);
  }

  get isSuspect(): boolean {
    return this.endpoint.isSuspect || this.#sideDialer.isSilent;
  }

  close(): void {
    this.endpoint.close();
    this.#sideDialer.reset(new ClosedError());
  }
}
