/* Judges rewording, absorb and the suggested split on the history of `--repo`. */
import { deepStrictEqual, strictEqual } from 'node:assert';
import { spawnSync } from 'node:child_process';
import { setTimeout as pause } from 'node:timers/promises';
import { checkBreaks } from '../../core/breaks/check';
import { approvePlan } from '../../core/plans/approve';
import { previewOperation } from '../../core/plans/queue';
import { english } from '../../core/schemas/message';
import { openRepository } from '../../core/settings/trust';
import { suggestPlacements } from '../../core/suggestions/absorb';
import { proposeForPerson } from '../../core/suggestions/propose';
import { suggestSplit } from '../../core/suggestions/split';
import type { TestRepository } from '../../testing/sandbox';
import { type Benchmark, timeInTurns } from './benchmark';
import { cloneOf } from './graph/project';

const commitsBack = 50;
const stackDepth = 10;

/** Returns the newest commits that each have this many ancestors in a row with no merge. */
function tipsOfLines(project: TestRepository, length: number): string[] {
  const rows = project.git('rev-list', '--parents', '--max-count=5000', 'HEAD').split('\n');
  const parents = new Map(rows.map((row) => row.split(' ')).map(([id = '', ...own]) => [id, own]));
  const isLine = (id: string, left: number): boolean => {
    const [parent, another] = parents.get(id) ?? [];
    return left === 0 || (parent !== undefined && !another && isLine(parent, left - 1));
  };
  return [...parents.keys()].filter((id) => isLine(id, length));
}

/** From the request to the end of the run, with the rehearsals and the journal's entry. */
export const rewordingFarBack: Benchmark = async function* (sandbox, { repo }) {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const [line] = tipsOfLines(project, commitsBack + 1);
  const tip = line ?? project.git('rev-parse', 'HEAD');
  project.git('switch', '--quiet', '--force-create', 'bench', tip);
  project.git('remote', 'remove', 'origin');
  const commit = project.git(
    'rev-list',
    '--first-parent',
    '--no-merges',
    `--skip=${commitsBack}`,
    '-1',
    'HEAD',
  );
  const repository = await openRepository(project.root);
  const env = {
    ...project.env,
    GIT_SEQUENCE_EDITOR: `sed -i '/^pick ${commit.slice(0, 7)}/s/^pick/reword/'`,
    GIT_EDITOR: 'echo Reworded >',
  };
  const outcomes = new Set<string>();
  const reset = async () => {
    outcomes.add(project.git('log', '--topo-order', '--format=%T %an %ad %B', `${commit}~..`));
    project.git('reset', '--quiet', '--hard', tip);
    // Git reads in full any file that is as new as the index, which would slow the next round down.
    await pause(1100);
    project.git('status');
  };
  await pause(1100);
  project.git('status');
  const times = await timeInTurns(
    5,
    {
      async run() {
        const plan = await proposeForPerson(repository, { kind: 'amend', commit, message: 'Reworded' });
        strictEqual((await approvePlan(repository, plan.id)).state, 'done');
      },
      reset,
    },
    {
      run() {
        const args = ['rebase', '--interactive', ...(line ? [] : ['--rebase-merges']), `${commit}~`];
        strictEqual(spawnSync('git', args, { cwd: project.root, env }).status, 0);
      },
      reset,
    },
  );
  strictEqual(outcomes.size, 1);
  const files = project.git('ls-files').split('\n').length;
  yield {
    name: `Rewording a commit ${commitsBack} back, ${files} files`,
    ...times,
    baseline: 'git rebase -i',
    limit: 0.5,
  };
};

/** Reads the fixup commits that git-absorb has made, as the changed lines that went to each commit's subject. */
function placedByPeer(project: TestRepository, head: string): string[] {
  const ids = project.git('rev-list', `${head}..`).split('\n').filter(Boolean);
  return ids.flatMap((id) => {
    const [subject = '', ...patch] = project.git('show', '--format=%s', '--unified=0', id).split('\n');
    return patch.flatMap((text) =>
      /^[+-](?![+-]{2} )/.test(text) ? `${subject.replace('fixup! ', '')}\0${text.trimEnd()}` : [],
    );
  });
}

