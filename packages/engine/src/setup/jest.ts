import { TestEnvironment } from 'jest-environment-node';
import { LeftoverClients } from '../server/leftover-clients';
import { ENGINE, installEngine, type TestScope } from './test-engine';

/** Jest's Node environment, with an engine for each test file. The engine runs outside the reach of Jest's mocks. */
export default class EngineEnvironment extends TestEnvironment {
  #leftovers: LeftoverClients | undefined;

  override async setup(): Promise<void> {
    await super.setup();
    this.#leftovers = new LeftoverClients(await installEngine(this.global));
  }

  override async teardown(): Promise<void> {
    // Jest takes apart the global object and all that it holds, and the engine may outlive both.
    const scope: TestScope = this.global;
    scope[ENGINE]?.clock.freeze();
    delete scope[ENGINE];
    this.#leftovers?.closeWhenUnused();
    await super.teardown();
  }
}
