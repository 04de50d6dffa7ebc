export { type Engine, type EngineOptions, startEngine } from './server/engine';
export type { CommandMatch, Faults, Rule, RuleOptions, SeenCommand } from './server/rules';
export type { EngineClock } from './server/test-clock';
