/** The first row holds the headings. */
export type Table = string[][];

export const MISSED = 'missed';

export function rate(perSecond: number): string {
  if (perSecond >= 1e6) return `${(perSecond / 1e6).toFixed(2)}M`;
  if (perSecond >= 1e3) return `${(perSecond / 1e3).toFixed(perSecond >= 1e5 ? 0 : 1)}k`;
  return perSecond.toFixed(0);
}

export const megabytes = (bytes: number): string => `${(bytes / 1e6).toFixed(0)} MB`;

export const significant = (value: number): string =>
  value >= 100 ? value.toFixed(0) : value.toPrecision(value >= 10 ? 3 : 2);

export const verdict = (target: string, isMet: boolean): string =>
  isMet ? target : `${target}, **${MISSED}**`;

export const markdownRow = (cells: string[]): string => `| ${cells.join(' | ')} |`;

export function markdown([headings = [], ...rows]: Table): string {
  return [headings, headings.map((_, index) => (index === 0 ? '---' : '--:')), ...rows]
    .map(markdownRow)
    .join('\n');
}
