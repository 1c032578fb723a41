import { posix } from 'node:path';
import { listChangedFiles } from '../../git/commands/diff';
import { findCommit } from '../../git/commands/rev-parse';
import type { ChangedFile, Comparison } from '../../schemas/git';
import type { UncoveredFile } from '../../schemas/graph';
import type { Graph } from '../graph';
import { type Changes, findChanges, type SymbolChange } from '../identity/changes';
import { type Identity, matchSymbols } from '../identity/match';
import { Version } from '../identity/version';
import { prepareSharedGraphs } from '../index/graph-cache';
import { isInstalledCode } from '../parse/file-type';
import type { GraphSource, QueryContext } from '../query';
import { Origin } from './origin';
import { markReboundNames } from './rebound-names';
import { Side } from './side';

/** The two sides of a comparison, and what became of each symbol in its changed files. */
export interface Compared extends Changes {
  before: Side;
  after: Side;
  origin: Origin;
  identity: Identity;
  /** Each changed file, with the reason if its symbols could not be compared. */
  files: (ChangedFile & { reason: UncoveredFile['reason'] | undefined })[];
}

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

/** Both sides of a file must have been parsed, or the unparsed side would look like an empty file. */
function whyNotCompared(file: ChangedFile, before: Graph, after: Graph): UncoveredFile['reason'] | undefined {
  const { path, oldPath, status } = file;
  const versions = [
    ...(status === 'added' || status === 'untracked' ? [] : [before.file(oldPath)]),
    ...(status === 'deleted' ? [] : [after.file(path)]),
  ];
  if (versions.every((version) => !version)) return isInstalledCode(path) ? 'skipped' : 'not_code';
  const isWithheld = versions.includes(undefined) && posix.extname(path) === posix.extname(oldPath);
  return isWithheld || status === 'conflicted' || versions.some((version) => version?.skipped)
    ? 'skipped'
    : undefined;
}

function versionOf(side: Side, paths: readonly string[]): Version {
  return new Version(
    paths.flatMap((path) => {
      const source = side.sourceOf(path);
      return source ? { source, symbols: side.graph.symbolsIn(path) } : [];
    }),
  );
}

/**
 * Whether a symbol only seems to have come or gone, because a syntax error hides it on the other side, or because the
 * old side has it twice, between conflict markers.
 */
function isHiddenByError(
  { before, after, pairs }: Identity,
  origin: Origin,
  { change, symbol }: SymbolChange,
): boolean {
  if (change !== 'added' && change !== 'removed') return false;
  const [own, other] = change === 'removed' ? [before, after] : [after, before];
  const path =
    change === 'removed' ? (pairs.newPaths.get(symbol.path) ?? symbol.path) : origin.pathOf(symbol.path);
  const declaration = own
    .sourceOf(symbol.path)
    ?.lines[symbol.line - 1]?.slice(0, symbol.column - 1 + symbol.name.length);
  const isInConflict = () => own.sourceOf(symbol.path)?.lines.some((line) => line.startsWith('<<<<<<< '));
  if (!declaration || !(other.errorsIn(path).length > 0 || (change === 'removed' && isInConflict())))
    return false;
  const declares = (line: string) =>
    line.startsWith(declaration) && !/^[\w$]/.test(line.slice(declaration.length));
  return !!other.sourceOf(path)?.lines.some(declares);
}

/** Loads both graphs of a comparison, and matches the symbols of its changed files. */
export async function compareSides(context: QueryContext, comparison: Comparison): Promise<Compared> {
  const { repository, signal } = context;
  const [from, to] = await sourcesOf(context, comparison);
  if (context.shared) prepareSharedGraphs(repository, [to, from]);
  const [changed, after] = await Promise.all([
    listChangedFiles(repository, comparison, { signal }),
    Side.open(context, to),
  ]);
  const before = await Side.open(context, from);
  const files = changed.map((file) => ({ ...file, reason: whyNotCompared(file, before.graph, after.graph) }));
  const readable = files.filter(({ reason }) => !reason);
  await Promise.all([
    before.load(readable.map(({ oldPath }) => oldPath)),
    after.load(readable.map(({ path }) => path)),
  ]);
  for (const file of readable) {
    // A file that was saved again since it was indexed has no text that matches its symbols.
    const isUnread = (side: Side, path: string) => side.graph.file(path) && !side.sourceOf(path);
    if (isUnread(before, file.oldPath) || isUnread(after, file.path)) file.reason = 'skipped';
  }

  const compared = files.filter(({ reason }) => !reason);
  const renamed = changed.filter(({ status }) => status === 'renamed');
  const origin = new Origin(before, after, new Map(renamed.map(({ oldPath, path }) => [path, oldPath])));
  const identity = await matchSymbols(
    versionOf(
      before,
      compared.flatMap(({ oldPath, status }) => (status === 'copied' ? [] : oldPath)),
    ),
    versionOf(
      after,
      compared.map(({ path }) => path),
    ),
    new Map(renamed.map(({ oldPath, path }) => [oldPath, path])),
    signal,
  );
  const sides = { before, after };
  const found = findChanges(identity, (side, symbol) => sides[side].graph.usesOf(symbol));
  const changes = found.changes.filter((one) => !isHiddenByError(identity, origin, one));
  for (const one of changes) markReboundNames(sides, identity, one);
  return { ...found, changes, ...sides, origin, identity, files };
}
