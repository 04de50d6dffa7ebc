import { readFileSync, writeFileSync } from 'node:fs';

const inDocs = (name: string): URL => new URL(`../../docs/${name}`, import.meta.url);

/** Replaces what stands between a section's two markers in docs/performance.md. */
export function writeSection(name: string, text: string): void {
  const page = readFileSync(inDocs('performance.md'), 'utf8');
  const [open, close] = [`<!-- ${name} -->`, `<!-- /${name} -->`];
  const [start, end] = [page.indexOf(open), page.indexOf(close)];
  if (start < 0 || end < start) throw new Error(`docs/performance.md has no section "${name}".`);
  writeFileSync(inDocs('performance.md'), `${page.slice(0, start)}${open}\n${text}\n${page.slice(end)}`);
}

export function writeChart(svg: string): void {
  writeFileSync(inDocs('speed.svg'), svg);
}
