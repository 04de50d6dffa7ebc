import { VERSIONS } from '../commands/versions';
import {
  type Config,
  defaultConfig,
  parseSetting,
  SETTING_NAMES,
  SettingError,
  showSetting,
} from '../state/config';

const FSYNC_POLICIES = ['always', 'everysec', 'no'] as const;

/** The options of any engine, alone or as a node among others. */
export interface CommonOptions {
  /** The port to listen on. By default, a free one. */
  port?: number;
  /** The address to listen on: 127.0.0.1 by default. Any but a loopback address needs a `password`. */
  host?: string;
  /** What clients must give to AUTH. */
  password?: string;
  /** A private key and its certificate, in PEM. The port then takes only TLS connections. */
  tls?: { key: string | Buffer; cert: string | Buffer };
  /** Settings by the names that CONFIG SET takes, such as `{ maxmemory: '64mb' }`. */
  config?: Record<string, string | number>;
  /** An older Redis to stand in for, such as `'6.2'` or `'7.2'`. What came later is then refused. */
  redisVersion?: string;
}

export interface ServerOptions extends CommonOptions {
  /** A folder to keep the data in, created if missing. Without one, the data ends with the engine. */
  dir?: string;
  /** With `dir`, when writes are forced to disk: before any reply (`always`, the default), each second, or at close. */
  appendfsync?: (typeof FSYNC_POLICIES)[number];
}

export const COMMON_OPTIONS: readonly string[] = [
  'port',
  'host',
  'password',
  'tls',
  'config',
  'redisVersion',
];

/** Refuses a misspelt option, which would otherwise be ignored. */
export function checkOptionNames(caller: string, options: object, known: readonly string[]): void {
  if (typeof options !== 'object' || options === null || Array.isArray(options))
    throw new TypeError(`${caller} takes an object of options: ${known.join(', ')}.`);
  const unknown = Object.keys(options).find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const hint =
    SETTING_NAMES.has(unknown) && known.includes('config') ? ' A Redis setting goes in config.' : '';
  throw new TypeError(
    `${caller} has no option ${JSON.stringify(unknown)}. It takes ${known.join(', ')}.${hint}`,
  );
}

export function checkWholeNumber(name: string, value: number, min: number, max: number): number {
  if (Number.isInteger(value) && value >= min && value <= max) return value;
  throw new RangeError(`${name} must be a whole number from ${min} to ${max}, not ${JSON.stringify(value)}.`);
}

export function checkServerOptions({ port = 0, dir, appendfsync, tls, password = '' }: ServerOptions): void {
  checkWholeNumber('The port', port, 0, 65_535);
  if (typeof password !== 'string') throw new TypeError('password must be a string.');
  if (tls !== undefined) {
    checkOptionNames('tls', tls, ['key', 'cert']);
    if (!tls.key || !tls.cert) throw new TypeError('tls needs both key and cert.');
  }
  if (dir === '') throw new TypeError('dir is empty. Name a folder, or leave it out to keep nothing.');
  if (appendfsync === undefined) return;
  if (!FSYNC_POLICIES.includes(appendfsync)) {
    throw new RangeError(`appendfsync must be always, everysec or no, not ${JSON.stringify(appendfsync)}.`);
  }
  if (dir === undefined) throw new TypeError('appendfsync needs a dir to keep the data in.');
}

/** Takes `7`, `'7.2'` or `'v7.2.4'`. Gives the release, such as `7.2`, and the full number for INFO. */
export function parseVersion(given: string): { release: string; full: string } {
  const [, major, minor = major === '6' ? '2' : '0', patch = '0'] =
    /^v?(\d+)(?:\.(\d+)(?:\.(\d+))?)?$/i.exec(String(given).trim()) ?? [];
  const release = `${major}.${minor}`;
  if (VERSIONS.includes(release)) return { release, full: `${release}.${patch}` };
  throw new RangeError(
    `The Redis version must be one of ${VERSIONS.join(', ')}, not ${JSON.stringify(given)}.`,
  );
}

/** Settings that an option of their own decides. */
const OPTION_FOR: Record<string, string> = {
  port: 'port',
  bind: 'host',
  requirepass: 'password',
  dir: 'dir',
  appendonly: 'dir',
  appendfsync: 'appendfsync',
};

export function parseConfig(given: CommonOptions['config'] = {}): Partial<Config> {
  if (typeof given !== 'object' || given === null)
    throw new TypeError("config takes an object of settings, such as { maxmemory: '64mb' }, and no file.");
  const defaults = defaultConfig();
  const settings = Object.entries(given).map(([spelling, value]) => {
    const name = SETTING_NAMES.get(spelling.toLowerCase());
    if (!name) throw new TypeError(`The engine has no setting ${JSON.stringify(spelling)}.`);
    const text = String(value).trim();
    // A setting that cannot change may still be given the value that it has.
    if (text.toLowerCase() === showSetting(defaults, name).toLowerCase() && !OPTION_FOR[name])
      return [name, defaults[name]];
    if (OPTION_FOR[name])
      throw new TypeError(`Use the ${OPTION_FOR[name]} option in place of the setting ${name}.`);
    try {
      return [name, parseSetting(name, text, 'starting')];
    } catch (thrown) {
      if (!(thrown instanceof SettingError)) throw thrown;
      throw new RangeError(`${name} cannot be ${JSON.stringify(text)}: ${thrown.message}`);
    }
  });
  return Object.fromEntries(settings);
}
