import type { Reply } from '../protocol/reply';

export const FAULT_KINDS = ['cut', 'loseReply', 'expire'] as const;

/**
 * - `cut` closes the connection without running the command.
 * - `loseReply` runs the command, and closes the connection in place of replying.
 * - `expire` first moves the clock past the expiry of one of the command's keys.
 */
export type FaultKind = (typeof FAULT_KINDS)[number];

/** One decision: whose command goes next, and what befalls that command. Connections count from 0 as they open. */
export interface Move {
  readonly connection: number;
  readonly fault?: FaultKind | undefined;
}

export type Schedule = readonly Move[];

/** A command that waits for its turn. A whole MULTI block is one, held at its EXEC. */
export interface HeldCommand {
  readonly connection: number;
  /** How many commands of this connection came before. */
  readonly position: number;
  /** Without passwords. Several for a MULTI block. */
  readonly requests: readonly (readonly string[])[];
  /** Empty if the command names no keys, and so may depend on any. */
  readonly keys: readonly string[];
  readonly writes: boolean;
  /** The name and first key, with anything like an id masked, so that one line of a program has one shape. */
  readonly shape: string;
}

/** A command that has had its turn. */
export interface Step extends HeldCommand, Move {
  /** The faults that could have struck here. */
  readonly possibleFaults: readonly FaultKind[];
  /** Whether another connection had a command held too. */
  readonly hadRival: boolean;
  /** Whether the command is known to follow a timer or other I/O, and so could have come at another time. */
  readonly isLate: boolean;
  changedData: boolean;
  /** Undefined while the command is blocked, and after a cut. */
  reply?: Reply;
}

const FAULT_MARKS: Record<FaultKind, string> = { cut: 'c', loseReply: 'l', expire: 'e' };
const EMPTY_TOKEN = 'none';
const TOKEN_PART = /^([A-Z]{1,3})([1-9]\d{0,5})([cle]?)$/;
const MAX_TOKEN_MOVES = 1_000_000;

/** A to Z, then AA and so on. */
export const labelOf = (connection: number): string =>
  (connection < 26 ? '' : labelOf(Math.floor(connection / 26) - 1)) +
  String.fromCharCode(65 + (connection % 26));

const connectionOf = (label: string): number =>
  [...label].reduce((number, letter) => number * 26 + letter.charCodeAt(0) - 64, 0) - 1;

/** Splits wherever the connection changes, and after each fault. */
export function turnsOf<M extends Move>(schedule: readonly M[]): [M, ...M[]][] {
  const turns: [M, ...M[]][] = [];
  for (const move of schedule) {
    const turn = turns.at(-1);
    if (turn?.[0].connection === move.connection && !turn.at(-1)?.fault) turn.push(move);
    else turns.push([move]);
  }
  return turns;
}

/** Such as `A2-B1l`: two commands of connection A, then one of B whose reply is lost. */
export function toToken(schedule: Schedule): string {
  const parts = turnsOf(schedule).map((turn) => {
    const fault = turn.at(-1)?.fault;
    return `${labelOf(turn[0].connection)}${turn.length}${fault ? FAULT_MARKS[fault] : ''}`;
  });
  return parts.join('-') || EMPTY_TOKEN;
}

export function fromToken(token: string): Schedule {
  const moves: Move[] = [];
  const text = String(token).trim();
  for (const part of text === EMPTY_TOKEN ? [] : text.split('-')) {
    const [, label, count, mark] = TOKEN_PART.exec(part) ?? [];
    if (!label || moves.length + Number(count) > MAX_TOKEN_MOVES)
      throw new TypeError(
        `replay must be a token from a failure, such as 'A2-B1', not ${JSON.stringify(token)}.`,
      );
    const connection = connectionOf(label);
    for (let i = 1; i < Number(count); i++) moves.push({ connection });
    moves.push({ connection, fault: FAULT_KINDS.find((kind) => FAULT_MARKS[kind] === mark) });
  }
  return moves;
}
