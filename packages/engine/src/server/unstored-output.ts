import { execAborted } from '../execution/command-executor';
import type { Session } from '../execution/session';
import { encode } from '../protocol/encode';
import { Aggregate, type Protocol, type Reply, type ReplyError, Status } from '../protocol/reply';
import type { CommandSpec } from '../state/command-spec';

/** Whether the server sent this unasked. Confirmations of SUBSCRIBE come wrapped in `Frames`. */
export const isPush = (reply: Reply): reply is Aggregate =>
  reply instanceof Aggregate && reply.kind === 'push';

const touchesData = ({ writes, onlyReads, name }: CommandSpec): boolean =>
  writes || onlyReads || /^(?:exec|eval.*|fcall.*|s?publish|waitaof)$/.test(name);

const isMessage = ({ items: [kind, channel] }: Aggregate): boolean =>
  kind !== 'invalidate' && channel !== '__redis__:invalidate';

interface Frame {
  readonly text: string;
  readonly reply: Reply;
  readonly command: CommandSpec | undefined;
  readonly protocol: Protocol;
}

/**
 * What to send after the file refused a group of writes: the error in place of each reply that touched data,
 * and nothing in place of a published message.
 */
function undo({ text, reply, command, protocol }: Frame, reason: ReplyError): string {
  if (reply instanceof Status && reply.text === 'QUEUED') return text;
  if (isPush(reply)) return isMessage(reply) ? '' : text;
  if (!command || !touchesData(command)) return text;
  return encode(command.name === 'exec' ? execAborted(reason) : reason, protocol);
}

/** What a connection may not send until the file has taken the current group of writes. */
export class UnstoredOutput {
  size = 0;
  canBeUndone = true;
  readonly #frames: Frame[] = [];
  #framesBeforeHold = 0;

  add(text: string, reply: Reply, { lastCommand, protocol }: Session): void {
    this.size += text.length;
    this.#frames.push({ text, reply, command: lastCommand, protocol });
  }

  /** A delay or a freeze begins here. Output added earlier waits only for the file. */
  markHold(): void {
    this.#framesBeforeHold = this.#frames.length;
  }

  release(undoneBy: ReplyError | undefined): { beforeHold: string; rest: string } {
    const output = { beforeHold: '', rest: '' };
    this.#frames.forEach((frame, i) => {
      const text = undoneBy ? undo(frame, undoneBy) : frame.text;
      if (i < this.#framesBeforeHold) output.beforeHold += text;
      else output.rest += text;
    });
    return output;
  }
}
