import { parseArgs } from 'node:util';

export const HELP = `Usage: pnpm demo [options]

Runs one flash sale four ways and audits each from the server's data.
Exits with 1 if Pipewatch's audit fails.

  --url URL       A Redis server to use (default: the embedded engine).
                  The demo writes only keys of its own, and removes them.
                  pnpm prints its command line, so give a URL that has a
                  password in PIPEWATCH_DEMO_URL instead
  --crowd N       Shoppers (default: 100,000)
  --stock N       Units on sale (default: 1,000)
  --processes N   Buyer processes (default: 4)
  --delay MS      Milliseconds to add to each round trip, as a network would
  -h, --help      Show this text`;

export interface Options {
  help: boolean;
  url: string | undefined;
  crowd: number;
  stock: number;
  processes: number;
  delay: number;
}

function wholeNumber(flag: string, text: string, max: number, min = 1): number {
  const digits = text.trim().replace(/[,_](?=\d{3}(?!\d))/g, '');
  if (/^\d+$/.test(digits) && Number(digits) >= min && Number(digits) <= max) return Number(digits);
  throw new Error(`--${flag} takes a whole number from ${min} to ${max}.`);
}

/** No message repeats what was typed, as that may hold a password. */
export function parseOptions(args: string[]): Options {
  const { values, positionals } = parseArgs({
    // npm needs a "--" before the options, and pnpm passes it on.
    args: args.filter((arg) => arg !== '--'),
    allowPositionals: true,
    options: {
      url: { type: 'string' },
      crowd: { type: 'string', default: '100000' },
      stock: { type: 'string', default: '1000' },
      processes: { type: 'string', default: '4' },
      delay: { type: 'string', default: '0' },
      help: { type: 'boolean', short: 'h', default: false },
    },
  });
  if (positionals.length > 0) throw new Error('It takes only options. Give a server as --url URL.');
  return {
    help: values.help,
    url: values.url ?? (process.env.PIPEWATCH_DEMO_URL || undefined),
    crowd: wholeNumber('crowd', values.crowd, 10_000_000),
    stock: wholeNumber('stock', values.stock, 1_000_000),
    processes: wholeNumber('processes', values.processes, 32),
    delay: wholeNumber('delay', values.delay.replace(/ms\s*$/i, ''), 100, 0),
  };
}
