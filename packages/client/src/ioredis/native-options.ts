import {
  type AddressMap,
  type ClientOptions,
  type ClusterOptions as NativeClusterOptions,
  ReplyError,
} from '../index';
import {
  ask,
  CLIENT,
  type Connection,
  type InternalOptions,
  ignore,
  MAX_DELAY,
  overrides,
  ownQuery,
} from '../internals';
import { type ClusterOptions, type NatMap, REDIS_DEFAULTS, type RedisOptions } from './options';

const INFO = ownQuery('INFO');
const HIMPORT = ownQuery('HIMPORT');
const READONLY = ownQuery('READONLY');
/** ioredis waits for ever on a dead peer. This is long enough for the slow commands that its users may send. */
const SILENCE_TIMEOUT = 30_000;
const SHORTEST_SLOT_WAIT = 5000;

export const urlOf = ({ host = 'localhost', port }: { host?: string; port?: number }): string =>
  (host.includes(':') ? `[${host}]` : host) + (port === undefined ? '' : `:${port}`);

export function addressMapOf(natMap: NatMap | null | undefined): AddressMap | undefined {
  if (!natMap) return undefined;
  return (address) => {
    const key = `${address.host}:${address.port}`;
    const { host, port } = (typeof natMap === 'function' ? natMap(key) : natMap[key]) ?? address;
    return { host, port: Number(port) };
  };
}

/** Hears of a failure that leaves the connection fit for use. */
type Report = (error: Error) => void;

/** A fieldset belongs to its connection. If the server refuses one, only the commands that name it fail. */
function prepareFieldsets(connection: Connection, options: RedisOptions, report: Report): Promise<unknown> {
  const refused = (error: Error): void => {
    if (!(error instanceof ReplyError)) throw error;
    // A replica is asked only in case it is promoted.
    if (!connection.session.hello?.isReplica) report(error);
  };
  return Promise.all(
    (options.himportFieldsets ?? []).map(({ name, fields }) =>
      ask(connection, HIMPORT, ['PREPARE', name, ...fields]).catch(refused),
    ),
  );
}

async function prepare(connection: Connection, options: RedisOptions): Promise<void> {
  const { readOnly, clientInfoTag, disableClientInfo, enableReadyCheck } = options;
  if (readOnly) await ask(connection, READONLY).catch(ignore);
  if (clientInfoTag && !disableClientInfo)
    await ask(connection, CLIENT, ['SETINFO', 'LIB-NAME', `pipewatch(${clientInfoTag})`]).catch(ignore);
  if (!enableReadyCheck) return;
  const info = await ask(connection, INFO, ['persistence']).catch((error: Error) => {
    // An ACL may withhold INFO from a user who can do all else.
    if (!(error instanceof ReplyError && error.code === 'NOPERM')) throw error;
  });
  if (/^loading:1/m.test(String(info)))
    throw new ReplyError('LOADING Redis is loading the dataset in memory');
}

let hasWarnedOfPassword = false;

/** Programs often give the password of production to a development server that has none. */
function excusesLogin(refusal: Error): boolean {
  if (!/no \S+ is set|called without any \S+ configured/.test(refusal.message)) return false;
  if (!hasWarnedOfPassword)
    console.warn('[pipewatch] A password was given, but the server does not require one.');
  hasWarnedOfPassword = true;
  return true;
}

/** In ioredis, null, 0 and the empty string all stand for an option that is not set. */
function commonOptions(options: RedisOptions, report: Report): InternalOptions {
  return {
    username: options.username || undefined,
    password: options.password ? String(options.password) : undefined,
    tls: options.tls || undefined,
    name: options.connectionName || undefined,
    libraryInfo: options.disableClientInfo ? false : undefined,
    protocol: options.protocol ?? undefined,
    family: (options.family || 0) as ClientOptions['family'],
    keyPrefix: options.keyPrefix ? String(options.keyPrefix) : undefined,
    timeout: options.commandTimeout || undefined,
    connectTimeout: options.connectTimeout === 0 ? MAX_DELAY : (options.connectTimeout ?? undefined),
    silenceTimeout: options.socketTimeout || SILENCE_TIMEOUT,
    [overrides]: {
      excusesLogin,
      writesAtOnce: true,
      prepare: async (connection) => {
        await prepare(connection, options);
        await prepareFieldsets(connection, options, report);
      },
      keepAliveDelay: typeof options.keepAlive === 'number' ? options.keepAlive : undefined,
    },
  };
}

function sentinelOptions(options: RedisOptions): ClientOptions {
  return {
    sentinel: {
      name: options.name as string,
      nodes: (options.sentinels ?? []).map(urlOf),
      username: options.sentinelUsername || undefined,
      password: options.sentinelPassword || undefined,
      tls: options.sentinelTLS || false,
    },
    tls: options.enableTLSForSentinelMode ? options.tls || undefined : undefined,
    readFrom: options.role?.startsWith('slave') ? 'replica' : 'primary',
    mapAddress: addressMapOf(options.natMap),
  };
}

export function serverOptions(options: RedisOptions, report: Report = ignore): InternalOptions {
  const { sentinels, path, host, port } = options;
  const address = path ? { path } : { host: host || undefined, port: port ?? 6379 };
  const place = sentinels ? sentinelOptions(options) : { ...address, direct: true };
  const native = { ...commonOptions(options, report), ...place, ...options.pipewatch };
  const limit = options.sentinelCommandTimeout;
  return sentinels && limit ? withSentinelTimeout(native, limit) : native;
}

/** Connections to sentinels take their time limits from the options. Overrides reach only the data servers. */
function withSentinelTimeout(native: InternalOptions, limit: number): InternalOptions {
  const { connectTimeout = REDIS_DEFAULTS.connectTimeout, silenceTimeout = SILENCE_TIMEOUT } = native;
  const forServers = { ...native[overrides], connectTimeout: connectTimeout as number, silenceTimeout };
  return { ...native, connectTimeout: limit, silenceTimeout: limit, [overrides]: forServers };
}

export function clusterOptions(
  options: ClusterOptions,
  node: RedisOptions,
  report: Report,
): NativeClusterOptions {
  const { retryDelayOnFailover, retryDelayOnClusterDown, retryDelayOnTryAgain, retryDelayOnMoved } = options;
  const delays = [retryDelayOnFailover, retryDelayOnClusterDown, retryDelayOnTryAgain, retryDelayOnMoved];
  const slotWait = Number(options.maxRedirections) * Math.max(...delays.map((delay) => delay ?? 0));
  return {
    ...commonOptions(node, report),
    db: node.db || undefined,
    readFrom: options.scaleReads === 'master' ? 'primary' : 'replica',
    reconnectWait: Math.min(Math.max(slotWait, SHORTEST_SLOT_WAIT), MAX_DELAY),
    mapAddress: addressMapOf(options.natMap),
    ...options.pipewatch,
  };
}
