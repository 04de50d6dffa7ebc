const BAR_WIDTH = 24;
const { stdout } = process;

export const count = (number: number): string => Math.round(number).toLocaleString('en-US');

/** Redraws one line on a terminal. A pipe gets only the lines of `say`. */
export function showProgress(title: string, answered: number, crowd: number): void {
  if (!stdout.isTTY) return;
  const bar = '#'.repeat(Math.round((answered / crowd) * BAR_WIDTH)).padEnd(BAR_WIDTH, '.');
  const line = `${title.padEnd(22)} [${bar}] ${count(answered)} of ${count(crowd)}`;
  clearProgress();
  // A line that wraps cannot be redrawn.
  stdout.write(line.slice(0, (stdout.columns || 80) - 1));
}

export function clearProgress(): void {
  if (!stdout.isTTY) return;
  stdout.cursorTo(0);
  stdout.clearLine(0);
}

export function say(text = ''): void {
  clearProgress();
  console.log(text);
}

/** The first and last columns are text, and the others figures. */
export function table(header: string[], rows: string[][]): string {
  const widths = header.map((title, at) =>
    Math.max(title.length, ...rows.map((row) => row[at]?.length ?? 0)),
  );
  const line = (cells: string[]): string =>
    widths
      .map((width, at) => cells[at]?.[at === 0 || at === widths.length - 1 ? 'padEnd' : 'padStart'](width))
      .join('  ')
      .trimEnd();
  return [header, widths.map((width) => '-'.repeat(width)), ...rows].map(line).join('\n');
}
