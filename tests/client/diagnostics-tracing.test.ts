import { AsyncLocalStorage } from 'node:async_hooks';
import { channel, tracingChannel } from 'node:diagnostics_channel';
import { inspect } from 'node:util';
import { context, type Span, SpanKind, SpanStatusCode } from '@opentelemetry/api';
import { AsyncLocalStorageContextManager } from '@opentelemetry/context-async-hooks';
import {
  BasicTracerProvider,
  InMemorySpanExporter,
  SimpleSpanProcessor,
} from '@opentelemetry/sdk-trace-base';
import { type CommandTrace, createCluster } from '@pipewatch/client';
import { startCluster } from '@pipewatch/engine';
import { describe, expect, onTestFinished } from 'vitest';
import { failureOf, freshKeys, times } from '../support/clients';
import { test } from '../support/fault-fixtures';
import { targets, useServer } from '../support/targets';

const caller = new AsyncLocalStorage<string>();
const EVENTS = ['start', 'end', 'error', 'asyncStart', 'asyncEnd'];

/** Each event with a copy of its context, and the caller in whose async context it came. */
function record(name: string) {
  const seen: (CommandTrace & { event: string; caller: string | undefined })[] = [];
  const note = (event: string) => (trace: unknown) =>
    void seen.push({ ...(trace as CommandTrace), event, caller: caller.getStore() });
  const handlers = Object.fromEntries(EVENTS.map((event) => [event, note(event)])) as never;
  const [traced, plain, onSettled] = [
    tracingChannel(`pipewatch:${name}`),
    channel(`pipewatch:${name}`),
    note('plain'),
  ];
  traced.subscribe(handlers);
  plain.subscribe(onSettled);
  onTestFinished(() => {
    traced.unsubscribe(handlers);
    plain.unsubscribe(onSettled);
  });
  return seen;
}

const only = <T extends { event: string }>(name: string, seen: T[]) =>
  seen.filter(({ event }) => event === name);

