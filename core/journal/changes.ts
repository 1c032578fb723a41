import { isDeepStrictEqual } from 'node:util';
import { diffTrees, isSubmodule } from '../git/commands/diff-tree';
import { asStages, isConflicted, resolvedEntry, type Stages } from '../git/commands/index-state';
import type { Repository } from '../git/repository';
import { foldersOf } from '../schemas/paths';
import { Disk } from './disk';
import type { OwnMoves } from './own-moves';
import { readFiles } from './read-files';
import { conflictedPaths, type RepositoryState } from './repository-state';
import { configOf, gitWritesFiles, isInSections } from './snapshot';
import { absent, type Change, emptyState, type Files, isSameFile, type Snapshot } from './stored-state';
import type { Transaction } from './transaction';

type Sides = Pick<Change, 'before' | 'after'>;

/** Records, in two maps, each key whose value differs. */
function recordDifferences<Value>(
  keys: Iterable<string>,
  valuesOf: (key: string) => [Value, Value],
  [before, after]: [Map<string, Value>, Map<string, Value>],
): void {
  for (const key of new Set(keys)) {
    const [from, to] = valuesOf(key);
    if (isDeepStrictEqual(from, to)) continue;
    before.set(key, from);
    after.set(key, to);
  }
}

function inBoth<Value>(from: ReadonlyMap<string, Value>, to: ReadonlyMap<string, Value>) {
  return (key: string): [Value | null, Value | null] => [from.get(key) ?? null, to.get(key) ?? null];
}

/** Refs, HEAD, stashes and settings. */
function recordRefsAndConfig(
  { before, after }: Sides,
  snapshot: Snapshot,
  state: RepositoryState,
  moves: OwnMoves,
): void {
  const { declared } = snapshot;
  if (!isDeepStrictEqual(moves.head.from, moves.head.to))
    [before.head, after.head] = [moves.head.from, moves.head.to];
  for (const [name, { from, to }] of moves.refs) {
    before.refs.set(name, from);
    after.refs.set(name, to);
  }
  recordDifferences(snapshot.symbolic.keys(), inBoth(snapshot.symbolic, state.symbolic), [
    before.symbolic,
    after.symbolic,
  ]);

  const claimed = new Set(declared.stashes);
  const [then, current] = [snapshot.stashes, state.stashes].map(
    (stashes) => new Set(stashes.map(({ id }) => id)),
  );
  if (declared.stashes.some((id) => then?.has(id) !== current?.has(id))) {
    // Any other stash that has come or gone is shown as having stayed.
    const stayed = state.stashes.filter(({ id }) => then?.has(id) || claimed.has(id));
    before.stashes = snapshot.stashes.filter(({ id }) => current?.has(id) || claimed.has(id));
    after.stashes = stayed;
  }

  const config = configOf(state, declared.config);
  const isOwn = (key: string) =>
    isInSections(key, declared.config) ||
    moves.refs.has(`refs/heads/${key.slice('branch.'.length, key.lastIndexOf('.'))}`);
  recordDifferences(
    [...snapshot.config.keys(), ...config.keys()].filter(isOwn),
    (key) => [snapshot.config.get(key) ?? [], config.get(key) ?? []],
    [before.config, after.config],
  );
}

