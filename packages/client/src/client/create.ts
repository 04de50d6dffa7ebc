import type { Address } from '../connection/socket';
import { Endpoint } from '../endpoint/endpoint';
import type { Emit, EndpointSettings } from '../endpoint/settings';
import { UsageError } from '../errors';
import { checkOptions } from '../options-check';
import type { AddressMap, HostAndPort } from '../routing/address-map';
import { ClusterRouter } from '../routing/cluster/cluster-router';
import type { Router } from '../routing/router';
import { SentinelRouter } from '../routing/sentinel';
import { fixedLocator, StandaloneRouter } from '../routing/standalone';
import { Client } from './client';
import { Core } from './core';
import { Events } from './events';
import type { ClientOptions, ClusterOptions, SentinelOptions } from './options';
import {
  addressOf,
  baseCallSettings,
  CLIENT_RULES,
  CLUSTER_RULES,
  endpointSettings,
  HINTS,
  mergeUrl,
  SENTINEL_RULES,
} from './settings';

const SENTINEL_PORT = 26_379;
const unmapped: AddressMap = (address) => address;

function assemble(
  options: ClientOptions,
  mode: EndpointSettings['mode'],
  route: (settings: EndpointSettings) => Router,
): Client {
  const events = new Events();
  const settings = endpointSettings(options, mode, events.emit);
  const core = new Core(route(settings), settings, events, options.traceArguments ?? false);
  return new Client(core, baseCallSettings(options));
}

function sentinelSeeds(
  sentinel: SentinelOptions,
  { connectTimeout, silenceTimeout, family, tls }: ClientOptions,
  emit: Emit,
): { address: Address; settings: EndpointSettings }[] {
  checkOptions('sentinel', sentinel, SENTINEL_RULES);
  if (!sentinel.name || !sentinel.nodes?.length) {
    throw new UsageError(
      "The sentinel option needs a name and some nodes: { name: 'main', nodes: ['host:26379'] }.",
    );
  }
  const { username, password } = sentinel;
  const shared = { connectTimeout, silenceTimeout, family, username, password, tls: sentinel.tls ?? tls };
  return sentinel.nodes.map((url) => {
    const options = mergeUrl(url, { ...shared, db: 0 });
    return {
      address: addressOf(options, SENTINEL_PORT),
      settings: endpointSettings(options, 'sentinel', emit),
    };
  });
}

/**
 * A client for one Redis server, or for a primary found through Sentinel. It returns at once and connects on
 * first use. Without an address it takes `REDIS_URL` from the environment, or else `localhost:6379`.
 */
export function createClient(url?: string, options?: ClientOptions): Client;
export function createClient(options: ClientOptions): Client;
export function createClient(first?: string | ClientOptions, second: ClientOptions = {}): Client {
  if (Array.isArray(first)) throw new UsageError('For several addresses, use createCluster([url, ...]).');
  const given = typeof first === 'object' ? first : second;
  checkOptions('createClient()', given, CLIENT_RULES, HINTS);
  const url = (typeof first === 'object' ? undefined : first) ?? given.url;
  const hasAddress = (url ?? given.host ?? given.port ?? given.path) !== undefined;
  const { sentinel, mapAddress = unmapped } = given;

  if (sentinel !== undefined) {
    if (hasAddress)
      throw new UsageError('With the sentinel option, give no address: the sentinels supply it.');
    return assemble(given, 'standalone', (settings) => {
      const seeds = sentinelSeeds(sentinel, given, settings.emit);
      return new SentinelRouter({ name: sentinel.name, seeds, mapAddress }, settings);
    });
  }
  const options = mergeUrl(hasAddress ? url : process.env.REDIS_URL || undefined, given);
  return assemble(
    options,
    options.direct ? undefined : 'standalone',
    (settings) => new StandaloneRouter(new Endpoint(fixedLocator(addressOf(options)), settings)),
  );
}

/** A client for Redis Cluster, from the URLs of some of its nodes. It has the same surface as `createClient`. */
export function createCluster(urls: string | readonly string[], options: ClusterOptions = {}): Client {
  checkOptions('createCluster()', options, CLUSTER_RULES, HINTS);
  const seeds = [urls].flat().map((url) => mergeUrl(url ?? '', options));
  if (seeds.length === 0) throw new UsageError('createCluster() needs the URL of at least one node.');
  if (seeds.some((seed) => seed.db || seed.path !== undefined)) {
    throw new UsageError('A cluster is reached by host and port, and has only database 0.');
  }
  // Nodes that are discovered later need the login too, so one URL's holds for all.
  const login = { ...seeds[0] };
  for (const part of ['username', 'password', 'tls'] as const) {
    const values = new Set(seeds.map((seed) => seed[part]).filter((value) => value !== undefined));
    if (values.size > 1) throw new UsageError(`The URLs of a cluster's nodes differ in their ${part}.`);
    Object.assign(login, { [part]: [...values][0] });
  }
  return assemble(
    login,
    'cluster',
    (settings) =>
      new ClusterRouter({
        seeds: seeds.map((seed) => addressOf(seed) as HostAndPort),
        settings,
        mapAddress: options.mapAddress ?? unmapped,
        allowReplicaReads: options.readFrom === 'replica',
      }),
  );
}
