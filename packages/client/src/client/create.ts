import { isIP } from 'node:net';
import { fixedLocator } from '../endpoint/dialer';
import { Endpoint } from '../endpoint/endpoint';
import type { EndpointSettings } from '../endpoint/settings';
import { UsageError } from '../errors';
import { checkOptions, refuseSurplus } from '../options-check';
import type { AddressMap, HostAndPort } from '../routing/address-map';
import { ClusterRouter } from '../routing/cluster/cluster-router';
import { KeepAlive } from '../routing/keep-alive';
import type { Router } from '../routing/router';
import { SentinelRouter } from '../routing/sentinel';
import { StandaloneRouter } from '../routing/standalone';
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
  seeds: readonly ClientOptions[],
  route: (settings: EndpointSettings) => Router,
): Client {
  const events = new Events();
  const keepAlive = new KeepAlive();
  let isHeld = false;
  const onConnected = (): void => {
    if (!isHeld && !options.unref) keepAlive.hold();
    isHeld = true;
  };
  const onAbandoned = (): void => keepAlive.end();
  const seedNames = seeds.flatMap(({ host = 'localhost' }) => (isIP(host) ? [] : [host]));
  const settings = endpointSettings(options, mode, {
    emit: events.emit,
    onConnected,
    onAbandoned,
    seedNames,
  });
  const core = new Core(route(settings), settings, events, keepAlive, options);
  core.root = new Client(core.self, baseCallSettings(options));
  return core.root;
}

function sentinelSeeds(
  sentinel: SentinelOptions,
  { connectTimeout, silenceTimeout, family, tls, libraryInfo }: ClientOptions,
): ClientOptions[] {
  checkOptions('sentinel', sentinel, SENTINEL_RULES);
  if (!sentinel.name || !sentinel.nodes?.length) {
    throw new UsageError(
      "The sentinel option needs a name and some nodes: { name: 'main', nodes: ['host:26379'] }.",
    );
  }
  const { username, password } = sentinel;
  const shared = {
    connectTimeout,
    silenceTimeout,
    family,
    libraryInfo,
    username,
    password,
    tls: sentinel.tls ?? tls,
  };
  return sentinel.nodes.map((url) => mergeUrl(url, { ...shared, db: 0 }));
}

/**
 * A client for one Redis server, or for a primary found through Sentinel. It returns at once and connects on
 * first use. Without an address it takes `REDIS_URL` from the environment, or else `localhost:6379`.
 */
export function createClient(url?: string, options?: ClientOptions): Client;
export function createClient(options: ClientOptions): Client;
export function createClient(
  first?: string | ClientOptions,
  second?: ClientOptions,
  ...surplus: unknown[]
): Client {
  if (Array.isArray(first)) throw new UsageError('For several addresses, use createCluster([url, ...]).');
  refuseSurplus('createClient()', typeof first === 'object' ? [second, ...surplus] : surplus);
  const given = typeof first === 'object' ? first : second === undefined ? {} : second;
  checkOptions('createClient()', given, CLIENT_RULES, HINTS);
  const url = (typeof first === 'object' ? undefined : first) ?? given.url;
  const hasAddress = (url ?? given.host ?? given.port ?? given.path) !== undefined;
  const { sentinel, mapAddress = unmapped } = given;

  if (sentinel !== undefined) {
    if (hasAddress)
      throw new UsageError('With the sentinel option, give no address: the sentinels supply it.');
    const nodes = sentinelSeeds(sentinel, given);
    return assemble(given, 'standalone', nodes, (settings) => {
      const seeds = nodes.map((node) => ({
        address: addressOf(node, SENTINEL_PORT),
        settings: endpointSettings(node, 'sentinel', settings),
      }));
      return new SentinelRouter({ name: sentinel.name, seeds, mapAddress }, settings);
    });
  }
  const options = mergeUrl(hasAddress ? url : process.env.REDIS_URL || undefined, given);
  if (given.mapAddress)
    throw new UsageError('mapAddress is for addresses that a cluster or a sentinel announces.');
  if (options.path !== undefined && (given.host ?? given.port) !== undefined) {
    throw new UsageError('Give either a path, or a host and a port.');
  }
  return assemble(
    options,
    options.direct ? undefined : 'standalone',
    [],
    (settings) => new StandaloneRouter(new Endpoint(fixedLocator(addressOf(options)), settings)),
  );
}

/** A client for Redis Cluster, from the URLs of some of its nodes. It has the same surface as `createClient`. */
export function createCluster(
  urls: string | readonly string[],
  options: ClusterOptions = {},
  ...surplus: []
): Client {
  refuseSurplus('createCluster()', surplus);
  checkOptions('createCluster()', options, CLUSTER_RULES, HINTS);
  const seeds = [urls].flat().map((url) => mergeUrl(url ?? '', options));
  if (seeds.length === 0) throw new UsageError('createCluster() needs the URL of at least one node.');
  if (seeds.some((seed) => seed.path !== undefined))
    throw new UsageError('A cluster is reached by host and port.');
  // Nodes that are discovered later need the login too, so one URL's holds for all.
  const login = { ...seeds[0] };
  for (const part of ['username', 'password', 'tls', 'db'] as const) {
    const values = new Set(seeds.map((seed) => seed[part]).filter((value) => value !== undefined));
    if (values.size > 1) throw new UsageError(`The URLs of a cluster's nodes differ in their ${part}.`);
    Object.assign(login, { [part]: [...values][0] });
  }
  return assemble(
    login,
    'cluster',
    seeds,
    (settings) =>
      new ClusterRouter({
        seeds: seeds.map((seed) => addressOf(seed) as HostAndPort),
        settings,
        mapAddress: options.mapAddress ?? unmapped,
      }),
  );
}
