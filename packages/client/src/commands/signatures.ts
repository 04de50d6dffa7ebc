import type { ZaddMethod } from './families/sorted-sets';
import type { XaddMethod } from './families/streams';
import type { SetMethod } from './families/strings';
import type { Commands } from './table';
import type { Cursor, Key, Named, Numeric, Value } from './types';

export type ArgsOf<Name extends keyof Commands> = Commands[Name]['types']['args'];

type Drop<Args, Head extends unknown[]> = Args extends [...Head, ...infer Rest] ? Rest : never;
type AfterOne<Name extends keyof Commands> = Drop<ArgsOf<Name>, [unknown]>;
type AfterTwo<Name extends keyof Commands> = Drop<ArgsOf<Name>, [unknown, unknown]>;
type AfterThree<Name extends keyof Commands> = Drop<ArgsOf<Name>, [unknown, unknown, unknown]>;

type GetexOptions = Named<AfterOne<'getex'>>;
type IncrexOptions = Named<AfterOne<'increx'>>;
type IncrexFloatOptions = Named<AfterTwo<'increxByFloat'>>;
type KeyScanOptions = Named<AfterOne<'scan'>>;
type ItemScanOptions = Named<AfterTwo<'sscan'>>;
type CopyOptions = Named<AfterTwo<'copy'>>;
type RestoreOptions = Named<AfterThree<'restore'>>;
type LposOptions = Named<AfterTwo<'lpos'>>;
type RangeOptions = Named<AfterThree<'zrange'>>;
type ScoreRangeOptions = Named<AfterThree<'zrangeWithScores'>>;
type ConditionAndFields = Named<AfterTwo<'hexpire'>>;
type ExpiryAndFields = Named<AfterOne<'hgetex'>>;
type OptionsAndFields = Named<AfterOne<'hsetex'>>;
type GeoSearch = Named<AfterOne<'geosearch'>>;
type GeoSearchWithDetails = Named<AfterOne<'geosearchWith'>>;
type GeoSearchToStore = Named<AfterTwo<'geosearchstore'>>;
type OptionsAndStreams = Named<ArgsOf<'xread'>>;
type GroupOptionsAndStreams = Named<AfterThree<'xreadgroup'>>;
type MigrateArguments = Named<AfterTwo<'migrate'>>;
type XnackArguments = Named<AfterTwo<'xnack'>>;
type ClientFilters = Named<ArgsOf<'clientKill'>>;
type KeysAndWeights = Named<AfterOne<'zunionstore'>>;

type ScanItems<Result> = (key: Key, cursor: Cursor, ...options: ItemScanOptions) => Result;
type ExpireFields<Result> = (key: Key, time: Numeric, ...rest: ConditionAndFields) => Result;
type StoreCombination<Result> = (destination: Key, ...sources: KeysAndWeights) => Result;

/**
 * How the commands with many forms are shown. With the fixed arguments apart from the options, a hover is short,
 * and an error names the wrong option and not the number of arguments. Each takes just what its declaration does.
 */
export interface Signatures<Result> {
  set: SetMethod<Result>;
  setGet: SetMethod<Result>;
  getex: (key: Key, ...expiry: GetexOptions) => Result;
  increx: (key: Key, ...options: IncrexOptions) => Result;
  increxByFloat: (key: Key, increment: Numeric | string, ...options: IncrexFloatOptions) => Result;
  scan: (cursor: Cursor, ...options: KeyScanOptions) => Result;
  hscan: ScanItems<Result>;
  hscanNoValues: ScanItems<Result>;
  sscan: ScanItems<Result>;
  zscan: ScanItems<Result>;
  copy: (source: Key, destination: Key, ...options: CopyOptions) => Result;
  restore: (key: Key, ttl: Numeric, dump: Uint8Array, ...options: RestoreOptions) => Result;
  migrate: (host: string, port: Numeric, ...rest: MigrateArguments) => Result;
  lpos: (key: Key, element: Value, ...options: LposOptions) => Result;
  hexpire: ExpireFields<Result>;
  hpexpire: ExpireFields<Result>;
  hexpireat: ExpireFields<Result>;
  hpexpireat: ExpireFields<Result>;
  hgetex: (key: Key, ...rest: ExpiryAndFields) => Result;
  hsetex: (key: Key, ...rest: OptionsAndFields) => Result;
  zadd: ZaddMethod<Result>;
  zrange: (key: Key, start: Value, stop: Value, ...options: RangeOptions) => Result;
  zrangeWithScores: (key: Key, start: Value, stop: Value, ...options: ScoreRangeOptions) => Result;
  zrangestore: (destination: Key, source: Key, start: Value, stop: Value, ...options: RangeOptions) => Result;
  zinterstore: StoreCombination<Result>;
  zunionstore: StoreCombination<Result>;
  geosearch: (key: Key, ...search: GeoSearch) => Result;
  geosearchWith: (key: Key, ...search: GeoSearchWithDetails) => Result;
  geosearchstore: (destination: Key, source: Key, ...search: GeoSearchToStore) => Result;
  xadd: XaddMethod<Result>;
  xread: (...args: OptionsAndStreams) => Result;
  xreadgroup: (option: 'GROUP', group: Key, consumer: Key, ...rest: GroupOptionsAndStreams) => Result;
  xnack: (key: Key, group: Key, ...rest: XnackArguments) => Result;
  clientKill: (...filters: ClientFilters) => Result;
}

/** A command's method, where it gives `Result`. */
export type MethodOf<Name extends keyof Commands, Result> = Name extends keyof Signatures<Result>
  ? Signatures<Result>[Name]
  : (...args: ArgsOf<Name>) => Result;
