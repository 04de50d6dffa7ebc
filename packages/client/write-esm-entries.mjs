// Gives each CommonJS entry point in dist an ES module that exports the very same objects and types.
import { readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';

const require = createRequire(import.meta.url);

for (const file of readdirSync('dist').filter((name) => name.endsWith('.cjs'))) {
  const entry = basename(file, '.cjs');
  const names = Object.keys(require(`./dist/${file}`));
  // Node scans a CommonJS file that is imported for its exports. Behind a one-line bridge, the build is spared that.
  writeFileSync(`dist/${entry}-bridge.cjs`, `exports.api = require('./${file}');\n`);
  writeFileSync(
    `dist/${entry}.js`,
    `import { api } from './${entry}-bridge.cjs';\n\nexport const { ${names.join(', ')} } = api;\n`,
  );
  writeFileSync(`dist/${entry}.d.ts`, `export * from './${file}';\n`);
}
