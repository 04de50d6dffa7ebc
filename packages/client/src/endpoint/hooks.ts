import type { Request } from '../connection/request';
import type { ReplyError } from '../errors';

/** How a router follows one of its endpoints. */
export interface EndpointHooks {
  /** Sees each answered request outside reserved connections. True if the router takes it over. */
  intercept?(request: Request): boolean;
  /** Sees each error on a reserved connection. True if the transaction should start again on another. */
  diverts?(error: ReplyError): boolean;
  /** The server is down or slow to answer. */
  troubled?(): void;
}
