import { unescape as percentDecode } from 'node:querystring';
import { UsageError } from '../errors';
import type { ClientOptions } from './options';

export type UrlOptions = Pick<
  ClientOptions,
  | 'host'
  | 'port'
  | 'path'
  | 'db'
  | 'username'
  | 'password'
  | 'family'
  | 'protocol'
  | 'name'
  | 'connectTimeout'
> & { tls?: boolean };

const SCHEMES: Record<string, 'tcp' | 'tls' | 'unix'> = {
  redis: 'tcp',
  valkey: 'tcp',
  tcp: 'tcp',
  tls: 'tls',
  rediss: 'tls',
  valkeys: 'tls',
  unix: 'unix',
  'redis+unix': 'unix',
  'valkey+unix': 'unix',
};

/** The option that each parameter sets, under the names that other clients give it, in lower case. */
const PARAMETERS = new Map<string, keyof UrlOptions>([
  ['db', 'db'],
  ['database', 'db'],
  ['defaultdatabase', 'db'],
  ['username', 'username'],
  ['user', 'username'],
  ['password', 'password'],
  ['name', 'name'],
  ['client_name', 'name'],
  ['family', 'family'],
  ['protocol', 'protocol'],
  ['connecttimeout', 'connectTimeout'],
  ['tls', 'tls'],
  ['ssl', 'tls'],
]);

/** Parameters of other clients that are accepted and ignored, as this client needs no setting for them. */
const ALWAYS_SO =
  /^(abortConnect=(true|false)|allowAdmin=true|sslProtocols=tls12|ssl_cert_reqs=(cert_)?required)$/i;

