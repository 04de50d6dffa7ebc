import { commands } from '../commands';
import type { Command } from '../execution/session';
import { type Clock, systemClock } from '../keyspace/clock';
import { persistenceCommands } from '../persistence/commands';
import { scriptingCommands } from '../scripting';
import { CommandTable } from '../state/command-spec';
import { ServerState } from '../state/server-state';
import type { Interceptor } from './connection';
import { resetServer } from './reset';
import {
  type CommandMatch,
  type Faults,
  type Rule,
  type RuleOptions,
  Rules,
  type SeenCommand,
} from './rules';
import { type Server, type ServerOptions, serve } from './serve';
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
   * Clears the data, scripts, hooks and faults, and restores the settings and the clock. Connections and
   * their subscriptions stay; blocked commands time out.
   */
  reset(): Promise<void>;
}

const table = new CommandTable([...commands, ...scriptingCommands, ...persistenceCommands, shutdownCommand]);

export const createServerState = (clock: Clock = systemClock): ServerState<Command> =>
  new ServerState(table, clock);

/** Starts a Redis server inside this process. */
export const startEngine = (options: EngineOptions = {}): Promise<Engine> => launchEngine(options);

/** @param wrap Puts another interceptor in front of the hooks and faults. */
export async function launchEngine(
  options: EngineOptions,
  wrap = (rules: Interceptor): Interceptor => rules,
): Promise<Engine> {
  const { clock: mode = 'real' } = options;
  if (mode !== 'real' && mode !== 'manual' && typeof mode !== 'function') {
    throw new RangeError(`clock must be real or manual, or a function, not ${JSON.stringify(mode)}.`);
  }
  const clock = new TestClock(mode);
  const server = createServerState(clock);
  const rules = new Rules(server, typeof mode === 'function' ? () => clock.fireDueTimers() : undefined);
  const listening = await serve(server, options, wrap(rules));
  const config = { ...server.config };
  let isClosed = false;
  const end = (): void => {
    isClosed = true;
    rules.reset();
  };
  listening.closed.then(end, end);
  return {
    ...listening,
    clock,
    faults: rules.faults,
    before: (match, before, ruleOptions) => rules.add(match, { before }, ruleOptions),
    next: (match) => new Promise((after) => rules.add(match, { after })),
    async reset() {
      if (isClosed) throw new Error('The engine is closed.');
      rules.reset();
      clock.reset();
      await resetServer(server, config);
    },
  };
}
