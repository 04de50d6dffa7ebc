export type { ArrayInfo } from './families/arrays';
export type { GeoMatch, GeoPosition } from './families/geo';
export type { KeyType } from './families/keys';
export type { FunctionLibrary } from './families/scripting';
export type { Role, SlowlogEntry } from './families/server';
export type { ScoredMember } from './families/sorted-sets';
export type {
  DeliveredEntry,
  PendingEntry,
  PendingSummary,
  StreamConsumerInfo,
  StreamDetails,
  StreamEntry,
  StreamGroupInfo,
  StreamInfo,
} from './families/stream-replies';
export type { CommonRun, Increment } from './families/strings';
export type { SimilarElement, Vector, VectorSetInfo } from './families/vector-sets';
export type { CommandDefinition, DefaultFormat, Format, Key, Numeric, Pairs, Value } from './types';
