import type { ClientName } from '../drivers';
import type { RaceResult, Score } from '../harness/race';
import { rate, significant, type Table, verdict } from './format';

function peersOf({ scores }: RaceResult): Score[] {
  return Object.entries(scores).flatMap(([client, score]) => (client === 'pipewatch' ? [] : [score]));
}

export function ratioOf(result: RaceResult): number {
  return (result.scores.pipewatch?.rate ?? 0) / Math.max(...peersOf(result).map((peer) => peer.rate));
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
  const ratio = ratioOf(result);
  return [
    workload.title,
    ...clients.map((client) => rate(scores[client]?.rate ?? 0)),
    `**${ratio.toFixed(2)}x**`,
    workload.target === undefined ? '' : verdict(`${workload.target}x`, ratio >= workload.target),
    `${significant(own.cpu)} / ${significant(Math.min(...peersOf(result).map((peer) => peer.cpu)))}`,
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
