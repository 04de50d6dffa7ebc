import { commands } from '../commands';
import { type Clock, systemClock } from '../keyspace/clock';
import { persistenceCommands } from '../persistence/commands';
import { scriptingCommands } from '../scripting';
import { CommandTable } from '../session/command';
import { Hub } from '../session/hub';
import { resetHub } from './reset';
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
import { type EngineClock, TestClock } from './test-clock';

export interface EngineOptions extends ServerOptions {
  /** A `manual` clock starts frozen at the present, and moves only by `engine.clock.advance`. */
  clock?: 'real' | 'manual';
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

export const createHub = (clock: Clock = systemClock): Hub => new Hub(table, clock);

/** Starts a Redis server inside this process. */
export async function startEngine(options: EngineOptions = {}): Promise<Engine> {
  const { clock: mode = 'real' } = options;
  if (mode !== 'real' && mode !== 'manual') {
    throw new RangeError(`clock must be real or manual, not ${JSON.stringify(mode)}.`);
  }
  const clock = new TestClock(mode === 'manual');
  const hub = createHub(clock);
  const rules = new Rules(hub);
  const server = await serve(hub, options, rules);
  const config = { ...hub.config };
  let isClosed = false;
  const end = (): void => {
    isClosed = true;
    rules.reset();
  };
  server.closed.then(end, end);
  return {
    ...server,
    clock,
    faults: rules.faults,
    before: (match, before, ruleOptions) => rules.add(match, { before }, ruleOptions),
    next: (match) => new Promise((after) => rules.add(match, { after })),
    async reset() {
      if (isClosed) throw new Error('The engine is closed.');
      rules.reset();
      clock.reset();
      await resetHub(hub, config);
    },
  };
}
