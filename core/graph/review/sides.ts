import { posix } from 'node:path';
import { listChangedFiles } from '../../git/commands/diff';
import { findCommit } from '../../git/commands/rev-parse';
import type { ChangedFile, Comparison } from '../../schemas/git';
import type { UncoveredFile } from '../../schemas/graph';
import type { Graph } from '../graph';
import { readLines, type Side } from '../queries/cite';
import type { GraphSource, QueryContext } from '../query';
import { reviewedIn } from './match';
import type { Sides } from './text';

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

/** A file is compared only if both sides could be read: a side that was not would look like an empty file. */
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

/** Whether a syntax error, such as one in code that is being typed, hides a declaration that still stands. */
function hidesSymbols({ before, after }: Sides, { path, oldPath }: ChangedFile): boolean {
  if (!after.graph.file(path)?.hasErrors) return false;
  const found = new Set(after.graph.symbolsIn(path).map(({ name }) => name));
  const lines = new Set(after.lines.get(path));
  return reviewedIn(before.graph, oldPath).some(
    ({ name, line }) => !found.has(name) && lines.has(before.lines.get(oldPath)?.[line - 1] ?? ''),
  );
}

/** The two graphs of a comparison, and its files by whether those graphs can tell what changed in them. */
export async function openSides(context: QueryContext, comparison: Comparison) {
  const { repository, signal } = context;
  const [from, to] = await sourcesOf(context, comparison);
  const changed = await listChangedFiles(repository, comparison, { signal });
  const after = { source: to, graph: await context.graph(to) };
  const before = { source: from, graph: await context.graph(from) };
  const files = changed.map((file) => ({ ...file, reason: whyNotCompared(file, before.graph, after.graph) }));
  const compared = files.filter(({ reason }) => !reason);
  const renamed = changed.filter(({ status }) => status === 'renamed');
  const withLines = async (side: Side, paths: string[]) => ({
    ...side,
    lines: await readLines(context, side, paths),
  });
  const sides: Sides = {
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
