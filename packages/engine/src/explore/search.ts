import { type Change, draw, MAX_FAULTS, PLAIN_PLAN, type Plan } from './policies';
import type { Run } from './runner';
import type { Step } from './schedule';

/** One run in this many starts afresh with random priorities. The others add one change to an earlier run. */
const FRESH_EVERY = 3;

/**
 * The pauses of each fresh run, in rotation: about so many at random places, or one before every write, so that all
 * connections read first, or one before every command, so that they take turns.
 */
const FRESH_PAUSES = [0, 'writes', 1, 0, 'all', 2, 0, 3, 8] as const;

/** Changes that add the same action at commands of the same shape, and so are likely to have the same effect. */
interface Group {
  readonly name: string;
  readonly weight: number;
  readonly isFault: boolean;
  readonly untried: { parent: Plan; change: Change }[];
  tries: number;
}

/** Marks each step that a later step of another connection does not commute with. */
function findRaces(steps: readonly Step[]): boolean[] {
  const [readers, writers] = [new Map<string, Set<number>>(), new Map<string, Set<number>>()];
  const [everyone, keyless] = [new Set<number>(), new Set<number>()];
  const races = steps.toReversed().map(({ connection, keys, writes }) => {
    const hasOther = (set?: Set<number>): boolean =>
      set !== undefined && set.size > Number(set.has(connection));
    const isRace =
      hasOther(keys.length === 0 ? everyone : keyless) ||
      keys.some((key) => hasOther(writers.get(key)) || (writes && hasOther(readers.get(key))));
    const users = writes ? writers : readers;
    for (const key of keys) users.set(key, (users.get(key) ?? new Set<number>()).add(connection));
    if (keys.length === 0) keyless.add(connection);
    everyone.add(connection);
    return isRace;
  });
  return races.reverse();
}

/**
 * Chooses the plan of each run. As in partial-order reduction, it learns from earlier runs where a pause would
 * reverse two conflicting commands. It favours plans with few changes, and changes unlike those it has tried, so a
 * race at the thousandth command is found about as soon as one at the first.
 */
export class Search {
  readonly #seed: number;
  readonly #groups = new Map<string, Group>();
  readonly #learnt = new Set<string>();
  /** The group from which the latest plan came. */
  #source: Group | undefined;
  #plans = 0;
  #draws = 0;
  #typicalLength = 1;

  constructor(seed: number) {
    this.#seed = seed;
  }

  get hasUntriedChanges(): boolean {
    return [...this.#groups.values()].some(({ untried }) => untried.length > 0);
  }

  next(): Plan {
    const number = this.#plans++;
    // Faults get a share of the runs, however many pauses there are to try.
    const fault = number % FRESH_EVERY === 1 ? this.#cheapestGroup(({ isFault }) => isFault) : undefined;
    this.#source = number % FRESH_EVERY === 0 ? undefined : (fault ?? this.#cheapestGroup(() => true));
    if (number === 0) return PLAIN_PLAN;
    if (!this.#source) return this.#freshPlan(number);
    const { untried } = this.#source;
    this.#source.tries++;
    const [{ parent, change }] = untried.splice(Math.floor(this.#random() * untried.length), 1) as [
      Group['untried'][number],
    ];
    return { seed: parent.seed, changes: [...parent.changes, change] };
  }

  /** Takes the run of the latest plan, and notes the changes that could be added to that plan. */
  learn(plan: Plan, { steps, token }: Run): void {
    if (plan.changes.length === 0) this.#typicalLength = Math.max(steps.length, 1);
    if (plan.odds || this.#learnt.has(token)) return;
    this.#learnt.add(token);
    const lastLate = steps.findLastIndex(({ isLate }) => isLate);
    const last = plan.changes.at(-1);
    const races = findRaces(steps);
    const mayFault = plan.changes.filter(({ action }) => action !== 'pause').length < MAX_FAULTS;
    const previousShapes = new Map<number, string>();
    const from = this.#firstOpenStep(steps, last);
    for (const [at, step] of steps.entries()) {
      const { connection, position, shape } = step;
      const place = `${previousShapes.get(connection)}, ${shape}`;
      previousShapes.set(connection, shape);
      if (at < from || step.fault) continue;
      const add = (action: Change['action'], weight: number): void =>
        this.#add(`${action} at ${place}`, weight, plan, { connection, position, action });
      // Commands that commute can still race through the program's own state, or through keys that a script hides.
      if (
        (step.hadRival || at < lastLate) &&
        !(last?.connection === connection && last.position === position)
      )
        add('pause', races[at] ? 1 : 4);
      for (const fault of mayFault ? step.possibleFaults : []) {
        // For a read, `loseReply` has the same effect as `cut`.
        if (fault !== 'loseReply' || step.writes) add(fault, fault === 'cut' ? 2 : 1);
      }
    }
  }

  /** The first step after the plan's last change. Changes are added only from there, so no plan repeats. */
  #firstOpenStep(steps: readonly Step[], last: Change | undefined): number {
    if (!last) return 0;
    const isOwn = ({ connection }: Step): boolean => connection === last.connection;
    // A paused command runs late, so the pause itself is placed just after the connection's previous command.
    const position = last.action === 'pause' ? last.position - 1 : last.position;
    return steps.findIndex((step) => isOwn(step) && step.position === position) + 1;
  }

  #add(kind: string, weight: number, parent: Plan, change: Change): void {
    const name = `${this.#source?.name ?? ''}\n${weight} ${kind}`;
    const group = this.#groups.get(name) ?? {
      name,
      weight: weight * 2 * (this.#source?.weight ?? 1),
      isFault: change.action !== 'pause',
      untried: [],
      tries: 0,
    };
    this.#groups.set(name, group);
    group.untried.push({ parent, change });
  }

  #cheapestGroup(isWanted: (group: Group) => boolean): Group | undefined {
    let [cheapest, lowest]: [Group | undefined, number] = [undefined, Infinity];
    for (const group of this.#groups.values()) {
      const cost =
        group.untried.length > 0 && isWanted(group)
          ? group.weight * (group.tries + 1 + this.#random())
          : Infinity;
      if (cost < lowest) [cheapest, lowest] = [group, cost];
    }
    return cheapest;
  }

  #freshPlan(number: number): Plan {
    const seed = 1 + Math.floor(this.#random() * 2 ** 30);
    const pauses = FRESH_PAUSES[(Math.floor(number / FRESH_EVERY) - 1) % FRESH_PAUSES.length] ?? 0;
    if (pauses === 0) return { seed, changes: [] };
    const write = typeof pauses === 'number' ? pauses / this.#typicalLength : 1;
    const odds = { read: pauses === 'writes' ? 0 : write, write, fault: 1.5 / this.#typicalLength };
    return { seed, changes: [], odds };
  }

  #random(): number {
    return draw(this.#seed, this.#draws++);
  }
}