/** Stages each commit's changes on its parent, and has both tools place them among the ten commits before. */
export const absorbAgainstPeer: Benchmark = async function* (sandbox, { repo, count = '40' }) {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const repository = await openRepository(project.root);
  const totals = { peer: 0, elsewhere: 0, ours: 0, byGraph: 0, plans: 0, conflicts: 0 };
  for (const id of tipsOfLines(project, stackDepth + 2).slice(0, Number(count))) {
    project.git('switch', '--quiet', '--force', '--force-create', 'bench', id);
    project.git('reset', '--quiet', '--soft', 'HEAD~');
    const [head = '', base = ''] = project.git('rev-parse', 'HEAD', `HEAD~${stackDepth}`).split('\n');
    const { hunks, commits, notChecked } = await suggestPlacements(repository, { base }, { shared: false });
    deepStrictEqual(notChecked.map(english), []);
    const placed = hunks.filter(({ commit }) => commit);
    const ours = placed.flatMap(({ commit, removed, added, reason }) => {
      const lines = [...removed.map((text) => `-${text}`), ...added.map((text) => `+${text}`)];
      totals.byGraph += reason === 'lines' ? 0 : lines.length;
      return lines.map((text) => `${commits.find((one) => one.id === commit)?.subject}\0${text.trimEnd()}`);
    });
    totals.ours += ours.length;
    if (placed.length > 0) {
      const { preview } = await previewOperation(repository, { kind: 'absorb', base, placements: placed });
      totals.plans++;
      totals.conflicts += preview.conflicts.length;
    }
    project.git('absorb', '--force', '--base', base);
    const missing = placedByPeer(project, head).filter((line) => {
      const at = ours.indexOf(line);
      totals.peer++;
      return at === -1 || !ours.splice(at, 1);
    });
    totals.elsewhere += missing.length;
    if (missing.length > 0) console.log(id, missing.slice(0, 4));
  }
  const unit = 'lines';
  yield {
    name: 'Absorb placed',
    value: totals.ours,
    unit,
    baseline: 'git-absorb',
    baselineValue: totals.peer,
  };
  yield { name: 'Of those, by the code graph', value: totals.byGraph, unit };
  yield { name: 'Placed by git-absorb, and not in the same commit by absorb', value: totals.elsewhere, unit };
  yield { name: `Conflicts in ${totals.plans} absorbs`, value: totals.conflicts, unit: 'plans' };
};

/** Suggests a split of each recent commit that changes several files, and checks the code of every part. */
export const suggestedSplits: Benchmark = async function* (sandbox, { repo, count = '30', check }) {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const repository = await openRepository(project.root);
  const totals = { commits: 0, split: 0, parts: 0, broken: 0, failed: 0 };
  const passes = (id: string) => {
    project.git('switch', '--quiet', '--force', '--detach', id);
    return spawnSync(check ?? '', { cwd: project.root, env: project.env, shell: true }).status === 0;
  };
  for (const commit of tipsOfLines(project, 1)) {
    if (project.git('show', '--format=', '--name-only', commit).split('\n').length < 3) continue;
    if (totals.commits === Number(count)) break;
    totals.commits++;
    project.git('switch', '--quiet', '--force', '--detach', commit);
    const { commits } = await suggestSplit(repository, commit, { shared: false });
    if (commits.length < 2) continue;
    const { mergeSteps } = await previewOperation(repository, { kind: 'split', commit, commits });
    const { verdicts, breaks } = await checkBreaks(repository, mergeSteps, { shared: false });
    totals.split++;
    totals.parts += commits.length;
    totals.broken += verdicts.filter(({ works }) => works === 'no').length;
    for (const { path, line, message } of breaks ?? [])
      console.log(commit, `${path}:${line}`, english(message));
    if (!check || !passes(commit) || !passes(`${commit}~`)) continue;
    for (const { result } of mergeSteps.filter(({ result }) => !passes(result))) {
      totals.failed++;
      console.log(commit, `fails the check at ${result}`);
    }
  }
  yield { name: `Commits split, of ${totals.commits}`, value: totals.split, unit: 'commits' };
  yield {
    name: `Parts that the graph finds broken, of ${totals.parts}`,
    value: totals.broken,
    unit: 'parts',
    max: 0,
  };
  if (check) yield { name: 'Parts that fail the check', value: totals.failed, unit: 'parts' };
};
