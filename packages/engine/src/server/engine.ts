import { commands } from '../commands';
import { tableForVersion } from '../commands/versions';
import type { Command } from '../execution/session';
import { type Clock, systemClock } from '../keyspace/clock';
import { persistenceCommands } from '../persistence/commands';
import { scriptingCommands } from '../scripting';
import { CommandTable } from '../state/command-spec';
import { REDIS_VERSION, ServerState } from '../state/server-state';
import type { Interceptor } from './connection';
import { COMMON_OPTIONS, checkOptionNames, parseVersion, type ServerOptions } from './options';
import { resetServer } from './reset';
import {
  type CommandMatch,
  type Faults,
  type Rule,
  type RuleOptions,
  Rules,
  type SeenCommand,
} from './rules';
import { type Server, serve } from './serve';
import { shutdownCommand } from './shutdown';
import { type ClockMode, type EngineClock, TestClock } from './test-clock';

export interface EngineOptions extends ServerOptions {
  /**
   * A `manual` clock starts frozen at the present, and moves only by `engine.clock.advance`. A function gives the
   * time in milliseconds: `() => Date.now()` follows a test's fake timers.
   */
  clock?: ClockMode;
}

export interface Engine extends Server {
  readonly clock: EngineClock;
  readonly faults: Faults;
  /**
   * Runs a hook before the next matching command. That command's connection waits for the hook and all
   * others are served, so the hook may use another client. If it throws, the command gets an error instead.
   */
  before(match: CommandMatch, hook: (command: SeenCommand) => unknown, options?: RuleOptions): Rule;
  /** Resolves once the next matching command has run or has begun to block. Call it before that is sent. */
  next(match: CommandMatch): Promise<SeenCommand>;
  /**
   * Clears the data, hooks and faults, and restores the settings and the clock. Connections stay, with their
   * subscriptions and the scripts and functions that they loaded; blocked commands time out.
   */
  reset(): Promise<void>;
}

export const ALL_COMMANDS: CommandTable<Command> = new CommandTable([
  ...commands,
  ...scriptingCommands,
  ...persistenceCommands,
  shutdownCommand,
]);

export function createServerState(
  clock: Clock = systemClock,
  redisVersion: string = REDIS_VERSION,
  commands: CommandTable<Command> = ALL_COMMANDS,
): ServerState<Command> {
  const { release, full } = parseVersion(redisVersion);
  return new ServerState(tableForVersion(commands, release), clock, full);
}

export function createClock(mode: ClockMode = 'real'): TestClock {
  if (mode !== 'real' && mode !== 'manual' && typeof mode !== 'function') {
    throw new RangeError(`clock must be real or manual, or a function, not ${JSON.stringify(mode)}.`);
  }
  return new TestClock(mode);
}

/** Puts another interceptor in front of the hooks and faults. */
type Wrap = (rules: Interceptor) => Interceptor;

/** Puts a server on a port, with the controls for tests. */
export async function serveWithControls(
  server: ServerState<Command>,
  clock: TestClock,
  options: EngineOptions,
  wrap: Wrap = (rules) => rules,
): Promise<Engine> {
  const rules = new Rules(
    server,
    typeof options.clock === 'function' ? () => clock.fireDueTimers() : undefined,
  );
  const listening = await serve(server, options, wrap(rules));
  const config = { ...server.config };
  const end = (): void => rules.reset();
  listening.closed.then(end, end);
  const controls: Omit<Engine, keyof Server> = {
    clock,
    faults: rules.faults,
    before: (match, before, ruleOptions) => rules.add(match, { before }, ruleOptions),
    next: (match) => new Promise((after) => rules.add(match, { after })),
    async reset() {
      await listening.start();
      listening.thaw();
      rules.reset();
      clock.reset();
      await resetServer(server, config);
    },
  };
  return Object.assign(listening, controls);
}

export async function launchEngine(options: EngineOptions, wrap?: Wrap): Promise<Engine> {
  checkOptionNames('The engine', options, [...COMMON_OPTIONS, 'clock', 'dir', 'appendfsync']);
  const clock = createClock(options.clock);
  return serveWithControls(createServerState(clock, options.redisVersion), clock, options, wrap);
}

/** Starts a Redis server inside this process. */
export const startEngine = (options: EngineOptions = {}): Promise<Engine> => launchEngine(options);
