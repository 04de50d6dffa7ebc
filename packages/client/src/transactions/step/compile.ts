import { MAX_ARGUMENTS, MAX_COMMANDS, MAX_TOTAL_ARGUMENTS } from '../../atomic-limits';
import type { Call } from '../../commands/command';
import { keyId, keyPositions, keysOf } from '../../commands/key-positions';
import type { DataType, Save, Unfailing } from '../../commands/undo';
import { UsageError } from '../../errors';
import type { Argument } from '../../resp/types';
import type { Instructions } from './expectation';
import { encode, OP } from './instructions';
import { COMMIT_SCRIPT, SHORT_COMMIT_SCRIPT } from './script.lua';

/** The commands of a transaction, and the checks on their replies by position. */
export interface Batched {
  readonly calls: Call[];
  readonly checks?: readonly (Instructions | undefined)[] | undefined;
}

/** A transaction as the commit script takes it. */
export interface Step extends Instructions {
  /** The Lua source that runs it. */
  readonly script: string;
  readonly calls: readonly Call[];
  readonly keys: readonly Argument[];
  /** By position: for a command that runs last, the rule by which it cannot fail; otherwise undefined. */
  readonly deferred: readonly (Unfailing | undefined)[];
}

const NO_KEYS: Argument[] = [];

/** True for a command that can run at any position of a transaction that may be rolled back. */
export const canUndo = ({ access, undo, findKeys }: Call['command']): boolean =>
  findKeys !== undefined && (access === 'read' || undo?.save !== undefined);

function checkSize(calls: readonly Call[]): void {
  let total = 0;
  for (const { command, args } of calls) {
    total += args.length;
    if (args.length <= MAX_ARGUMENTS) continue;
    throw new UsageError(
      `${command.name} has ${args.length} arguments, and a command in atomic() or with once takes up to ` +
        `${MAX_ARGUMENTS}. Split it into several commands of the same transaction.`,
    );
  }
  if (calls.length <= MAX_COMMANDS && total <= MAX_TOTAL_ARGUMENTS) return;
  throw new UsageError(
    `A transaction in atomic() or with once takes up to ${MAX_COMMANDS} commands with ${MAX_TOTAL_ARGUMENTS} ` +
      `arguments in all, and this one has ${calls.length} with ${total}.`,
  );
}

/** Positions must fit in a byte, and a run's values in an instruction's operand. */
const MAX_REPEAT_WIDTH = 32;
const MAX_REPEATS = 500;

/**
 * Marks each command that is like the one before it: the same name, key and number of arguments, and sure to
 * succeed if that one does. Passing arguments is most of what a script costs the server, and these share many.
 */
function findRepeats({ calls, checks }: Batched): boolean[] {
  let model: Call | undefined;
  let count = 0;
  return calls.map((call, at) => {
    const { command, args } = call;
    const rule = checks?.[at] === undefined ? command.undo?.unfailing : undefined;
    if (rule?.needs === undefined || rule.mayDelete || rule.replacesWith || !rule.accepts(args)) {
      model = undefined;
      return false;
    }
    const isLike =
      command === model?.command && args.length === model.args.length && args[0] === model.args[0];
    if (isLike && ++count <= MAX_REPEATS) return true;
    const isNarrow = args.length > 1 && args.length <= MAX_REPEAT_WIDTH;
    model = isNarrow && `${keyPositions(command, args)}` === '0' ? call : undefined;
    count = 0;
    return false;
  });
}

/**
 * Finds the commands that can run after all that may fail, and so need no undo. Such a command cannot fail once
 * its keys' types are known, and nothing that stays in place after it names one of its keys.
 */
