import { createClient, type DeliveredEntry, type ScoredMember, type StreamEntry } from '@pipewatch/client';
import { gives } from './same';

const r = createClient();
const binary = r.with({ binary: true });
const big = r.with({ bigint: true });

gives<string | null>()(r.get('k'));
gives<'OK' | null>()(r.set('k', 'v'));
gives<number>()(r.incr('k'));
gives<string>()(r.incrbyfloat('k', 0.1));
gives<(string | null)[]>()(r.mget('a', 'b'));
gives<Record<string, string>>()(r.hgetall('k'));
gives<ScoredMember[]>()(r.zrangeWithScores('k', 0, -1));
gives<{ key: string; value: string } | null>()(r.blpop('k', 0));
gives<{ cursor: string; keys: string[] }>()(r.scan(0));
gives<StreamEntry[]>()(r.xrange('k', '-', '+'));
gives<{ key: string; entries: DeliveredEntry[] }[]>()(r.xreadgroup('GROUP', 'g', 'c', 'STREAMS', 'k', '>'));
gives<Buffer | null>()(r.dump('k'));
gives<unknown>()(r.eval('return 1'));
gives<unknown>()(r.call('JSON.GET', 'k'));
gives<string>()(r.call<string>('JSON.GET', 'k'));

gives<Buffer | null>()(binary.get('k'));
gives<number>()(binary.incr('k'));
gives<Record<string, Buffer>>()(binary.hgetall('k'));
gives<StreamEntry<Buffer>[]>()(binary.xrange('k', '-', '+'));
gives<{ cursor: string; entries: [Buffer, Buffer][] }>()(binary.hscan('k', 0));
gives<string | null>()(binary.xadd('k', '*', { n: 1 }));
gives<string | null>()(binary.with({ binary: false }).get('k'));

gives<bigint>()(big.incr('k'));
gives<bigint[]>()(big.smismember('k', 'a'));
gives<number | null>()(big.zscore('k', 'a'));
gives<{ rank: bigint; score: number } | null>()(big.zrankWithScore('k', 'a'));
gives<[Buffer | null, bigint]>()(big.with({ binary: true, timeout: 5 }).pipeline().get('k').incr('k').exec());

declare function first<T>(items: AsyncIterable<T>): Promise<T>;
gives<string>()(first(r.scanIterator()));
gives<Buffer>()(first(binary.sscanIterator('k')));
gives<[string, string]>()(first(r.hscanIterator('k')));
gives<ScoredMember>()(first(r.zscanIterator('k')));
