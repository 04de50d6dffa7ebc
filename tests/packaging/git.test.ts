import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { describe, expect, test } from 'vitest';
import { emptyApp, expectSellOut, pnpm, readJson, root, run } from './empty-app';

const repository = `git+${pathToFileURL(root).href.replace(/\/$/, '')}`;

test.each(['dependencies', 'optionalDependencies'])(
  'the root, which npm installs from git, has just the %s of the two packages',
  (field) => {
    const of = (...path) => readJson(root, ...path, 'package.json')[field];
    expect(of()).toEqual({ ...of('packages/client'), ...of('packages/engine') });
  },
);

// These install the last commit, not the work tree.
describe.runIf(existsSync(join(root, '.git')))('installed from a git URL', { timeout: 400_000 }, () => {
  test('with npm, it sells out a sale', async () => {
    using app = emptyApp();
    await run(app.dir, 'npm', 'install', '--prefer-offline', repository);
    await expectSellOut(app.dir, (source) =>
      source.replace('@pipewatch/client', 'pipewatch').replace('@pipewatch/engine', 'pipewatch/engine'),
    );
  });

  test('with pnpm, it sells out a sale', async () => {
    using app = emptyApp();
    const commit = (await run(root, 'git', 'rev-parse', 'HEAD')).trim();
    for (const name of ['client', 'engine']) {
      const spec = `${repository}#${commit}&path:/packages/${name}`;
      await pnpm(app.dir, 'add', spec, `--allow-build=@pipewatch/${name}@${spec}`);
    }
    await expectSellOut(app.dir);
  });
});
