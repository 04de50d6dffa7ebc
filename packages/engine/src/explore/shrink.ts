import { systemClock } from '../keyspace/clock';
import { ReplayPolicy } from './policies';
import type { Run, Runner } from './runner';
import { type Move, type Schedule, toToken, turnsOf } from './schedule';

/** Fewer faults are simpler, then fewer switches, then fewer commands. */
function isSimpler(a: Schedule, b: Schedule): boolean {
  const faults = (schedule: Schedule): number => schedule.filter(({ fault }) => fault).length;
  return (faults(a) - faults(b) || turnsOf(a).length - turnsOf(b).length || a.length - b.length) < 0;
}

/** The same moves, with those of each connection together. */
function grouped(schedule: Schedule): Move[] {
  const connections = [...new Set(schedule.map(({ connection }) => connection))];
  return connections.flatMap((each) => schedule.filter(({ connection }) => connection === each));
}

/**
 * Schedules that may be simpler, largest change first. Commands that a schedule leaves out run last, a
 * connection at a time.
 */
function* simplifications(schedule: Schedule): Generator<Schedule> {
  for (const [at, { connection, fault }] of schedule.entries())
    if (fault) yield schedule.with(at, { connection });
  yield [];
  for (const each of new Set(schedule.map(({ connection }) => connection)))
    yield schedule.filter(({ connection }) => connection !== each);

  const turns: Schedule[] = turnsOf(schedule);
  for (let size = turns.length; size >= 3; size = Math.floor(size / 2)) {
    for (let from = 0; from + 3 <= turns.length; from += size) {
      const window = grouped(turns.slice(from, from + size).flat());
      yield [...turns.slice(0, from).flat(), ...window, ...turns.slice(from + size).flat()];
    }
  }
  for (const [at, turn] of turns.entries()) {
    const later = [...turns.keys()].filter(
      (i) => i > at && turns[i]?.[0]?.connection === turn[0]?.connection,
    );
    // Joins the turn with the next one of its connection, and with the last one, at either end.
    for (const other of new Set([...later.slice(0, 1), ...later.slice(-1)])) {
      const joined = [...turn, ...(turns[other] as Schedule)];
      yield turns.with(other, joined).with(at, []).flat();
      yield turns.with(at, joined).with(other, []).flat();
    }
  }
}

const kindOf = ({ error }: Run): unknown => (error as Error | undefined)?.name;

/** The simplest run that fails with the same kind of error, of those found within `ms`. */
export async function shrink(runner: Runner, failed: Run, ms: number): Promise<Run> {
  const deadline = systemClock.now() + ms;
  const tried = new Set<string>();
  let best = failed;
  for (let start: Run | undefined; start !== best; ) {
    start = best;
    for (const schedule of simplifications(start.steps)) {
      const left = deadline - systemClock.now();
      if (left <= 0) return best;
      const token = toToken(schedule);
      if (tried.has(token) || token === best.token) continue;
      tried.add(token);
      const run = await runner.run(new ReplayPolicy(schedule, false), left);
      if (run.outcome !== 'failed' || kindOf(run) !== kindOf(failed) || !isSimpler(run.steps, best.steps))
        continue;
      best = run;
      break;
    }
  }
  return best;
}
