import { copyFileSync, cpSync, readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { delimiter, join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { emptyApp, expectSellOut, pnpm, readJson, root, run, tool } from './empty-app';

const NAMES = ['client', 'engine'];
/** The engine's entry points that only test runners load, as ES modules. */
const SET_UPS = ['setup', 'jest'];
const app = emptyApp();
const tarball = (name) => join(app.dir, `pipewatch-${name}.tgz`);

beforeAll(async () => {
  await pnpm(root, 'tarballs', app.dir);
  await run(app.dir, 'npm', 'install', '--prefer-offline', '--engine-strict', ...NAMES.map(tarball));
}, 300_000);
afterAll(() => app[Symbol.dispose]());

test('an empty app sells out a sale from ESM, CommonJS and strict TypeScript', () => expectSellOut(app.dir));

test('the client comes without the engine or its dependencies', async () => {
  using other = emptyApp();
  await run(other.dir, 'npm', 'install', '--prefer-offline', tarball('client'));
  const installed = Object.keys(readJson(other.dir, 'package-lock.json').packages).filter(Boolean);
  expect(installed.sort()).toEqual(
    ['@ioredis/commands', '@pipewatch/client', 'denque'].map((name) => `node_modules/${name}`),
  );
});

const NODES = [process.execPath, ...(process.env.PIPEWATCH_NODES?.split(delimiter) ?? [])];

test.for(NODES.flatMap((node) => ['import', 'require'].map((loader) => [loader, node])))(
  'every entry point works by %s on %s',
  async ([loader, node]) => {
    copyFileSync(new URL('app/entry-points.cjs', import.meta.url), join(app.dir, 'entry-points.cjs'));
    const seen = JSON.parse(await run(app.dir, node, 'entry-points.cjs', loader));
    expect(seen).toEqual({ cached: '3', facade: '3', sharesCore: true, hasDefault: true });
  },
);

describe('a program that loads the client by both import and require', () => {
  const program = join(app.dir, 'both-loaders.mjs');
  const expected = { differing: [], isReplyError: true };
  const outputOf = async (file) => JSON.parse(await run(app.dir, process.execPath, file));
  beforeAll(() => {
    for (const name of ['both-loaders.mjs', 'required.cjs'])
      copyFileSync(new URL(`app/${name}`, import.meta.url), join(app.dir, name));
  });

  test('has one copy of each export', async () => {
    expect(await outputOf(program)).toEqual(expected);
  });

  test.for([
    ['esm', 'bundle.mjs'],
    ['cjs', 'bundle.cjs'],
  ])('has one copy when bundled as %s', async ([format, name]) => {
    const esbuild = createRequire(createRequire(import.meta.url).resolve('tsup'))('esbuild');
    const outfile = join(app.dir, name);
    await esbuild.build({ entryPoints: [program], bundle: true, platform: 'node', format, outfile });
    expect(await outputOf(outfile)).toEqual(expected);
  });
});

test('the drop-ins share the core of the main entry, which does not load them', async () => {
  copyFileSync(new URL('app/drop-ins.mjs', import.meta.url), join(app.dir, 'drop-ins.mjs'));
  expect(JSON.parse(await run(app.dir, process.execPath, 'drop-ins.mjs'))).toEqual({
    loadedByMainEntry: [],
    requireGivesTheClass: true,
    shareTheCore: [true, true],
  });
});

describe.each(NAMES)('the %s tarball', (name) => {
  test('passes publint and arethetypeswrong', async () => {
    expect(await run(root, tool('publint'), tarball(name), '--strict')).toContain('All good');
    expect(await run(root, tool('attw'), tarball(name), '--exclude-entrypoints', ...SET_UPS)).toContain(
      'No problems found',
    );
  });

  test('has a README, the licence and source maps, and no install script', async () => {
    const files = (await run(app.dir, 'tar', '-tzf', tarball(name))).split('\n');
    for (const file of ['README.md', 'LICENSE', 'dist/index.cjs.map']) {
      expect(files).toContain(`package/${file}`);
    }
    const { scripts = {} } = readJson(app.dir, 'node_modules/@pipewatch', name, 'package.json');
    expect(Object.keys(scripts).filter((script) => /install|prepare/.test(script))).toEqual([]);
  });
});

describe('under a test runner', { timeout: 200_000 }, () => {
  const { ioredis } = readJson(root, 'tests/package.json').devDependencies;
  const copyTests = (dir) => cpSync(new URL('runners', import.meta.url), dir, { recursive: true });

  beforeAll(async () => {
    copyTests(app.dir);
    await run(app.dir, 'npm', 'install', '--prefer-offline', `ioredis@${ioredis}`);
  });

  test.each([
    [
      '29.7.0',
      'npm',
      (dir, ...specs) => run(dir, 'npm', 'install', '--prefer-offline', '--omit=optional', ...specs),
    ],
    ['30.5.2', 'pnpm', (dir, ...specs) => pnpm(dir, 'add', '--prefer-offline', ...specs)],
  ])(
    'Jest %s, installed by %s: stock, with global fake timers and with the set-up',
    async (version, _, install) => {
      using other = emptyApp();
      copyTests(other.dir);
      await install(other.dir, `jest@${version}`, `ioredis@${ioredis}`, ...NAMES.map(tarball));
      const fakeTimers = { enableGlobally: true };
      const plain = { testMatch: ['**/plain.jest.cjs'] };
      const setUp = { testMatch: ['**/set-up.jest.cjs'], testEnvironment: '@pipewatch/engine/jest' };
      const projects = [plain, { ...plain, fakeTimers }, setUp].map((project, i) => ({
        ...project,
        displayName: `${i}`,
      }));
      writeFileSync(join(other.dir, 'jest.config.json'), JSON.stringify({ projects, testTimeout: 30_000 }));
      // In one process, which must exit although the application never closes its client.
      const output = await run(other.dir, join(other.dir, 'node_modules/.bin/jest'), '--runInBand', '--json');
      expect(JSON.parse(output)).toMatchObject({ success: true, numPassedTests: 6 });
    },
  );

  test('Vitest', async () => {
    const config = {
      include: ['all.vitest.mjs'],
      setupFiles: ['@pipewatch/engine/setup'],
      testTimeout: 30_000,
    };
    writeFileSync(join(app.dir, 'vitest.config.mjs'), `export default ${JSON.stringify({ test: config })};`);
    const output = await run(app.dir, tool('vitest'), 'run', '--reporter=json');
    expect(JSON.parse(output)).toMatchObject({ success: true, numPassedTests: 4 });
  });

  test.for(NODES)('node:test on %s', async (node) => {
    const flags = ['--import', '@pipewatch/engine/setup', '--test', '--test-reporter=tap'];
    expect(await run(app.dir, node, ...flags, 'all.node.mjs')).toContain('# pass 4\n# fail 0');
  });

  test.each(['cjs', 'esm'])('an esbuild bundle as %s runs with no package beside it', async (format) => {
    using other = emptyApp();
    const outfile = join(other.dir, format === 'cjs' ? 'app.cjs' : 'app.mjs');
    const esbuild = createRequire(createRequire(import.meta.url).resolve('tsup'))('esbuild');
    const entryPoints = [join(app.dir, 'bundled.mjs')];
    const { warnings } = await esbuild.build({
      entryPoints,
      outfile,
      format,
      bundle: true,
      platform: 'node',
    });
    expect(warnings).toEqual([]);
    expect(await run(other.dir, process.execPath, outfile)).toMatch(
      /^Another engine is using .*\n\$3\r\n\[7\]\r\n\+OK\r\n\$16\r\n[\da-f]{16}\r\n$/,
    );
  });
});

test('the engine has the licences of its Lua, and loads the native lock from its own package', () => {
  const read = (file) => readFileSync(join(app.dir, 'node_modules/@pipewatch/engine/dist', file), 'utf8');
  expect(read('THIRD_PARTY_NOTICES.md')).toMatch(/Lua\.org.*lua_cjson/s);
  expect(read('index.cjs')).toContain('require("fs-native-extensions")');
});
