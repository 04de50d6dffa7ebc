import { execFile } from 'node:child_process';
import {
  existsSync,
  mkdirSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { promisify } from 'node:util';
import ts from 'typescript';
import { afterAll, expect, test } from 'vitest';
import { engineTarget, hasRedis, redisTarget } from '../support/targets';

// Each ```ts block is a program of its own. "```ts no-run" marks one that needs more than a plain server.

const root = fileURLToPath(new URL('../..', import.meta.url));
const pages = [
  ...readdirSync(root).filter((name) => name.endsWith('.md')),
  ...['client', 'engine'].map((name) => `packages/${name}/README.md`),
  ...readdirSync(join(root, 'docs')).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
].map((path) => ({ path, text: readFileSync(join(root, path), 'utf8') }));

// Under tests/, so that samples find the other clients that they are compared with.
mkdirSync(join(root, 'tests/.cache'), { recursive: true });
const dir = mkdtempSync(join(root, 'tests/.cache/samples-'));
afterAll(() => rmSync(dir, { recursive: true }));

const samples = pages.flatMap(({ path, text }) =>
  [...text.matchAll(/^```(?:ts|typescript)( no-run)?\n(.*?)^```/gms)].map(({ 1: noRun, 2: code, index }) => {
    const name = `${path}:${text.slice(0, index).split('\n').length}`;
    const isTest = code.includes("from 'vitest'");
    const file = join(dir, `${name.replace(/\W/g, '-')}${isTest ? '.test' : ''}.ts`);
    writeFileSync(file, `${code}\nexport {};\n`);
    return { name, file, isTest, runs: !noRun };
  }),
);

test('every sample type-checks', () => {
  const { config } = ts.readConfigFile(join(root, 'tsconfig.json'), ts.sys.readFile);
  const { options } = ts.parseJsonConfigFileContent(config, ts.sys, root);
  const program = ts.createProgram(
    samples.map(({ file }) => file),
    { ...options, noUnusedLocals: false, noUnusedParameters: false, declaration: false },
  );
  const problems = samples.flatMap(({ file }) => program.getSemanticDiagnostics(program.getSourceFile(file)));
  expect(samples.length).toBeGreaterThan(10);
  expect(
    ts.formatDiagnostics([...program.getSyntacticDiagnostics(), ...problems], ts.createCompilerHost({})),
  ).toBe('');
}, 180_000);

test.for(samples.filter(({ runs }) => runs))('$name runs and exits by itself', async ({ file, isTest }) => {
  const server = await (hasRedis ? redisTarget : engineTarget).start();
  const config = join(dir, 'vitest.config.mjs');
  const alias = Object.fromEntries(
    ['client', 'engine'].map((name) => [`@pipewatch/${name}`, join(root, `packages/${name}/src/index.ts`)]),
  );
  const setUp = { '@pipewatch/engine/setup': join(root, 'packages/engine/src/setup/setup.ts') };
  if (isTest)
    writeFileSync(
      config,
      `export default ${JSON.stringify({ root: dir, resolve: { alias: { ...setUp, ...alias } } })};`,
    );
  const args = isTest
    ? ['node_modules/vitest/vitest.mjs', 'run', '--config', config, file]
    : ['--import', 'tsx', file];
  // Samples lie outside what tsconfig.json includes, and tsx applies its paths only to files inside.
  const tsconfig = join(dir, 'tsconfig.json');
  writeFileSync(
    tsconfig,
    JSON.stringify({ extends: join(root, 'tsconfig.json'), include: ['.', join(root, 'packages')] }),
  );
  try {
    const env = { ...process.env, REDIS_URL: server.url, TSX_TSCONFIG_PATH: tsconfig };
    const { stderr } = await promisify(execFile)(process.execPath, args, { cwd: root, env, timeout: 45_000 });
    expect(stderr).toBe('');
  } finally {
    await server.close();
  }
});

test.for(pages)('the links of $path lead somewhere', ({ path, text }) => {
  const prose = text.replace(/^```.*?^```/gms, '').replace(/`[^`\n]*`/g, (code) => code.replace(/[()]/g, ''));
  const slugOf = (heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-');
  const broken = [...prose.matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?\)/g)].filter(([, file, anchor]) => {
    const target = join(root, file ? join(dirname(path), file) : path);
    if (!existsSync(target)) return true;
    const headings = anchor ? [...readFileSync(target, 'utf8').matchAll(/^#+ (.*)$/gm)] : [];
    return Boolean(anchor) && !headings.some(([, heading]) => slugOf(heading) === anchor);
  });
  expect(broken.map(([link]) => link)).toEqual([]);
});
