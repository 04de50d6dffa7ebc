import type { Request } from '../connection/request';
import { type Address, formatAddress } from '../connection/socket';
import type { Locator } from '../endpoint/dialer';
import type { Endpoint } from '../endpoint/endpoint';
import type { Lease } from '../endpoint/lease';
import type { Argument } from '../resp/types';
import type { Router } from './router';

export function fixedLocator(address: Address): Locator {
  return { label: formatAddress(address), locate: () => address };
}

/** Everything goes to one endpoint. */
export class StandaloneRouter implements Router {
  protected readonly endpoint: Endpoint;

  constructor(endpoint: Endpoint) {
    this.endpoint = endpoint;
  }

  get isBusy(): boolean {
    return this.endpoint.isBusy;
  }

  send(request: Request): void {
    this.endpoint.send(request);
  }

  lease(_keys: readonly Argument[], patience: number): Promise<Lease> {
    return this.endpoint.lease(patience);
  }

  isWorthWaiting(error: unknown): boolean {
    return this.endpoint.dialer.isWorthWaiting(error);
  }

  keyBeside(_keys: readonly Argument[], head: string, tail: string): string {
    return head + tail;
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
