// Judges function history by `git log -L`, and followed blame by `git blame -C -C`:
// `npm run bench -- history --repo PATH [--count N] [--mistakes FILE]`.
import { hash } from 'node:crypto';
import { writeFileSync } from 'node:fs';
import { readBlame } from '../../../core/git/commands/blame';
import type { GraphSymbol } from '../../../core/graph/graph';
import { followBlame } from '../../../core/graph/history/line-origins';
import { readSymbolHistory } from '../../../core/graph/history/symbol-history';
import { isReviewed } from '../../../core/graph/identity/version';
import { roleOfSymbol } from '../../../core/graph/queries/roles';
import { isCallable } from '../../../core/graph/queries/symbols';
import type { QueryContext } from '../../../core/graph/query';
import { fullName } from '../../../core/schemas/graph';
import { openRepository } from '../../../core/settings/trust';
import { queryContext } from '../../../testing/graph';
import type { TestRepository } from '../../../testing/sandbox';
import { type Benchmark, median } from '../benchmark';
import { cloneOf } from './project';

interface Case {
  project: TestRepository;
  context: QueryContext;
  tip: string;
  symbol: GraphSymbol;
}

/** Sorts the commits that either side lists. Merges are left out, since Git lists them by another rule. */
async function judgeHistory({ project, context, tip, symbol }: Case) {
  const { path, startLine, endLine, line } = symbol;
  const start = performance.now();
  const { commits } = await readSymbolHistory(context, { tip, path, symbol: fullName(symbol), line });
  const ms = performance.now() - start;
  const log = project.git(
    'log',
    '--no-merges',
    '--no-patch',
    '--format=%H',
    `-L${startLine},${endLine}:${path}`,
  );
  const gits = new Set(log.match(/^\w+$/gm));
  const ours = commits.filter(({ parents }) => parents.length < 2);
  const oldest = (dates: string[]) => Math.min(...dates.map(Date.parse));
  const gitsStart = oldest(project.git('log', '--no-walk', '--format=%aI', ...gits).split('\n'));
  const ourStart = oldest(ours.map(({ date }) => date));
  const rows = [
    ...ours.map(({ id, date, change }) => ({
      verdict: gits.has(id) ? 'both' : Date.parse(date) < gitsStart ? 'ours, before Git stops' : 'only ours',
      detail: `${id} ${change}`,
    })),
    ...[...gits.difference(new Set(ours.map(({ id }) => id)))].map((id) => ({
      verdict:
        Date.parse(project.git('log', '-1', '--format=%aI', id)) < ourStart
          ? "Git's, before ours starts"
          : "only Git's",
      detail: id,
    })),
  ];
  return { rows, ms };
}

/** Compares each line of a function that has a word in it. `copies` has Git's commit for every line of the file. */
async function judgeBlame({ project, context, tip, symbol }: Case, copies: readonly string[]) {
  const { path, startLine, endLine } = symbol;
  const blame = await readBlame(context.repository, path, { commit: tip, startLine, endLine });
  const { ranges, passed } = await followBlame(context, { blame, tip });
  const lines = project.read(path).split('\n');
  return ranges
    .filter(({ startLine: line }) => /\w/.test(lines[line - 1] ?? ''))
    .map(({ startLine: line, commit, path: pathThen, originalLine }) => {
      const gits = copies[line - 1];
      const isPassed = passed.some((one) => one.commit === gits);
      return {
        verdict:
          commit === gits ? 'same commit' : isPassed ? "passes through Git's commit" : 'another commit',
        detail: `line ${line}: Git ${gits}, ours ${commit} ${pathThen}:${originalLine}`,
      };
    });
}

export const historyAgainstGit: Benchmark = async function* (sandbox, { repo, count = '20', mistakes }) {
  if (!repo) return console.log('history: skipped, since it needs --repo');
  const project = cloneOf(sandbox, repo);
  const context = queryContext(await openRepository(project.root));
  const [graph, tip] = [await context.graph(), project.git('rev-parse', 'HEAD')];
  const sample = graph
    .symbols()
    .filter((one) => isCallable(one) && isReviewed(one) && one.endLine - one.startLine >= 4)
    .filter((one) => roleOfSymbol(graph, one) === 'product')
    .sort((one, other) => hash('sha1', one.id).localeCompare(hash('sha1', other.id)))
    .slice(0, Number(count));

  const rows: { judge: string; verdict: string; detail: string; id: string }[] = [];
  const times: number[] = [];
  for (const [path, symbols] of Map.groupBy(sample, (symbol) => symbol.path)) {
    const copies = project.git('blame', '-C', '-C', '--root', '-l', '-s', '--', path).match(/^\w+/gm) ?? [];
    for (const symbol of symbols) {
      const [judged, { id }] = [{ project, context, tip, symbol }, symbol];
      const history = await judgeHistory(judged);
      times.push(history.ms);
      rows.push(...history.rows.map((row) => ({ ...row, id, judge: 'git log -L' })));
      rows.push(
        ...(await judgeBlame(judged, copies)).map((row) => ({ ...row, id, judge: 'git blame -C -C' })),
      );
    }
  }
  for (const [name, own] of Map.groupBy(rows, ({ judge, verdict }) => `${judge}: ${verdict}`))
    yield { name, value: own.length, unit: name.includes('blame') ? 'lines' : 'commits' };
  yield { name: `Median time for the history of one of ${sample.length} functions`, value: median(times) };
  const differing = rows.filter(({ verdict }) => verdict !== 'both' && verdict !== 'same commit');
  if (mistakes)
    writeFileSync(
      mistakes,
      differing.map(({ verdict, id, detail }) => `${verdict}\t${id}\t${detail}\n`).join(''),
    );
};
