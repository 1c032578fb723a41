import { isDeepStrictEqual } from 'node:util';
import { diffTrees, entryId, isSubmodule } from '../git/diff-tree';
import { asStages, isConflicted, resolvedEntry, type Stages } from '../git/index-state';
import type { Repository } from '../git/repository';
import type { Checkpoint } from './checkpoint';
import { keepFiles, keepObjects, readFiles } from './content';
import { absent, type Change, emptyState, isSameFile, type Snapshot, type Stash } from './state';

/** What a run may change, and so what its snapshot has to keep. */
export interface Scope {
  /** Full names. HEAD itself is always covered. */
  refs: readonly string[] | 'all';
  /** Working files, with whatever is in their way. */
  files: readonly string[];
  /** Those among them that the card named as too large. */
  tooLarge?: ReadonlySet<string>;
  /** Paths whose staged content may be replaced. */
  staged: readonly string[];
  /** Stashes that may be dropped. Left out if the run does not touch the stash list. */
  stashes?: readonly Stash[] | undefined;
  setAside?: Snapshot['setAside'];
}

function isLocalRef(name: string): boolean {
  return !name.startsWith('refs/remotes/');
}

export function blobsIn(stages: Stages): string[] {
  return stages.filter((stage) => !isSubmodule(stage)).map(entryId);
}

/** Copies into the store what Git would not keep. `entry` names the journal entry that it is for. */
export async function takeSnapshot(
  repository: Repository,
  entry: string,
  now: Checkpoint,
  scope: Scope,
  signal?: AbortSignal,
): Promise<Snapshot> {
  const files = await readFiles(repository, now, scope.files, { ...scope, signal });
  const blobs = scope.staged.flatMap((path) => blobsIn(now.staged.get(path)?.stages ?? []));
  const stashes = scope.stashes?.map(({ id }) => id) ?? [];
  await keepFiles(repository, now, files, signal);
  await keepObjects(repository, entry, { blobs, stashes });
  const refs = (scope.refs === 'all' ? [...now.refs.keys()] : scope.refs).filter(isLocalRef);
  const { head, tracking, merge, staged, unstaged, flags } = now;
  return {
    ...{ head, tracking, merge, staged, unstaged, flags, files },
    refs: new Map(refs.map((name) => [name, now.refs.get(name) ?? null])),
    allRefs: scope.refs === 'all',
    stashes: scope.stashes ? now.stashes : null,
    packed: [...blobs, ...stashes],
    setAside: scope.setAside ?? null,
  };
}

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

/** Files that nobody foresaw: those that a hook, or the user during a pause, changed and committed. */
function unforeseenFiles(snapshot: Snapshot, { before, after }: Pick<Change, 'before' | 'after'>) {
  const files = new Map(snapshot.files);
  const unstaged = new Set(snapshot.unstaged);
  // In some conflicts Git moves one side to `<path>~<side>`, and the rehearsal had another name for the side.
  const withoutSide = (path: string) => path.replace(/~[^/]+$/, '');
  const foreseen = new Set(snapshot.files.keys().map(withoutSide));
  for (const [path, stages] of snapshot.setAside ? before.index : []) {
    const entry = resolvedEntry(stages);
    if (files.has(path) || unstaged.has(path) || snapshot.flags.has(path) || isSubmodule(entry)) continue;
    const isMovedSide = withoutSide(path) !== path && foreseen.has(withoutSide(path));
    if (entry) files.set(path, { kind: 'checkout', entry });
    else if (isMovedSide || isConflicted(after.index.get(path) ?? [])) files.set(path, absent);
  }
  return files;
}

/** Everything within a snapshot's scope that is different now. */
export async function changeSince(
  repository: Repository,
  snapshot: Snapshot,
  now: Checkpoint,
): Promise<Change> {
  const [before, after] = [emptyState(), emptyState()];
  if (!isDeepStrictEqual(snapshot.head, now.head)) [before.head, after.head] = [snapshot.head, now.head];
  if (!isDeepStrictEqual(snapshot.merge, now.merge))
    [before.merge, after.merge] = [snapshot.merge, now.merge];
  if (snapshot.stashes && !isDeepStrictEqual(snapshot.stashes, now.stashes)) {
    [before.stashes, after.stashes] = [snapshot.stashes, now.stashes];
  }
  const refs = [...snapshot.refs.keys(), ...(snapshot.allRefs ? now.refs.keys().filter(isLocalRef) : [])];
  recordDifferences(refs, inBoth(snapshot.refs, now.refs), [before.refs, after.refs]);
  const tracking = [...snapshot.tracking.keys(), ...now.tracking.keys()].filter((key) =>
    before.refs.has(`refs/heads/${key.slice('branch.'.length, key.lastIndexOf('.'))}`),
  );
  recordDifferences(tracking, inBoth(snapshot.tracking, now.tracking), [before.tracking, after.tracking]);
  const flagged = [...snapshot.flags.keys(), ...now.flags.keys()];
  recordDifferences(flagged, inBoth(snapshot.flags, now.flags), [before.flags, after.flags]);

  const commits = await diffTrees(repository, snapshot.head.commit, now.head.commit);
  const committed = new Map(commits.map((change) => [change.path, change]));
  const stagesOf = (path: string): [Stages, Stages] => {
    const [then, current] = [snapshot.staged.get(path), now.staged.get(path)];
    const same = (then ?? current)?.committed;
    const { from, to } = committed.get(path) ?? { from: same, to: same };
    return [then?.stages ?? asStages(from), current?.stages ?? asStages(to)];
  };
  const indexed = [...committed.keys(), ...snapshot.staged.keys(), ...now.staged.keys()];
  recordDifferences(indexed, stagesOf, [before.index, after.index]);
  // Git drops a flag with its entry, so bringing the entry back has to bring the flag.
  for (const path of before.index.keys()) {
    if (!snapshot.flags.has(path)) continue;
    before.flags.set(path, snapshot.flags.get(path) ?? null);
    after.flags.set(path, now.flags.get(path) ?? null);
  }

  const then = unforeseenFiles(snapshot, { before, after });
  const current = await readFiles(repository, now, then.keys());
  for (const [path, file] of then) {
    if (isSameFile(file, current.get(path))) continue;
    before.files.set(path, file);
    after.files.set(path, current.get(path) ?? absent);
  }
  return { before, after, kept: snapshot.files };
}
