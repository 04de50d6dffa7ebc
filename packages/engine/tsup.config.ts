import { readFileSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { defineConfig } from 'tsup';

const luaPackage = join(dirname(createRequire(import.meta.url).resolve('lua-redis-wasm')), '..');
const fromLuaPackage = (path: string): Buffer => readFileSync(join(luaPackage, path));

export default defineConfig({
  entry: ['src/index.ts', 'src/cli.ts'],
  format: ['esm', 'cjs'],
  target: 'node20',
  dts: { entry: 'src/index.ts' },
  sourcemap: true,
  clean: true,
  removeNodeProtocol: false,
  esbuildOptions(options, { format }) {
    // Jest runs CommonJS where import() throws. This turns each into a require().
    if (format === 'cjs') options.supported = { 'dynamic-import': false };
  },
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
  async onSuccess() {
    const notices = [
      'This package contains the WebAssembly binary of lua-redis-wasm, under the licence below. That binary contains',
      'Lua 5.1, Copyright (C) 1994-2012 Lua.org, PUC-Rio, under the same terms, and the modules listed after it.\n',
      fromLuaPackage('LICENSE'),
      fromLuaPackage('THIRD_PARTY_NOTICES.md'),
    ];
    writeFileSync('dist/THIRD_PARTY_NOTICES.md', notices.join('\n'));
  },
});