/** What people paste in place of an address, and what to do about it. */
const MISTAKES: [form: RegExp, problem: string][] = [
  [
    /^(redis|valkey)-cli\s/i,
    'starts with a redis-cli command, not a scheme: give only the address, with rediss:// for --tls',
  ],
  [
    /^(export\s+)?(?!password)\w+\s*=\s*["']?\w+:\/\//i,
    "starts with a variable's name, not a scheme: give only what follows the first =",
  ],
  [/^https?:\/\//i, "has the scheme of an HTTP API: use the service's redis:// or rediss:// address"],
  [/^[\w+-]*sentinel:\/\//i, 'has a Sentinel scheme: use the sentinel option'],
  [/,\s*serviceName\s*=/i, 'has serviceName, so it names sentinels: use the sentinel option'],
  [
    /([?&]ssl_cert_reqs=(cert_)?none|#insecure$)/i,
    'turns certificate checks off: use tls: { ca } to trust a certificate, or tls: { rejectUnauthorized: false }',
  ],
];

/** The form of StackExchange.Redis, which Azure's portal shows: `host:6380,password=...,ssl=True`. */
const CONNECTION_STRING =
  /^([^@/?]*,)?\s*(password|user|ssl|abortConnect|defaultDatabase)\s*=|^[^@/?]*,\s*\w+\s*=[^@]*$/i;
/** The port that such a string means when it asks for TLS and names none. */
const CONNECTION_STRING_TLS_PORT = 6380;

/** No part of the URL goes into a message: in a malformed one, any part may be the password. */
function invalid(problem: string): UsageError {
  return new UsageError(
    `The Redis URL ${problem}. The form is redis[s]://[[user]:password@]host[:port][/db], ` +
      'or the connection string host:port,password=...,ssl=True.',
  );
}

function wholeNumber(text: string, what: string): number {
  if (!/^\d+$/.test(text)) throw invalid(`has a ${what} that is not a number`);
  return Number(text);
}

function parseCredentials(text: string): UrlOptions {
  const names = Array.from(text.matchAll(/[?&](\w+)=/g), ([, name = '']) => name.toLowerCase());
  if (text.includes('?') && names.some((name) => PARAMETERS.has(name))) {
    throw invalid('has an "@" after "?", so the host is ambiguous: write it as %40');
  }
  // As in redis-cli, text without a colon is the password.
  const colon = text.indexOf(':');
  return {
    username: percentDecode(text.slice(0, Math.max(colon, 0))) || undefined,
    password: percentDecode(text.slice(colon + 1)) || undefined,
  };
}

function parseValue(option: keyof UrlOptions, text: string): string | number | boolean {
  if (option === 'username' || option === 'password' || option === 'name') return text;
  if (option !== 'tls') return wholeNumber(option === 'protocol' ? text.replace(/^resp/i, '') : text, option);
  if (!/^(true|false|1|0)$/i.test(text)) throw invalid('has an ssl or tls that is neither true nor false');
  return /^(true|1)$/i.test(text);
}

function parseParameters(parameters: Iterable<[name: string, value: string]>): UrlOptions {
  const options: Record<string, string | number | boolean> = {};
  for (const [name, value] of parameters) {
    const option = PARAMETERS.get(name.toLowerCase());
    if (option !== undefined) options[option] = parseValue(option, value);
    else if (!ALWAYS_SO.test(`${name}=${value}`)) {
      throw invalid(`has a parameter other than ${[...new Set(PARAMETERS.values())].join(', ')}`);
    }
  }
  return options;
}

function parseHost(text: string): UrlOptions {
  if (/^\d+$/.test(text)) throw invalid('is only a number: write localhost:PORT');
  if (/,\s*\w+\s*=/.test(text)) throw invalid('mixes a URL with a connection string');
  if (text.includes(',')) throw invalid('lists several hosts: use createCluster() or the sentinel option');
  if (/^[^[/]*:[^/]*:/.test(text))
    throw invalid('has several colons in its host: put an IPv6 address in [ ]');
  const url = URL.parse(`redis://${text.startsWith(':') || text === '' ? 'localhost' : ''}${text}`);
  if (url === null || url.hash !== '' || url.port === '0') throw invalid('has no valid host and port');
  const db = url.pathname.replace(/^\/+|\/+$/g, '');
  return {
    host: url.hostname.replace(/^\[|\]$/g, '') || undefined,
    port: url.port === '' ? undefined : Number(url.port),
    db: db === '' ? undefined : wholeNumber(db, 'database'),
  };
}

/** Nothing in this form is percent-encoded, and no value can hold a comma. */
function parseConnectionString(text: string): UrlOptions {
  const parts = text.split(',').map((part) => part.trim());
  const hosts = parts.filter((part) => part !== '' && !part.includes('='));
  if (hosts.length === 0) throw invalid('names no host');
  const options = parseParameters(
    parts
      .filter((part) => part.includes('='))
      .map((part) => [part.slice(0, part.indexOf('=')).trim(), part.slice(part.indexOf('=') + 1).trim()]),
  );
  const address = parseHost(hosts.join());
  return {
    ...address,
    port: address.port ?? (options.tls ? CONNECTION_STRING_TLS_PORT : undefined),
    ...options,
  };
}

/** Reads a URL as people paste it. `URL` alone would not do: passwords come with raw "/", "#" and "@". */
export function parseUrl(given: string): UrlOptions {
  const text = given.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (text === '') throw invalid('is empty');
  const mistake = MISTAKES.find(([form]) => form.test(text));
  if (mistake !== undefined) throw invalid(mistake[1]);
  if (CONNECTION_STRING.test(text)) return parseConnectionString(text);
  const [, scheme, rest = ''] = /^(?:([^:@/]*):\/\/)?(.*)$/s.exec(text) ?? [];
  const transport =
    scheme === undefined ? (/^\.?\//.test(rest) ? 'unix' : 'tcp') : SCHEMES[scheme.toLowerCase()];
  if (typeof transport !== 'string')
    throw invalid('has a scheme other than redis, rediss, valkey, valkeys or unix');

  const at = transport === 'unix' && /^\.?\//.test(rest) ? -1 : rest.lastIndexOf('@');
  const [place = '', query = ''] = rest.slice(at + 1).split(/\?(.*)/s);
  if (transport === 'unix' && place === '') throw invalid('names no socket file');
  // A "+" in a password is a plus, not a space.
  const parameters = parseParameters(new URLSearchParams(query.replaceAll('+', '%2B')));
  if (transport === 'tls' && parameters.tls === false) throw invalid('has a TLS scheme, but turns TLS off');
  return {
    ...(transport === 'unix' ? { path: percentDecode(place) } : parseHost(place)),
    ...(at < 0 ? {} : parseCredentials(rest.slice(0, at))),
    ...parameters,
    ...(transport === 'tls' ? { tls: true } : {}),
  };
}
