/** Reports an error that has no caller to go to, and no handler. */
export function warn(error: unknown): void {
  process.emitWarning(error instanceof Error ? error : String(error));
}
