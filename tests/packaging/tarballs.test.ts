import { copyFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { emptyApp, expectSellOut, pnpm, readJson, root, run, tool } from './empty-app';

const NAMES = ['client', 'engine'];
const app = emptyApp();
const tarball = (name) => join(app.dir, `${name}.tgz`);

beforeAll(async () => {
  for (const name of NAMES) await pnpm(join(root, 'packages', name), 'pack', '--out', tarball(name));
  await run(app.dir, 'npm', 'install', '--prefer-offline', ...NAMES.map(tarball));
}, 300_000);
afterAll(() => app[Symbol.dispose]());

test('an empty app sells out a sale from ESM, CommonJS and strict TypeScript', () => expectSellOut(app.dir));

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

describe.each(NAMES)('the %s tarball', (name) => {
  test('passes publint and arethetypeswrong', async () => {
    expect(await run(root, tool('publint'), tarball(name), '--strict')).toContain('All good');
    expect(await run(root, tool('attw'), tarball(name))).toContain('No problems found');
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
