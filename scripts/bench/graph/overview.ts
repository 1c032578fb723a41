import type { Hotspot } from '../../../core/schemas/graph';
import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import { type Figure, median, type Options } from '../benchmark';
import { measure } from '../processes';
import { timeCommand } from '../speed/time-command';
import { ours, serve } from './contenders';
import { cloneOf } from './project';

/** Times the overview and the radar in a new server, after `gitmanager index`. */
export async function* overviewSpeed(sandbox: Sandbox, { repo }: Options): AsyncGenerator<Figure> {
  const project = cloneOf(sandbox, repo);
  const index = await measure(project, [ours.script, 'index']);
  yield { name: 'Index, with the overview', value: index.ms };
  const server = await serve(ours, project);
  async function row(name: string, tool: string, limit?: number): Promise<Figure> {
    const baselineValue = median([1, 2, 3].map(() => timeCommand(project, 'git', 'status')));
    const start = performance.now();
    const { error } = await server.call(tool, {});
    if (error) throw new Error(`${tool} failed: ${JSON.stringify(error)}`);
    return {
      name,
      value: performance.now() - start,
      baseline: 'git status',
      baselineValue,
      ...(limit && { limit }),
    };
  }
  try {
    yield await row('get_project_overview, the first time', 'get_project_overview', 7);
    yield await row('get_hotspots, the first time', 'get_hotspots');
    yield await row('get_hotspots, again', 'get_hotspots', 15);
    project.write({ 'NOTES.md': 'A change.\n' });
    yield await row('get_project_overview, after a change', 'get_project_overview');
    yield { name: "The server's memory", value: server.memory(), unit: 'MiB', max: 400 };
  } finally {
    await server.close();
  }
}

/** Counts the commits up to `tip` that replaced any of a function's lines, as Git's reverse blame tells. */
function laterChanges(project: TestRepository, tip: string, { path, line, lines }: Hotspot): number {
  const length = project.read(path).trimEnd().split('\n').length;
  const range = `-L${line},${Math.min(line + lines - 1, length)}`;
  const blame = project.git(
    'blame',
    '--reverse',
    '--first-parent',
    '-s',
    '-l',
    range,
    `HEAD..${tip}`,
    '--',
    path,
  );
  return new Set(
    blame
      .split('\n')
      .map((row) => row.slice(0, tip.length))
      .filter((id) => id !== tip),
  ).size;
}

/** Takes the radar of a year ago, and asks Git what became of its first functions. */
export async function* radarForesight(sandbox: Sandbox, { repo }: Options): AsyncGenerator<Figure> {
  const project = cloneOf(sandbox, repo);
  const [tip = '', time] = project.git('log', '-1', '--format=%H %ct').split(' ');
  const before = `--before=${Number(time) - 365 * 24 * 60 * 60}`;
  project.git('checkout', '--detach', project.git('rev-list', '-1', '--first-parent', before, tip));
  const server = await serve(ours, project);
  try {
    const { hotspots }: { hotspots: Hotspot[] } = await server.call('get_hotspots', {});
    const changes = hotspots.map((hotspot) => laterChanges(project, tip, hotspot));
    yield {
      name: `Of the first ${hotspots.length}, changed in the next year`,
      value: changes.filter(Boolean).length,
      unit: 'functions',
    };
    yield { name: 'Their changes', value: changes.reduce((sum, count) => sum + count, 0), unit: 'commits' };
  } finally {
    await server.close();
  }
}
