import { setTimeout as pause } from 'node:timers/promises';
import type { TestRepository } from '../../../testing/sandbox';
import { type Figure, measureInTurns, percentile } from '../benchmark';
import { ours } from '../graph/contenders';
import { cpuOf, findProcesses, sharedMemoryOf } from '../processes';
import { DrivenWindow } from './driven-window';
import { firstChanges, firstHistory } from './launch';
import { listedInChanges, nextDiff, scrollThroughHistory, shown } from './page';
import { timeCommand } from './time-command';

const diffsPerLap = 100;
const msPerDiff = 150;
/** The reader pauses at every twentieth commit, which lets the graph review that commit. */
const longPause = { every: 20, ms: 1500 };
const idle = { afterMs: 15_000, forMs: 10_000 };

async function timeSavedFile(window: DrivenWindow, project: TestRepository): Promise<number> {
  const paths = project.git('ls-files', '-z').split('\0');
  const path = paths[Math.floor(paths.length / 2)] ?? '';
  const [name, text] = [path.slice(path.lastIndexOf('/') + 1), project.read(path)];
  const listed = window.inPage(listedInChanges, name, true);
  const start = Date.now();
  project.write({ [path]: `${text}\n` });
  const end = await listed.finally(() => project.write({ [path]: text }));
  await window.inPage(listedInChanges, name, false);
  await pause(1500);
  return end - start;
}

async function readDiffs(window: DrivenWindow) {
  const diffs = [];
  for (let count = 1; count <= diffsPerLap; count++) {
    diffs.push(await window.inPage(nextDiff));
    await pause(count % longPause.every === 0 ? longPause.ms : msPerDiff);
  }
  return diffs;
}

async function* whileIdle({ pid }: DrivenWindow): AsyncGenerator<Figure> {
  await pause(idle.afterMs);
  const before = cpuOf(pid);
  await pause(idle.forMs);
  yield {
    name: 'Idle, share of a core',
    value: ((cpuOf(pid) - before) / idle.forMs) * 100,
    unit: '%',
    max: 1,
  };
  const gits = findProcesses(pid, /^git\0/).length;
  yield { name: 'Idle, Git processes', value: gits, unit: 'processes', max: 0 };
}

export async function windowOnIndexed(project: TestRepository): Promise<DrivenWindow> {
  timeCommand(project, 'node', ours.script, 'index');
  const window = DrivenWindow.on(project);
  await window.inPage(shown, firstHistory, firstChanges);
  await pause(5000);
  return window;
}

export async function* saving(project: TestRepository): AsyncGenerator<Figure> {
  const times = await (await windowOnIndexed(project)).use((window) =>
    measureInTurns(
      5,
      () => timeSavedFile(window, project),
      () => timeCommand(project, 'git', 'status'),
    ),
  );
  yield { name: 'A saved file showing in Changes', baseline: 'git status', limit: 1.2, slack: 170, ...times };
}

/** Measures one long session: scrolling through all of History, reading 200 diffs, and then leaving it idle. */
export async function* browsing(project: TestRepository): AsyncGenerator<Figure> {
  const baselineValue = await DrivenWindow.empty(project).use(async (empty) => {
    await empty.inPage(shown, 'main');
    await pause(3000);
    return sharedMemoryOf(empty.pid);
  });
  const window = await windowOnIndexed(project);
  const memory = (name: string): Figure => {
    const value = sharedMemoryOf(window.pid);
    return { name, value, unit: 'MiB', baseline: 'an empty window', baselineValue, limit: 2 };
  };
  try {
    await window.inPage(scrollThroughHistory, Number(project.git('rev-list', '--count', 'HEAD')), 100);
    const diffs = await readDiffs(window);
    yield memory('Memory after all of History and 100 diffs');
    diffs.push(...(await readDiffs(window)));
    yield memory('Memory after 200 diffs');
    const [graph] = findProcesses(window.pid, /graph-worker/);
    yield { name: "  Of that, the graph's process", value: sharedMemoryOf(graph), unit: 'MiB' };
    const baselines = diffs.map(({ commit }) => timeCommand(project, 'git', 'show', commit));
    yield {
      name: 'Next commit to painted diff, 95th percentile',
      value: percentile(
        diffs.map(({ ms }) => ms),
        95,
      ),
      baseline: 'git show',
      baselineValue: percentile(baselines, 95),
      limit: 1,
      slack: 50,
    };
    yield {
      name: 'Next commit to painted diff, median',
      value: percentile(
        diffs.map(({ ms }) => ms),
        50,
      ),
    };
    yield* whileIdle(window);
    yield memory('Memory when idle');
  } finally {
    await window.close();
  }
}
