import { type Address, formatAddress } from '../connection/socket';
import type { EndpointSettings } from '../endpoint/settings';
import { type AddressMap, type HostAndPort, reachable } from './address-map';
import { firstAnswer } from './first-answer';
import { type Opinion, SentinelLink } from './sentinel-link';

/** A sentinel that was only discovered is forgotten after this many failures in a row. */
const MAX_FAILURES = 60;

export interface SentinelGroupOptions {
  name: string;
  seeds: readonly { address: Address; settings: EndpointSettings }[];
  mapAddress: AddressMap;
}

/** The client's side of the primary. */
export interface Follower {
  isPrimaryAway(): boolean;
  primaryChanged(): void;
}

const agree = (one: Opinion, other: Opinion | undefined): boolean =>
  one.address.host === other?.address.host && one.address.port === other.address.port;

/** Decides which server is the primary, from what all the sentinels say. */
export class SentinelGroup {
  readonly #options: SentinelGroupOptions;
  readonly #follower: Follower;
  readonly #links = new Map<string, SentinelLink>();
  #current: Opinion | undefined;
  #isClosed = false;

  constructor(options: SentinelGroupOptions, follower: Follower) {
    this.#options = options;
    this.#follower = follower;
    for (const { address, settings } of options.seeds) this.#add(address, settings, true);
  }

  /** Only the first call asks. From then on the sentinels are followed, and losing them all changes nothing. */
  async primary(): Promise<HostAndPort> {
    if (this.#current === undefined) {
      const failure = `No sentinel named the primary "${this.#options.name}".`;
      await firstAnswer([...this.#links.values()], (link) => link.consult(), failure);
    }
    return reachable((this.#current as Opinion).address, this.#options.mapAddress);
  }

  close(): void {
    this.#isClosed = true;
    for (const link of this.#links.values()) link.close();
  }

  #add(address: Address, settings: EndpointSettings, isSeed: boolean): void {
    const id = formatAddress(address);
    if (this.#isClosed || this.#links.has(id)) return;
    const link: SentinelLink = new SentinelLink(this.#options.name, address, settings, {
      heard: (opinion) => this.#hear(opinion),
      foundPeer: (announced) => this.#addPeer(announced, settings),
      failed: () => {
        if (isSeed || link.failures < MAX_FAILURES) return;
        this.#links.delete(id);
        link.close();
      },
    });
    this.#links.set(id, link);
    if (!isSeed) void link.follow();
  }

  #addPeer(announced: HostAndPort, settings: EndpointSettings): void {
    try {
      this.#add(reachable(announced, this.#options.mapAddress), settings, false);
    } catch {
      // The map knows only the data servers, so the sentinels that were given have to do.
    }
  }

  #hear(opinion: Opinion): void {
    const current = this.#current;
    if (current !== undefined && opinion.epoch <= current.epoch && this.#isUpheld(current)) return;
    this.#current = opinion;
    if (current === undefined) for (const link of this.#links.values()) void link.follow();
    else if (!agree(current, opinion)) this.#follower.primaryChanged();
  }

  /**
   * A sentinel that is behind must not lead back to the old primary, even if those that knew better are gone.
   * But epochs start again when sentinels are set up anew, so a primary that nobody vouches for is given up.
   */
  #isUpheld(current: Opinion): boolean {
    const backers = [...this.#links.values()].filter((link) => agree(current, link.opinion));
    return backers.some((link) => link.failures === 0 || !this.#follower.isPrimaryAway());
  }
}
