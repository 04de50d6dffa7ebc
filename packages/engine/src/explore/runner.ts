import { clearTimeout, setTimeout } from '../keyspace/clock';
import { type Engine, type EngineOptions, launchEngine } from '../server/engine';
import { LeftoverClients } from '../server/leftover-clients';
import { Delays } from './delays';
import { type FaultKind, type Step, toToken } from './schedule';
import { type Policy, Scheduler } from './scheduler';

/** The engine of one run. */
export interface ExploredEngine extends Engine {
  /** No fault strikes any connection until `work` has settled. For a test's own set-up and checks. */
  withoutFaults<T>(work: () => T | PromiseLike<T>): Promise<T>;
}

export type ExploredTest = (engine: ExploredEngine) => unknown;

export interface Run {
  readonly outcome: 'passed' | 'failed' | 'hung';
  readonly error?: unknown;
  readonly steps: readonly Step[];
  readonly token: string;
  /** What each connection has called itself with CLIENT SETNAME. */
  readonly names: readonly string[];
}

export interface RunnerSettings {
  readonly faults: readonly FaultKind[];
  readonly timeout: number;
  readonly engine: EngineOptions;
}

/** Runs a test, each time on a new engine. */
export class Runner {
  /** The tokens of the schedules on which the test has passed. */
  readonly passed = new Set<string>();
  readonly #test: ExploredTest;
  readonly #settings: RunnerSettings;
  readonly #delays = new Delays();

  constructor(test: ExploredTest, settings: RunnerSettings) {
    this.#test = test;
    this.#settings = settings;
  }

  async run(policy: Policy, timeout = Infinity): Promise<Run> {
    const settings = this.#settings;
    let scheduler!: Scheduler;
    const engine = await launchEngine(settings.engine, (rules) => {
      scheduler = new Scheduler(rules, settings.faults, this.#delays);
      return scheduler;
    });
    const leftovers = new LeftoverClients(engine);
    const withoutFaults: ExploredEngine['withoutFaults'] = async (work) => {
      scheduler.faultFreeSections++;
      try {
        return await work();
      } finally {
        scheduler.faultFreeSections--;
      }
    };

    let timer: NodeJS.Timeout | undefined;
    const result = await new Promise<Pick<Run, 'outcome' | 'error'>>((resolve, reject) => {
      timer = setTimeout(() => resolve({ outcome: 'hung' }), Math.min(timeout, settings.timeout));
      scheduler.drive(policy, engine.clock).catch(reject);
      Promise.resolve(Object.assign(engine, { withoutFaults }))
        .then(this.#test)
        .then(
          () => resolve({ outcome: 'passed' }),
          (error: unknown) => resolve({ outcome: 'failed', error }),
        );
    }).finally(() => clearTimeout(timer));

    // Copies, so that a command that was blocked at the end is still shown so.
    const steps = scheduler.steps.map((step) => ({ ...step }));
    const names = Array.from({ length: scheduler.connections }, (_, connection) =>
      scheduler.nameOf(connection),
    );
    scheduler.end();
    await scheduler.settle();
    const mayReconnect = result.outcome !== 'passed' || steps.some(({ fault }) => fault);
    if (mayReconnect || scheduler.hasOpenConnections)
      leftovers.closeWhenUnused(() => scheduler.hasOpenConnections);
    else await leftovers.closeNow();

    const token = toToken(steps);
    if (result.outcome === 'passed') this.passed.add(token);
    return { ...result, steps, token, names };
  }
}
