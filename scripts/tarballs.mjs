import { execFileSync } from 'node:child_process';
import { resolve } from 'node:path';

// Builds and packs each package into the folder given, or else into the repository's root.
const folder = resolve(process.argv[2] ?? '.');
for (const name of ['client', 'engine']) {
  const tarball = resolve(folder, `pipewatch-${name}.tgz`);
  execFileSync(process.execPath, [process.env.npm_execpath, 'pack', '--out', tarball], {
    cwd: `packages/${name}`,
  });
  console.log(tarball);
}
