import { writeFileSync } from 'node:fs';
import { queryContext } from '../../../core/graph/index/graph-cache';
import { planReading } from '../../../core/graph/reading/plan';
import { linesSavedBy, type ReadingPlan } from '../../../core/schemas/reading-plan';
import { openRepository } from '../../../core/settings/trust';
import { hiddenLines, planters } from '../../../testing/planted-edits';
import type { Sandbox, TestRepository } from '../../../testing/sandbox';
import type { Figure, Options } from '../benchmark';
import { cloneOf } from './project';

const refactoring = '\\b(move|rename|format|reformat|extract|split|refactor|prettier|black|gofmt|rustfmt)';

/** Makes a commit like `to`, with one file replaced. */
function commitWith(project: TestRepository, to: string, path: string, text: string): string {
  const blob = project.gitBytes(['hash-object', '-w', '--stdin'], text).toString().trim();
  project.git('read-tree', to);
  project.git('update-index', '--cacheinfo', `100644,${blob},${path}`);
  return project.git('commit-tree', '-m', 'Planted', project.git('write-tree'));
}

/** Whether Git's own patch adds one of these lines, and no fold hides it. */
function isShown(patch: string, path: string, at: readonly number[], { files }: ReadingPlan): boolean {
  const hidden = hiddenLines(files.find((file) => file.path === path)?.folds ?? [], 'added');
  let [number, isInFile] = [0, false];
  return patch.split('\n').some((line) => {
    if (line.startsWith('diff --git ')) [number, isInFile] = [-Infinity, line.endsWith(` b/${path}`)];
    else if (line.startsWith('@@')) number = Number(/\+(\d+)/.exec(line)?.[1]) - 1;
    else if (/^[ +]/.test(line)) number++;
    return isInFile && line.startsWith('+') && at.includes(number) && !hidden.has(number);
  });
}

/**
 * Plans the last `--count` commits of `--repo` whose subjects speak of a refactoring. In each, it plants one edit of
 * every kind in a folded line, and checks that the line is then shown.
 */
export async function* foldingRefactorings(
  sandbox: Sandbox,
  { repo, count = '20', mistakes }: Options,
): AsyncGenerator<Figure> {
  if (!repo) return;
  const project = cloneOf(sandbox, repo);
  const context = queryContext(await openRepository(project.root));
  const commits = project
    .git('log', '--no-merges', '--min-parents=1', '--format=%H %P %s')
    .split('\n')
    .filter((line) => new RegExp(refactoring, 'i').test(line))
    .slice(0, Number(count));
  const total = { changed: 0, folded: 0, planted: 0, hidden: 0 };
  const report: string[] = [];
  for (const commit of commits) {
    const [to = '', from = '', ...subject] = commit.split(' ');
    const { files } = await planReading(context, { kind: 'commits', from, to });
    const counts = project.git('diff', '--shortstat', from, to).match(/\d+(?= insertion| deletion)/g) ?? [];
    const changed = counts.reduce((sum, one) => sum + Number(one), 0);
    const folded = linesSavedBy(files.flatMap(({ folds }) => folds));
    total.changed += changed;
    total.folded += folded;
    report.push(`${to.slice(0, 8)} ${changed - folded} of ${changed} to read: ${subject.join(' ')}\n`);
    const texts = files
      .map(({ path, folds }) => ({ path, hidden: [...hiddenLines(folds, 'added')] }))
      .filter(({ hidden }) => hidden.length > 0)
      .map((file) => ({
        ...file,
        lines: project
          .gitBytes(['show', `${to}:${file.path}`])
          .toString()
          .split('\n'),
      }));
    for (const [kind, plant] of Object.entries(planters)) {
      const options = texts.flatMap(({ path, hidden, lines }) =>
        hidden.flatMap((line) => (plant(lines, line - 1, path) ? { path, lines, line } : [])),
      );
      // The commit's id serves as the seed.
      const chosen = options[Number.parseInt(to.slice(0, 8), 16) % options.length];
      const planted = chosen && plant(chosen.lines, chosen.line - 1, chosen.path);
      if (!chosen || !planted) continue;
      const edited = commitWith(project, to, chosen.path, planted.lines.join('\n'));
      const plan = await planReading(context, { kind: 'commits', from, to: edited });
      total.planted++;
      if (isShown(project.git('diff', from, edited), chosen.path, planted.at, plan)) continue;
      total.hidden++;
      report.push(`  hidden ${kind} at ${chosen.path}:${chosen.line} ${planted.lines[chosen.line - 1]}\n`);
    }
  }
  if (mistakes) writeFileSync(mistakes, report.join(''));
  yield {
    name: `Folded in ${commits.length} commits`,
    value: total.folded,
    unit: `of ${total.changed} lines`,
  };
  yield { name: `Hidden, of ${total.planted} planted edits`, value: total.hidden, unit: 'edits', max: 0 };
}
