import { resolve } from 'node:path';
import { defineConfig } from 'tsup';

// The code is built once, as CommonJS, which every loader can take. With a second build for `import`, a program
// that uses both would have two of each class. write-esm-entries.mjs then adds the entry points for `import`.
export default defineConfig({
  entry: { index: 'src/index.ts', ioredis: 'src/ioredis/index.ts', 'node-redis': 'src/node-redis/index.ts' },
  format: 'cjs',
  target: 'node20',
  dts: true,
  sourcemap: true,
  clean: true,
  removeNodeProtocol: false,
  // Bundled, as its own use of `require` would fail in an application that esbuild bundles as an ES module.
  noExternal: ['lru-cache'],
  banner: {
    js: '/*! Includes lru-cache, under the Blue Oak Model License: https://blueoakcouncil.org/license/1.0.0 */',
  },
  esbuildPlugins: [
    {
      // The other entry points load the main build instead of bundling a copy of the core.
      name: 'share-main-entry',
      setup(build) {
        build.onResolve({ filter: /^\.\.\/.*(index|internals)$/ }, ({ path, resolveDir }) => {
          const file = resolve(resolveDir, path);
          if (file === resolve('src/index')) return { path: './index.cjs', external: true };
          return file === resolve('src/internals') ? { path: 'internals', namespace: 'main' } : undefined;
        });
        build.onResolve({ filter: /./, namespace: 'main' }, ({ path }) => ({ path, external: true }));
        build.onLoad({ filter: /./, namespace: 'main' }, () => ({
          contents: "module.exports = require('./index.cjs').internals;",
        }));
      },
    },
  ],
  plugins: [
    {
      // An application that esbuild bundles as an ES module has no `require` to load Node's own modules with.
      name: 'builtins-without-require',
      renderChunk: (code) => ({ code: code.replaceAll('require("node:', 'process.getBuiltinModule("node:') }),
    },
    {
      // As with ioredis, `require` gives the class itself, which has the named exports as properties.
      name: 'class-as-module',
      renderChunk: (code, { path }) =>
        path.endsWith('ioredis.cjs')
          ? {
              code: `${code}\nmodule.exports = Object.assign(module.exports.default, module.exports, { __esModule: true });`,
            }
          : undefined,
    },
  ],
});
