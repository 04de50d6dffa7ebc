import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { fileURLToPath } from 'node:url';

/** One of the benchmark's own programs, which answers each message with one message. */
export class Child {
  readonly #process: ChildProcess;
  readonly #exited: Promise<unknown>;

  /** `entry` is a name from tsup.config.ts. */
  constructor(entry: string, execArgv: string[] = []) {
    this.#process = fork(fileURLToPath(new URL(`${entry}.js`, import.meta.url)), { execArgv });
    this.#exited = once(this.#process, 'exit');
  }

  ask<Answer>(question: object): Promise<Answer> {
    const answer = once(this.#process, 'message').then(([message]) => message as Answer);
    this.#process.send(question);
    return Promise.race([
      answer,
      this.#exited.then(() => Promise.reject(new Error('A benchmark process failed.'))),
    ]);
  }

  async stop(): Promise<void> {
    if (this.#process.connected) this.#process.disconnect();
    await this.#exited;
  }
}

/** The other end of a `Child`. The process ends with its parent, or at the first error. */
export function serve<Question>(answer: (question: Question) => Promise<unknown>): void {
  process.on('message', async (question) => process.send?.((await answer(question as Question)) ?? null));
  process.on('disconnect', () => process.exit());
}

export async function askOnce<Answer>(entry: string, question: object, execArgv?: string[]): Promise<Answer> {
  const child = new Child(entry, execArgv);
  try {
    return await child.ask<Answer>(question);
  } finally {
    await child.stop();
  }
}
