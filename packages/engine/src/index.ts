export { ExploreError, type ExploreReport, explore } from './explore/explore';
export type { ExploreOptions } from './explore/options';
export type { ExploredEngine } from './explore/runner';
export type { FaultKind } from './explore/schedule';
export { type Engine, type EngineOptions, startEngine } from './server/engine';
export type { CommandMatch, Faults, Rule, RuleOptions, SeenCommand } from './server/rules';
export type { EngineClock } from './server/test-clock';
export { testEngine } from './setup/test-engine';
export {
  type ClusterOptions,
  type EngineCluster,
  type SlotMove,
  type SlotOrKey,
  startCluster,
} from './topology/cluster';
export type { EngineGroup, EngineNode } from './topology/node-group';
export {
  type EngineSentinels,
  type SentinelFailoverOptions,
  type SentinelOptions,
  startSentinels,
} from './topology/sentinel';
