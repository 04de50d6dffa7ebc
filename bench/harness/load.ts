import type { Run, Workload } from '../workloads/workload';

export interface Round {
  /** Units a second. */
  rate: number;
  /** Microseconds of this process's CPU time per unit, all threads together. */
  cpu: number;
  /** Milliseconds; measured only where the workload bounds it. */
  p99: number;
  seconds: number;
}

export function percentile(values: readonly number[], fraction: number): number {
  return Float64Array.from(values).sort()[Math.floor(values.length * fraction)] ?? 0;
}

export const median = (values: readonly number[]): number => percentile(values, 0.5);

/** A closed loop: each caller makes its next call as soon as its last one is answered and checked. */
export function loadRunner(
  workload: Pick<Workload, 'callers' | 'p99' | 'unitsPerCall'>,
  run: Run,
): (ms: number) => Promise<Round> {
  let calls = 0;
  return async (ms) => {
    const latencies: number[] = [];
    const timed = workload.p99 !== undefined;
    const callsBefore = calls;
    let isRunning = true;
    const caller = async (_: unknown, id: number): Promise<void> => {
      while (isRunning) {
        const index = calls++;
        // An in-process mock answers without ever letting the timer fire.
        if (index % 4096 === 0 && performance.now() - start > ms) isRunning = false;
        const began = timed ? performance.now() : 0;
        const reply = await run.call(index, id);
        if (timed) latencies.push(performance.now() - began);
        run.check?.(reply, index);
      }
    };

    setTimeout(() => {
      isRunning = false;
    }, ms);
    const [start, cpuBefore] = [performance.now(), process.cpuUsage()];
    await Promise.all(Array.from({ length: workload.callers }, caller));
    const [seconds, cpu] = [(performance.now() - start) / 1000, process.cpuUsage(cpuBefore)];

    await run.audit?.(calls);
    const units = (calls - callsBefore) * (workload.unitsPerCall ?? 1);
    return {
      rate: units / seconds,
      cpu: (cpu.user + cpu.system) / units,
      p99: percentile(latencies, 0.99),
      seconds,
    };
  };
}
