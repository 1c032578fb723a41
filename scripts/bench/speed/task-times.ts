import { readFileSync } from 'node:fs';
import type { DrivenWindow } from './driven-window';

interface TraceEvent {
  name: string;
  pid: number;
  tid: number;
  /** In microseconds, how long it took, and for how much of that its thread ran. */
  dur?: number;
  tdur?: number;
  args?: { name?: string };
}

/**
 * Traces the page while `work` runs, and gives the milliseconds that each of its tasks took. The processor time leaves
 * out the time for which another process had the core.
 */
export async function taskTimes(window: DrivenWindow, path: string, work: () => Promise<unknown>) {
  await window.send({
    kind: 'startTrace',
    categories: ['disabled-by-default-devtools.timeline'],
  });
  await work();
  const page = await window.send({ kind: 'stopTrace', path });
  const { traceEvents }: { traceEvents: TraceEvent[] } = JSON.parse(readFileSync(path, 'utf8'));
  const events = traceEvents.filter(({ pid }) => pid === page);
  const thread = events.find(({ args }) => args?.name === 'CrRendererMain')?.tid;
  const tasks = events.flatMap(({ name, tid, dur = 0, tdur }) =>
    name === 'RunTask' && tid === thread && tdur !== undefined
      ? { clock: dur / 1000, processor: tdur / 1000 }
      : [],
  );
  if (tasks.length === 0) throw new Error('The trace has no task of the page with a processor time.');
  return tasks;
}
