import { type Address, formatAddress } from '../connection/socket';
import type { EndpointSettings } from '../endpoint/settings';
import { type AddressMap, type HostAndPort, reachable } from './address-map';
import { firstAnswer } from './first-answer';
import { type PrimaryReport, SentinelMonitor } from './sentinel-monitor';

/** A sentinel that was only discovered is forgotten after this many failures in a row. */
const MAX_FAILURES = 60;

export interface SentinelGroupOptions {
  name: string;
  seeds: readonly { address: Address; settings: EndpointSettings }[];
  mapAddress: AddressMap;
}

/** How the group learns the state of the primary's connections, and reports a failover. */
export interface Follower {
  isPrimaryAway(): boolean;
  primaryChanged(): void;
}

const agree = (one: PrimaryReport, other: PrimaryReport | undefined): boolean =>
  one.address.host === other?.address.host && one.address.port === other.address.port;

/** Decides which server is the primary, from what all the sentinels say. */
export class SentinelGroup {
  readonly #options: SentinelGroupOptions;
  readonly #follower: Follower;
  readonly #monitors = new Map<string, SentinelMonitor>();
  #current: PrimaryReport | undefined;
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
      await firstAnswer([...this.#monitors.values()], (monitor) => monitor.consult(), failure);
    }
    return reachable((this.#current as PrimaryReport).address, this.#options.mapAddress);
  }

  async replicas(): Promise<HostAndPort[]> {
    await this.primary();
    const current = this.#current as PrimaryReport;
    // A sentinel that is behind would list the new primary as a replica, so it is asked last.
    const rank = ({ report }: SentinelMonitor): number => (agree(current, report) ? 0 : 1);
    const informed = [...this.#monitors.values()].sort((a, b) => rank(a) - rank(b));
    return firstAnswer(informed, (monitor) => monitor.replicas(), 'No sentinel listed the replicas.');
  }

  close(): void {
    this.#isClosed = true;
    for (const monitor of this.#monitors.values()) monitor.close();
  }

  #add(address: Address, settings: EndpointSettings, isSeed: boolean): void {
    const id = formatAddress(address);
    if (this.#isClosed || this.#monitors.has(id)) return;
    const monitor: SentinelMonitor = new SentinelMonitor(this.#options.name, address, settings, {
      heard: (report) => this.#hear(report),
      foundPeer: (announced) => this.#addPeer(announced, settings),
      failed: () => {
        if (isSeed || monitor.failures < MAX_FAILURES) return;
        this.#monitors.delete(id);
        monitor.close();
      },
    });
    this.#monitors.set(id, monitor);
    if (!isSeed) void monitor.follow();
  }

  #addPeer(announced: HostAndPort, settings: EndpointSettings): void {
    try {
      this.#add(reachable(announced, this.#options.mapAddress), settings, false);
    } catch {
      // The map knows only the data servers, so the sentinels that were given have to do.
    }
  }

  #hear(report: PrimaryReport): void {
    const current = this.#current;
    if (current !== undefined && report.epoch <= current.epoch && this.#isUpheld(current)) return;
    this.#current = report;
    if (current === undefined) for (const monitor of this.#monitors.values()) void monitor.follow();
    else if (!agree(current, report)) this.#follower.primaryChanged();
  }

  /**
   * A sentinel that is behind must not lead back to the old primary, even if those that knew better are gone.
   * But epochs start again when sentinels are set up anew, so a primary that nobody vouches for is given up.
   */
  #isUpheld(current: PrimaryReport): boolean {
    const backers = [...this.#monitors.values()].filter((monitor) => agree(current, monitor.report));
    return backers.some((monitor) => monitor.failures === 0 || !this.#follower.isPrimaryAway());
  }
}
