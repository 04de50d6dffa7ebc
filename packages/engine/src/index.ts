export { ExploreError, type ExploreReport, explore } from './explore/explore';
export type { ExploreOptions } from './explore/options';
export type { ExploredEngine } from './explore/runner';
export type { FaultKind } from './explore/schedule';
export { type Engine, type EngineOptions, startEngine } from './server/engine';
export type { CommandMatch, Faults, Rule, RuleOptions, SeenCommand } from './server/rules';
export type { EngineClock } from './server/test-clock';
