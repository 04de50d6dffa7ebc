import { execFile } from 'node:child_process';
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { createClient } from '@pipewatch/client';
import { afterAll, expect, it, onTestFinished } from 'vitest';
import { csvRows } from '../../examples/import/rows';
import { engineTarget, useServer } from '../support/targets';

const server = useServer(engineTarget);
const dir = mkdtempSync(join(tmpdir(), 'pipewatch-import-'));
afterAll(() => rmSync(dir, { recursive: true }));

const run = (...args: string[]) =>
  promisify(execFile)(process.execPath, ['--import', 'tsx', 'examples/import/main.ts', ...args]);

async function read(content: string | Buffer, options = {}) {
  const file = join(dir, 'rows.csv');
  writeFileSync(file, content);
  const rows: unknown[] = [];
  for await (const { id, fields } of csvRows(file, {
    id: 'id',
    delimiter: undefined,
    fromLine: 1,
    encoding: 'utf-8',
    ...options,
  })) {
    rows.push([id, ...fields.values()]);
  }
  return rows;
}

it('imports generated rows into the embedded engine', async () => {
  const { stdout } = await run('--rows', '5000');
  expect(stdout).toContain('Imported 5000 rows. The database has 5000 keys.');
  expect(stdout).toContain('row:5000 {"id":"5000","name":"Item 5000","cents":"5000"}');
});

it('imports a file into a given server', async () => {
  await run(resolve('examples/import/products.csv'), '--url', server.url, '--prefix', 'product:');
  const redis = createClient(server.url);
  onTestFinished(() => redis.close());
  expect(await redis.dbsize()).toBe(3);
  expect(await redis.hgetall('product:2')).toEqual({
    id: '2',
    name: 'Tea, "green"',
    price: '1234.5',
    added: '2024-03-15',
  });
});

it('fails with the cause and with how much was applied', async () => {
  await expect(run(join(dir, 'missing.csv'))).rejects.toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/0 commands applied: ENOENT/),
  });
});

it.each([
  ['a byte order mark and CRLF', '\ufeffid,name\r\n1,é\r\n', {}],
  ['empty rows and columns', '\nID,name,\n,,\n1,é,\n\n', {}],
  ['semicolons', 'id;name\n1;é', {}],
  ['tabs', 'id\tname\n1\té', {}],
  ['spaces after its commas', 'id, name\n1, é', {}],
  ['a given delimiter', 'id~name\n1~é', { delimiter: '~' }],
  ["Excel's sep line", 'sep=;\r\nid;name\r\n1;é', { fromLine: 2 }],
  ['totals past its last line', 'id,name\n1,é\nTotal,1\n', { toLine: 2 }],
  ['UTF-16', Buffer.from('\ufeffid,name\n1,é', 'utf16le'), { encoding: 'utf-16le' }],
])('reads a file with %s', async (_, content, options) => {
  expect(await read(content, options)).toEqual([['1', '1', 'é']]);
});

it.each([
  ['12" pizza', '12" pizza'],
  ['pizza 12"', 'pizza 12"'],
  ['the "big" one', 'the "big" one'],
  ['"12"" pizza"', '12" pizza'],
])('reads the cell %s, and the cells after it', async (cell, text) => {
  expect(await read(`id,name,price\n1,${cell},9\n2,${cell},8\n`)).toEqual([
    ['1', '1', text, '9'],
    ['2', '2', text, '8'],
  ]);
});

it('loads rows that only resemble totals, and real totals on request', async () => {
  expect(await read('id,name,price\n1,Total,2\n2,b,2\nmisc,c,9\ntotal-gym,d,13')).toHaveLength(4);
  expect(await read('id,price\n1,2\nTotal,2', { keepTotals: true })).toHaveLength(2);
});

it.each([
  ['Products\nid,name\n1,a', /Line 1 must be a header .*--delimiter/],
  ['', /no header/],
  ['id,a,a\n1,2,3', /column "a" twice/],
  ['id,name\n1,a\n2', /Line 3 has fewer values/],
  ['id,name\n1,a,b', /Line 2 has the value "b"/],
  ['id,name\n,a', /Line 2 has no id/],
  ['id,name,price\n1,a,2\nTotal,,2', /Line 3 looks like a line of totals.*"Total"/],
  ['id,name\nab,a\nGRAND TOTAL:,$7\ncd,b', /Line 3 looks like a line of totals/],
  ['id;preis\nA1;2,50\nA2;1,25\nGesamt;3,75', /Line 4 looks like a line of totals.*"Gesamt"/],
  ['id,name\n1,"Big" pizza', /Invalid Closing Quote.*line 2/],
  ['id,name\n1,"open\n2,b', /Quote Not Closed.*line 3/],
  [Buffer.from('id,name\n1,é\n', 'latin1'), /not utf-8.*--encoding/],
])('refuses %j, naming the cause', async (content, message) => {
  await expect(read(content)).rejects.toThrow(message);
});
