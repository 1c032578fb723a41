import { rmSync } from 'node:fs';
import { DatabaseSync } from 'node:sqlite';
import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import { type Figure, median, type Options } from '../benchmark';
import { measure } from '../processes';
import { ours, serve } from './contenders';
import { truthOf } from './judges/table';
import { cloneOf } from './project';
import { type Declaration, type GroundTruth, type Score, type SourceLine, sampleOf, score } from './truth';

/** Where each peer keeps its graph, and how to list the files that call a function of a name, a path and a line. */
const peers = {
  optave: {
    database: '.codegraph/graph.db',
    callers: `SELECT DISTINCT a.file AS path, 0 AS line FROM edges e JOIN nodes a ON a.id = e.source_id
      JOIN nodes b ON b.id = e.target_id WHERE e.kind = 'calls' AND (b.name = $name OR b.name LIKE '%.' || $name)
      AND b.file = $path AND $line BETWEEN b.line AND coalesce(b.end_line, b.line)`,
  },
  codegraph: {
    database: '.codegraph/codegraph.db',
    callers: `SELECT DISTINCT a.file_path AS path, 0 AS line FROM edges e JOIN nodes a ON a.id = e.source
      JOIN nodes b ON b.id = e.target WHERE e.kind IN ('calls', 'instantiates') AND b.name = $name
      AND b.file_path = $path AND $line BETWEEN b.start_line AND b.end_line`,
  },
};

type Run = Awaited<ReturnType<typeof measure>>;

const medianOf = (runs: readonly Run[], figure: keyof Run) => median(runs.map((run) => run[figure]));

function accuracyOf(name: string, { precision, recall }: Score): Figure[] {
  return [
    { name: `${name}, precision`, value: precision * 100, unit: '%' },
    { name: `${name}, recall`, value: recall * 100, unit: '%' },
  ];
}

async function scorePeer(project: TestRepository, name: keyof typeof peers, truth: GroundTruth) {
  const database = new DatabaseSync(project.path(peers[name].database), { readOnly: true });
  const select = database.prepare(peers[name].callers);
  const callersOf = async ({ name, path, line }: Declaration) =>
    select.all({ name, path, line }).map((row): SourceLine => ({ path: String(row.path), line: 0 }));
  return score(truth, callersOf).finally(() => database.close());
}

/**
 * Indexes a repository from nothing, in turns with each peer whose option gives the command that indexes the current
 * folder. With a judge's option, it also scores the callers that each finds.
 */
export async function* indexingBesidePeers(sandbox: Sandbox, options: Options): AsyncGenerator<Figure> {
  const project = cloneOf(sandbox, options.repo);
  const copy = cloneOf(sandbox, options.repo, 'peer');
  const whole = await truthOf(project, options);
  const truth = whole && { ...whole, functions: sampleOf(whole.functions) };
  const rev = project.git('rev-list', '--no-merges', '-1', 'HEAD');
  const fromNothing = (...args: string[]) => {
    for (const folder of [project.path('.git/gitmanager'), sandbox.env.GITMANAGER_HOME ?? ''])
      rmSync(folder, { recursive: true, force: true });
    return measure(project, [ours.script, ...args]);
  };
  const names = (['optave', 'codegraph'] as const).filter((name) => options[name]);
  const runs = { review: [] as Run[], index: [] as Run[], optave: [] as Run[], codegraph: [] as Run[] };
  const scores: Figure[] = [];
  for (let round = 0; round < Number(options.count ?? 3); round++) {
    runs.review.push(await fromNothing('tool', 'review_changes', JSON.stringify({ rev })));
    runs.index.push(await fromNothing('index'));
    for (const name of names) {
      rmSync(copy.path('.codegraph'), { recursive: true, force: true });
      runs[name].push(await measure(copy, ['-c', options[name] ?? ''], 'bash'));
      if (truth && round === 0) scores.push(...accuracyOf(name, await scorePeer(copy, name, truth)));
    }
  }
  for (const baseline of names.length > 0 ? names : [undefined]) {
    const row = (name: string, own: readonly Run[], figure: keyof Run, limit?: number): Figure => ({
      ...{ name, value: medianOf(own, figure), unit: figure === 'peak' ? 'MiB' : 'ms' },
      ...(baseline && { baseline, baselineValue: medianOf(runs[baseline], figure) }),
      ...(baseline === 'optave' && limit && { limit }),
    });
    yield row('Cold index', runs.index, 'ms', 1);
    yield row('Cold index, processor time', runs.index, 'cpuMs');
    yield row('Cold index, peak memory', runs.index, 'peak', 1);
    yield row("From no index to the first review, beside the peer's index", runs.review, 'ms', 0.5);
  }
  if (!truth) return;
  const server = await serve(ours, project);
  const callers = await ours.callers(server.call, truth.functions);
  yield* accuracyOf('GitManager', await score(truth, callers).finally(server.close));
  yield* scores;
}
