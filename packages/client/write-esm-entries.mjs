// Gives each CommonJS entry point in dist an ES module that exports the very same objects and types.
import { readdirSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { basename } from 'node:path';

const require = createRequire(import.meta.url);
/** Among the properties of a build, these are no named exports. */
const NOT_EXPORTED = ['default', '__esModule', 'defaultOptions'];

for (const file of readdirSync('dist').filter((name) => name.endsWith('.cjs'))) {
  const entry = basename(file, '.cjs');
  const api = require(`./dist/${file}`);
  const names = Object.keys(api).filter((name) => !NOT_EXPORTED.includes(name));
  // Node scans a CommonJS file that is imported for its exports. Behind a one-line bridge, the build is spared that.
  writeFileSync(`dist/${entry}-bridge.cjs`, `exports.api = require('./${file}');\n`);
  writeFileSync(
    `dist/${entry}.js`,
    `import { api } from './${entry}-bridge.cjs';\n\nexport const { ${names.join(', ')} } = api;\n${api.default ? 'export default api.default;\n' : ''}`,
  );
  writeFileSync(
    `dist/${entry}.d.ts`,
    `export * from './${file}';\n${api.default ? `export { ${api.default.name.replace(/^_/, '')} as default } from './${file}';\n` : ''}`,
  );
}
