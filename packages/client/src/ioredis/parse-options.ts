import { UsageError } from '../index';
import { parseUrl } from '../internals';
import type { RedisOptions } from './options';

type Refusal = [applies: (value: unknown) => boolean, advice: string];

const always = (advice: string): Refusal => [() => true, advice];
const unless = (allowed: unknown, advice: string): Refusal => [(value) => value !== allowed, advice];
const FOLLOWS_SENTINELS = 'The client keeps one connection to every sentinel that it learns of.';
const NO_MAINTENANCE = 'Maintenance notifications are not supported.';
const TLS_PROFILE: Refusal = [
  (value) => typeof value === 'string' || Object.hasOwn(Object(value), 'profile'),
  "There are no TLS profiles: give the provider's certificate as { ca }.",
];

/** Options of ioredis that would not do here what they do there. */
const REFUSED: Record<string, Refusal> = {
  Connector: always('Give a host and a port, a path, or sentinels.'),
  maintNotifications: [(value) => value === 'enabled', NO_MAINTENANCE],
  maintEndpointType: unless('auto', NO_MAINTENANCE),
  maintRelaxedCommandTimeout: always(NO_MAINTENANCE),
  maintRelaxedSocketTimeout: always(NO_MAINTENANCE),
  noDelay: unless(true, 'The client gathers commands into one write by itself.'),
  tls: TLS_PROFILE,
  sentinelTLS: TLS_PROFILE,
  preferredSlaves: always('Reads are spread over all the replicas.'),
  updateSentinels: unless(true, FOLLOWS_SENTINELS),
  sentinelMaxConnections: always(FOLLOWS_SENTINELS),
  sentinelReconnectStrategy: always(FOLLOWS_SENTINELS),
  scaleReads: [(value) => typeof value === 'function', "Use 'master', 'slave' or 'all'."],
  subscriberNodeRole: [(value) => value === 'slave', 'Subscriptions go to a primary.'],
  clusterNodeRetryStrategy: always('The client reconnects to each node by itself.'),
  shardedSubscriberHealthCheckInterval: always('Idle subscribers are checked every 2 seconds.'),
};

/** Names that ioredis does not know pass, as they do there: libraries keep their own among the options. */
export function refuseUnsupported(options: object): void {
  for (const [name, value] of Object.entries(options)) {
    const refusal = Object.hasOwn(REFUSED, name) ? REFUSED[name] : undefined;
    if (value !== undefined && value !== null && refusal?.[0](value))
      throw new UsageError(`Pipewatch cannot honour the ioredis option "${name}". ${refusal[1]}`);
  }
  const { replyMapping, protocol = 3 } = options as RedisOptions;
  if (replyMapping === 'resp3' && protocol !== 3)
    throw new UsageError("replyMapping: 'resp3' is only supported with protocol 3.");
}

/** Of the sources that have a value for a name, the first wins. */
export function firstDefined<Options extends object>(...sources: (Options | undefined)[]): Options {
  const entries = sources.reverse().flatMap((source) => Object.entries(source ?? {}));
  return Object.fromEntries(entries.filter(([, value]) => value !== undefined)) as Options;
}

const TEXT_OPTIONS =
  /^(username|password|keyPrefix|connectionName|name|host|path|clientInfoTag|sentinel(Username|Password))$/;

function parameterValue(name: string, text: string): unknown {
  if (TEXT_OPTIONS.test(name)) return text;
  return /^(\d+|true|false|null)$/.test(text) ? JSON.parse(text.replace(/^0+(?=\d)/, '')) : text;
}

/** In ioredis, a URL's parameters are options, and digits alone are a port. */
function optionsInUrl(url: string): RedisOptions {
  if (/^\d+$/.test(url)) return { port: Number(url) };
  if (url === '') return {};
  const [, address = '', query = ''] = /^(.*?)(?:\?([^@]*))?$/s.exec(url.replace(/^\/\//, '')) ?? [];
  const parameters = [...new URLSearchParams(query)].map(([name, text]) => [
    name === 'ssl' ? 'tls' : name,
    parameterValue(name, text),
  ]);
  const { name, ...parsed } = parseUrl(address);
  return firstDefined({ ...parsed, connectionName: name } as RedisOptions, Object.fromEntries(parameters));
}

/** A port, a host or URL, and options, in any order. */
export function parseArguments(args: readonly unknown[], defaults: RedisOptions = {}): RedisOptions {
  const sources = args.map((arg): RedisOptions | undefined => {
    if (typeof arg === 'string') return optionsInUrl(arg);
    if (typeof arg === 'number') return { port: arg };
    if (typeof arg === 'object' || arg === undefined) return arg ?? undefined;
    throw new UsageError(`Invalid argument: a ${typeof arg} is not a port, an address or options.`);
  });
  // A rediss:// URL only turns TLS on, so it must not hide the TLS options after it.
  const tls = sources.find((source) => typeof source?.tls === 'object' && source.tls !== null)?.tls;
  const options = firstDefined({ tls }, ...sources, defaults);
  for (const name of ['port', 'db', 'family'] as const) {
    // Values from the environment come as text.
    if (typeof options[name] === 'string') options[name] = Number(String(options[name]).replace('IPv', ''));
  }
  refuseUnsupported(options);
  return options;
}
