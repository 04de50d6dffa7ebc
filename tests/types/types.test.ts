import { execFile } from 'node:child_process';
import { mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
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

/** Each slip, with what the compiler's message has to offer in its place. */
const SLIPS = [
  ["set('k', 'v', 'ex', 60)", '"EX"'],
  ["set('k', 'v', 'nx')", '"NX"'],
  ["multi().set('k', 'v', 'EX', 60, 'nx')", '"NX"'],
  ["getex('k', 'ex', 60)", '"EX"'],
  ["expire('k', 60, 'gt')", '"GT"'],
  ["scan(0, 'match', 'a*')", '"MATCH"'],
  ["zadd('k', 'nx', 1, 'a')", '"NX"'],
  ["zrange('k', 0, 1, 'byscore')", '"BYSCORE"'],
  ["xadd('k', 'maxlen', '~', 5, '*', { a: 1 })", '"MAXLEN"'],
];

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
  const slips = SLIPS.map(([call]) => `redis.${call};`);
  const preamble = "import type { Client } from '@pipewatch/client'; declare const redis: Client;";
  writeFileSync(join(built, 'slips.ts'), [...slips, preamble].join('\n'));
  program = ts.createProgram([...files.map((name) => join(here, name)), join(built, 'slips.ts')], {
    ...options,
    typeRoots: [join(root, 'node_modules/@types')],
    paths: {
      '@pipewatch/client': [join(built, 'index.d.ts')],
      '@pipewatch/client/*': [join(built, '*.d.ts')],
    },
  });
}, 300_000);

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

test.for([...SLIPS.entries()])('slip %i gets a message that names the right word', ([line, [, word]]) => {
  const file = program.getSourceFile(join(built, 'slips.ts')) as ts.SourceFile;
  const message = program
    .getSemanticDiagnostics(file)
    .filter(({ start = 0 }) => file.getLineAndCharacterOfPosition(start).line === line)
    .map(({ messageText }) => ts.flattenDiagnosticMessageText(messageText, '\n'))
    .join();
  expect(message).toContain(word);
  expect(message).not.toContain('allows only');
});

test('a hover shows the parameters of a command with many forms in a line or two', () => {
  const checker = program.getTypeChecker();
  const file = program.getSourceFile(join(built, 'slips.ts')) as ts.SourceFile;
  const [redis] = (file.statements.at(-1) as ts.VariableStatement).declarationList.declarations;
  const client = checker.getTypeAtLocation(redis);
  for (const name of ['set', 'zadd', 'xadd', 'xreadgroup', 'geosearch', 'hsetex', 'zrange']) {
    const forms = checker.getTypeOfSymbol(client.getProperty(name) as ts.Symbol).getCallSignatures();
    const shown = forms.map((form) =>
      checker.signatureToString(form, undefined, ts.TypeFormatFlags.NoTruncation),
    );
    expect(shown.length).toBeGreaterThan(0);
    expect(shown.filter((hover) => hover.indexOf('): Promise') > 160)).toEqual([]);
  }
});
