/* Two ways to find where a line was before a commit that `git blame` names for it, if that commit did not write it. */
import { readGit } from '../../git/run';
import type { ChangedFile } from '../../schemas/git';
import type { PassedCommit } from '../../schemas/history';
import type { Graph, GraphSymbol } from '../graph';
import type { Token } from '../identity/tokens';
import { isReviewed } from '../identity/version';
import { isCallable } from '../queries/symbols';
import type { SourceText } from '../syntax/source-text';
import type { PastFiles } from './past-files';
import { type CommitStep, compareTokens, type Trace } from './trace';

export interface EarlierLine {
  path: string;
  line: number;
  change: PassedCommit['change'];
}

/** Finds the function that holds a line, or else the innermost type or variable that does. */
function holderOf(graph: Graph, path: string, line: number): GraphSymbol | undefined {
  const around = graph
    .symbolsIn(path)
    .filter((symbol) => symbol.startLine <= line && line <= symbol.endLine && isReviewed(symbol));
  return around.find(isCallable) ?? around.at(-1);
}

/** Gives each line of a symbol the line that had the same tokens before. An edited line has none. */
function mapLines(trace: Trace, old: GraphSymbol, [oldSource, source]: [SourceText, SourceText]) {
  const { now, identity } = trace;
  const { oldTokens, tokens, edits } = compareTokens(trace, old);
  const linesOf = (text: SourceText, { start, end }: Token) =>
    Array.from({ length: text.lineOf(end - 1) - text.lineOf(start) + 1 }, (_, n) => text.lineOf(start) + n);
  const [removed, added] = [new Set(edits.removed), new Set(edits.added)];
  const shortened = new Set(edits.removed.flatMap((token) => linesOf(oldSource, token)));
  const edited = new Set(edits.added.flatMap((token) => linesOf(source, token)));
  const kept = oldTokens.filter((token) => !removed.has(token));
  const isDisplaced = old.path !== now.path || !identity.pairs.isInPlace(old, now);
  const earlier = new Map<number, EarlierLine>();
  for (const [index, token] of tokens.filter((one) => !added.has(one)).entries()) {
    const was = kept[index] ?? token;
    const oldLines = linesOf(oldSource, was);
    for (const [offset, line] of linesOf(source, token).entries()) {
      const oldLine = oldLines[offset] ?? oldLines.at(-1) ?? 1;
      if (shortened.has(oldLine)) edited.add(line);
      const known = earlier.get(line);
      // Git blames an unchanged line only if it has moved.
      const isMoved = isDisplaced || oldSource.lines[oldLine - 1] === source.lines[line - 1];
      const change =
        was.text !== token.text ? 'renamed' : (known?.change ?? (isMoved ? 'moved' : 'formatting'));
      earlier.set(line, { path: old.path, line: known?.line ?? oldLine, change });
    }
  }
  for (const line of edited) earlier.delete(line);
  return earlier;
}

/** Follows lines with the symbols that hold them, through moves, renames and formatting. */
export async function followWithSymbols(step: CommitStep, file: ChangedFile, lines: readonly number[]) {
  const earlier = new Map<number, EarlierLine>();
  let tracedThrough = 0;
  for (const line of lines.toSorted((one, other) => one - other)) {
    const trace =
      line > tracedThrough && (await step.trace(file, (graph) => holderOf(graph, file.path, line)));
    if (!trace) continue;
    const { old, now, before, after } = trace;
    if (isCallable(now)) tracedThrough = now.endLine;
    const [oldSource, source] = [old && before.version.sourceOf(old.path), after.version.sourceOf(now.path)];
    if (!old || !oldSource || !source) continue;
    for (const [own, was] of mapLines(trace, old, [oldSource, source]))
      if (own === line || isCallable(now)) earlier.set(own, was);
  }
  return earlier;
}

/** Finds the lines that a commit moved or copied, as `git blame -C -C` does. Git looks at that one commit only. */
export async function followCopies(
  { repository, signal }: PastFiles,
  { commit, parent }: CommitStep,
  path: string,
) {
  const args = ['blame', '--incremental', '--no-textconv', '--no-ignore-revs-file', '-C', '-C'];
  const { stdout } = await readGit(repository, [...args, `${parent}..${commit}`, '--', path], { signal });
  const earlier = new Map<number, EarlierLine>();
  const range = /^([0-9a-f]{40,}) (\d+) (\d+) (\d+)\n.*?^filename ([^\n]*)$/gms;
  for (const [, id, from, to, count, oldPath = ''] of stdout.toString().matchAll(range)) {
    // A name that Git has to quote is not followed.
    if (id !== parent || oldPath.startsWith('"')) continue;
    for (let offset = 0; offset < Number(count); offset++)
      earlier.set(Number(to) + offset, { path: oldPath, line: Number(from) + offset, change: 'moved' });
  }
  return earlier;
}
