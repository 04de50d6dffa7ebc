import type { Request } from '../connection/request';
import type { ReplyError } from '../errors';

/** How a router follows one of its endpoints. */
export interface EndpointHooks {
  /** Sees each answered request that is not part of a lease. True if the router takes it over. */
  intercept?(request: Request): boolean;
  /** Sees each refusal on a lease. True if the transaction should start again on a new lease. */
  diverts?(refusal: ReplyError): boolean;
  /** The server is down or slow to answer. */
  troubled?(): void;
}
