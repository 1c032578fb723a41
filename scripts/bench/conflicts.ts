// Judges the resolutions that are offered as certain, by what people committed in real merges.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { findPassages } from '../../core/conflicts/passages';
import { defaultMarkerSize, findConflicts } from '../../core/schemas/conflict-markers';
import { type Sandbox, TestRepository } from '../../testing/sandbox';
import type { Figure, Options } from './benchmark';

/** Merges two commits again, and gives each text file that conflicts, with its three stages. */
function* conflictedFiles(project: TestRepository, merge: string) {
  const git = (...args: string[]) =>
    spawnSync('git', args, { cwd: project.root, env: project.env, encoding: 'utf8', maxBuffer: 1 << 28 })
      .stdout;
  const [tree, ...rows] = git(
    'merge-tree',
    '--write-tree',
    '--no-messages',
    '-z',
    `${merge}^1`,
    `${merge}^2`,
  ).split('\0');
  const stages = rows.filter(Boolean).map((row) => /^\d+ (\w+) \d\t(.*)/s.exec(row) ?? []);
  for (const [path = '', own] of Map.groupBy(stages, (row) => row[2])) {
    if (own.length < 3) continue;
    const [base = '', ours = '', theirs = '', result = '', committed = ''] = [
      ...own.map((row) => row[1] ?? ''),
      `${tree}:${path}`,
      `${merge}:${path}`,
    ].map((name) => git('cat-file', 'blob', name));
    yield { path, base, ours, theirs, result, committed };
  }
}

/** An offer agrees if the merge has its lines in a row. They, and the names in them, may be in any order. */
function agrees(offer: string[], committed: string[]): boolean {
  const form = (lines: string[]) =>
    lines
      .join(' ')
      .split(/[\s,;{}]+/)
      .sort()
      .join();
  const wanted = form(offer);
  return committed.some((_, start) => form(committed.slice(start, start + offer.length)) === wanted);
}

export async function* certainResolutions(
  sandbox: Sandbox,
  { repo, count = '1000', mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo) return;
  const project = sandbox.clone(
    new TestRepository(resolve(repo), sandbox.env),
    'project',
    '--shared',
    '--no-checkout',
  );
  const merges = project.git('rev-list', '--min-parents=2', '--max-parents=2', `-${count}`, 'HEAD');
  const totals = { conflicts: 0, located: 0, offered: 0 };
  const report: string[] = [];
  for (const merge of merges.split('\n').filter(Boolean)) {
    for (const file of conflictedFiles(project, merge)) {
      const passages = findPassages(file.path, file, defaultMarkerSize);
      totals.conflicts += findConflicts(file.result.split(/\r?\n/)).length;
      totals.located += passages.length;
      for (const { certain, base, ours, theirs } of passages) {
        if (!certain) continue;
        totals.offered++;
        if (agrees(certain, file.committed.split(/\r?\n/))) continue;
        const versions = [base.lines, ours.lines, theirs.lines, certain].map((lines) => lines.join('\n'));
        report.push(`#### ${merge.slice(0, 9)} ${file.path}\n${versions.join('\n----\n')}\n`);
      }
    }
  }
  if (mistakes) writeFileSync(mistakes, report.join(''));
  yield {
    name: 'Conflicts found in all three versions',
    value: totals.located,
    unit: `of ${totals.conflicts}`,
  };
  yield {
    name: 'Offers that people also chose',
    value: totals.offered - report.length,
    unit: `of ${totals.offered}`,
  };
}
