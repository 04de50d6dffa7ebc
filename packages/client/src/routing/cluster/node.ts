import { ask, ignore, ownQuery, PING, type Sender } from '../../connection/direct';
import type { Request } from '../../connection/request';
import { formatAddress } from '../../connection/socket';
import type { Locator } from '../../endpoint/dialer';
import { Endpoint } from '../../endpoint/endpoint';
import type { EndpointSettings } from '../../endpoint/settings';
import { ConnectionError, ReplyError } from '../../errors';
import { type AddressMap, type HostAndPort, reachable } from '../address-map';
import { SideChannel } from '../side-channel';
import { isRedirect } from './redirect';

const READONLY = ownQuery('READONLY');

export interface NodeEvents {
  /** Sees each answered request that is not part of a lease. True if it takes the request over. */
  answered(request: Request, from: ClusterNode): boolean;
  /** A request on a lease was redirected. */
  redirected(refusal: ReplyError, from: ClusterNode): void;
  /** The node will not answer this request, which has had no effect. They come in order. */
  stranded(request: Request, from: ClusterNode): void;
  /** The node is down or slow, or is not what the map says. */
  troubled(): void;
}

export interface NodeOptions {
  settings: EndpointSettings;
  mapAddress: AddressMap;
  events: NodeEvents;
}

/** The connections to one node of a cluster. */
export class ClusterNode implements Sender {
  /** As the cluster knows it. */
  readonly announced: HostAndPort;
  readonly endpoint: Endpoint;
  readonly sideChannel: SideChannel;
  /** From a sign of trouble until it answers a PING. */
  isTroubled = false;
  /** Whether the map has ever named it. One that is taking in its first slot has not been named. */
  wasListed = false;
  readonly #options: NodeOptions;
  readonly #locator: Locator;
  /** Requests that mean nothing on another node. */
  readonly #pinned = new WeakSet<Request>();
  /** Kept apart, so that no other read can be served by a primary that has since become a replica. */
  #reader: Endpoint | undefined;
  #mayHaveBlockedCalls = false;
  #isChecking = false;
  #departure: Error | undefined;

  constructor(announced: HostAndPort, options: NodeOptions) {
    const { settings, mapAddress, events } = options;
    const troubled = (): void => this.#troubled();
    this.announced = announced;
    this.#options = options;
    this.#locator = { label: formatAddress(announced), locate: () => reachable(announced, mapAddress) };
    this.sideChannel = new SideChannel(this.#locator, settings, troubled);
    this.endpoint = new Endpoint(this.#locator, settings, {
      intercept: (request) => events.answered(request, this),
      diverts: (refusal) => {
        if (isRedirect(refusal)) events.redirected(refusal, this);
        return isRedirect(refusal);
      },
      troubled,
    });
    // The cluster vouches for the address, so a failure to connect is an outage, worth waiting through.
    this.endpoint.dialer.hasConnected = true;
  }

  get isBusy(): boolean {
    return this.endpoint.isBusy || this.#reader?.isBusy === true;
  }

  /** Unreachable, or overdue with a reply. */
  get isAway(): boolean {
    return this.endpoint.isSuspect || this.sideChannel.isAway || this.#reader?.isSuspect === true;
  }

  /** A blocked call would never notice that its node has frozen, and trouble has to be seen to end. */
  get needsChecking(): boolean {
    this.#mayHaveBlockedCalls &&= this.endpoint.isBusy;
    return this.isTroubled || this.#mayHaveBlockedCalls;
  }

  /** For a request that may go on to another node. */
  forward(request: Request): void {
    if (request.blocksFor > 0) this.#mayHaveBlockedCalls = true;
    this.endpoint.send(request);
  }

  /** For a request to this very node. */
  send(request: Request): void {
    this.#pinned.add(request);
    if (this.#departure === undefined) this.endpoint.send(request);
    else request.fail(this.#departure);
  }

  /** For a read that a replica may answer. If it cannot, the request is stranded. */
  read(request: Request): void {
    this.#reader ??= this.#openReader();
    this.#reader.send(request);
  }

  async check(): Promise<void> {
    if (this.#isChecking) return;
    this.#isChecking = true;
    const reply = await this.sideChannel.ask(PING).catch((error: Error) => error);
    this.#isChecking = false;
    if (reply instanceof Error && !(reply instanceof ReplyError)) this.#troubled();
    else this.isTroubled = false;
  }

  /** Gives up its connections, and strands what waits for them. */
  abandon(): Error {
    const reason = new ConnectionError(`${this.endpoint.label} does not answer, and is not a primary.`);
    for (const endpoint of [this.endpoint, this.#reader]) {
      endpoint?.reset(reason);
      for (const request of endpoint?.evacuate() ?? []) {
        if (this.#pinned.has(request)) request.fail(reason);
        else this.#options.events.stranded(request, this);
      }
    }
    return reason;
  }

  /** It has left the cluster for good, as far as this object goes. */
  forget(): void {
    this.#departure = this.abandon();
    this.close();
  }

  beginClose(): void {
    this.endpoint.beginClose();
    this.#reader?.beginClose();
  }

  close(): void {
    this.endpoint.close();
    this.#reader?.close();
    this.sideChannel.close();
  }

  #troubled(): void {
    this.isTroubled = true;
    if (this.#departure === undefined) this.#options.events.troubled();
  }

  #openReader(): Endpoint {
    const { settings, events } = this.#options;
    // If an ACL forbids READONLY, each read is redirected to the primary.
    const prepare: Locator['prepare'] = (connection) => ask(connection, READONLY).then(ignore, ignore);
    const reader: Endpoint = new Endpoint({ ...this.#locator, prepare }, settings, {
      intercept: (request) => {
        const { refusal } = request;
        if (refusal === undefined || !(isRedirect(refusal) || refusal.code === 'MASTERDOWN')) return false;
        this.#troubled();
        request.rewind();
        events.stranded(request, this);
        return true;
      },
      troubled: () => {
        this.#troubled();
        for (const request of reader.evacuate()) events.stranded(request, this);
      },
    });
    reader.dialer.hasConnected = true;
    return reader;
  }
}
