import { posix } from 'node:path';
import { listChangedFiles } from '../../git/commands/diff';
import { findCommit } from '../../git/commands/rev-parse';
import type { ChangedFile, Comparison } from '../../schemas/git';
import type { UncoveredFile } from '../../schemas/graph';
import type { Graph } from '../graph';
import { readFileLines, type SourcedGraph } from '../queries/cite';
import type { GraphSource, QueryContext } from '../query';
import { reviewedSymbolsIn } from './match';
import type { ReviewSides } from './text';

async function sourcesOf(
  { repository, signal }: QueryContext,
  comparison: Comparison,
): Promise<[GraphSource, GraphSource]> {
  const { emptyTree } = repository;
  if (comparison.kind === 'commits')
    return [{ commit: comparison.from ?? emptyTree }, { commit: comparison.to }];
  if (comparison.kind === 'unstaged') return ['index', 'working'];
  const commit = (await findCommit(repository, 'HEAD', signal)) ?? emptyTree;
  return [{ commit }, comparison.kind === 'staged' ? 'index' : 'working'];
}

/**
 * Returns why a file cannot be compared, if it cannot. Both sides must have been parsed, or the unparsed side
 * would look like an empty file.
 */
function whyNotCompared(file: ChangedFile, before: Graph, after: Graph): UncoveredFile['reason'] | undefined {
  const { path, oldPath, status } = file;
  const versions = [
    ...(status === 'added' || status === 'untracked' ? [] : [before.file(oldPath)]),
    ...(status === 'deleted' ? [] : [after.file(path)]),
  ];
  if (versions.every((version) => !version)) return 'not_code';
  const isWithheld = versions.includes(undefined) && posix.extname(path) === posix.extname(oldPath);
  return isWithheld || status === 'conflicted' || versions.some((version) => version?.skipped)
    ? 'skipped'
    : undefined;
}

/**
 * Checks whether a syntax error, such as one in half-typed code, hides a declaration that is still in the
 * file.
 */
function hidesSymbols({ before, after }: ReviewSides, { path, oldPath }: ChangedFile): boolean {
  if (!after.graph.file(path)?.hasErrors) return false;
  const found = new Set(after.graph.symbolsIn(path).map(({ name }) => name));
  const lines = new Set(after.lines.get(path));
  return reviewedSymbolsIn(before.graph, oldPath).some(
    ({ name, line }) => !found.has(name) && lines.has(before.lines.get(oldPath)?.[line - 1] ?? ''),
  );
}

/** Loads both graphs of a comparison, and lists its files, each with the reason if it cannot be compared. */
export async function loadReviewSides(context: QueryContext, comparison: Comparison) {
  const { repository, signal } = context;
  const [from, to] = await sourcesOf(context, comparison);
  const changed = await listChangedFiles(repository, comparison, { signal });
  const after = { source: to, graph: await context.graph(to) };
  const before = { source: from, graph: await context.graph(from) };
  const files = changed.map((file) => ({ ...file, reason: whyNotCompared(file, before.graph, after.graph) }));
  const compared = files.filter(({ reason }) => !reason);
  const renamed = changed.filter(({ status }) => status === 'renamed');
  const withLines = async (side: SourcedGraph, paths: string[]) => ({
    ...side,
    lines: await readFileLines(context, side, paths),
  });
  const sides: ReviewSides = {
    before: await withLines(
      before,
      compared.map(({ oldPath }) => oldPath),
    ),
    after: await withLines(
      after,
      compared.map(({ path }) => path),
    ),
    newPaths: new Map(renamed.map(({ oldPath, path }) => [oldPath, path])),
    oldPaths: new Map(renamed.map(({ oldPath, path }) => [path, oldPath])),
  };
  for (const file of compared) if (hidesSymbols(sides, file)) file.reason = 'skipped';
  return { sides, files };
}
