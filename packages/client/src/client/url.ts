import { unescape as percentDecode } from 'node:querystring';
import { UsageError } from '../errors';
import type { ClientOptions } from './options';

export type UrlOptions = Pick<
  ClientOptions,
  'host' | 'port' | 'path' | 'db' | 'username' | 'password' | 'family' | 'protocol' | 'name'
> & { tls?: true };

const SCHEMES: Record<string, 'tcp' | 'tls' | 'unix'> = {
  redis: 'tcp',
  valkey: 'tcp',
  tcp: 'tcp',
  rediss: 'tls',
  valkeys: 'tls',
  unix: 'unix',
  'redis+unix': 'unix',
  'valkey+unix': 'unix',
};

const NUMERIC_PARAMETERS = ['db', 'family', 'protocol'];
const TEXT_PARAMETERS = ['username', 'password', 'name'];
const PARAMETERS = [...NUMERIC_PARAMETERS, ...TEXT_PARAMETERS];

/** No part of the URL goes into a message: in a malformed one, any part may be the password. */
function invalid(problem: string): UsageError {
  return new UsageError(
    `The Redis URL ${problem}. The form is redis[s]://[[user]:password@]host[:port][/db].`,
  );
}

function wholeNumber(text: string, what: string): number {
  if (!/^\d+$/.test(text)) throw invalid(`has a ${what} that is not a number`);
  return Number(text);
}

function parseCredentials(text: string): UrlOptions {
  if (text.includes('?') && PARAMETERS.some((name) => new RegExp(`[?&]${name}=`).test(text))) {
    throw invalid('has an "@" after "?", so the host is ambiguous: write it as %40');
  }
  // As in redis-cli, text without a colon is the password.
  const colon = text.indexOf(':');
  return {
    username: percentDecode(text.slice(0, Math.max(colon, 0))) || undefined,
    password: percentDecode(text.slice(colon + 1)) || undefined,
  };
}

function parseParameters(query: string): UrlOptions {
  const options: Record<string, string | number> = {};
  // A "+" in a password is a plus, not a space.
  for (const [name, value] of new URLSearchParams(query.replaceAll('+', '%2B'))) {
    if (NUMERIC_PARAMETERS.includes(name)) options[name] = wholeNumber(value, name);
    else if (TEXT_PARAMETERS.includes(name)) options[name] = value;
    else throw invalid(`has a parameter other than ${PARAMETERS.join(', ')}`);
  }
  return options;
}

function parseHost(text: string): UrlOptions {
  if (/^\d+$/.test(text)) throw invalid('is only a number: write localhost:PORT');
  if (/^[^[/]*:[^/]*:/.test(text))
    throw invalid('has several colons in its host: put an IPv6 address in [ ]');
  if (text.includes(',')) throw invalid('lists several hosts: use createCluster() or the sentinel option');
  const url = URL.parse(`redis://${text.startsWith(':') || text === '' ? 'localhost' : ''}${text}`);
  if (url === null || url.hash !== '' || url.port === '0') throw invalid('has no valid host and port');
  const db = url.pathname.replace(/^\/+|\/+$/g, '');
  return {
    host: url.hostname.replace(/^\[|\]$/g, '') || undefined,
    port: url.port === '' ? undefined : Number(url.port),
    db: db === '' ? undefined : wholeNumber(db, 'database'),
  };
}

/** Reads a URL as people paste it. `URL` alone would not do: passwords come with raw "/", "#" and "@". */
export function parseUrl(given: string): UrlOptions {
  const text = given.trim().replace(/^(["'])(.*)\1$/, '$2');
  if (text === '') throw invalid('is empty');
  const [, scheme, rest = ''] = /^(?:([^:@/]*):\/\/)?(.*)$/s.exec(text) ?? [];
  const transport =
    scheme === undefined ? (/^\.?\//.test(rest) ? 'unix' : 'tcp') : SCHEMES[scheme.toLowerCase()];
  if (typeof transport !== 'string')
    throw invalid('has a scheme other than redis, rediss, valkey, valkeys or unix');

  const at = transport === 'unix' && /^\.?\//.test(rest) ? -1 : rest.lastIndexOf('@');
  const [place = '', query = ''] = rest.slice(at + 1).split(/\?(.*)/s);
  if (transport === 'unix' && place === '') throw invalid('names no socket file');
  return {
    ...(transport === 'unix' ? { path: percentDecode(place) } : parseHost(place)),
    ...(at < 0 ? {} : parseCredentials(rest.slice(0, at))),
    ...parseParameters(query),
    ...(transport === 'tls' ? { tls: true } : {}),
  };
}
