import { isIP } from 'node:net';
import { type CallSettings, PLAIN } from '../commands/command';
import type { Address } from '../connection/socket';
import type { EndpointSettings } from '../endpoint/settings';
import { UsageError } from '../errors';
import {
  aBoolean,
  aFunction,
  anInteger,
  anObject,
  aSignal,
  aString,
  checkOptions,
  either,
  milliseconds,
  oneOf,
  type Rule,
  type Rules,
} from '../options-check';
import { DEFAULT_MAX_REPLY_SIZE } from '../resp/decoder';
import type { CallOptions, ClientOptions, ClusterOptions, CommonOptions, SentinelOptions } from './options';
import { parseUrl } from './url';

/** 1973 in milliseconds, and the year 5138 in seconds: a smaller time is in the wrong unit. */
const EARLIEST_EXPIRY = 1e11;

/** A key among a client's options, under which another entry point gives settings that users cannot. */
export const overrides = Symbol('overrides');

export type InternalOptions = ClientOptions & { [overrides]?: Partial<EndpointSettings> | undefined };

const READ_FROM = oneOf('primary', 'replica');
const TIMEOUT: Rule = [
  (value) => milliseconds[0](value) || value === Number.POSITIVE_INFINITY,
  `${milliseconds[1]}, or Infinity`,
];

const CALL_RULES: Rules<CallOptions> = {
  readFrom: READ_FROM,
  binary: aBoolean,
  bigint: aBoolean,
  cache: aBoolean,
  timeout: TIMEOUT,
  signal: aSignal,
  keyPrefix: aString,
};

const COMMON_RULES: Rules<CommonOptions> = {
  username: aString,
  password: aString,
  credentials: aFunction,
  tls: either(aBoolean, anObject),
  name: [(value) => typeof value === 'string' && /^[!-~]+$/.test(value), 'printable ASCII without spaces'],
  protocol: oneOf(2, 3),
  family: oneOf(0, 4, 6),
  keyPrefix: aString,
  timeout: TIMEOUT,
  connectTimeout: milliseconds,
  silenceTimeout: milliseconds,
  reconnectWait: either(milliseconds, oneOf(0)),
  maxQueuedCommands: anInteger(0),
  maxQueuedBytes: anInteger(0),
  maxCacheBytes: anInteger(1024),
  maxReplySize: anInteger(1024),
  maxTransactionConnections: anInteger(1),
  maxBlockingConnections: anInteger(1),
  readFrom: READ_FROM,
  libraryInfo: aBoolean,
  unref: aBoolean,
  traceArguments: aBoolean,
  mapAddress: aFunction,
};

export const CLIENT_RULES: Rules<ClientOptions> = {
  url: aString,
  // A URL here would put its password into the message of a failed lookup.
  host: [
    (value) => typeof value === 'string' && (isIP(value) !== 0 || /^[^\s/@:[\]]+$/.test(value)),
    'a host name or IP address alone; anything more goes in the URL',
  ],
  port: anInteger(1, 65_535),
  path: aString,
  db: anInteger(0),
  sentinel: anObject,
  direct: aBoolean,
  ...COMMON_RULES,
};

export const CLUSTER_RULES: Rules<ClusterOptions> = {
  db: CLIENT_RULES.db,
  ...COMMON_RULES,
};

export const SENTINEL_RULES: Rules<SentinelOptions> = {
  name: aString,
  nodes: [Array.isArray, 'an array of addresses'],
  username: aString,
  password: aString,
  tls: COMMON_RULES.tls,
};

/** For the options that people bring along from other clients. */
export const HINTS: Record<string, string> = {
  socket: 'Give host, port, path and tls directly.',
  database: 'Use db.',
  connectionName: 'Use name.',
  commandTimeout: 'Use timeout.',
  sentinels: "Use sentinel: { name, nodes: ['host:port'] }.",
  cache: 'Read through with({ cache: true }).',
  clientSideCache: 'Read through with({ cache: true }).',
  natMap: 'Use mapAddress.',
  scaleReads: 'Use readFrom.',
  lazyConnect: 'The client always connects on first use.',
  enableAutoPipelining: 'Commands are always pipelined.',
  enableOfflineQueue: 'Use reconnectWait and maxQueuedCommands.',
  maxRetriesPerRequest: 'Use reconnectWait.',
  retryStrategy: 'The client always reconnects; reconnectWait sets how long commands wait for that.',
};

