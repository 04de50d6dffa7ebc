import { expectTypeOf, test } from 'vitest';
import type { ArgsOf, Signatures } from './signatures';

type Name = keyof Signatures<unknown>;
type Shown<N extends Name> = Parameters<Signatures<unknown>[N]>;
type Differing = {
  [N in Name]: [Shown<N>, ArgsOf<N>] extends [ArgsOf<N>, Shown<N>] ? never : N;
}[Name];

// The compiler checks this one, in `pnpm typecheck`.
test('each signature takes just what its declaration takes', () => {
  expectTypeOf<Differing>().toBeNever();
});
