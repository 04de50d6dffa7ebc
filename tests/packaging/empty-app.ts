import { execFile } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import ts from 'typescript';
import { expect } from 'vitest';

export const root = fileURLToPath(new URL('../..', import.meta.url));
export const readJson = (...path: string[]) => JSON.parse(readFileSync(join(...path), 'utf8'));

// Without what the package manager that runs the tests has put there, as in a user's own shell.
const env = Object.fromEntries(
  Object.entries(process.env).filter(
    ([name]) => !/^(npm_(?!config_(registry|cafile))|pnpm_|node_path|node_env|ci$)/i.test(name),
  ),
);

export async function run(cwd: string, program: string, ...args: string[]): Promise<string> {
  const result = await promisify(execFile)(program, args, { cwd, env }).catch((error) => {
    throw new Error(`${error.message}\n${error.stdout}`);
  });
  return result.stdout;
}

export const pnpm = (cwd: string, ...args: string[]) =>
  run(cwd, 'npx', '--yes', readJson(root, 'package.json').packageManager, ...args);

export const tool = (name: string): string => join(root, 'node_modules/.bin', name);

/** An application outside the checkout, with nothing installed. */
export function emptyApp() {
  const dir = mkdtempSync(join(tmpdir(), 'pipewatch-app-'));
  writeFileSync(join(dir, 'package.json'), '{ "name": "app", "private": true }');
  return { dir, [Symbol.dispose]: () => rmSync(dir, { recursive: true, force: true }) };
}

/** Compiles the sale with strict TypeScript as an ES module and as CommonJS, and runs both. */
export async function expectSellOut(dir: string, rename = (source: string) => source): Promise<void> {
  const source = rename(readFileSync(new URL('app/sell-out.mts', import.meta.url), 'utf8'));
  const files = ['app.mts', 'app.cts'].map((name) => join(dir, name));
  for (const file of files) writeFileSync(file, source);
  const program = ts.createProgram(files, {
    strict: true,
    exactOptionalPropertyTypes: true,
    module: ts.ModuleKind.Node16,
    target: ts.ScriptTarget.ES2022,
    typeRoots: [join(root, 'node_modules/@types')],
    types: ['node'],
  });
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program), ts.createCompilerHost({}))).toBe('');
  program.emit();
  for (const file of ['app.mjs', 'app.cjs']) {
    expect(JSON.parse(await run(dir, process.execPath, file))).toEqual({ sold: 10, orders: 10, fromLua: 7 });
  }
  expect(await run(dir, join(dir, 'node_modules/.bin/pipewatch-engine'), '--help')).toContain('--port');
}
