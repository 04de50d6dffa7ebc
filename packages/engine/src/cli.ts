#!/usr/bin/env node
import { version } from '../package.json';
import { createServerState } from './server/engine';
import { type Flags, HELP, parseFlags } from './server/flags';
import { serve } from './server/serve';
import { startCluster } from './topology/cluster';
import { startSentinels } from './topology/sentinel';

function fail(message: string): void {
  console.error(`pipewatch-engine: ${message}`);
  process.exitCode = 1;
}

async function start(
  flags: Flags,
): Promise<{ urls: string[]; close(): Promise<void>; closed?: Promise<void> }> {
  const { cluster, sentinel, dir, appendfsync, ...common } = flags;
  if (cluster) return startCluster({ ...common, ...cluster });
  if (sentinel) return startSentinels({ ...common, ...sentinel });
  const engine = await serve(createServerState(undefined, common.redisVersion), {
    ...common,
    dir,
    appendfsync,
  });
  if (engine.tornBytes > 0)
    console.error(`Dropped an unfinished write of ${engine.tornBytes} bytes from the file.`);
  return { ...engine, urls: [engine.url] };
}

async function main(): Promise<void> {
  let options: ReturnType<typeof parseFlags>;
  try {
    options = parseFlags(process.argv.slice(2), process.env);
  } catch (failure) {
    return fail(`${(failure as Error).message}\nRun pipewatch-engine --help for the options.`);
  }
  if (typeof options === 'string') return console.log(options === 'help' ? HELP : version);
  // Keeps the password out of the process list, which shows the title in place of the arguments.
  if (options.password || options.sentinel?.sentinelPassword) process.title = 'pipewatch-engine';

  const { close, closed, urls } = await start(options);
  // `on`, not `once`: under npx a Ctrl-C arrives twice, from the terminal and again from npx.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void close());
  console.log(`Ready to accept connections at ${urls.join(' ')}`);
  await closed;
}

main().catch((failure: Error) => fail(failure.message));
