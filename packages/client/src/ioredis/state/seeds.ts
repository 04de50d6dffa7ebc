import type { SrvRecord } from 'node:dns';
import { isIP } from 'node:net';
import { promisify } from 'node:util';
import { ConnectionError } from '../../index';
import type { ClusterOptions, RedisOptions } from '../options';

type LookUp<Answer> = (name: string, done: (error: unknown, answer: Answer) => void) => void;

/** The startup nodes of a cluster, after `useSRVRecords` and `dnsLookup`. */
export async function lookUpSeeds(
  given: readonly RedisOptions[],
  { useSRVRecords, resolveSrv, dnsLookup }: ClusterOptions,
): Promise<RedisOptions[]> {
  const addressOf = async (host: string, port: number | undefined): Promise<RedisOptions> => ({
    host: dnsLookup && !isIP(host) ? await promisify(dnsLookup as LookUp<string>)(host) : host,
    port,
  });

  /** Every record gives a startup node, as any of them can tell the slots. */
  const targetsOf = async (name: string): Promise<RedisOptions[]> => {
    const resolve = resolveSrv ?? process.getBuiltinModule('node:dns').resolveSrv;
    const records = await promisify(resolve as LookUp<SrvRecord[]>)(name);
    const ranked = records.toSorted((a, b) => a.priority - b.priority || b.weight - a.weight);
    const outcomes = await Promise.allSettled(ranked.map((record) => addressOf(record.name, record.port)));
    const targets = outcomes.flatMap((outcome) => (outcome.status === 'fulfilled' ? [outcome.value] : []));
    if (targets.length === 0) throw new ConnectionError(`No SRV record of ${name} leads to an address.`);
    return targets;
  };

  const seeds = given.map(({ host = '', port }) =>
    useSRVRecords && !isIP(host) ? targetsOf(host) : addressOf(host, port),
  );
  return (await Promise.all(seeds)).flat();
}
