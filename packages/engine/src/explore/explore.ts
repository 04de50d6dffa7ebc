import { inspect } from 'node:util';
import { systemClock } from '../keyspace/clock';
import { loadDigest } from '../values/digest';
import { type ExploreOptions, type Settings, toSettings } from './options';
import { PlanPolicy, ReplayPolicy } from './policies';
import { type ExploredTest, type Run, Runner } from './runner';
import { type Schedule, type Step, toToken } from './schedule';
import { Search } from './search';
import { shrink } from './shrink';
import { timelineOf } from './timeline';

/** What was tried. None of it proves that no other schedule fails. */
export interface ExploreReport {
  readonly runs: number;
  /** How many of the runs differed in their order of commands or in their faults. */
  readonly schedules: number;
  /** How many of those schedules had a fault. */
  readonly schedulesWithFaults: number;
  /** The limit that ended the search, or `repeats` if it kept getting schedules that it had run. */
  readonly stoppedBy: 'runs' | 'timeLimit' | 'repeats';
  /** False if the test sent other commands when its first schedule was run again. A replay may then not fit. */
  readonly isRepeatable: boolean;
  /** The same in a sentence or two. */
  readonly summary: string;
}

/** A test failed under `explore`. `cause` is what the test threw. */
export class ExploreError extends Error {
  override readonly name = 'ExploreError';
  /** `nondeterministic` means that the same schedule both passed and failed. */
  readonly reason: 'failed' | 'hung' | 'nondeterministic';
  /** The token to give as the option `replay`. */
  readonly replay: string;

  constructor(reason: ExploreError['reason'], headline: string, run: Run) {
    const thrown = run.outcome === 'failed' ? `${describeError(run.error)}\n\n` : '';
    super(
      `${headline}\n\n${timelineOf(run)}\n\n${thrown}To replay it: explore(test, { replay: '${run.token}' })`,
      run.outcome === 'failed' ? { cause: run.error } : undefined,
    );
    this.reason = reason;
    this.replay = run.token;
  }
}

/** The search gives up after this many runs in a row without a new schedule, once it has no change left to try. */
const MAX_REPEATS = 30;
/** A hung run that ends in more repeated commands than this is taken to be polling. */
const MIN_POLLS = 20;
const SHRINK_MS = 1500;
/** A failure is replayed this often, or for this long, to see whether the schedule alone causes it. */
const CONFIRM = { runs: 8, ms: 300 };

const UNUSED_ENGINE =
  'The test sent nothing to its engine, so there is nothing to explore. Each run has a new engine: ' +
  'make the clients inside the test, from engine.url, and await their work.';

const describeError = (error: unknown): string =>
  typeof (error as Error | undefined)?.stack === 'string'
    ? String(error)
    : `The test threw ${inspect(error)}`;

const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

const commandsOf = ({ steps }: Run): string =>
  steps.map(({ requests }) => requests.map(([name]) => name)).join();

/** The steps up to where the connections only repeat commands, while no data changes. */
function beforePolling(steps: readonly Step[]): readonly Step[] {
  const seen = new Set<string>();
  let end = 0;
  for (const [at, { connection, shape, keys, changedData, fault, reply }] of steps.entries()) {
    const request = `${connection} ${shape} ${keys}`;
    if (changedData) seen.clear();
    if (!seen.has(request) || fault || reply === undefined) end = at + 1;
    seen.add(request);
  }
  return steps.length - end > MIN_POLLS ? steps.slice(0, end) : steps;
}

function hangError(run: Run, { timeout }: Settings, where: string): ExploreError {
  const isBlocked = run.steps.some(({ reply, fault }) => reply === undefined && !fault);
  const advice = isBlocked
    ? 'A command is still waiting for its reply.'
    : 'It may loop, or await something that never happens in this order. If it is only slow, raise the option timeout.';
  const steps = beforePolling(run.steps);
  const polls = run.steps.length - steps.length;
  const polling =
    polls > 0 ? ` After the commands below it sent ${polls} more like them, which changed no data.` : '';
  return new ExploreError(
    'hung',
    `The test hung ${where}: it did not finish within ${timeout} ms. ${advice}${polling}`,
    { ...run, steps, token: toToken(steps) },
  );
}

async function failsReliably(runner: Runner, failed: Run): Promise<boolean> {
  const deadline = systemClock.now() + CONFIRM.ms;
  for (let runs = 0; runs < CONFIRM.runs && systemClock.now() < deadline; runs++) {
    if ((await runner.run(new ReplayPolicy(failed.steps, true))).outcome === 'passed') return false;
  }
  return !runner.passed.has(failed.token);
}

