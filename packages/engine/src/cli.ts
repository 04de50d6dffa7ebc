#!/usr/bin/env node
import { parseArgs } from 'node:util';
import { startEngine } from './server/engine';

const HELP = `Usage: pipewatch-engine [options]

Runs a Redis server until it is interrupted.

  -p, --port N         Port to listen on; 0 picks a free one (default: 6379)
      --host ADDRESS   Address to listen on (default: 127.0.0.1)
                       Any but a loopback address needs a password
      --password TEXT  What clients must give to AUTH. To keep it out of the
                       process list, set PIPEWATCH_ENGINE_PASSWORD instead
  -h, --help           Show this text`;

async function main(): Promise<void> {
  const { values } = parseArgs({
    options: {
      port: { type: 'string', short: 'p', default: '6379' },
      host: { type: 'string' },
      password: { type: 'string' },
      help: { type: 'boolean', short: 'h' },
    },
  });
  if (values.help) {
    console.log(HELP);
    return;
  }
  if (!/^\d+$/.test(values.port.trim())) throw new Error(`--port takes a number, not "${values.port}".`);
  const engine = await startEngine({
    port: Number(values.port),
    host: values.host?.trim(),
    password: values.password ?? process.env.PIPEWATCH_ENGINE_PASSWORD,
  });
  for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => void engine.close());
  console.log(`Ready to accept connections at ${engine.url}`);
}

main().catch((failure: Error) => {
  console.error(`pipewatch-engine: ${failure.message}\nRun pipewatch-engine --help for the options.`);
  process.exitCode = 1;
});
