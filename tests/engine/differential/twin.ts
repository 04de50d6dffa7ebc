import { encodeRequest, type Frame, plain, RawConnection } from '../../support/raw-connection';
import { areEqual, normalize, show } from './compare';
import type { Request } from './generator';

export class Difference extends Error {}

export function expectSame(what: Request, [actual, expected]: Frame[]): void {
  if (areEqual(actual as Frame, expected as Frame)) return;
  throw new Difference(
    `${JSON.stringify(what)}\n  got      ${show(actual as Frame)}\n  expected ${show(expected as Frame)}`,
  );
}

const BARRIER = 'barrier';
const PATIENCE_MS = 5000;

/** A reply that never comes is a difference to report, not a reason to hang. */
function replyFrom(side: RawConnection): Promise<Frame> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(resolve, PATIENCE_MS, {
      type: 'silence',
      value: String(side.socket.remotePort),
    });
    side
      .readFrame()
      .then(resolve, reject)
      .finally(() => clearTimeout(timer));
  });
}

/** One client of two servers: the one under test, and the reference. */
export class Twin {
  /** The requests queued since MULTI. */
  queue: Request[] | undefined;
  /** A blocking request whose reply has not been read. */
  parked: Request | undefined;

  constructor(
    readonly sides: RawConnection[],
    readonly ids: unknown[],
  ) {}

  static async open(servers: { url: string }[], protocol: 2 | 3): Promise<Twin> {
    const sides = await Promise.all(servers.map((server) => RawConnection.open(server, protocol)));
    return new Twin(sides, await Promise.all(sides.map((side) => side.call('CLIENT', 'ID'))));
  }

  /** Sends a request to both servers, and returns the reply that they agree on. */
  call(request: Request): Promise<Frame> {
    for (const side of this.sides) side.writeBytes(encodeRequest(request));
    return this.#compareReplies(request);
  }

  /** Sends a request that may block. It shares a write with a PING, whose reply shows that it has run. */
  async park(request: Request): Promise<void> {
    for (const side of this.sides) side.writeBytes(encodeRequest(['PING']) + encodeRequest(request));
    await this.#compareReplies(['PING']);
    this.parked = request;
  }

  /** Ends the wait of a parked request, if it still waits, and compares its replies. */
  async collect(control: Twin): Promise<void> {
    const request = this.parked;
    if (!request) return;
    this.parked = undefined;
    const unblock = (side: RawConnection, i: number): Promise<Frame> => {
      side.send('CLIENT', 'UNBLOCK', String(this.ids[i]));
      return side.readFrame();
    };
    expectSame(['still blocked:', ...request], await Promise.all(control.sides.map(unblock)));
    await this.#compareReplies(request);
  }

  /** Everything that each server has sent to a subscriber so far. */
  drain(request?: Request): Promise<Frame[]> {
    return Promise.all(
      this.sides.map(async (side) => {
        side.writeBytes((request ? encodeRequest(request) : '') + encodeRequest(['PING', BARRIER]));
        const frames: Frame[] = [];
        while (![plain(frames.at(-1) ?? { type: '_', value: null })].flat().includes(BARRIER)) {
          frames.push(await side.readFrame());
        }
        return { type: '*', value: frames };
      }),
    );
  }

  /** Compares all data in the databases that the generator uses. */
  async compareData(): Promise<void> {
    for (const db of ['0', '1', '2']) {
      await this.call(['SELECT', db]);
      for (const key of plain(await this.call(['KEYS', '*'])) as string[]) {
        await this.call(['PEXPIRETIME', key]);
        const type = plain(await this.call(['TYPE', key])) as string;
        if (type === 'string') await this.call(['GET', key]);
        if (type === 'list') await this.call(['LRANGE', key, '0', '-1']);
        if (type === 'set') await this.call(['SMEMBERS', key]);
        if (type === 'zset') await this.call(['ZRANGE', key, '0', '-1', 'WITHSCORES']);
        if (type === 'stream') await this.compareStream(key);
        if (type !== 'hash') continue;
        await this.call(['HGETALL', key]);
        const fields = plain(await this.call(['HKEYS', key])) as string[];
        await this.call(['HPEXPIRETIME', key, 'FIELDS', String(fields.length), ...fields]);
      }
    }
  }

  async compareStream(key: string): Promise<void> {
    await this.call(['XINFO', 'STREAM', key, 'FULL', 'COUNT', '0']);
  }

  async close(): Promise<void> {
    await Promise.all(this.sides.map((side) => side.close()));
  }

  async #compareReplies(request: Request): Promise<Frame> {
    const name = (request[0] as string).toLowerCase();
    const { queue } = this;
    const frames = (await Promise.all(this.sides.map((side) => replyFrom(side)))).map((frame) =>
      name === 'exec' && queue && Array.isArray(frame.value)
        ? { type: frame.type, value: frame.value.map((item, i) => normalize(queue[i] ?? request, item)) }
        : normalize(request, frame),
    );
    expectSame(name === 'exec' && queue ? queue.flatMap((queued) => [...queued, ';']) : request, frames);
    const reply = frames[0] as Frame;
    if (reply.type === '+' && reply.value === 'QUEUED') queue?.push(request);
    else if (name === 'multi' && reply.type === '+') this.queue = [];
    else if (name === 'exec' || (/^(discard|reset)$/.test(name) && reply.type === '+'))
      this.queue = undefined;
    return reply;
  }
}
