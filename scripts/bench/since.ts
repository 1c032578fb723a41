/* Judges "Since my last review", and how comments follow their lines, by Git itself on the history of `--repo`. */
import { resolveVersions } from '../../core/review/earlier-base';
import { followLines, Lines } from '../../core/review/follow-lines';
import { diffSince } from '../../core/review/since';
import { openRepository } from '../../core/settings/trust';
import type { TestRepository } from '../../testing/sandbox';
import type { Benchmark } from './benchmark';
import { cloneOf } from './graph/project';

function counter(...names: string[]) {
  const counts = new Map(names.map((name) => [name, 0]));
  return {
    add: (name: string) => counts.set(name, (counts.get(name) ?? 0) + 1),
    figures: (unit: string) => [...counts].map(([name, value]) => ({ name, value, unit })),
  };
}

/** Each real merge gives a branch and a base that moved on. The branch is also rebased on it by Git, and amended. */
export const sinceAgainstGit: Benchmark = async function* (sandbox, { repo, count = '50' }) {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const repository = await openRepository(project.root);
  const counts = counter(
    'merges that differ from --remerge-diff',
    'rebases that show more or less than the amendment',
  );
  const namesOf = (...args: string[]) =>
    project
      .git(...args, '--name-only', '--no-renames')
      .split('\n')
      .filter(Boolean);
  async function filesSince(from: string, to: string, since: string) {
    const { earlier, now } = await resolveVersions(repository, { from, to, since });
    const diff = await diffSince(repository, earlier, now);
    return { ...diff, paths: namesOf('diff', diff.from, diff.to) };
  }
  let left = Number(count);
  for (const line of project
    .git('rev-list', '--merges', '--max-parents=2', '--parents', 'HEAD')
    .split('\n')) {
    const [merge = '', base = '', tip = ''] = line.split(' ');
    if (!merge || project.git('rev-list', '--max-count=1', `${tip}..${base}`) === '') continue;
    if (left-- === 0) break;
    const merged = await filesSince(base, merge, tip);
    const byHand = namesOf('show', '--remerge-diff', '--format=', merge);
    counts.add(merged.conflicts.length > 0 ? 'merges with conflicts' : 'clean merges');
    if (new Set([...byHand, ...merged.conflicts]).symmetricDifference(new Set(merged.paths)).size > 0) {
      counts.add('merges that differ from --remerge-diff');
      console.log(`merge ${merge}: ${merged.paths} against ${byHand}`);
    }
    try {
      project.git('rebase', '--quiet', base, tip);
    } catch {
      project.git('rebase', '--abort');
      continue;
    }
    project.write({ amendment: 'new\n' }).git('add', 'amendment');
    project.git('commit', '--quiet', '--message=Amendment');
    const rebased = await filesSince(base, project.git('rev-parse', 'HEAD'), tip);
    counts.add('clean rebases');
    if (rebased.paths.join() !== 'amendment') {
      counts.add('rebases that show more or less than the amendment');
      console.log(`rebase ${merge}: ${rebased.paths}; conflicts: ${rebased.conflicts}`);
    }
  }
  yield* counts.figures('');
};

/** Where Git's diff puts each old line, or `null` if it calls it removed. */
function mappedByGit(project: TestRepository, algorithm: string, blobs: string[]): (number | null)[] {
  const patch = project
    .git('diff', `--diff-algorithm=${algorithm}`, '--unified=1000000', ...blobs)
    .split('\n');
  let number = 0;
  return patch.slice(patch.findIndex((line) => line.startsWith('@@')) + 1).flatMap((line) => {
    if (line.startsWith('\\')) return [];
    if (!line.startsWith('-')) number++;
    return line.startsWith('+') ? [] : [line.startsWith('-') ? null : number];
  });
}

/** Puts a comment on each line near a real edit, where two of Git's algorithms agree on what became of it. */
export const commentsAgainstGit: Benchmark = async function* (sandbox, { repo, count = '200' }) {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const counts = counter(
    'kept lines: on the same line',
    'kept lines: outdated',
    'kept lines: on another line',
  );
  const log = project.git(
    'log',
    '--no-merges',
    '--raw',
    '--no-abbrev',
    '--format=',
    '--diff-filter=M',
    `-${count}`,
  );
  for (const [, ...blobs] of log.matchAll(
    /^:100644 100644 (\w+) (\w+) M\t.*\.(?:py|tsx?|js|go|rs|java|md|rst)$/gm,
  )) {
    const [before, after] = blobs.map(
      (id) => new Lines(project.gitBytes(['cat-file', 'blob', id]).toString().split('\n')),
    );
    const [myers = [], histogram = []] = ['myers', 'histogram'].map((name) =>
      mappedByGit(project, name, blobs),
    );
    for (const [index, line] of myers.entries()) {
      const [first, last] = [Math.max(0, index - 5), Math.min(myers.length - 1, index + 5)];
      const isNearEdit = myers
        .slice(first, last + 1)
        .some((near, at) => near === null || near - at !== myers[first]);
      if (
        !before ||
        !after ||
        !isNearEdit ||
        line !== histogram[index] ||
        !/\w/.test(before.keys[index] ?? '')
      )
        continue;
      const found =
        followLines(before, after, { startLine: index + 1, endLine: index + 1 })?.startLine ?? null;
      const outcome =
        found === null
          ? 'outdated'
          : found === line
            ? 'on the same line'
            : line
              ? 'on another line'
              : 'found moved or indented';
      counts.add(`${line ? 'kept' : 'removed'} lines: ${outcome}`);
    }
  }
  yield* counts.figures('lines');
};
