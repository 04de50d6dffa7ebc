import type { Request } from '../connection/request';
import type { Locator } from '../endpoint/dialer';
import { Endpoint } from '../endpoint/endpoint';
import type { EndpointSettings } from '../endpoint/settings';
import { recoveryFor } from '../retry';

/** True for a single read whose caller accepts a replica's answer. */
export function suitsReplica(request: Request): boolean {
  if (request.settings.readFrom !== 'replica' || request.kind !== 'command' || request.blocksFor > 0)
    return false;
  return request.calls.every(({ command }) => command.access === 'read' && !command.hasCursor);
}

export interface ReplicaEvents {
  /** The replica is down or slow, or will not serve reads. */
  troubled(): void;
  /** The replica will not answer this read, which is ready to be sent to the primary. */
  returned(request: Request): void;
}

/** Connections to a replica, which hand back every read that the replica cannot serve now. */
export function openReplicaReader(
  locator: Locator,
  settings: EndpointSettings,
  events: ReplicaEvents,
): Endpoint {
  const reader: Endpoint = new Endpoint(locator, settings, {
    intercept(request) {
      if (recoveryFor(request.replyError) === 'none' || request.isTiedToConnection) return false;
      events.troubled();
      request.rewind();
      events.returned(request);
      return true;
    },
    troubled() {
      events.troubled();
      for (const request of reader.evacuate()) events.returned(request);
    },
  });
  return reader;
}
