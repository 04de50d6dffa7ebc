import { ask, fieldOf, ignore, keepReplyError, ownQuery, PING } from '../connection/internal-commands';
import type { Address } from '../connection/socket';
import { fixedLocator } from '../endpoint/dialer';
import type { EndpointSettings } from '../endpoint/settings';
import { ClosedError, ConnectionError } from '../errors';
import type { Reply } from '../resp/types';
import { sleep } from '../timers';
import type { HostAndPort } from './address-map';
import { ControlConnection } from './control-connection';

const SENTINEL = ownQuery('SENTINEL');
const SUBSCRIBE = ownQuery('SUBSCRIBE');
/** The leader of a failover knows the new primary from the promotion on; the others from the switch. */
const EVENTS = ['+promoted-slave', '+switch-master'];
/** Covers an announcement that was missed, and shows when a sentinel has gone silent. */
const POLL_INTERVAL = 1000;
const POLLS_PER_PEER_SEARCH = 10;

/** What one sentinel believes. Each failover raises the epoch, so the highest is the latest. */
export interface PrimaryReport {
  address: HostAndPort;
  epoch: number;
}

export interface SentinelListener {
  heard(report: PrimaryReport): void;
  foundPeer(announced: HostAndPort): void;
  /** After each failed attempt to follow it. */
  failed(): void;
}

function addressOf(instance: Reply): HostAndPort {
  return { host: String(fieldOf(instance, 'ip')), port: Number(fieldOf(instance, 'port')) };
}

/** Keeps up with what one sentinel says about one primary. */
export class SentinelMonitor {
  /** The sentinel's latest report. */
  report: PrimaryReport | undefined;
  /** Failed attempts to follow the sentinel since it last answered. */
  failures = 0;
  readonly #name: string;
  readonly #control: ControlConnection;
  readonly #listener: SentinelListener;
  #pause = new AbortController();
  #isClosed = false;

  constructor(name: string, address: Address, settings: EndpointSettings, listener: SentinelListener) {
    this.#name = name;
    this.#control = new ControlConnection(fixedLocator(address), settings);
    this.#listener = listener;
  }

  async consult(): Promise<void> {
    // During a failover, GET-MASTER-ADDR-BY-NAME names the promoted replica while MASTER still describes the
    // old primary.
    const [state, address] = await Promise.all([
      this.#control.ask(SENTINEL, ['MASTER', this.#name]),
      this.#control.ask(SENTINEL, ['GET-MASTER-ADDR-BY-NAME', this.#name]),
    ]).catch((cause: Error) => {
      if (!/No such (master|primary)/.test(cause.message)) throw cause;
      const message = `${this.#control.label} knows no primary by that name.`;
      throw new ConnectionError(message, { cause, transient: false });
    });
    const [host, port] = address as [string, string];
    this.failures = 0;
    this.report = { address: { host, port: Number(port) }, epoch: Number(fieldOf(state, 'config-epoch')) };
    this.#listener.heard(this.report);
  }

  /** The replicas that are up and in touch with their primary. */
  async replicas(): Promise<HostAndPort[]> {
    const replicas = (await this.#control.ask(SENTINEL, ['REPLICAS', this.#name])) as Reply[];
    const isWell = (replica: Reply): boolean =>
      !/down|disconnected/.test(String(fieldOf(replica, 'flags'))) &&
      fieldOf(replica, 'master-link-status') === 'ok';
    return replicas.filter(isWell).map(addressOf);
  }

  async follow(): Promise<void> {
    while (!this.#isClosed) {
      await this.#listen().catch(ignore);
      if (this.#isClosed) return;
      this.#pause = new AbortController();
      this.failures++;
      this.#listener.failed();
      await sleep(POLL_INTERVAL, this.#pause.signal, true);
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#pause.abort();
    this.#control.close();
  }

  /** Ends by throwing, when the connection does. */
  async #listen(): Promise<never> {
    const connection = await this.#control.dial();
    try {
      connection.sendPushesTo({
        decoding: 'text',
        isSubscriber: true,
        take: ([kind]) => {
          if (kind === 'message') this.#pause.abort();
          return kind === 'message';
        },
      });
      // An ACL may forbid these commands, which only make the client quicker.
      await Promise.all(EVENTS.map((event) => ask(connection, SUBSCRIBE, [event]).catch(keepReplyError)));
      for (let poll = 0; ; poll++) {
        this.#pause = new AbortController();
        await Promise.all([this.consult(), ask(connection, PING).catch(keepReplyError)]);
        if (poll % POLLS_PER_PEER_SEARCH === 0) await this.#findPeers().catch(keepReplyError);
        await sleep(POLL_INTERVAL, this.#pause.signal, true);
      }
    } finally {
      connection.destroy(new ClosedError());
    }
  }

  async #findPeers(): Promise<void> {
    for (const peer of (await this.#control.ask(SENTINEL, ['SENTINELS', this.#name])) as Reply[]) {
      if (!Array.isArray(peer) || String(fieldOf(peer, 'flags')).includes('down')) continue;
      this.#listener.foundPeer(addressOf(peer));
    }
  }
}
