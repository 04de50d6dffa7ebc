import type { RaceResult } from '../harness/race';
import { rate } from './format';
import { ratioOf } from './races';

const CHARTED = [
  'get-1',
  'get-50',
  'get-1000',
  'get-timeout',
  'set-1000',
  'pipeline',
  'multi',
  'http',
  'hgetall',
  'watch-separate',
  'sale-8',
  'cluster-get',
  'distant-multi',
  'distant-watch-separate',
  'distant-sale-8',
];
const [WIDTH, LABELS, BARS, ROW, TOP] = [800, 330, 330, 36, 58];

function bars(result: RaceResult, y: number, scale: number): string {
  const [own, ratio] = [result.scores.pipewatch?.rate ?? 0, ratioOf(result)];
  const bar = (top: number, length: number, colour: string): string =>
    `<rect x="${LABELS}" y="${top}" width="${(length * scale).toFixed(1)}" height="12" rx="2" fill="${colour}"/>`;
  const label = (top: number, length: number, text: string, style: string): string =>
    `<text x="${(LABELS + length * scale + 6).toFixed(1)}" y="${top + 10}" font-size="12" ${style}>${text}</text>`;
  return [
    `<text x="${LABELS - 10}" y="${y + 17}" text-anchor="end">${result.workload.title.replaceAll('`', '')}</text>`,
    bar(y, ratio, '#d43f2f') + label(y, ratio, `${ratio.toFixed(1)}x, ${rate(own)}/s`, 'font-weight="600"'),
    bar(y + 14, 1, '#b6bcc4') + label(y + 14, 1, `${rate(own / ratio)}/s`, 'fill="#59636e"'),
  ].join('\n');
}

/** Pipewatch beside the best peer of each row, as SVG. */
export function chart(results: RaceResult[]): string {
  const shown = results.filter(({ workload }) => CHARTED.includes(workload.id));
  const scale = BARS / Math.max(...shown.map(ratioOf));
  const height = TOP + shown.length * ROW + 8;
  return `<svg xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${height}" viewBox="0 0 ${WIDTH} ${height}" font-family="system-ui, sans-serif" font-size="13" fill="#1f2328">
<rect width="100%" height="100%" rx="8" fill="#fff"/>
<text x="${WIDTH / 2}" y="32" text-anchor="middle" font-size="15"><tspan fill="#d43f2f" font-weight="600">Pipewatch</tspan> beside the <tspan fill="#59636e" font-weight="600">best of ioredis, node-redis and Glide</tspan> in each row</text>
${shown.map((result, index) => bars(result, TOP + index * ROW, scale)).join('\n')}
</svg>
`;
}
