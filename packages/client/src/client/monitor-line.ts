/** A command that a server ran, as MONITOR reports it. */
export interface MonitoredCommand<Text = string> {
  /** The command's name as it was sent, then its arguments. */
  args: Text[];
  /** Unix seconds by the server's clock, with microseconds. */
  time: number;
  database: number;
  /** The sender's address, or `lua` for a command of a script. */
  source: string;
  /** The address of the server that ran the command. */
  server: string;
}

/** The source may be an IPv6 address in brackets, so its end is found by the quote after it. */
const HEAD = /^(\d+\.\d+) \[(\d+) (.*?)\] (?=")/;
const ESCAPE = /\\(?:x(..)|(.))/g;
const CONTROLS: Record<string, string> = { n: '\n', r: '\r', t: '\t', a: '\x07', b: '\b' };

export const isMonitorLine = (reply: string): boolean => HEAD.test(reply);

function bytesOf(quoted: string): Buffer {
  const byteFor = (_: string, hex: string | undefined, letter: string): string =>
    hex === undefined ? (CONTROLS[letter] ?? letter) : String.fromCharCode(Number.parseInt(hex, 16));
  return Buffer.from(quoted.replace(ESCAPE, byteFor), 'latin1');
}

/** Reads a line such as `1700000000.000001 [0 127.0.0.1:50000] "set" "k" "\xc3\xa9"`. */
export function parseMonitorLine(
  line: string,
  server: string,
  binary: boolean,
): MonitoredCommand<string | Buffer> {
  const [head, time, database, source] = HEAD.exec(line) as unknown as [string, string, string, string];
  const args: (string | Buffer)[] = [];
  // A regular expression for a quoted argument would overflow the stack on a large value.
  for (let start = head.length + 1, end = start; start < line.length; start = end += 3) {
    while (end < line.length && line[end] !== '"') end += line[end] === '\\' ? 2 : 1;
    const bytes = bytesOf(line.slice(start, end));
    args.push(binary ? bytes : bytes.toString());
  }
  return { args, time: Number(time), database: Number(database), source, server };
}
