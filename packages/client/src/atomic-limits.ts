/** The most arguments in one command of `atomic()`. It stays below the 8,000 values that Lua can pass on. */
export const MAX_ARGUMENTS = 7000;
export const MAX_COMMANDS = 10_000;
/** The most arguments in one batch: about a second of the server's time. */
export const MAX_TOTAL_ARGUMENTS = 500_000;
