// What the other entry points use of the core beyond its public API. They import it only through this file, which
// the build resolves to the main entry's copy.
export { inThisContext } from './async-context';
export { coreOf } from './client/client';
export type { Core } from './client/core';
export { type InternalOptions, overrides } from './client/settings';
export { parseUrl } from './client/url';
export { type Call, type CallSettings, type Command, PLAIN } from './commands/command';
export { keysOf } from './commands/key-positions';
export { isIncomplete, toArgument } from './commands/prepare';
export { rawCommand } from './commands/raw';
export { runScript } from './commands/script';
export type { Commands } from './commands/table';
export type { Integer, Text } from './commands/types';
export { Barrier } from './connection/barrier';
export { CommandRequest } from './connection/command-request';
export type { Connection } from './connection/connection';
export { ask, CLIENT, ignore, ownQuery, ownWrite, PING, type Sender } from './connection/internal-commands';
export { MultiRequest } from './connection/multi-request';
export { PipelineRequest } from './connection/pipeline-request';
export type { Endpoint } from './endpoint/endpoint';
export type { ReservedConnection } from './endpoint/reserved-connection';
export { slotOf } from './key-slot';
export { objectOf } from './resp/object-of';
export type { Argument, Decoding } from './resp/types';
export { isLoading, replyErrorIn } from './retry';
export type { ClusterRouter } from './routing/cluster/cluster-router';
export type { StandaloneRouter } from './routing/standalone';
export { nextTick, setImmediate, sleep } from './timers';
