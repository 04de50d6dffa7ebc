import { expect, test } from 'vitest';
import { type Command, PLAIN } from '../commands/command';
import { commands } from '../commands/table';
import { CommandRequest } from '../connection/command-request';
import { ignore } from '../connection/internal-commands';
import { CallOrder } from './call-order';

class Page extends CommandRequest {
  override get mayBeOvertaken() {
    return true;
  }
}

test.each([
  { Kind: CommandRequest, order: ['held', 'SCAN', 'GET'] },
  { Kind: Page, order: ['GET', 'held', 'SCAN'] },
])('a scan waits for held calls, and holds later ones unless they may overtake it: $order', async (each) => {
  const order = new CallOrder();
  const sent: string[] = [];
  const send = (Kind: typeof CommandRequest, command: Command, arg: string) =>
    new Promise((resolve) =>
      order.send(new Kind(command, [arg], PLAIN, ignore), { send: () => resolve(sent.push(command.name)) }),
    );
  order.hold(['a'], Promise.resolve(), () => sent.push('held'));
  await Promise.all([send(each.Kind, commands.scan, '0'), send(CommandRequest, commands.get, 'b')]);
  expect(sent).toEqual(each.order);
});
