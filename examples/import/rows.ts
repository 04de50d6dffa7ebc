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
  { id, delimiter, encoding, fromLine }: CsvOptions,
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
    yield { id: rowId, fields };
  }
  if (columns === undefined) throw new Error('The file has no header, and no rows.');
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
