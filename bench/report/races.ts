import type { ClientName } from '../drivers';
import type { RaceResult, Score } from '../harness/race';
import { rate, significant, type Table, verdict } from './format';

function peersOf({ scores }: RaceResult): Score[] {
  return Object.entries(scores).flatMap(([client, score]) => (client === 'pipewatch' ? [] : [score]));
}

export function ratioOf(result: RaceResult): number {
  return (result.scores.pipewatch?.rate ?? 0) / Math.max(...peersOf(result).map((peer) => peer.rate));
}

const leastPeerCpu = (result: RaceResult): number => Math.min(...peersOf(result).map((peer) => peer.cpu));

export function targetOf(result: RaceResult): string {
  const { target } = result.workload;
  if (target === undefined) return '';
  if (target !== 'cpu') return verdict(`${target}x`, ratioOf(result) >= target);
  return verdict('⅓ of the CPU', 3 * (result.scores.pipewatch as Score).cpu <= leastPeerCpu(result));
}

export function raceHeadings(clients: ClientName[]): string[] {
  return [
    'Per second',
    ...clients,
    'To the best peer',
    'Target',
    'Client CPU µs, own / least of peers',
    'Redis CPU',
  ];
}

export function raceRow(result: RaceResult, clients: ClientName[]): string[] {
  const { workload, scores } = result;
  const own = scores.pipewatch as Score;
  return [
    workload.title,
    ...clients.map((client) => rate(scores[client]?.rate ?? 0)),
    `**${ratioOf(result).toFixed(2)}x**`,
    targetOf(result),
    `${significant(own.cpu)} / ${significant(leastPeerCpu(result))}`,
    `${Math.round(own.serverLoad * 100)}%`,
  ];
}

export function latencyTable(results: RaceResult[], clients: ClientName[]): Table {
  const rows = results.flatMap((result) => {
    const { workload, scores } = result;
    if (workload.p99 === undefined) return [];
    const bound =
      workload.p99 === 'peers' ? Math.min(...peersOf(result).map((peer) => peer.p99)) : workload.p99;
    const goal = verdict(
      workload.p99 === 'peers' ? 'the best peer' : `${bound}`,
      (scores.pipewatch as Score).p99 <= bound,
    );
    return [[workload.title, ...clients.map((client) => significant(scores[client]?.p99 ?? 0)), goal]];
  });
  return [['99th percentile, ms', ...clients, 'Target'], ...rows];
}
