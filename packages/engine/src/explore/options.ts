import { LONGEST_TIMEOUT } from '../keyspace/clock';
import type { EngineOptions } from '../server/engine';
import { checkOptionNames } from '../server/options';
import { FAULT_KINDS, type FaultKind, fromToken, type Schedule } from './schedule';

export interface ExploreOptions {
  /** The most runs to make: 500 by default. */
  runs?: number | undefined;
  /** Milliseconds after which no further run is started: 3,000 by default. */
  timeLimit?: number | undefined;
  /** Milliseconds after which one run counts as hung: 4,000 by default. */
  timeout?: number | undefined;
  /** Another seed tries other schedules. 1 by default. */
  seed?: number | undefined;
  /** The faults that may strike, at most two in a run. `true` is `['cut', 'loseReply']`. None by default. */
  faults?: boolean | readonly FaultKind[] | undefined;
  /** The token from a failure. The test runs once, on that schedule and with its faults. */
  replay?: string | undefined;
  /** The options of each run's engine. */
  engine?: Omit<EngineOptions, 'port' | 'dir' | 'appendfsync'> | undefined;
}

export interface Settings {
  readonly runs: number;
  readonly timeLimit: number;
  readonly timeout: number;
  readonly seed: number;
  readonly faults: readonly FaultKind[];
  readonly replay: Schedule | undefined;
  readonly engine: EngineOptions;
}

const OPTIONS = ['runs', 'timeLimit', 'timeout', 'seed', 'faults', 'replay', 'engine'];

function checkLimit(name: string, value: number): number {
  if (value === Infinity || (Number.isInteger(value) && value >= 1)) return value;
  throw new RangeError(`${name} must be a whole number from 1, or Infinity, not ${JSON.stringify(value)}.`);
}

export function toSettings(options: ExploreOptions): Settings {
  checkOptionNames('explore', options, OPTIONS);
  const {
    runs = 500,
    timeLimit = 3000,
    timeout = 4000,
    seed = 1,
    faults = false,
    replay,
    engine = {},
  } = options;
  const shared = ['port', 'dir'].find((name) => name in Object(engine));
  if (shared) throw new TypeError(`engine.${shared} cannot be set: each run has a new, empty engine.`);
  if (!Number.isSafeInteger(seed))
    throw new RangeError(`seed must be a whole number, not ${JSON.stringify(seed)}.`);
  const kinds =
    typeof faults === 'boolean' ? FAULT_KINDS.filter((kind) => faults && kind !== 'expire') : faults;
  if (!Array.isArray(kinds) || !kinds.every((kind) => FAULT_KINDS.includes(kind))) {
    throw new TypeError(
      `faults must be true, false or a list of ${FAULT_KINDS.join(', ')}, not ${JSON.stringify(faults)}.`,
    );
  }
  return {
    runs: checkLimit('runs', runs),
    timeLimit: checkLimit('timeLimit', timeLimit),
    timeout: Math.min(checkLimit('timeout', timeout), LONGEST_TIMEOUT),
    seed,
    faults: replay === undefined ? kinds : FAULT_KINDS,
    replay: replay === undefined ? undefined : fromToken(replay),
    engine,
  };
}
