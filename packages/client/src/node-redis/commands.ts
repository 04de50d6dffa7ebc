import type { Key, Value } from '../index';
import { refuseOthers } from './options';

type Keys = Key | readonly Key[];
type Unit = 'EX' | 'PX' | 'EXAT' | 'PXAT';
type Words = [command: string, ...args: (Value | readonly Value[])[]];

export interface SetOptions extends Partial<Record<Unit, number>> {
  expiration?: { type: Unit; value: number } | { type: 'KEEPTTL' } | 'KEEPTTL';
  condition?: 'NX' | 'XX';
  NX?: boolean;
  XX?: boolean;
}

export interface ScanOptions {
  MATCH?: string;
  COUNT?: number;
  TYPE?: string;
}

/** Each option that has a value, as its name and then that value. */
export const named = (options: Record<string, Value | undefined>): Value[] =>
  Object.entries(options).flatMap(([name, value]) => (value === undefined ? [] : [name, value]));

export function scanFilters({ MATCH, COUNT, TYPE, ...others }: ScanOptions): Value[] {
  refuseOthers('scan()', others);
  return named({ MATCH, COUNT, TYPE });
}

function expiryWords(expiration: NonNullable<SetOptions['expiration']>): Value[] {
  if (typeof expiration === 'string') return [expiration];
  return expiration.type === 'KEEPTTL' ? [expiration.type] : [expiration.type, expiration.value];
}

function set(key: Key, value: Value, options: SetOptions = {}): Words {
  const { expiration, condition, NX, XX, EX, PX, EXAT, PXAT, ...others } = options;
  refuseOthers('set()', others);
  const expiry = expiration ? expiryWords(expiration) : named({ EX, PX, EXAT, PXAT });
  return ['SET', key, value, expiry, condition ?? [], NX ? 'NX' : [], XX ? 'XX' : []];
}

/** The commands that a client and its transactions share. Each gives the words to send. */
export const COMMANDS = {
  set,
  get: (key: Key): Words => ['GET', key],
  mGet: (keys: readonly Key[]): Words => ['MGET', keys],
  del: (keys: Keys): Words => ['DEL', keys],
  unlink: (keys: Keys): Words => ['UNLINK', keys],
  exists: (keys: Keys): Words => ['EXISTS', keys],
  expire: (key: Key, seconds: number, mode?: 'NX' | 'XX' | 'GT' | 'LT'): Words => [
    'EXPIRE',
    key,
    seconds,
    mode ?? [],
  ],
  publish: (channel: Key, message: Value): Words => ['PUBLISH', channel, message],
  sPublish: (channel: Key, message: Value): Words => ['SPUBLISH', channel, message],
  info: (section?: string): Words => ['INFO', section ?? []],
  ping: (message?: string): Words => ['PING', message ?? []],
  flushDb: (mode?: 'ASYNC' | 'SYNC'): Words => ['FLUSHDB', mode ?? []],
};

export interface Replies
  extends Record<'del' | 'unlink' | 'exists' | 'expire' | 'publish' | 'sPublish', number> {
  set: string | null;
  get: string | null;
  mGet: (string | null)[];
  info: string;
  ping: string;
  flushDb: string;
}

/** Gives a class each of the commands as a method that passes its words to `send`. */
export function installCommands<Target>(
  prototype: Target,
  send: (target: Target, words: Words) => unknown,
): void {
  for (const [name, wordsOf] of Object.entries(COMMANDS)) {
    Object.assign(prototype as object, {
      [name](this: Target, ...args: unknown[]): unknown {
        return send(this, (wordsOf as (...given: unknown[]) => Words)(...args));
      },
    });
  }
}
