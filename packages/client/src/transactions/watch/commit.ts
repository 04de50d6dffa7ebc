import type { Call } from '../../commands/command';
import { ownCall, ownWrite } from '../../connection/internal-commands';
import { MultiRequest } from '../../connection/multi-request';
import type { ReservedConnection } from '../../endpoint/reserved-connection';
import { BatchError, ExecAbortError, OutcomeUnknownError, ReplyError } from '../../errors';
import type { Reply } from '../../resp/types';
import { recoveryFor } from '../../retry';
import type { TransactionContext } from '../context';
import { needsCommitStep } from '../options';
import { type Batched, compile } from '../step/compile';
import { explainRefusal, repliesOf } from '../step/outcome';
import type { StepRun } from '../step/run';
import type { WatchCall } from './attempt';
import type { AttemptOutcome } from './job';

const EVAL = ownWrite('EVAL');
const EVALSHA = ownWrite('EVALSHA');

function stepCall(run: StepRun, { knownScripts }: TransactionContext): Call {
  const args = run.scriptArguments();
  const hash = knownScripts.hashOf(run.step.script);
  return hash === undefined ? ownCall(EVAL, args) : ownCall(EVALSHA, args.with(0, hash));
}

/**
 * Sends MULTI to EXEC on a connection that may hold watches: the writes as they are, or as one commit step. Without
 * writes the block is empty. `onSent` is called once EXEC is sure to follow, which ends the watches.
 */
export async function commitUnderWatch(
  { context, job, task, once }: WatchCall,
  connection: ReservedConnection,
  writes: Batched | undefined,
  onSent: () => void,
): Promise<AttemptOutcome> {
  const { settings, options, turns } = job;
  const isStep = writes !== undefined && (writes.checks !== undefined || needsCommitStep(options));
  const run = isStep ? context.committer.prepare(compile(writes), settings, options, once) : undefined;
  const calls = run === undefined ? [...(writes?.calls ?? [])] : [stepCall(run, context)];
  const passCalls = (writes && turns?.passCalls()) ?? [];
  task.check();
  let request!: MultiRequest;
  let replies: unknown[] | null;
  try {
    replies = await new Promise((resolve, reject) => {
      request = new MultiRequest(calls, settings, resolve, reject);
      for (const call of passCalls) calls.push(call);
      context.dispatcher.announce(request, run || passCalls.length > 0 ? writes?.calls : undefined);
      context.dispatcher.order.noteCalls(request);
      connection.send(request);
      if (!request.settled) onSent();
      task.onCancel((reason) => request.fail(reason));
    });
  } catch (error) {
    if (error instanceof OutcomeUnknownError) return { kind: 'lost', error };
    if (error instanceof BatchError && passCalls.length > 0) turns?.passed();
    // The script is the block's only command, so its error says it all.
    const cause =
      run !== undefined && (error instanceof BatchError || error instanceof ExecAbortError)
        ? error.cause
        : error;
    // A script that was refused as it was queued has not run, whatever the error.
    if (error instanceof ExecAbortError && cause instanceof ReplyError) cause.applied = 'no';
    if (run !== undefined && recoveryFor(cause) === 'resend-script') {
      context.knownScripts.clear();
      return { kind: 'again' };
    }
    const wroteNothing = !request.mayHaveWritten || (run !== undefined && recoveryFor(cause) !== 'none');
    if (connection.failure !== undefined && wroteNothing)
      return { kind: 'outage', error: connection.failure };
    if (passCalls.length > 0 && error instanceof ExecAbortError && isForbidden(error)) {
      turns?.refused();
      return { kind: 'again' };
    }
    throw explainRefusal(cause, run?.keys ?? []);
  }
  if (replies === null) return { kind: 'conflict' };
  if (passCalls.length > 0) turns?.passed();
  if (run === undefined) return { kind: 'committed', result: replies };
  context.knownScripts.noteRun(run.step.script);
  return { kind: 'committed', result: repliesOf(run.step, run.conclude(replies[0] as Reply[])) };
}

const isForbidden = (error: unknown): boolean =>
  error instanceof ReplyError && (error.code === 'NOPERM' || isForbidden(error.cause));
