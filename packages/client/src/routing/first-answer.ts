import { Deadline } from '../deadline';
import { ClosedError, ConnectionError, ReplyError } from '../errors';

/** How long one server gets before the next is asked as well. */
const HEAD_START = 100;

/** A refused login or permission, which another server or another try would refuse too. */
function isLasting(error: Error): boolean {
  return error instanceof ReplyError
    ? error.code === 'NOPERM'
    : error instanceof ConnectionError && !error.transient;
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
    let headStart: Deadline | undefined;

    const answered = (answer: Answer): void => {
      next = servers.length;
      headStart?.clear();
      resolve(answer);
    };
    const failed = (error: Error): void => {
      if (errors.push(error) < servers.length) {
        askNext();
        return;
      }
      // A wrong password says more than a server that is down.
      const cause = errors.find(isLasting) ?? error;
      const options = { cause, transient: !isLasting(cause) };
      reject(
        error instanceof ClosedError
          ? error
          : new ConnectionError(`${failureMessage} ${cause.message}`, options),
      );
    };
    const askNext = (): void => {
      headStart?.clear();
      if (next === servers.length) return;
      headStart = new Deadline(HEAD_START, askNext);
      question(servers[next++] as Server).then(answered, failed);
    };
    askNext();
  });
}
