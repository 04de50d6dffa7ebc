import { UsageError } from '../../index';
import { type Command, ownWrite, rawCommand, runScript } from '../../internals';
import type { ScriptDefinition } from '../options';

/** Commands that act on the state of a connection, which the instance keeps on their behalf. */
const STATEFUL = new Set(
  (
    'multi exec discard watch unwatch select auth reset quit wait waitaof client hello ' +
    'subscribe psubscribe ssubscribe unsubscribe punsubscribe sunsubscribe'
  ).split(' '),
);

/** The native client refuses these, for the sake of callers that share its connection. An instance owns its own. */
const OWNER_ONLY = new Set([...STATEFUL, 'asking', 'readonly', 'readwrite'].filter((id) => id !== 'client'));

/** What one method of the ioredis surface sends. */
export class Method {
  /** As the caller spelt it, which is what transformers are registered under. */
  readonly name: string;
  /** In lower case. */
  readonly id: string;
  /** True for the twin whose name ends in `Buffer`. */
  readonly isBinary: boolean;
  readonly isStateful: boolean;
  readonly script: ScriptDefinition | undefined;
  #command: Command | undefined;

  constructor(name: string, isBinary: boolean, script?: ScriptDefinition) {
    this.name = name;
    this.id = name.toLowerCase();
    this.isBinary = isBinary;
    this.isStateful = STATEFUL.has(this.id);
    this.script = script;
  }

  /** Looked up on first use, as a program calls few of the hundreds of methods. */
  get command(): Command {
    this.#command ??= this.#lookUp();
    return this.#command;
  }

  #lookUp(): Command {
    if (this.script !== undefined) return runScript;
    if (/\s/.test(this.id))
      throw new UsageError("Give the command's name, then each argument by itself: call('SET', key, value).");
    return OWNER_ONLY.has(this.id)
      ? ownWrite(this.id.toUpperCase(), { hasSecrets: /^(auth|hello)$/.test(this.id) })
      : rawCommand(this.id);
  }
}

const MAX_CACHED = 2000;
const cached = { text: new Map<string, Method>(), binary: new Map<string, Method>() };

/** The method behind `call(name, ...)`. */
export function methodNamed(name: string, isBinary: boolean): Method {
  const cache = isBinary ? cached.binary : cached.text;
  let method = cache.get(name);
  if (method === undefined) {
    method = new Method(name, isBinary);
    if (cache.size < MAX_CACHED) cache.set(name, method);
  }
  return method;
}
