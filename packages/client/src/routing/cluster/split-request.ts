import type { Call } from '../../commands/command';
import { scripting } from '../../commands/families/scripting';
import { runScript } from '../../commands/script';
import { CommandRequest } from '../../connection/command-request';
import { PipelineRequest } from '../../connection/pipeline-request';
import type { Request } from '../../connection/request';
import type { Reply } from '../../resp/types';

/** Makes the requests that stand for `whole`, and collects a result or an error for each position. */
export class SplitRequest {
  readonly whole: Request;
  readonly #requests: Request[] = [];
  readonly #results: unknown[];
  readonly #done: (results: unknown[]) => void;
  #missing: number;

  constructor(whole: Request, count: number, done: (results: unknown[]) => void) {
    this.whole = whole;
    this.#results = new Array(count);
    this.#missing = count;
    this.#done = done;
    whole.onCancel((reason) => {
      for (const request of this.#requests) request.cancel(reason);
    });
  }

  single({ command, args }: Pick<Call, 'command' | 'args'>, position: number): CommandRequest {
    const collect = (result: unknown): void => this.collect(position, result);
    // A script is sent in full. Resent after a NOSCRIPT, it would run after the commands that follow it.
    const sent = command === runScript ? scripting.eval : command;
    const request = new CommandRequest(sent, args, this.whole.settings, collect, collect);
    this.#requests.push(request);
    return request;
  }

  nodePipeline(): NodePipeline {
    const pipeline = new NodePipeline(this);
    this.#requests.push(pipeline);
    return pipeline;
  }

  collect(position: number, result: unknown): void {
    this.#results[position] = result;
    if (--this.#missing === 0) this.#done(this.#results);
  }
}

/** One node's commands of a pipeline. They travel as one request until some of them have to go elsewhere. */
export class NodePipeline extends PipelineRequest {
  private readonly parts: SplitRequest;
  private readonly positions: number[];

  constructor(parts: SplitRequest) {
    const positions: number[] = [];
    const collect = (outcome: unknown[] | Error): void => {
      for (let i = 0; i < positions.length; i++) {
        parts.collect(positions[i] as number, Array.isArray(outcome) ? outcome[i] : outcome);
      }
    };
    super([], parts.whole.settings, collect, collect);
    this.parts = parts;
    this.positions = positions;
  }

  /** The dispatcher has taken a pipeline's blocking commands out of it. */
  override get blocksFor(): number {
    return 0;
  }

  add(call: Call, position: number): void {
    this.calls.push(call);
    this.positions.push(position);
  }

  /** Failures are judged for the whole pipeline. */
  override finish(results: unknown[]): void {
    this.succeed(results);
  }

  /** Hands its job to one request for each command, with the reply that it had, if any. */
  split(): CommandRequest[] {
    // With no positions left, settling reports nothing.
    const positions = this.positions.splice(0);
    this.succeed([]);
    return this.calls.map((call, i) => {
      const request = this.parts.single(call, positions[i] as number);
      if (i < this.replies.length) request.adoptReply(this.replies[i] as Reply);
      return request;
    });
  }
}
