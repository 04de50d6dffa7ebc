import { COPIED_LENGTH } from '../resp/slicer';

/** The same text, in memory of its own. A string that was cut from a larger one keeps all of that alive. */
export function ownCopy(text: string): string {
  // UTF-16 carries the lone surrogate with which `keyId` marks bytes.
  return text.length < COPIED_LENGTH ? text : Buffer.from(text, 'utf16le').toString('utf16le');
}