async function failureError(runner: Runner, failed: Run, where: string): Promise<ExploreError> {
  if (await failsReliably(runner, failed)) {
    const shortest = await shrink(runner, failed, SHRINK_MS);
    if (shortest === failed || (await failsReliably(runner, shortest)))
      return new ExploreError(
        'failed',
        `The test failed ${where}. The shortest failing order found:`,
        shortest,
      );
  }
  return new ExploreError(
    'nondeterministic',
    `The test is not deterministic: it failed ${where}, but the same order of commands can also pass. ` +
      'Look for random numbers, real time, or state that lasts from one run to the next. The run that failed:',
    failed,
  );
}

async function replay(runner: Runner, settings: Settings, schedule: Schedule): Promise<ExploreReport> {
  const run = await runner.run(new ReplayPolicy(schedule, true));
  const fits = toToken(run.steps.slice(0, schedule.length)) === toToken(schedule);
  const misfit = fits
    ? ''
    : ' The token did not fit all the way: the test has changed, or is not deterministic.';
  if (run.outcome === 'hung') throw hangError(run, settings, 'in the replay');
  if (run.outcome === 'failed')
    throw new ExploreError('failed', `The test failed in the replay.${misfit}`, run);
  return {
    runs: 1,
    schedules: 1,
    schedulesWithFaults: Number(run.steps.some(({ fault }) => fault)),
    stoppedBy: 'runs',
    isRepeatable: fits,
    summary: `The replay passed.${misfit}`,
  };
}

async function search(runner: Runner, settings: Settings): Promise<ExploreReport> {
  const deadline = systemClock.now() + settings.timeLimit;
  const plans = new Search(settings.seed);
  const tokens = new Set<string>();
  let [runs, repeats, schedulesWithFaults, isRepeatable] = [0, 0, 0, true];
  let first: Run | undefined;
  let stoppedBy: ExploreReport['stoppedBy'] | undefined;

  while (!stoppedBy) {
    // The second run repeats the first, to see whether the test does the same again.
    const plan = runs === 1 ? undefined : plans.next();
    const run = await runner.run(plan ? new PlanPolicy(plan) : new ReplayPolicy(first?.steps ?? [], true));
    first ??= run;
    if (!plan) isRepeatable = run.token === first.token && commandsOf(run) === commandsOf(first);
    runs++;
    repeats++;
    if (!tokens.has(run.token)) {
      tokens.add(run.token);
      repeats = 0;
      if (run.steps.some(({ fault }) => fault)) schedulesWithFaults++;
    }
    if (plan) plans.learn(plan, run);

    const where = `in run ${runs} (${counted(tokens.size, 'distinct schedule')} tried)`;
    if (run.outcome === 'hung') throw hangError(run, settings, where);
    if (run.outcome === 'failed') throw await failureError(runner, run, where);
    if (runs === 1 && run.names.length === 0) throw new Error(UNUSED_ENGINE);
    if (runs >= settings.runs) stoppedBy = 'runs';
    else if (systemClock.now() >= deadline) stoppedBy = 'timeLimit';
    else if (repeats >= MAX_REPEATS && !plans.hasUntriedChanges) stoppedBy = 'repeats';
  }

  const faulty = settings.faults.length > 0 ? `, ${schedulesWithFaults} with faults` : '';
  const summary = [
    `The test passed ${counted(runs, 'run')} on ${counted(tokens.size, 'distinct schedule')}${faulty}.`,
    tokens.size - schedulesWithFaults === 1 &&
      'The order never varied: only commands on different connections can change places.',
    !isRepeatable && 'The test is not deterministic: it sent other commands when a schedule was run again.',
  ];
  const schedules = tokens.size;
  return {
    runs,
    schedules,
    schedulesWithFaults,
    stoppedBy,
    isRepeatable,
    summary: summary.filter(Boolean).join(' '),
  };
}

/**
 * Runs a test many times, each on a new engine and with another order of commands across connections. Rejects with an
 * `ExploreError` that shows the shortest failing order that it found.
 */
export async function explore(test: ExploredTest, options: ExploreOptions = {}): Promise<ExploreReport> {
  if (typeof test !== 'function')
    throw new TypeError('explore takes the test, a function, as its first argument.');
  const settings = toSettings(options);
  // Otherwise the first script of the first run would be answered late, and that run alone would differ.
  await loadDigest();
  const runner = new Runner(test, settings);
  return settings.replay ? replay(runner, settings, settings.replay) : search(runner, settings);
}