function findDeferred(
  { calls, checks }: Batched,
  keys: readonly Argument[][],
  repeats: readonly boolean[],
): (Unfailing | undefined)[] {
  const deferred = new Array<Unfailing | undefined>(calls.length);
  /** What the later commands need of each key: a type, or that earlier commands stay in place too. */
  const needs = new Map<string, DataType | 'in place' | undefined>();
  for (let at = calls.length - 1; at >= 0; at--) {
    if (repeats[at]) continue;
    const { command, args } = calls[at] as Call;
    const ids = (keys[at] as Argument[]).map(keyId);
    const isChecked = checks?.[at] !== undefined;
    const unfailing = command.undo?.unfailing;
    const rule = isChecked && unfailing?.counts === undefined ? undefined : unfailing;
    const leaves = rule?.replacesWith ?? rule?.needs;
    const fits = (id: string): boolean => {
      const need = needs.get(id);
      if (need === undefined) return true;
      if (need === 'in place' || rule?.mayDelete) return false;
      return leaves === undefined || leaves === 'none' || leaves === need;
    };
    if (rule?.accepts(args) && ids.every(fits)) deferred[at] = rule;
    // A reply that is counted ahead has to show the effects of the commands before it.
    if (deferred[at] === undefined || isChecked) for (const id of ids) needs.set(id, 'in place');
    else if (leaves !== undefined) for (const id of ids) needs.set(id, rule?.needs);
  }
  return deferred;
}

class StepBuilder implements Step {
  script = SHORT_COMMIT_SCRIPT;
  codes = '';
  readonly args: Argument[] = [];
  readonly keys: Argument[] = [];
  /** What is sure of each key so far, as the deferred commands will find it. */
  readonly #known = new Map<string, 'nothing' | 'type' | 'type and ids'>();
  #hasDeferred = false;
  /** The keys whose latest entry in the undo log is a whole copy. */
  #copied: Set<string> | undefined;

  constructor(
    readonly calls: readonly Call[],
    readonly deferred: (Unfailing | undefined)[],
  ) {}

