import { ClosedError, ConnectionError, ReplyError } from '../errors';
import { clearTimeout, setTimeout } from '../timers';

/** How long one server gets before the next is asked as well. */
const HEAD_START = 100;

function isPassing(error: Error): boolean {
  if (error instanceof ReplyError) return error.code !== 'NOPERM';
  return !(error instanceof ConnectionError) || error.transient;
}

/**
 * Asks servers one question and takes the first good answer. Each gets a head start on the next, so of a
 * healthy set only one is asked, and a frozen one costs little.
 */
export function firstAnswer<Server, Answer>(
  servers: readonly Server[],
  question: (server: Server) => Promise<Answer>,
  failureMessage: string,
): Promise<Answer> {
  return new Promise((resolve, reject) => {
    const errors: Error[] = [];
    let next = 0;
    let timer: NodeJS.Timeout | undefined;

    const answered = (answer: Answer): void => {
      next = servers.length;
      clearTimeout(timer);
      resolve(answer);
    };
    const failed = (error: Error): void => {
      if (errors.push(error) < servers.length) {
        askNext();
        return;
      }
      // A wrong password says more than a server that is down.
      const cause = errors.find((each) => !isPassing(each)) ?? error;
      const options = { cause, transient: isPassing(cause) };
      reject(
        error instanceof ClosedError
          ? error
          : new ConnectionError(`${failureMessage} ${cause.message}`, options),
      );
    };
    const askNext = (): void => {
      clearTimeout(timer);
      if (next === servers.length) return;
      timer = setTimeout(askNext, HEAD_START).unref();
      question(servers[next++] as Server).then(answered, failed);
    };
    askNext();
  });
}
