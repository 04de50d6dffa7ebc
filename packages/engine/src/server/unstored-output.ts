import { encode } from '../protocol/encode';
import { Aggregate, type Protocol, type Reply, type ReplyError, Status } from '../protocol/reply';
import type { Command } from '../session/command';
import { execAborted } from '../session/gate';
import type { Session } from '../session/session';

/** Whether the server sent this unasked. Confirmations of SUBSCRIBE come wrapped in `Frames`. */
export const isPush = (reply: Reply): reply is Aggregate =>
  reply instanceof Aggregate && reply.kind === 'push';

const touchesData = ({ writes, onlyReads, name }: Command): boolean =>
  writes || onlyReads || /^(?:exec|eval.*|fcall.*|s?publish|waitaof)$/.test(name);

const isMessage = ({ items: [kind, channel] }: Aggregate): boolean =>
  kind !== 'invalidate' && channel !== '__redis__:invalidate';

/** What a connection may not send until the file has taken the current group of writes. */
export class UnstoredOutput {
  size = 0;
  canBeUndone = true;
  readonly #frames: { text: string; reply: Reply; command: Command | undefined; protocol: Protocol }[] = [];

  add(text: string, reply: Reply, { lastCommand, protocol }: Session): void {
    this.size += text.length;
    this.#frames.push({ text, reply, command: lastCommand, protocol });
  }

  /** If the group was undone, whatever rested on its data becomes that error, and its messages were never sent. */
  release(undoneBy: ReplyError | undefined): string {
    let output = '';
    for (const { text, reply, command, protocol } of this.#frames) {
      if (!undoneBy || (reply instanceof Status && reply.text === 'QUEUED')) output += text;
      else if (isPush(reply)) output += isMessage(reply) ? '' : text;
      else if (!command || !touchesData(command)) output += text;
      else output += encode(command.name === 'exec' ? execAborted(undoneBy) : undoneBy, protocol);
    }
    return output;
  }
}
