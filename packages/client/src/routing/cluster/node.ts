import type { Connection } from '../../connection/connection';
import { ask, HELLO, ignore, ownQuery, type Sender } from '../../connection/internal-commands';
import type { Request } from '../../connection/request';
import { formatAddress } from '../../connection/socket';
import type { Locator } from '../../endpoint/dialer';
import { Endpoint } from '../../endpoint/endpoint';
import type { EndpointSettings } from '../../endpoint/settings';
import { ConnectionError, ReplyError } from '../../errors';
import { recoveryFor } from '../../retry';
import { type AddressMap, type HostAndPort, reachable } from '../address-map';
import { ControlConnection } from '../control-connection';
import { openReplicaReader } from '../replica-reader';
import { UNKNOWN_HOST } from './redirect';

const READONLY = ownQuery('READONLY');

export interface NodeEvents {
  /** Sees each answered request outside reserved connections. True if it takes the request over. */
  answered(request: Request, from: ClusterNode): boolean;
  /** A request on a reserved connection was redirected. */
  redirected(error: ReplyError, from: ClusterNode): void;
  /** The node will not answer this request, which has had no effect. They come in order. */
  stranded(request: Request): void;
  /** The node is down or slow, or is not what the map says. */
  troubled(): void;
}

export interface NodeOptions {
  settings: EndpointSettings;
  mapAddress: AddressMap;
  events: NodeEvents;
}

function locate(announced: HostAndPort, mapAddress: AddressMap): HostAndPort {
  const address = reachable(announced, mapAddress);
  if (address.host !== UNKNOWN_HOST) return address;
  throw new ConnectionError(
    `The cluster gives no host for its node on port ${announced.port}. Set cluster-announce-hostname on that node.`,
    { transient: false },
  );
}

/** The connections to one node of a cluster. */
export class ClusterNode implements Sender {
  /** As the cluster knows it. */
  readonly announced: HostAndPort;
  readonly endpoint: Endpoint;
  readonly control: ControlConnection;
  readonly #options: NodeOptions;
  readonly #locator: Locator;
  /** Requests that mean nothing on another node. */
  readonly #pinned = new WeakSet<Request>();
  /** Kept apart, so that no other read can be served by a primary that has since become a replica. */
  #reader: Endpoint | undefined;
  #mayHaveBlockedCalls = false;
  #isTroubled = false;
  #wasListed = false;
  #isChecking = false;
  #departure: Error | undefined;

  constructor(announced: HostAndPort, options: NodeOptions) {
    const { settings, mapAddress, events } = options;
    const troubled = (): void => this.#troubled();
    this.announced = announced;
    this.#options = options;
    this.#locator = {
      label: formatAddress(announced),
      isAnnounced: true,
      locate: () => locate(announced, mapAddress),
    };
    this.control = new ControlConnection(this.#locator, settings, troubled);
    this.endpoint = new Endpoint(this.#locator, settings, {
      intercept: (request) => events.answered(request, this),
      diverts: (error) => {
        const isRedirect = recoveryFor(error) === 'redirect';
        if (isRedirect) events.redirected(error, this);
        return isRedirect;
      },
      troubled,
    });
  }

  /** From a sign of trouble until the node answers again. */
  get isTroubled(): boolean {
    return this.#isTroubled;
  }

  /** Whether the map has ever named the node. A node that is taking in its first slot has not been named. */
  get wasListed(): boolean {
    return this.#wasListed;
  }

  markListed(): void {
    this.#wasListed = true;
  }

  get isBusy(): boolean {
    return this.endpoint.isBusy || this.#reader?.isBusy === true;
  }

  get isDown(): boolean {
    return this.endpoint.status === 'reconnecting' || (this.#isTroubled && this.isAway);
  }

  /** Unreachable, or overdue with a reply. */
  get isAway(): boolean {
    return this.endpoint.isSuspect || this.control.isAway || this.#reader?.isSuspect === true;
  }

  /** A blocked call would never notice that its node has frozen, and trouble has to be seen to end. */
  get needsChecking(): boolean {
    this.#mayHaveBlockedCalls &&= this.endpoint.isBusy;
    return this.#isTroubled || this.#mayHaveBlockedCalls;
  }

  /** For a request that may go on to another node. */
  forward(request: Request): void {
    if (request.blocksFor > 0) this.#mayHaveBlockedCalls = true;
    this.endpoint.send(request);
  }

  dial(): Promise<Connection> {
    return this.endpoint.dial();
  }

  /** For a request to this very node. */
  send(request: Request): void {
    this.#pinned.add(request);
    if (this.#departure === undefined) this.endpoint.send(request);
    else request.fail(this.#departure);
  }

  /**
   * For a read that a replica may answer. If the replica cannot, the request goes to `NodeEvents.stranded`.
   */
  read(request: Request): void {
    this.#reader ??= this.#openReader();
    this.#reader.send(request);
  }

  async check(): Promise<void> {
    if (this.#isChecking) return;
    this.#isChecking = true;
    const reply = await this.control.ask(HELLO).catch((error: Error) => error);
    this.#isChecking = false;
    if (reply instanceof Error && !(reply instanceof ReplyError)) this.#troubled();
    else this.#isTroubled = false;
  }

  /** Drops the node's connections. Waiting requests are rerouted, or fail if they were for this very node. */
  abandon(): Error {
    const reason = new ConnectionError(`${this.endpoint.label} does not answer, and is not a primary.`);
    for (const endpoint of [this.endpoint, this.#reader]) {
      endpoint?.reset(reason);
      for (const request of endpoint?.evacuate() ?? []) {
        if (this.#pinned.has(request)) request.fail(reason);
        else this.#options.events.stranded(request);
      }
    }
    return reason;
  }

  /** The node has left the cluster. If it comes back, it gets a new `ClusterNode`. */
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
    this.control.close();
  }

  #troubled(): void {
    this.#isTroubled = true;
    if (this.#departure === undefined) this.#options.events.troubled();
  }

  #openReader(): Endpoint {
    const { settings, events } = this.#options;
    // If an ACL forbids READONLY, each read is redirected to the primary.
    const prepare: Locator['prepare'] = (connection) => ask(connection, READONLY).then(ignore, ignore);
    return openReplicaReader({ ...this.#locator, prepare }, settings, {
      troubled: () => this.#troubled(),
      returned: (request) => events.stranded(request),
    });
  }
}
