import type { Call } from '../commands/command';
import { strings } from '../commands/families/strings';
import { keyId } from '../commands/key-positions';
import { decodingOf } from '../connection/request';
import type { Argument } from '../resp/types';

/** The same for reads that get the same reply. */
export function idOf(call: Call): string {
  const { command, args } = call;
  const decoding = decodingOf(call);
  // The commonest read is found by its key alone, which spares building and hashing a string.
  if (command === strings.get && decoding === 'text' && args.length === 1) {
    const key = keyId(args[0] as Argument);
    if (key.charCodeAt(0) > 0) return key;
  }
  let id = `\0${decoding}\0${command.word}`;
  for (const arg of args) {
    const text = keyId(arg);
    id += ` ${text.length}:${text}`;
  }
  return id;
}

/** The id of the GET whose entry an MGET uses for one of its keys. */
export function getIdOf(key: Argument, { settings }: Call): string {
  return idOf({ command: strings.get, args: [key], settings });
}