describe.each(targets)('tracing on $name', (target) => {
  const address = useServer(target);
  const where = () => ({
    serverAddress: new URL(address.url).hostname,
    serverPort: address.port,
    database: 3,
  });

  test('a command has its events, its server and its error, and no values', async ({ connect }) => {
    const [redis, seen, [key]] = [connect(address.url, { db: 3 }), record('command'), freshKeys()];
    await redis.set(key, 'private');
    await redis.get(key);
    expect(seen[0]).toEqual({ event: 'start', command: 'SET', args: ['?', '?'], ...where() });
    expect(inspect(seen)).not.toContain('private');
    seen.length = 0;
    const error = await failureOf(redis.incr(key));
    expect(seen.map(({ event }) => event)).toEqual([...EVENTS, 'plain']);
    expect(seen[2].error?.message).toBe(error.message);
  });

  test('each kind of batch is one trace of its own commands', async ({ connect }) => {
    const [redis, [key], commands] = [connect(address.url, { db: 3 }), freshKeys(), record('command')];
    const seen = record('batch');
    await redis.pipeline().incr(key).decr(key).exec();
    await redis.multi().incr(key).decr(key).exec();
    await redis.atomic().incr(key).decr(key).exec();
    await redis.watch(key, (tx) => tx.atomic().incr(key).decr(key));
    const batch = { batchSize: 2, commands: [{ command: 'INCR' }, { command: 'DECR' }], ...where() };
    expect(only('asyncEnd', seen)).toMatchObject(
      ['PIPELINE', 'MULTI', 'MULTI', 'MULTI'].map((batchMode) => ({ batchMode, ...batch })),
    );
    expect(commands).toEqual([]);
  });

  test("every event comes in its own caller's context", async ({ connect }) => {
    const redis = connect(address.url, { traceArguments: true });
    const [seen, connects] = [record('command'), record('connect')];
    const keys = times(20, () => freshKeys().next().value);
    const work = (key: string) =>
      Promise.allSettled([
        redis.incr(key),
        redis.call('NO.SUCH', key),
        redis.with({ timeout: 20 }).blpop(`${key}`.replace(':0', ':1'), 0),
        redis.watch(key, (tx) => tx.get(key)),
      ]);
    await Promise.all(keys.map((key) => caller.run(key, work, key)));
    expect(only('asyncEnd', seen)).toHaveLength(80);
    expect(seen.filter(({ args, caller }) => String(args[0]).replace(/:1$/, ':0') !== caller)).toEqual([]);
    expect(new Set(connects.map(({ caller }) => caller))).toEqual(new Set([keys[0], undefined]));
  });

  test('a shared commit is traced in no single caller of it', async ({ connect }) => {
    const [redis, [key], seen] = [connect(address.url), freshKeys(), record('batch')];
    await Promise.all(
      ['a', 'b', 'c'].map((name) => caller.run(name, () => redis.update(key, (old) => `${old}.`))),
    );
    expect(new Set(seen.map(({ caller }) => caller))).toEqual(new Set([undefined]));
  });

  test('passwords stay out even with traceArguments', async ({ connect }) => {
    const [redis, [key]] = [connect(address.url, { traceArguments: true }), freshKeys()];
    const seen = [record('command'), record('batch'), record('connect')];
    await redis.aclSetUser('traced', 'on', '>hunter2');
    await failureOf(redis.call('acl', 'setuser', 'traced', 'hunter2'));
    await failureOf(redis.pipeline().aclSetUser('traced', 'hunter2').exec());
    await failureOf(redis.configSet('hunter2', 'hunter2'));
    await failureOf(redis.migrate('127.0.0.1', address.port, key, 0, 'x' as never, 'AUTH', 'hunter2'));
    await failureOf(connect(address.url, { username: 'nobody', password: 'hunter2' }).connect());
    await redis.echo('shown');
    expect(inspect(seen, { depth: null, maxArrayLength: null })).not.toContain('hunter2');
    expect(only('asyncEnd', seen[0]).at(-1)).toMatchObject({ args: ['shown'], result: 'shown' });
    expect(only('error', seen[2])).toHaveLength(1);
  });

  test('OpenTelemetry spans come under the span that was active at the call', async ({ connect }) => {
    const exporter = new InMemorySpanExporter();
    const provider = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] });
    const tracer = provider.getTracer('test');
    context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
    onTestFinished(() => context.disable());
    const spans = new WeakMap<object, Span>();
    for (const name of ['command', 'batch', 'connect']) {
      const traced = tracingChannel<unknown, CommandTrace>(`pipewatch:${name}`);
      const handlers = {
        start: (trace: CommandTrace) =>
          void spans.set(trace, tracer.startSpan(trace.command ?? name, { kind: SpanKind.CLIENT })),
        error: (trace: CommandTrace) => void spans.get(trace)?.setStatus({ code: SpanStatusCode.ERROR }),
        asyncEnd: (trace: CommandTrace) => spans.get(trace)?.end(),
      } as never;
      traced.subscribe(handlers);
      onTestFinished(() => void traced.unsubscribe(handlers));
    }

    const [redis, [a, b]] = [connect(address.url), freshKeys()];
    const request = (name: string, work: () => Promise<unknown>) =>
      tracer.startActiveSpan(name, (span) => work().finally(() => span.end()));
    await Promise.all([
      request('first', () => redis.set(a, 'x').then(() => failureOf(redis.incr(a)))),
      request('second', () => redis.get(b).then(() => redis.multi().incr(b).exec())),
    ]);
    await provider.forceFlush();
    const finished = exporter.getFinishedSpans();
    const nameOf = (id?: string) => finished.find((span) => span.spanContext().spanId === id)?.name;
    const parents = finished.map((span) => [span.name, nameOf(span.parentSpanContext?.spanId)]);
    expect(Object.fromEntries(parents)).toEqual({
      connect: 'first',
      SET: 'first',
      INCR: 'first',
      GET: 'second',
      batch: 'second',
    });
    expect(finished.filter(({ status }) => status.code === SpanStatusCode.ERROR)).toMatchObject([
      { name: 'INCR' },
    ]);
  });
});

test('on a cluster a trace names the node that served the command', async () => {
  const { urls, close } = await startCluster({ shards: 3, replicas: 0 });
  const redis = createCluster(urls);
  onTestFinished(() => redis.close().then(close));
  const seen = record('command');
  const ports = new Set(urls.map((url) => Number(new URL(url).port)));
  for (const event of ['asyncEnd', 'start']) {
    seen.length = 0;
    await Promise.all(times(30, (index) => redis.get(`key:${index}`)));
    expect(new Set(only(event, seen).map(({ serverPort }) => serverPort))).toEqual(ports);
  }
});
