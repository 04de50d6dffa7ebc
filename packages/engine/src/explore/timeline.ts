import { quote } from '../protocol/inline';
import { type Reply, ReplyError, Status } from '../protocol/reply';
import type { Run } from './runner';
import { labelOf, type Step, turnsOf } from './schedule';

const MAX_WORD = 32;
const MAX_COMMAND = 100;
const MAX_REPLY = 60;
const MAX_INDENTS = 6;
/** What is shown of one connection's turn, and of the whole run. */
const TURN = { head: 3, tail: 4 };
const WHOLE = { head: 20, tail: 30 };

const cut = (text: string, length: number): string =>
  text.length > length ? `${text.slice(0, length - 1)}…` : text;

function showWord(bytes: string): string {
  const start = bytes.slice(0, 8 * MAX_WORD);
  const text = cut(Buffer.from(start, 'latin1').toString(), MAX_WORD);
  if (text.includes('\ufffd')) return quote(cut(start, MAX_WORD / 2).replace('…', '...'));
  return /^[^\s"\p{C}]+$/u.test(text) ? text : JSON.stringify(text);
}

function showReply(reply: Reply): string {
  if (reply === null || typeof reply === 'symbol') return 'nil';
  if (typeof reply === 'string') return showWord(reply);
  if (typeof reply !== 'object') return String(reply);
  if (reply instanceof ReplyError) return reply.message;
  if (reply instanceof Status || 'text' in reply) return reply.text;
  const items = 'items' in reply ? reply.items : reply;
  return `[${items.slice(0, MAX_REPLY).map(showReply).join(', ')}]`;
}

function showStep({ requests, fault, reply }: Step): string {
  const commands = requests
    .slice(0, MAX_COMMAND)
    .map(([name = '', ...args]) =>
      [name.toUpperCase(), ...args.slice(0, MAX_COMMAND).map(showWord)].join(' '),
    );
  const command = cut(commands.join('; '), MAX_COMMAND);
  if (fault === 'cut') return `${command}  (connection cut: it did not run)`;
  const answer = reply === undefined ? '(no reply yet)' : `→ ${cut(showReply(reply), MAX_REPLY)}`;
  const note = { loseReply: '  (reply lost, connection cut)', expire: '  (a key had just expired)' };
  return `${command} ${answer}${fault ? note[fault] : ''}`;
}

function abridged(lines: string[], { head, tail }: typeof TURN, gap: (count: number) => string): string[] {
  const hidden = lines.length - head - tail;
  return hidden < 2 ? lines : [...lines.slice(0, head), gap(hidden), ...lines.slice(-tail)];
}

/** One line for each command, with a column for each connection. */
export function timelineOf({ steps, names }: Run): string {
  if (steps.length === 0) return '  (no commands)';
  const columns = [...new Set(steps.map(({ connection }) => connection))].sort((a, b) => a - b);
  const lines = turnsOf(steps).flatMap((turn) => {
    const { connection } = turn[0];
    const name = names[connection] ? ` (${showWord(names[connection])})` : '';
    const prefix = `  ${'    '.repeat(columns.indexOf(connection) % MAX_INDENTS)}${labelOf(connection)}${name}: `;
    return abridged(turn.map(showStep), TURN, (count) => `… ${count} more commands`).map(
      (line) => prefix + line,
    );
  });
  return abridged(lines, WHOLE, (count) => `  … ${count} more lines`).join('\n');
}
