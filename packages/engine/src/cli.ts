#!/usr/bin/env node
import { version } from '../package.json';
import { createServerState } from './server/engine';
import { HELP, parseFlags } from './server/flags';
import { serve } from './server/serve';

function fail(message: string): void {
  console.error(`pipewatch-engine: ${message}`);
  process.exitCode = 1;
}

async function main(): Promise<void> {
  let options: ReturnType<typeof parseFlags>;
  try {
    options = parseFlags(process.argv.slice(2), process.env);
  } catch (failure) {
    return fail(`${(failure as Error).message}\nRun pipewatch-engine --help for the options.`);
  }
  if (typeof options === 'string') return console.log(options === 'help' ? HELP : version);
  // The title takes the place of the arguments in the process list.
  if (options.password) process.title = 'pipewatch-engine';

  const listening = await serve(createServerState(undefined, options.redisVersion), options);
  // Not once: npx passes on the Ctrl-C that the terminal has already sent.
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, () => void listening.close());
  if (listening.tornBytes > 0)
    console.error(`Dropped an unfinished write of ${listening.tornBytes} bytes from the file.`);
  console.log(`Ready to accept connections at ${listening.url}`);
  await listening.closed;
}

main().catch((failure: Error) => fail(failure.message));
