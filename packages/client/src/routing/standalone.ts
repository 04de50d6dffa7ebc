import type { Request } from '../connection/request';
import type { Address } from '../connection/socket';
import type { Endpoint } from '../endpoint/endpoint';
import type { PooledConnection, ReservedConnection } from '../endpoint/reserved-connection';
import type { ConnectionStatus } from '../endpoint/settings';
import type { Argument } from '../resp/types';
import type { Router } from './router';
import { WatchCheck } from './watch-check';

/** Everything goes to one endpoint. */
export class StandaloneRouter implements Router {
  readonly endpoint: Endpoint;
  readonly #watchCheck = new WatchCheck();

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
  }

  get status(): ConnectionStatus {
    return this.endpoint.status;
  }

  get isBusy(): boolean {
    return this.endpoint.isBusy;
  }

  send(request: Request): void {
    this.endpoint.send(request);
  }

  addressFor(): Address | undefined {
    return this.endpoint.address;
  }

  hasCallsUnderWay(): boolean {
    return this.endpoint.hasCallsUnderWay;
  }

  reserve(keys: readonly Argument[], patience: number): Promise<ReservedConnection> {
    const { endpoint } = this;
    if (this.#watchCheck.hasPassed) return endpoint.reserve(patience);
    const reserve = (): Promise<PooledConnection> => endpoint.reserve(patience);
    return this.#watchCheck.require(endpoint.label, reserve, keys[0]).then(reserve);
  }

  async endpointFor(): Promise<Endpoint> {
    return this.endpoint;
  }

  async primaries(): Promise<Endpoint[]> {
    return [this.endpoint];
  }

  beginClose(): void {
    this.endpoint.beginClose();
  }

  close(): void {
    this.endpoint.close();
  }
}
