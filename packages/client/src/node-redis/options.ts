import type { ConnectionOptions } from 'node:tls';
import { type ClientOptions, UsageError } from '../index';

export interface RedisClientOptions {
  url?: string | undefined;
  /** With `tls: true`, its other properties are Node's options for `tls.connect`. */
  socket?:
    | (Pick<ClientOptions, 'host' | 'port' | 'path' | 'family' | 'connectTimeout'> & {
        tls?: boolean;
      } & ConnectionOptions)
    | undefined;
  username?: string | undefined;
  password?: string | undefined;
  database?: number | undefined;
  name?: string | undefined;
  /** Options of the native client, such as `reconnectWait`. They win over the others. */
  pipewatch?: ClientOptions | undefined;
}

/** Socket options of node-redis that are not for TLS. */
const NOT_FOR_TLS = ['reconnectStrategy', 'keepAlive', 'keepAliveInitialDelay', 'noDelay', 'socketTimeout'];

/** `others` holds what is left of the options of `owner` once the supported ones are taken out. */
export function refuseOthers(owner: string, others: object, advice = 'Use client.native.'): void {
  const [name] = Object.entries(others).find(([, value]) => value !== undefined) ?? [];
  if (name !== undefined)
    throw new UsageError(
      `@pipewatch/client/node-redis does not support the option "${name}" of ${owner}. ${advice}`,
    );
}

export function nativeOptions(options: RedisClientOptions): ClientOptions {
  const { url, socket = {}, username, password, database, name, pipewatch, ...others } = options;
  const { host, port, path, family, connectTimeout, tls, ...rest } = socket;
  const advice = "Give the native client's options as pipewatch: { ... }.";
  const unused = Object.entries(rest).filter(([option]) => !tls || NOT_FOR_TLS.includes(option));
  refuseOthers('createClient()', { ...others, ...Object.fromEntries(unused) }, advice);
  // With no address at all, the native client would take REDIS_URL, which node-redis does not.
  const address =
    (url ?? host ?? path) === undefined && !pipewatch?.sentinel ? { host: 'localhost' } : { url, host, path };
  const login = { username: username || undefined, password: password || undefined };
  return {
    ...address,
    ...login,
    port,
    family,
    connectTimeout,
    tls: tls ? rest : undefined,
    db: database,
    name,
    ...pipewatch,
  };
}
