import type { Connection } from '../connection/connection';
import { ask, fieldOf, ownQuery } from '../connection/direct';
import { Endpoint } from '../endpoint/endpoint';
import type { EndpointSettings } from '../endpoint/settings';
import { ConnectionError } from '../errors';
import type { HostAndPort } from './address-map';
import { SentinelGroup, type SentinelGroupOptions } from './sentinel-group';
import { StandaloneRouter } from './standalone';

const HELLO = ownQuery('HELLO');

/** A sentinel can be behind the times, so the server's own word is taken. HELLO needs no ACL right, unlike ROLE. */
async function requirePrimary(connection: Connection): Promise<void> {
  if (fieldOf(await ask(connection, HELLO), 'role') === 'master') return;
  throw new ConnectionError(`The sentinels name ${connection.address} as the primary, but it is a replica.`);
}

/** One endpoint whose address the sentinels decide. */
export class SentinelRouter extends StandaloneRouter {
  readonly #group: SentinelGroup;

  constructor(options: SentinelGroupOptions, settings: EndpointSettings) {
    const group = new SentinelGroup(options, {
      isPrimaryAway: () => endpoint.isSuspect,
      // The old primary may go on taking writes that it will later throw away, so it is left at once.
      primaryChanged: () =>
        endpoint.reset(new ConnectionError(`The sentinels replaced the primary "${options.name}".`)),
    });
    const locate = async (): Promise<HostAndPort> => {
      const address = await group.primary();
      // The sentinels vouch for the address, so a failure to connect is an outage, worth waiting through.
      endpoint.dialer.hasConnected = true;
      return address;
    };
    const endpoint: Endpoint = new Endpoint(
      { label: options.name, locate, prepare: requirePrimary },
      settings,
    );
    super(endpoint);
    this.#group = group;
  }

  override close(): void {
    this.#group.close();
    super.close();
  }
}
