import assert from 'node:assert/strict';
import { type Client, defineScript, type Outcome, RolledBackError } from '@pipewatch/client';
import { Draws, KEYS, type MethodCall, streamId } from './atomic-commands';
import { seededRandom } from './seeded-random';

/** All that the keys hold: values, expiries of keys and fields, and the ids and pending lists of streams. */
const describeKeys = defineScript<string[], [], unknown[]>(`
local all = {}
for i, key in ipairs(KEYS) do
  local kind, data = redis.call('TYPE', key).ok, {}
  if kind == 'string' then data = redis.sha1hex(redis.call('GET', key))
  elseif kind == 'list' then data = redis.call('LRANGE', key, 0, -1)
  elseif kind == 'zset' then data = redis.call('ZRANGE', key, 0, -1, 'WITHSCORES')
  elseif kind == 'set' then data = redis.call('SMEMBERS', key); table.sort(data)
  elseif kind == 'hash' then
    local fields = redis.call('HKEYS', key); table.sort(fields)
    data = { fields, redis.call('HMGET', key, unpack(fields)), redis.pcall('HPEXPIRETIME', key, 'FIELDS', #fields, unpack(fields))[1] and
      redis.call('HPEXPIRETIME', key, 'FIELDS', #fields, unpack(fields)) or false }
  elseif kind == 'stream' then
    local info, pending = redis.call('XINFO', 'STREAM', key), redis.pcall('XPENDING', key, 'group', '-', '+', 99)
    for at = 1, #info, 2 do if not info[at]:find('radix') then data[#data + 1] = info[at + 1] end end
    for _, entry in ipairs(pending) do data[#data + 1] = { entry[1], entry[2], entry[4] } end
    data[#data + 1] = redis.call('XRANGE', key, '-', '+')
  end
  local expiry = redis.pcall('PEXPIRETIME', key)
  -- Redis 6.2 tells only the time left, which is exact while the clock stays within one millisecond.
  while type(expiry) == 'table' do
    local before, left, after = redis.call('TIME'), redis.call('PTTL', key), redis.call('TIME')
    local time = before[1] * 1000 + math.floor(before[2] / 1000)
    if time == after[1] * 1000 + math.floor(after[2] / 1000) then expiry = left < 0 and left or time + left end
  end
  all[i] = { kind, expiry, data }
end
return all`);

type Builder = Record<string, (...args: unknown[]) => Builder>;

function add<T>(batch: T, calls: MethodCall[]): T {
  for (const [method, ...args] of calls) (batch as Builder)[method]?.(...args);
  return batch;
}

function drawData(draws: Draws): MethodCall[] {
  const calls: MethodCall[] = [['del', ...KEYS]];
  for (const key of KEYS) {
    if (draws.below(5) === 0) continue;
    for (let item = 0, size = 1 + draws.below(4); item < size; item++) {
      const word = draws.word();
      if (key.startsWith('str') && !key.startsWith('stream')) calls.push(['set', key, draws.value()]);
      if (key.startsWith('hash')) calls.push(['hset', key, word, draws.value()]);
      if (key.startsWith('hash') && draws.below(3) === 0)
        calls.push(['hpexpireat', key, draws.futureTime(), 'FIELDS', 1, word]);
      if (key.startsWith('list')) calls.push(['rpush', key, word]);
      if (key.startsWith('set')) calls.push(['sadd', key, word]);
      if (key.startsWith('zset')) calls.push(['zadd', key, draws.below(5) / 3, word]);
      if (key.startsWith('stream')) calls.push(['xadd', key, streamId(item + 1), 'f', word]);
    }
    if (key === 'stream1') {
      calls.push(
        ['xgroupCreate', key, 'group', 0],
        ['xreadgroup', 'GROUP', 'group', 'me', 'STREAMS', key, '>'],
      );
      if (draws.below(3) === 0) calls.push(['xdel', key, streamId(1)]);
    }
    if (draws.below(2) === 0) calls.push(['pexpireat', key, draws.futureTime()]);
  }
  return calls;
}

/** An id that the server takes from its clock differs between two runs. */
const comparable = (value: unknown): string =>
  JSON.stringify(value, (_, item) =>
    typeof item === 'bigint' ? `${item}n` : typeof item === 'number' ? `${item}` : item,
  ).replace(/"[1-3]\d{12}-\d+"/g, '"now"');

