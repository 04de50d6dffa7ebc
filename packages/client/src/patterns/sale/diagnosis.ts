import type { Client } from '../../client/client';
import { replyErrorIn } from '../../retry';
import { allKeys, damaged, type SaleKeys } from './layout';
import { SaleError } from './sale-error';

/** In the order of `allKeys`. */
const TYPES = ['hash', 'stream', 'stream', 'zset', 'zset'];

/** Throws if a key has the wrong type, or if the ledger's header is gone from a sale that has left other traces. */
export async function checkKeys(redis: Client, keys: SaleKeys): Promise<void> {
  const names = allKeys(keys);
  const types = await Promise.all(names.map((key) => redis.type(key)));
  const wrong = types.findIndex((type, at) => type !== 'none' && type !== TYPES[at]);
  if (wrong >= 0)
    throw damaged(keys, `the key ${names[wrong]} holds a ${types[wrong]}, not a ${TYPES[wrong]}.`);
  // A consumer may create a stream before the sale opens. The last id tells of entries even after a trim.
  const isTrace = async (key: string, at: number): Promise<boolean> =>
    types[at] === 'stream' ? (await redis.xinfoStream(key)).lastGeneratedId !== '0-0' : types[at] !== 'none';
  const hasTraces = (await Promise.all(names.map(isTrace))).includes(true);
  if (hasTraces && (await redis.hget(keys.ledger, 'version')) === null)
    throw damaged(keys, 'its keys hold data, but its settings are gone. remove({ force: true }) clears it.');
}

/** Gives a `damaged` error that names the cause where `error` comes from damage, and otherwise `error` itself. */
export async function diagnose(redis: Client, keys: SaleKeys, error: unknown): Promise<unknown> {
  const refusal = replyErrorIn(error);
  if (refusal !== undefined && /not an integer|exhausted the last possible ID/.test(refusal.message))
    return damaged(keys, `${refusal.command} failed: ${refusal.message}`, refusal);
  if (refusal?.code !== 'WRONGTYPE' && !(error instanceof SaleError && error.code === 'not-open'))
    return error;
  return checkKeys(redis, keys).then(
    () => error,
    (finding) => (finding instanceof SaleError ? finding : error),
  );
}
