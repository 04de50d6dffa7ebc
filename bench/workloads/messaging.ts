import { fillStream } from './collections';
import { shortText } from './data';
import { cycle, expectEqual, times, type Workload } from './workload';

const BURST = 500;
const BACKLOG = 50_000;

const pubsub: Workload = {
  id: 'pubsub',
  title: 'Pub/sub receive',
  target: 'cpu',
  callers: 4,
  unitsPerCall: BURST,
  async prepare({ driver, key }) {
    const [channel, message] = [key('channel'), shortText(0)];
    // A script publishes, so that the client under test spends its time on receiving.
    const publish = driver.script(
      `for i = 1, ${BURST} do redis.call('PUBLISH', ARGV[1], ARGV[2]) end return 1`,
      0,
    );
    const waiting: (() => void)[] = [];
    let received = 0;
    await driver.subscribe(channel, (text) => {
      if (text === message && ++received % BURST === 0) waiting.shift()?.();
    });
    return {
      call: () =>
        Promise.all([new Promise<void>((resolve) => waiting.push(resolve)), publish([], [channel, message])]),
      audit: async (calls) => expectEqual(received, calls * BURST),
    };
  },
};

const consumer: Workload = {
  id: 'consumer',
  title: 'Stream consumer with acks',
  target: 'cpu',
  callers: 1,
  unitsPerCall: BACKLOG,
  async prepare(context) {
    const { driver } = context;
    const stream = context.key('stream');
    const values = times(BACKLOG, shortText);
    await fillStream(context, stream, values);
    let handled = 0;
    let inOrder = 0;
    return {
      call: (index) =>
        driver.consume(stream, `group${index}`, BACKLOG, (value) => {
          if (value === cycle(values, handled++)) inOrder++;
        }),
      async audit(calls) {
        expectEqual(inOrder, calls * BACKLOG);
        expectEqual(((await driver.raw('XPENDING', stream, `group${calls - 1}`)) as unknown[])[0], 0);
      },
    };
  },
};

export const messagingWorkloads: Workload[] = [pubsub, consumer];