export interface Tally {
  committed: number;
  failed: number;
  unmet: number;
}

/** One random batch: made to fail at each position in turn, then run as it is beside the same MULTI. */
async function round(redis: Client, seed: string, lane: number, tally: Tally): Promise<void> {
  const draws = new Draws(seededRandom(seed));
  const [subject, model] = ['atomic', 'multi'].map((name) =>
    redis.with({ keyPrefix: `{${lane}}${name}:`, bigint: true }),
  ) as unknown as [Client, Client];
  const data = drawData(draws);
  const someKeys = [draws.pick(KEYS), draws.pick(KEYS), draws.pick(KEYS)];
  const calls = Array.from({ length: 1 + draws.below(7) }, () =>
    draws.command(draws.below(2) ? someKeys : KEYS),
  );
  // Half of the batches stay with one key or two, so that undo meets its own writes.
  if (draws.below(2) === 0) {
    const key = calls[0]?.find((part) => KEYS.includes(part as string));
    for (let at = 1; at < calls.length; at++) {
      while (!calls[at]?.includes(key as string)) calls[at] = draws.command([key as string, ...someKeys]);
    }
  }
  const describe = (client: Client) => client.run(describeKeys, KEYS);
  const [, , before, outcomes] = await Promise.all([
    add(subject.pipeline().set('text', 'text'), data).settle(),
    add(model.pipeline(), data).settle(),
    describe(subject),
    // A pipeline on keys of its own runs as MULTI would, and goes on past a command that MULTI refuses to queue.
    add(model.multi(), calls)
      .settle()
      .then(async (settled) =>
        settled.some((outcome) => outcome.status === 'rejected' && outcome.reason.name === 'ExecAbortError')
          ? add(model.pipeline(), calls).settle()
          : settled,
      ) as Promise<Outcome[]>,
  ]);
  const firstFailure = outcomes.findIndex(({ status }) => status === 'rejected');
  const context = `seed ${seed}: ${JSON.stringify(calls)}`;

  async function mustRollBack(batch: { exec(): Promise<unknown> }, index: number, code: string | undefined) {
    const [error, now] = await Promise.all([batch.exec().catch((error) => error), describe(subject)]);
    assert.ok(error instanceof RolledBackError, `${context} at ${index} gave ${error}`);
    assert.equal(error.index, index, `${context}: ${error.message}`);
    assert.equal(error.cause?.code, code, `${context}: ${error.message}`);
    assert.deepEqual(now, before, `${context} failing at ${index}`);
    tally[code === undefined ? 'unmet' : 'failed']++;
  }

  const reach = firstFailure < 0 ? calls.length : firstFailure;
  for (let at = 0; at <= reach; at++) {
    const start = () => add(subject.atomic(), calls.slice(0, at));
    await mustRollBack(add(start().incr('text'), calls.slice(at)), at, 'ERR');
    if (at > 0)
      await mustRollBack(add(start().expect('no reply is this'), calls.slice(at)), at - 1, undefined);
  }
  const batch = subject.atomic();
  calls.forEach((call, at) => {
    add(batch, [call]);
    const { value } = outcomes[at] as { value?: unknown };
    // An expectation changes how its command is run, and one that is met must change nothing else.
    if (typeof value === 'bigint' && draws.below(4) === 0) batch.expect(value);
  });
  const failure = outcomes[firstFailure];
  if (failure?.status === 'rejected')
    return mustRollBack(batch, firstFailure, (failure.reason as { code?: string }).code);
  const [replies, got, wanted] = await Promise.all([batch.exec(), describe(subject), describe(model)]);
  assert.equal(
    comparable(replies),
    comparable(outcomes.map((each) => each.status === 'fulfilled' && each.value)),
    context,
  );
  assert.equal(comparable(got), comparable(wanted), context);
  tally.committed++;
}

/** Runs at least `batches` random `atomic()` batches, and throws at the first that is wrong. */
export async function compareWithMulti(redis: Client, seed: string, batches: number): Promise<Tally> {
  const tally = { committed: 0, failed: 0, unmet: 0 };
  let rounds = 0;
  await Promise.all(
    Array.from({ length: 8 }, async (_, lane) => {
      while (tally.committed + tally.failed + tally.unmet < batches)
        await round(redis, `${seed}:${rounds++}`, lane, tally);
    }),
  );
  return tally;
}
