import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import { type Figure, median, type Options, percentile } from '../benchmark';
import { measure } from '../processes';
import { timeCommand } from '../speed/time-command';
import { ours, serve } from './contenders';
import { cloneOf, guessFunctions } from './project';

const commits = { reviewed: 40, far: 5000 };

/** Starts a server whose calls are timed. A call that fails ends the benchmark. */
async function serveTimed(project: TestRepository) {
  const server = await serve(ours, project);
  async function time(tool: string, input: Record<string, unknown> = {}): Promise<number> {
    const start = performance.now();
    const { error } = await server.call(tool, input);
    if (error) throw new Error(`${tool} failed: ${JSON.stringify(error)}`);
    return performance.now() - start;
  }
  return { ...server, time };
}

/** Times the graph's answers after `gitmanager index`, each beside a `git status` that is run just after it. */
export async function* answersOfGraph(sandbox: Sandbox, { repo }: Options): AsyncGenerator<Figure> {
  const project = cloneOf(sandbox, repo);
  const status = () => median([1, 2, 3].map(() => timeCommand(project, 'git', 'status')));
  const row = (name: string, value: number, limit?: number): Figure => ({
    ...{ name, value, baseline: 'git status', baselineValue: status() },
    ...(limit && { limit }),
  });
  const command = (...args: string[]) => measure(project, [ours.script, ...args]);
  const [{ name: symbol = '', path = '', line = 1 } = {}] = guessFunctions(project).filter(
    (one) => !/test|spec|vendor/i.test(one.path),
  );
  const changed = project.read(path);

  const index = await command('index');
  yield { name: 'gitmanager index', value: index.ms };
  yield { name: 'gitmanager index, peak memory', value: index.peak, unit: 'MiB' };

  for (const [tool, input, limit] of [
    ['get_project_overview', {}, 7],
    ['find_symbol', { query: symbol }, 5],
    ['get_impact', { symbol, path, line }, 5],
  ] as const) {
    const server = await serveTimed(project);
    yield row(
      `The first ${tool} of a new server`,
      await server.time(tool, input).finally(server.close),
      limit,
    );
  }

  const surveyor = await serveTimed(project);
  try {
    yield row('get_hotspots, the first time', await surveyor.time('get_hotspots'));
    yield row('get_hotspots, again', await surveyor.time('get_hotspots'), 15);
    project.write({ [path]: `${changed}\n` });
    yield row('get_project_overview, after an edit', await surveyor.time('get_project_overview'));
    yield row('get_hotspots, after an edit', await surveyor.time('get_hotspots'));
    yield { name: "The server's memory after those", value: surveyor.memory(), unit: 'MiB', max: 400 };
  } finally {
    project.write({ [path]: changed });
    await surveyor.close();
  }

  const reviewer = await serveTimed(project);
  try {
    const times: number[] = [];
    for (const rev of project.git('rev-list', '--no-merges', `-${commits.reviewed}`, 'HEAD').split('\n'))
      times.push(await reviewer.time('review_changes', { rev }));
    yield row(`review_changes over ${times.length} commits, median`, median(times), 3);
    yield row('The same, 95th percentile', percentile(times, 95), 10);
    yield { name: "The server's memory after those", value: reviewer.memory(), unit: 'MiB' };
    const far = project.git('rev-list', '--no-merges', `--skip=${commits.far}`, '-1', 'HEAD');
    if (far)
      yield row(`A commit ${commits.far} back`, await reviewer.time('review_changes', { rev: far }), 60);
  } finally {
    await reviewer.close();
  }

  yield row('explain --no-model', (await command('explain', '--no-model')).ms, 15);
  const question = ['ask', '--no-model', `Where is ${symbol} used?`];
  yield row('ask --no-model, the first time', (await command(...question)).ms);
  yield row('ask --no-model, again', (await command(...question)).ms, 15);
}
