import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import ts from 'typescript';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { commands } from '../../packages/client/src/commands/table';

// The files beside this one are only compiled, and against the built declarations: the ones users get.

const here = fileURLToPath(new URL('.', import.meta.url));
const root = join(here, '../..');
const clientPackage = join(root, 'packages/client');
const files = readdirSync(here).filter((name) => !name.endsWith('.test.ts'));

let built: string;
let program: ts.Program;

beforeAll(async () => {
  // Inside the package, so that the declarations find its dependencies.
  const cache = join(clientPackage, 'node_modules/.cache');
  mkdirSync(cache, { recursive: true });
  built = mkdtempSync(join(cache, 'types-'));
  const tsup = createRequire(import.meta.url).resolve('tsup/dist/cli-default.js');
  await promisify(execFile)(process.execPath, [tsup, '--dts-only', '--format', 'esm', '--out-dir', built], {
    cwd: clientPackage,
  });

  const { config } = ts.readConfigFile(join(root, 'tsconfig.base.json'), ts.sys.readFile);
  const { options } = ts.convertCompilerOptionsFromJson(config.compilerOptions, root);
  program = ts.createProgram(
    files.map((name) => join(here, name)),
    {
      ...options,
      typeRoots: [join(root, 'node_modules/@types')],
      paths: { '@pipewatch/client': [join(built, 'index.d.ts')] },
    },
  );
});

afterAll(() => built && rmSync(built, { recursive: true, force: true }));

test.for(files)('%s compiles, and is refused wherever it expects an error', (name) => {
  const file = program.getSourceFile(join(here, name));
  const host = ts.createCompilerHost({});
  expect(ts.formatDiagnostics(ts.getPreEmitDiagnostics(program, file), host)).toBe('');
});

test.for(['Client', 'Pipeline', 'Multi', 'Tx'])(
  'every command of %s keeps its doc comment in the build',
  (name) => {
    const checker = program.getTypeChecker();
    const index = checker.getSymbolAtLocation(
      program.getSourceFile(join(built, 'index.d.ts')) as ts.SourceFile,
    ) as ts.Symbol;
    const exported = checker.getAliasedSymbol(checker.tryGetMemberInModuleExports(name, index) as ts.Symbol);
    const methods = checker
      .getDeclaredTypeOfSymbol(exported)
      .getProperties()
      .filter((method) => Object.hasOwn(commands, method.name));
    const offered = Object.values(commands).filter((command) => name !== 'Tx' || command.access === 'read');
    expect(methods.length).toBe(offered.length);
    expect(
      methods
        .filter((method) => method.getDocumentationComment(checker).length === 0)
        .map((method) => method.name),
    ).toEqual([]);
  },
);