export function callSettings(base: CallSettings, options: CallOptions): CallSettings {
  checkOptions('with()', options, CALL_RULES);
  const { signal, timeout = base.timeout } = options;
  return {
    binary: options.binary ?? base.binary,
    bigint: options.bigint ?? base.bigint,
    cache: options.cache ?? base.cache,
    keyPrefix: options.keyPrefix ?? base.keyPrefix,
    readFrom: options.readFrom ?? base.readFrom,
    timeout: timeout === Number.POSITIVE_INFINITY ? undefined : timeout,
    signals: signal === undefined ? base.signals : (base.signals?.concat(signal) ?? [signal]),
    finishing: base.finishing,
  };
}

export function baseCallSettings({ keyPrefix, timeout, readFrom }: CommonOptions): CallSettings {
  return callSettings(PLAIN, { keyPrefix, timeout, readFrom });
}

/** What the URL says, overridden by each option that is given. */
export function mergeUrl(url: string | undefined, options: InternalOptions): InternalOptions {
  if (url !== undefined && typeof url !== 'string') {
    throw new UsageError("An address is a string, such as 'redis://localhost:6379'.");
  }
  const fromUrl = url === undefined ? {} : parseUrl(url);
  checkOptions('the URL', fromUrl as ClientOptions, CLIENT_RULES);
  if (fromUrl.tls && options.tls === false) throw new UsageError('The URL asks for TLS, but tls is false.');
  const given = Object.entries(options).filter(([, value]) => value !== undefined);
  return { ...fromUrl, ...Object.fromEntries(given), [overrides]: options[overrides] };
}

export function addressOf({ path, host = 'localhost', port }: ClientOptions, defaultPort = 6379): Address {
  return path === undefined ? { host, port: port ?? defaultPort } : { path };
}

/**
 * A closure, so that logging the client cannot show the credentials. A provider may leave the username to the
 * URL.
 */
function credentialsOf({ username, password, credentials }: ClientOptions): EndpointSettings['credentials'] {
  if (credentials === undefined) return () => ({ username, password });
  return async () => {
    const given = await credentials();
    const isText = (part: unknown): boolean => part === undefined || typeof part === 'string';
    if (!anObject[0](given) || !isText(given.username) || !isText(given.password)) {
      throw new UsageError('It must give { username, password }, each a string or left out.');
    }
    const { expiresAt } = given;
    if (expiresAt !== undefined && !(Number(expiresAt) > EARLIEST_EXPIRY)) {
      throw new UsageError('Its expiresAt must be a Date, or Unix milliseconds (not seconds).');
    }
    const stray = Object.keys(given).find((name) => /expir|ttl/i.test(name) && name !== 'expiresAt');
    if (stray !== undefined && expiresAt === undefined)
      throw new UsageError(`Name its "${stray}" expiresAt.`);
    return { username: given.username ?? username, password: given.password ?? password, expiresAt };
  };
}

export function endpointSettings(
  options: InternalOptions,
  mode: EndpointSettings['mode'],
  {
    emit,
    onConnected,
    onAbandoned,
    seedNames,
  }: Pick<EndpointSettings, 'emit' | 'onConnected' | 'onAbandoned' | 'seedNames'>,
): EndpointSettings {
  const { tls } = options;
  return {
    credentials: credentialsOf(options),
    tls: tls === true ? {} : tls || undefined,
    family: options.family ?? 0,
    db: options.db ?? 0,
    name: options.name,
    protocol: options.protocol ?? 3,
    mode,
    connectTimeout: options.connectTimeout ?? 5000,
    silenceTimeout: options.silenceTimeout ?? 5000,
    reconnectWait: options.reconnectWait ?? 5000,
    maxQueuedCommands: options.maxQueuedCommands ?? 100_000,
    maxQueuedBytes: options.maxQueuedBytes ?? 64 * 1024 * 1024,
    maxReplySize: options.maxReplySize ?? DEFAULT_MAX_REPLY_SIZE,
    maxTransactionConnections: options.maxTransactionConnections ?? 16,
    maxBlockingConnections: options.maxBlockingConnections ?? 1024,
    libraryInfo: options.libraryInfo,
    seedNames,
    emit,
    onConnected,
    onAbandoned,
    ...options[overrides],
  };
}
