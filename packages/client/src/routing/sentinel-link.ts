import { ask, fieldOf, ignore, ownQuery, PING } from '../connection/direct';
import type { Address } from '../connection/socket';
import type { EndpointSettings } from '../endpoint/settings';
import { ClosedError, ConnectionError, ReplyError } from '../errors';
import type { Reply } from '../resp/types';
import { sleep } from '../timers';
import type { HostAndPort } from './address-map';
import { SideChannel } from './side-channel';
import { fixedLocator } from './standalone';

const SENTINEL = ownQuery('SENTINEL');
const SUBSCRIBE = ownQuery('SUBSCRIBE');
/** The leader of a failover knows the new primary from the promotion on; the others from the switch. */
const EVENTS = ['+promoted-slave', '+switch-master'];
/** Covers an announcement that was missed, and shows when a sentinel has gone silent. */
const POLL_INTERVAL = 1000;
const POLLS_PER_PEER_SEARCH = 10;

/** What one sentinel believes. Each failover raises the epoch, so the highest is the latest. */
export interface Opinion {
  address: HostAndPort;
  epoch: number;
}

export interface SentinelListener {
  heard(opinion: Opinion): void;
  foundPeer(announced: HostAndPort): void;
  /** After each failed attempt to follow it. */
  failed(): void;
}

/** An ACL may forbid what only makes the client quicker. */
function unlessRefused(error: Error): void {
  if (!(error instanceof ReplyError)) throw error;
}

/** Keeps up with what one sentinel says about one primary. */
export class SentinelLink {
  /** The last that it gave. */
  opinion: Opinion | undefined;
  /** Attempts to follow it since it last answered. */
  failures = 0;
  readonly #name: string;
  readonly #channel: SideChannel;
  readonly #listener: SentinelListener;
  #pause = new AbortController();
  #isClosed = false;

  constructor(name: string, address: Address, settings: EndpointSettings, listener: SentinelListener) {
    this.#name = name;
    this.#channel = new SideChannel(fixedLocator(address), settings);
    this.#listener = listener;
  }

  async consult(): Promise<void> {
    // During a failover the second names the promoted replica, while the first still describes the old primary.
    const [state, address] = await Promise.all([
      this.#channel.ask(SENTINEL, ['MASTER', this.#name]),
      this.#channel.ask(SENTINEL, ['GET-MASTER-ADDR-BY-NAME', this.#name]),
    ]).catch((cause: Error) => {
      if (!/No such (master|primary)/.test(cause.message)) throw cause;
      const message = `${this.#channel.label} knows no primary by that name.`;
      throw new ConnectionError(message, { cause, transient: false });
    });
    const [host, port] = address as [string, string];
    this.failures = 0;
    this.opinion = { address: { host, port: Number(port) }, epoch: Number(fieldOf(state, 'config-epoch')) };
    this.#listener.heard(this.opinion);
  }

  async follow(): Promise<void> {
    while (!this.#isClosed) {
      await this.#listen().catch(ignore);
      if (this.#isClosed) return;
      this.#pause = new AbortController();
      this.failures++;
      this.#listener.failed();
      await sleep(POLL_INTERVAL, this.#pause.signal);
    }
  }

  close(): void {
    this.#isClosed = true;
    this.#pause.abort();
    this.#channel.close();
  }

  /** Ends by throwing, when the connection does. */
  async #listen(): Promise<never> {
    const connection = await this.#channel.dial(2);
    try {
      connection.listener = {
        binary: false,
        take: (reply: Reply) => {
          const isNews = Array.isArray(reply) && reply[0] === 'message';
          if (isNews) this.#pause.abort();
          return isNews;
        },
      };
      await Promise.all(EVENTS.map((event) => ask(connection, SUBSCRIBE, [event]).catch(unlessRefused)));
      for (let poll = 0; ; poll++) {
        this.#pause = new AbortController();
        await Promise.all([this.consult(), ask(connection, PING).catch(unlessRefused)]);
        if (poll % POLLS_PER_PEER_SEARCH === 0) await this.#findPeers().catch(unlessRefused);
        await sleep(POLL_INTERVAL, this.#pause.signal);
      }
    } finally {
      connection.destroy(new ClosedError());
    }
  }

  async #findPeers(): Promise<void> {
    for (const peer of (await this.#channel.ask(SENTINEL, ['SENTINELS', this.#name])) as Reply[]) {
      if (String(fieldOf(peer, 'flags')).includes('down')) continue;
      this.#listener.foundPeer({ host: String(fieldOf(peer, 'ip')), port: Number(fieldOf(peer, 'port')) });
    }
  }
}