  add(at: number, keys: readonly Argument[], checks: Instructions | undefined): void {
    const call = this.calls[at] as Call;
    for (const key of keys) {
      if (this.#known.has(keyId(key))) continue;
      this.#known.set(keyId(key), 'nothing');
      this.keys.push(key);
    }
    const { command, args } = call;
    // A full server or a replica refuses the first write, which is safe only as the first deferred command.
    if (command.access === 'read' && !this.#hasDeferred) this.deferred[at] = undefined;
    const rule = this.deferred[at];
    if (rule !== undefined && command.publishes) {
      this.#emit(OP.publish, args, command.word);
      return;
    }
    if (rule === undefined && !canUndo(command)) {
      throw new UsageError(
        `${command.name} at index ${at} cannot be undone, so once cannot keep its promise that all commands ` +
          'succeed or none is applied. Nothing was sent. Send it by itself, or leave out once.',
      );
    }
    const largeIntegers = command.undo?.largeIntegers;
    const saves = rule === undefined ? command.undo?.save?.(args) : undefined;
    // A command that fails changes nothing, so the last thing that can fail needs no undo.
    const isFinal = at === this.calls.length - 1 && !this.#hasDeferred && !checks && largeIntegers !== 'list';
    if (rule !== undefined && !isFinal) {
      this.#defer(call, keys, rule);
      if (checks !== undefined) this.#emit(OP.countAhead, [rule.counts]);
      this.#check(checks);
      return;
    }
    for (const save of isFinal || !saves?.length ? [] : this.#withoutSecondCopies(saves, keys)) {
      // It takes its key from the command that follows.
      if (save[0] === 'string') this.#emit(OP.saveString, NO_KEYS);
      else if (save[0] === 'increment') this.#emit(OP.saveIncrement, [save[1]]);
      else this.#emit(OP.save, save);
    }
    this.#emit(largeIntegers === 'counter' ? OP.runCounter : OP.run, args, command.word);
    if (largeIntegers === 'list') this.#emit(OP.requireSafeIntegers, NO_KEYS);
    this.#check(checks);
  }

  /** Adds commands that are like the deferred one before them, with only the arguments in which they differ. */
  addRepeats(from: number, end: number): void {
    const { calls, args } = this;
    const model = (calls[from - 1] as Call).args;
    const places: number[] = [];
    for (let place = 1; place < model.length; place++) {
      let at = from;
      while (at < end && (calls[at] as Call).args[place] === model[place]) at++;
      // The script counts the commands by their values, so each needs at least one.
      if (at < end || (places.length === 0 && place === model.length - 1)) places.push(place);
    }
    this.codes += encode(OP.repeat, 1 + places.length * (end - from));
    // In the script, a command starts at 1 and with its name.
    args.push(String.fromCharCode(...places.map((place) => place + 2)));
    for (let at = from; at < end; at++) {
      const own = (calls[at] as Call).args;
      for (const place of places) args.push(own[place] as Argument);
    }
  }

  /** One copy of a key undoes a run of commands that would each copy it. */
  #withoutSecondCopies(saves: readonly Save[], keys: readonly Argument[]): readonly Save[] {
    if (saves.some(([what]) => what !== 'key')) {
      // Such a save is undone first, and needs to find the keys as its command left them.
      if (this.#copied !== undefined) for (const key of keys) this.#copied.delete(keyId(key));
      return saves;
    }
    this.#copied ??= new Set();
    const copied = this.#copied;
    return saves.filter(([, key = '']) => !copied.has(keyId(key)) && copied.add(keyId(key)));
  }

  #check(checks: Instructions | undefined): void {
    if (checks === undefined) return;
    this.codes += checks.codes;
    for (const arg of checks.args) this.args.push(arg);
  }

  #defer({ command, args }: Call, keys: readonly Argument[], rule: Unfailing): void {
    for (const key of keys) {
      const id = keyId(key);
      const known = this.#known.get(id);
      if (rule.needs !== undefined && known === 'nothing') this.#emit(OP.requireType, [key, rule.needs]);
      // The first deferred command may still fail safely.
      if (rule.generatesId && known !== 'type and ids' && this.#hasDeferred)
        this.#emit(OP.requireFreeIds, [key]);
      if (rule.generatesId || rule.replacesWith !== undefined) this.#known.set(id, 'type and ids');
      else if (rule.needs !== undefined && known === 'nothing') this.#known.set(id, 'type');
    }
    this.#emit(OP.defer, args, command.word);
    this.#hasDeferred = true;
  }

  #emit(op: number, args: readonly (Argument | undefined)[], word?: string): void {
    this.codes += encode(op, word === undefined ? args.length : args.length + 1);
    if (op === OP.save) this.script = COMMIT_SCRIPT;
    if (word !== undefined) this.args.push(word);
    // An argument is missing only where the server is about to refuse the command.
    for (const arg of args) this.args.push(arg ?? '');
  }
}

/** Throws a UsageError for a transaction that the commit script cannot run all or nothing. */
export function compile(batch: Batched): Step {
  const { calls, checks } = batch;
  checkSize(calls);
  const repeats = findRepeats(batch);
  const keys = calls.map((call, at) => (repeats[at] ? NO_KEYS : (keysOf(call) ?? NO_KEYS)));
  const mayDefer = calls.some(({ command }) => command.undo?.unfailing !== undefined);
  const builder = new StepBuilder(calls, mayDefer ? findDeferred(batch, keys, repeats) : []);
  for (let at = 0; at < calls.length; ) {
    const model = at++;
    builder.add(model, keys[model] as Argument[], checks?.[model]);
    while (repeats[at]) at++;
    const rule = builder.deferred[model];
    if (rule === undefined)
      for (let next = model + 1; next < at; next++) builder.add(next, NO_KEYS, undefined);
    else if (at > model + 1) {
      builder.deferred.fill(rule, model + 1, at);
      builder.addRepeats(model + 1, at);
    }
  }
  return builder;
}
