import { type Engine, startEngine } from '../server/engine';

/** On the global object, because a test runner may load this package more than once. */
export const ENGINE: unique symbol = Symbol.for('@pipewatch/engine/test-engine');

/** The global object that the tests see. */
export interface TestScope {
  [ENGINE]?: Engine;
  readonly Date: DateConstructor;
  readonly process: NodeJS.Process;
}

/** Starts an engine on the scope's `Date`, faked or not, and points the usual environment variables at it. */
export async function installEngine(scope: TestScope): Promise<Engine> {
  // A runner that does not isolate its files keeps the application's modules, and so their connections.
  const engine = scope[ENGINE] ?? (await startEngine({ clock: () => scope.Date.now() }));
  scope[ENGINE] = engine;
  engine.unref();
  const { hostname, port } = new URL(engine.url);
  Object.assign(scope.process.env, { REDIS_URL: engine.url, REDIS_HOST: hostname, REDIS_PORT: port });
  return engine;
}

/** The engine that `@pipewatch/engine/setup` or `@pipewatch/engine/jest` has started for this test file. */
export function testEngine(): Engine {
  const engine = (globalThis as TestScope)[ENGINE];
  if (engine) return engine;
  throw new Error(
    "No engine has been set up. In Jest, set testEnvironment: '@pipewatch/engine/jest'. " +
      "Elsewhere, load '@pipewatch/engine/setup' first, with Vitest's setupFiles or Node's --import.",
  );
}
