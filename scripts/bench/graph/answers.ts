import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import { type Figure, median, type Options, percentile } from '../benchmark';
import { measure } from '../processes';
import { timeCommand } from '../speed/time-command';
import { ours, serve } from './contenders';
import { cloneOf, guessFunctions } from './project';
import type { Declaration } from './truth';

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

/** Returns a figure beside a `git status` that is run just after it was measured. */
function row(project: TestRepository, name: string, value: number, limit?: number): Figure {
  const baselineValue = median([1, 2, 3].map(() => timeCommand(project, 'git', 'status')));
  return { name, value, baseline: 'git status', baselineValue, ...(limit && { limit }) };
}

function someFunction(project: TestRepository): Declaration {
  const found = guessFunctions(project).find(({ path }) => !/test|spec|vendor/i.test(path));
  if (!found) throw new Error('The repository has no function to ask about.');
  return found;
}

async function* firstAnswers(project: TestRepository): AsyncGenerator<Figure> {
  const { name: symbol, path, line } = someFunction(project);
  for (const [tool, input, limit] of [
    ['get_project_overview', {}, 7],
    ['find_symbol', { query: symbol }, 5],
    ['get_impact', { symbol, path, line }, 5],
  ] as const) {
    const server = await serveTimed(project);
    yield row(
      project,
      `The first ${tool} of a new server`,
      await server.time(tool, input).finally(server.close),
      limit,
    );
  }
}

async function* surveys(project: TestRepository): AsyncGenerator<Figure> {
  const { path } = someFunction(project);
  const [text, { time, memory, close }] = [project.read(path), await serveTimed(project)];
  try {
    yield row(project, 'get_hotspots, the first time', await time('get_hotspots'));
    yield row(project, 'get_hotspots, again', await time('get_hotspots'), 15);
    project.write({ [path]: `${text}\n` });
    yield row(project, 'get_project_overview, after an edit', await time('get_project_overview'));
    yield row(project, 'get_hotspots, after an edit', await time('get_hotspots'));
    yield { name: "The server's memory after those", value: memory(), unit: 'MiB', max: 400 };
  } finally {
    project.write({ [path]: text });
    await close();
  }
}

async function* reviews(project: TestRepository): AsyncGenerator<Figure> {
  const { time, memory, close } = await serveTimed(project);
  try {
    const [times, statuses]: [number[], number[]] = [[], []];
    for (const rev of project.git('rev-list', '--no-merges', `-${commits.reviewed}`, 'HEAD').split('\n')) {
      times.push(await time('review_changes', { rev }));
      statuses.push(timeCommand(project, 'git', 'status'));
    }
    const baseline = { baseline: 'git status', baselineValue: median(statuses) };
    yield {
      name: `review_changes over ${times.length} commits, median`,
      value: median(times),
      ...baseline,
      limit: 3,
    };
    yield { name: 'The same, 95th percentile', value: percentile(times, 95), ...baseline, limit: 10 };
    yield { name: "The server's memory after those", value: memory(), unit: 'MiB' };
  } finally {
    await close();
  }
}

async function* farReview(project: TestRepository): AsyncGenerator<Figure> {
  const rev = project.git('rev-list', '--no-merges', `--skip=${commits.far}`, '-1', 'HEAD');
  if (!rev) return;
  const { time, close } = await serveTimed(project);
  yield row(
    project,
    `A commit ${commits.far} back, the first time`,
    await time('review_changes', { rev }).finally(close),
    60,
  );
}

async function* commands(project: TestRepository): AsyncGenerator<Figure> {
  const time = async (...args: string[]) => (await measure(project, [ours.script, ...args])).ms;
  const question = ['ask', '--no-model', `Where is ${someFunction(project).name} used?`];
  yield row(project, 'explain --no-model, the first time', await time('explain', '--no-model'), 15);
  yield row(project, 'explain --no-model, again', await time('explain', '--no-model'), 15);
  yield row(project, 'ask --no-model, the first time', await time(...question));
  yield row(project, 'ask --no-model, again', await time(...question), 15);
}

/** Times the graph's answers after `gitmanager index`. `--only` names some of the parts. */
export async function* answersOfGraph(sandbox: Sandbox, { repo, only }: Options): AsyncGenerator<Figure> {
  const project = cloneOf(sandbox, repo);
  const index = await measure(project, [ours.script, 'index']);
  yield { name: 'gitmanager index', value: index.ms };
  yield { name: 'gitmanager index, processor time', value: index.cpuMs };
  yield { name: 'gitmanager index, peak memory', value: index.peak, unit: 'MiB' };
  for (const [name, part] of Object.entries({ firstAnswers, surveys, reviews, farReview, commands }))
    if (!only || only.split(',').includes(name)) yield* part(project);
}
