import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';

/**
 * The Lua interpreter, from the development dependency lua-redis-wasm. The build replaces this module with one that
 * holds the bytes, so the published package needs no file at run time and can be bundled.
 */
export function readBinary(): Buffer {
  const entry = createRequire(import.meta.url).resolve('lua-redis-wasm');
  return readFileSync(join(dirname(entry), 'redis_lua.wasm'));
}
