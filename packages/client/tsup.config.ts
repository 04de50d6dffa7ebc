import { resolve } from 'node:path';
import { defineConfig } from 'tsup';

// The code is built once, as CommonJS, which every loader can take. With a second build for `import`, a program
// that uses both would have two of each class. write-esm-entries.mjs then adds the entry points for `import`.
export default defineConfig({
  entry: { index: 'src/index.ts' },
  format: 'cjs',
  target: 'node20',
  dts: true,
  sourcemap: true,
  clean: true,
  removeNodeProtocol: false,
  esbuildPlugins: [
    {
      // Any other entry point that imports src/index.ts loads the main build instead of bundling a copy.
      name: 'share-main-entry',
      setup(build) {
        build.onResolve({ filter: /^\..*\/index$/ }, ({ path, resolveDir }) =>
          resolve(resolveDir, path) === resolve('src/index')
            ? { path: './index.cjs', external: true }
            : undefined,
        );
      },
    },
  ],
  plugins: [
    {
      // An application that esbuild bundles as an ES module has no `require` to load Node's own modules with.
      name: 'builtins-without-require',
      renderChunk: (code) => ({ code: code.replaceAll('require("node:', 'process.getBuiltinModule("node:') }),
    },
  ],
});
