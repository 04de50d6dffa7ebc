import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { defineConfig, type Options } from 'tsup';

const luaPackage = join(dirname(createRequire(import.meta.url).resolve('lua-redis-wasm')), '..');
const fromLuaPackage = (path: string): Buffer => readFileSync(join(luaPackage, path));

const common: Options = {
  target: 'node20',
  sourcemap: true,
  removeNodeProtocol: false,
  // tsup leaves dependencies out by itself, but not optional ones.
  external: ['fs-native-extensions'],
  esbuildPlugins: [
    {
      name: 'embed-lua',
      setup(build) {
        build.onLoad({ filter: /[\\/]lua[\\/]binary\.ts$/ }, () => {
          const base64 = fromLuaPackage('dist/redis_lua.wasm').toString('base64');
          return { contents: `export const readBinary = () => Buffer.from('${base64}', 'base64');` };
        });
      },
    },
  ],
};

const notices = [
  'This package contains the WebAssembly binary of lua-redis-wasm, under the licence below. That binary contains',
  'Lua 5.1, Copyright (C) 1994-2012 Lua.org, PUC-Rio, under the same terms, and the modules listed after it.\n',
  fromLuaPackage('LICENSE'),
  fromLuaPackage('THIRD_PARTY_NOTICES.md'),
];

// The two builds run side by side, so neither may clean the folder.
rmSync('dist', { recursive: true, force: true });

export default defineConfig([
  {
    ...common,
    format: 'esm',
    entry: {
      index: 'src/index.ts',
      cli: 'src/cli.ts',
      setup: 'src/setup/setup.ts',
      jest: 'src/setup/jest.ts',
    },
    dts: { entry: { index: 'src/index.ts', setup: 'src/setup/setup.ts', jest: 'src/setup/jest.ts' } },
    onSuccess: async () => writeFileSync('dist/THIRD_PARTY_NOTICES.md', notices.join('\n')),
  },
  {
    ...common,
    format: 'cjs',
    entry: ['src/index.ts'],
    dts: true,
    esbuildOptions(options) {
      // Jest runs CommonJS where import() throws. This turns each into a require().
      options.supported = { 'dynamic-import': false };
    },
  },
]);
