import { ask, fieldOf, ownQuery, PING } from '../connection/direct';
import { type Address, formatAddress } from '../connection/socket';
import { Dialer } from '../endpoint/dialer';
import type { EndpointSettings } from '../endpoint/settings';
import { ClosedError, ConnectionError } from '../errors';
import type { Reply } from '../resp/types';
import { sleep } from '../timers';
import type { AddressMap, HostAndPort } from './address-map';
import { firstAnswer } from './first-answer';
import { SideChannel } from './side-channel';
import { fixedLocator } from './standalone';

const SENTINEL = ownQuery('SENTINEL');
const SUBSCRIBE = ownQuery('SUBSCRIBE');
/** Covers an announcement that was missed, and shows when a sentinel has gone silent. */
const POLL_INTERVAL = 1000;

export interface SentinelGroupOptions {
  name: string;
  seeds: readonly { address: Address; settings: EndpointSettings }[];
  mapAddress: AddressMap;
}

/** What one sentinel believes. Each failover raises the epoch, so the highest is the latest. */
interface Opinion {
  address: HostAndPort;
  epoch: number;
}

interface Sentinel {
  readonly dialer: Dialer;
  readonly channel: SideChannel;
  readonly settings: EndpointSettings;
  /** Undefined while it cannot be reached. */
  opinion?: Opinion | undefined;
}

/** Follows what a group of sentinels says about one primary. */
export class SentinelGroup {
  /** The primary has changed. */
  onSwitch: (() => void) | undefined;
  readonly #options: SentinelGroupOptions;
  readonly #sentinels = new Map<string, Sentinel>();
  readonly #closing = new AbortController();
  #latest: Opinion | undefined;
  #isFollowing = false;

  constructor(options: SentinelGroupOptions) {
    this.#options = options;
    for (const { address, settings } of options.seeds) this.#add(address, settings);
  }

  async primary(): Promise<HostAndPort> {
    const sentinels = [...this.#sentinels.values()];
    const failure = `No sentinel named the primary "${this.#options.name}".`;
    // Losing every sentinel is no reason to give up a primary that may still be there.
    await firstAnswer(sentinels, (sentinel) => this.#consult(sentinel), failure).catch((error) => {
      if (this.#latest === undefined) throw error;
    });
    if (!this.#isFollowing) {
      this.#isFollowing = true;
      for (const sentinel of sentinels) void this.#follow(sentinel);
    }
    return this.#options.mapAddress({ ...(this.#latest as Opinion).address });
  }

  close(): void {
    this.#closing.abort();
    for (const { dialer } of this.#sentinels.values()) dialer.reset(new ClosedError());
  }

  #add(address: Address, settings: EndpointSettings): void {
    const id = formatAddress(address);
    if (this.#sentinels.has(id)) return;
    const dialer = new Dialer(fixedLocator(address), settings);
    const sentinel = { dialer, channel: new SideChannel(dialer), settings };
    this.#sentinels.set(id, sentinel);
    if (this.#isFollowing) void this.#follow(sentinel);
  }

  async #consult(sentinel: Sentinel): Promise<void> {
    const { channel } = sentinel;
    if (this.#closing.signal.aborted) throw new ClosedError();
    const { name } = this.#options;
    // During a failover the second names the promoted replica, while the first still describes the old primary.
    const [state, address] = await Promise.all([
      channel.ask(SENTINEL, ['MASTER', name]),
      channel.ask(SENTINEL, ['GET-MASTER-ADDR-BY-NAME', name]),
    ]).catch((cause: Error) => {
      sentinel.opinion = undefined;
      if (!/No such master/.test(cause.message)) throw cause;
      throw new ConnectionError('The sentinel knows no primary by that name.', { cause, transient: false });
    });
    const [host, port] = address as [string, string];
    sentinel.opinion = {
      address: { host, port: Number(port) },
      epoch: Number(fieldOf(state, 'config-epoch')),
    };
    this.#hear(sentinel.opinion);
  }

  #hear(opinion: Opinion): void {
    const isOutdated = [...this.#sentinels.values()].some(
      (other) => (other.opinion?.epoch ?? 0) > opinion.epoch,
    );
    if (isOutdated) return;
    const before = this.#latest;
    this.#latest = opinion;
    if (before !== undefined && formatAddress(before.address) !== formatAddress(opinion.address))
      this.onSwitch?.();
  }

  async #follow(sentinel: Sentinel): Promise<void> {
    const { signal } = this.#closing;
    while (!signal.aborted) {
      await this.#listen(sentinel).catch(() => sleep(POLL_INTERVAL, signal));
    }
  }

  /** Ends by throwing, when the connection does. */
  async #listen(sentinel: Sentinel): Promise<never> {
    const connection = await sentinel.dialer.dial(2);
    try {
      let wake = new AbortController();
      connection.listener = {
        binary: false,
        take(reply: Reply) {
          const isNews = Array.isArray(reply) && reply[0] === 'message';
          if (isNews) wake.abort();
          return isNews;
        },
      };
      // The leader of a failover knows the new primary from the promotion on; the others from the switch.
      await Promise.all(
        ['+promoted-slave', '+switch-master'].map((event) => ask(connection, SUBSCRIBE, [event])),
      );
      await this.#discoverPeers(sentinel);
      for (;;) {
        wake = new AbortController();
        await Promise.all([this.#consult(sentinel), ask(connection, PING)]);
        await sleep(POLL_INTERVAL, AbortSignal.any([wake.signal, this.#closing.signal]));
      }
    } finally {
      connection.destroy(new ClosedError());
    }
  }

  async #discoverPeers({ channel, settings }: Sentinel): Promise<void> {
    for (const peer of (await channel.ask(SENTINEL, ['SENTINELS', this.#options.name])) as Reply[]) {
      const announced = { host: String(fieldOf(peer, 'ip')), port: Number(fieldOf(peer, 'port')) };
      this.#add(this.#options.mapAddress(announced), settings);
    }
  }
}
