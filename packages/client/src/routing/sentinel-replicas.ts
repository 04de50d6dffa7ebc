import type { Sender } from '../connection/internal-commands';
import type { Request } from '../connection/request';
import { formatAddress } from '../connection/socket';
import type { Endpoint } from '../endpoint/endpoint';
import type { EndpointSettings } from '../endpoint/settings';
import { ConnectionError } from '../errors';
import { now } from '../timers';
import { type AddressMap, type HostAndPort, reachable } from './address-map';
import { openReplicaReader } from './replica-reader';

/** How long a list of replicas is used before it is asked for again, and a troubled replica left out. */
const LIST_LIFETIME = 1000;

interface Replica {
  readonly reader: Endpoint;
  troubledAt: number;
}

export interface SentinelReplicasOptions {
  settings: EndpointSettings;
  mapAddress: AddressMap;
  primary: Sender;
  /** The replicas that the sentinels hold to be well. */
  list(): Promise<HostAndPort[]>;
}

/** Spreads reads over the replicas that the sentinels know. The primary takes them while there is none. */
export class SentinelReplicas {
  readonly #options: SentinelReplicasOptions;
  readonly #replicas = new Map<string, Replica>();
  /** Resolves when the first list has come, or could not be had. */
  #firstList: Promise<void> | undefined;
  /** When the replicas were last listed. Undefined until `#firstList` has resolved. */
  #listedAt: number | undefined;
  #turn = 0;
  #isClosing = false;

  constructor(options: SentinelReplicasOptions) {
    this.#options = options;
  }

  send(request: Request): void {
    if (this.#listedAt === undefined) {
      this.#firstList ??= this.#refresh();
      void this.#firstList.then(() => this.send(request));
      return;
    }
    const time = now();
    if (time - this.#listedAt > LIST_LIFETIME) {
      this.#listedAt = Number.POSITIVE_INFINITY;
      void this.#refresh();
    }
    const well = [...this.#replicas.values()].filter(
      ({ reader, troubledAt }) => time - troubledAt > LIST_LIFETIME && reader.status !== 'reconnecting',
    );
    this.#turn = (this.#turn + 1) & 0xffff;
    (well[this.#turn % well.length]?.reader ?? this.#options.primary).send(request);
  }

  beginClose(): void {
    this.#isClosing = true;
    for (const { reader } of this.#replicas.values()) reader.beginClose();
  }

  close(): void {
    this.#isClosing = true;
    for (const { reader } of this.#replicas.values()) reader.close();
  }

  async #refresh(): Promise<void> {
    // While no sentinel answers, the replicas known so far are kept.
    const addresses = await this.#options.list().catch(() => undefined);
    this.#listedAt = now();
    if (addresses === undefined || this.#isClosing) return;
    const listed = new Map(addresses.map((address) => [formatAddress(address), address]));
    for (const [label, address] of listed) if (!this.#replicas.has(label)) this.#add(label, address);
    for (const label of this.#replicas.keys()) if (!listed.has(label)) this.#remove(label);
  }

  #add(label: string, announced: HostAndPort): void {
    const { settings, mapAddress, primary } = this.#options;
    const locator = { label, isAnnounced: true, locate: () => reachable(announced, mapAddress) };
    const replica: Replica = {
      troubledAt: Number.NEGATIVE_INFINITY,
      reader: openReplicaReader(locator, settings, {
        troubled() {
          replica.troubledAt = now();
        },
        returned: (request) => primary.send(request),
      }),
    };
    this.#replicas.set(label, replica);
  }

  #remove(label: string): void {
    const { reader } = this.#replicas.get(label) as Replica;
    this.#replicas.delete(label);
    reader.reset(new ConnectionError(`The sentinels no longer list ${label} as a replica that is well.`));
    for (const request of reader.evacuate()) this.#options.primary.send(request);
    reader.close();
  }
}
