import { createReadStream } from 'node:fs';
import { pipeline } from 'node:stream';
import { type Info, parse } from 'csv-parse';

/** Values stay text: no number or date is interpreted. */
export interface Row {
  id: string;
  fields: Map<string, string>;
}

export interface CsvOptions {
  /** The column that names each row, in any letter case. */
  id: string;
  /** Default: the header's first comma, semicolon or tab. */
  delimiter: string | undefined;
  encoding: string;
  /** The header's line, from 1. */
  fromLine: number;
  /** The last line to read. Default: the file's last. */
  toLine?: number | undefined;
  /** Loads a row that looks like a line of totals, which is otherwise refused. */
  keepTotals?: boolean | undefined;
}

export function* generatedRows(count: number): Generator<Row> {
  for (let n = 1; n <= count; n++) {
    yield {
      id: `${n}`,
      fields: new Map(Object.entries({ id: `${n}`, name: `Item ${n}`, cents: `${n % 9973}` })),
    };
  }
}

/** The rows under a CSV file's header, read only as fast as they are taken. */
export async function* csvRows(
  path: string,
  { id, delimiter, encoding, fromLine, toLine, keepTotals }: CsvOptions,
): AsyncGenerator<Row> {
  const text = textOf(path, encoding);
  const start: string = (await text.next()).value;
  const header = start
    .split(/\r\n?|\n/)
    .slice(fromLine - 1)
    .join('\n');
  const parser = parse({
    // The library's delimiter_auto fails on quotes and on letters beyond ASCII.
    delimiter: delimiter ?? /[,;\t]/.exec(header.replace(/"[^"]*"/g, ''))?.[0] ?? ',',
    from_line: fromLine,
    to_line: toLine ?? null,
    // A quote inside a cell that does not start with one is text, as in 12" pizza.
    relax_quotes: true,
    trim: true,
    record_delimiter: ['\r\n', '\n', '\r'],
    info: true,
    relax_column_count: true,
    skip_records_with_empty_values: true,
  });
  parser.write(start);
  // A failure reaches the loop below through the parser.
  pipeline(text, parser, () => {});

  let columns: string[] | undefined;
  let idAt = -1;
  const isTotals = totalsDetector();
  for await (const { record, info } of parser as AsyncIterable<{ record: string[]; info: Info }>) {
    const problem = (what: string): Error => new Error(`Line ${info.lines} ${what}`);
    if (columns === undefined) {
      columns = record;
      idAt = columns.findIndex((name) => name.toLowerCase() === id.toLowerCase());
      if (idAt < 0) {
        const found = JSON.stringify(columns);
        throw problem(
          `must be a header with the column "${id}", but is ${found}. See --id, --delimiter and --from-line.`,
        );
      }
      const repeated = columns.find((name, at) => name !== '' && columns?.indexOf(name) !== at);
      if (repeated !== undefined) throw problem(`names the column "${repeated}" twice.`);
      continue;
    }
    if (record.length < columns.findLastIndex(Boolean) + 1)
      throw problem('has fewer values than the header.');
    const fields = new Map<string, string>();
    for (const [at, value] of record.entries()) {
      const name = columns[at];
      if (name) fields.set(name, value);
      else if (value !== '') throw problem(`has the value "${value}" in a column without a name.`);
    }
    const rowId = record[idAt];
    if (!rowId) throw problem(`has no ${id}.`);
    if (!keepTotals && isTotals(rowId, record)) {
      throw problem(
        `looks like a line of totals: its ${id} is "${rowId}". Remove it, stop before it with --to-line, or load it with --keep-totals.`,
      );
    }
    yield { id: rowId, fields };
  }
  if (columns === undefined) throw new Error('The file has no header, and no rows.');
}

const TOTALS_LABEL = /^(?:(?:grand|sub)[ -]?)?(?:totals?|sum)\s*(?:$|[:(])/i;

/**
 * Gives a test for each row in turn. A row holds totals if its id says so. In other languages it shows by an id without
 * digits, where all before had some, beside a cell that is the sum of its column.
 */
function totalsDetector(): (id: string, cells: string[]) => boolean {
  const sums: number[] = [];
  let idsHadDigits = true;
  return (id, cells) => {
    const numbers = cells.map((cell) => Number(cell.replace(',', '.')));
    const isSum = (value: number, at: number): boolean =>
      value !== 0 && Math.abs(value - (sums[at] ?? 0)) < 0.005;
    const hasDigits = /\d/.test(id);
    const isTotals = TOTALS_LABEL.test(id) || (idsHadDigits && !hasDigits && numbers.some(isSum));
    idsHadDigits &&= hasDigits;
    for (const [at, value] of numbers.entries()) sums[at] = (sums[at] ?? 0) + value;
    return isTotals;
  };
}

async function* textOf(path: string, encoding: string): AsyncGenerator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  try {
    for await (const bytes of createReadStream(path)) yield decoder.decode(bytes, { stream: true });
    yield decoder.decode();
  } catch (error) {
    if ((error as { code?: string }).code !== 'ERR_ENCODING_INVALID_ENCODED_DATA') throw error;
    throw new Error(`The file is not ${encoding}. Try --encoding windows-1252 or --encoding utf-16le.`);
  }
}