/** Gives the paths that differ between the commits at which it found and left HEAD. */
async function recordIndex(
  { before, after }: Sides,
  transaction: Transaction,
  state: RepositoryState,
  moves: OwnMoves,
  isAllOwn: boolean,
) {
  const { repository, snapshot } = transaction;
  const commits = await diffTrees(repository, moves.head.from.commit, moves.head.to.commit);
  const committed = new Map(commits.map((change) => [change.path, change]));
  const staged: RepositoryState['staged'] = moves.isHeadOwn ? state.staged : new Map();
  const stagesOf = (path: string): [Stages, Stages] => {
    const [then, current] = [snapshot.staged.get(path), staged.get(path)];
    const same = (then ?? current)?.committed;
    const { from, to } = committed.get(path) ?? { from: same, to: same };
    return [then?.stages ?? asStages(from), current?.stages ?? asStages(to)];
  };
  const reach = new Set([...committed.keys(), ...snapshot.declared.staged, ...snapshot.files.keys()]);
  if (snapshot.setAside) for (const path of conflictedPaths(state)) reach.add(path);
  const isOwn = (path: string) => (isAllOwn && moves.isHeadOwn) || reach.has(path);
  const indexed = [...committed.keys(), ...snapshot.staged.keys(), ...staged.keys()].filter(isOwn);
  recordDifferences(indexed, stagesOf, [before.index, after.index]);

  // A reset also forgets the files that were only meant to be added.
  const resets = moves.isHeadOwn && snapshot.declared.commands.includes('reset');
  const flagged = [...snapshot.flags.keys(), ...state.flags.keys()].filter((path) => resets || isOwn(path));
  recordDifferences(flagged, inBoth(snapshot.flags, state.flags), [before.flags, after.flags]);
  // Git drops a flag with its entry, so bringing the entry back has to bring the flag.
  for (const path of before.index.keys()) {
    if (!snapshot.flags.has(path)) continue;
    before.flags.set(path, snapshot.flags.get(path) ?? null);
    after.flags.set(path, state.flags.get(path) ?? null);
  }
  return new Set(committed.keys());
}

/** The snapshot's files, and those that Git wrote although nobody foresaw it, as after a commit during a pause. */
function filesBefore(snapshot: Snapshot, { before, after }: Sides): Files {
  const files = new Map(snapshot.files);
  if (
    !snapshot.setAside &&
    !gitWritesFiles({ commands: snapshot.declared.commands, files: [...files.keys()] })
  )
    return files;
  const unstaged = new Set(snapshot.unstaged);
  // In some conflicts Git moves one side to `<path>~<side>`, and the rehearsal had another name for the side.
  const withoutSide = (path: string) => path.replace(/~[^/]+$/, '');
  const foreseen = new Set(snapshot.files.keys().map(withoutSide));
  for (const [path, stages] of before.index) {
    const [entry, unrelated] = [resolvedEntry(stages), snapshot.unrelatedFiles.get(path)];
    if (files.has(path) || isSubmodule(entry)) continue;
    const isMovedSide = withoutSide(path) !== path && foreseen.has(withoutSide(path));
    if (unrelated) files.set(path, unrelated);
    else if (unstaged.has(path) || snapshot.flags.has(path)) continue;
    else if (entry) files.set(path, { kind: 'checkout', entry });
    else if (isMovedSide || isConflicted(after.index.get(path) ?? [])) files.set(path, absent);
  }
  return files;
}

/** The modes of those of the snapshot's folders that hold one of these files, and are gone or different. */
export function changedFolders(
  { root }: Repository,
  { folders }: Snapshot,
  files: Files,
): Map<string, number> {
  const current = new Disk(root).folderModes(files.keys());
  const holding = new Set([...files.keys()].flatMap(foldersOf));
  return new Map(
    [...folders].filter(([folder, mode]) => holding.has(folder) && current.get(folder) !== mode),
  );
}

/**
 * What is different now within a transaction's reach. `isAllOwn` credits it with every change to the index. Some
 * of the files may hold another's newer work; `committed` are the paths that its own move of HEAD changed.
 */
export async function compareWithSnapshot(
  transaction: Transaction,
  state: RepositoryState,
  moves: OwnMoves,
  isAllOwn: boolean,
) {
  const { repository, snapshot } = transaction;
  const sides = { before: emptyState(), after: emptyState() };
  const { before, after } = sides;
  recordRefsAndConfig(sides, snapshot, state, moves);
  const mayEndMerge =
    transaction.live !== null || snapshot.declared.commands.length > 0 || transaction.entry.undoes.length > 0;
  if (mayEndMerge && moves.isHeadOwn && !isDeepStrictEqual(snapshot.merge, state.merge))
    [before.merge, after.merge] = [snapshot.merge, state.merge];
  const committed = await recordIndex(sides, transaction, state, moves, isAllOwn);

  const then = filesBefore(snapshot, sides);
  const current = await readFiles(repository, state, then.keys());
  for (const [path, file] of then) {
    if (isSameFile(file, current.get(path))) continue;
    before.files.set(path, file);
    after.files.set(path, current.get(path) ?? absent);
  }
  before.folders = changedFolders(repository, snapshot, before.files);
  return { before, after, committed };
}
