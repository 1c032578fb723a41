import { diffTrees, isSubmodule, readTreeEntries } from '../git/commands/diff-tree';
import { asStages, readIndexState } from '../git/commands/index-state';
import { distinctIds } from '../git/commands/rev-list';
import { withScratchFolder } from '../git/files/scratch';
import { collidesWith } from '../git/files/work-paths';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { changedFolders } from './compare-with-snapshot';
import { mergeWork } from './merge-work';
import { type Objects, unpackMissing } from './packs';
import { readFiles } from './read-files';
import type { RepositoryState } from './repository-state';
import { checkoutOf, restore } from './restore';
import { restoreWork } from './restore-work';
import { blobsIn } from './snapshot';
import {
  absent,
  emptyState,
  type FileState,
  type Head,
  type PartialState,
  rawFiles,
  type Snapshot,
} from './stored-state';
import { saveTransaction, type Transaction } from './transaction';
import { writeCopies } from './write-files';

/** Takes uncommitted work off the working tree. The snapshot holds it byte for byte, which a stash would not. */
export async function setWorkAside(transaction: Transaction, state: RepositoryState): Promise<void> {
  const { setAside, files } = transaction.snapshot;
  if (!setAside || !transaction.entry.setAsideCount) return;
  const target = emptyState();
  const committed = await readTreeEntries(transaction.repository, state.head.commit, setAside.work);
  for (const path of setAside.untracked) target.files.set(path, absent);
  for (const path of setAside.work) {
    target.index.set(path, asStages(committed.get(path)));
    if (files.has(path)) target.files.set(path, checkoutOf(committed.get(path)));
    if (state.flags.has(path)) target.flags.set(path, null);
  }
  await restore(transaction, target, state);
  if (!files.keys().some((path) => /(?:^|\/)\.gitattributes$/.test(path))) return;
  const written = rawFiles(await readFiles(transaction.repository, state, setAside.work));
  // Someone may have saved a file since it was written, and their content is not ours to overwrite.
  const edited = new Set((await readIndexState(transaction.repository)).unstaged);
  const own = written.filter(([path, { id }]) => !edited.has(path) || committed.get(path)?.endsWith(id));
  transaction.snapshot.checkedOut = Object.fromEntries(own.map(([path, { id }]) => [path, id]));
  saveTransaction(transaction);
}

/** Merges the snapshot's work at these paths onto the commit `to`. */
async function mergeFromSnapshot(
  repository: Repository,
  snapshot: Snapshot,
  to: Head,
  changed: string[],
  paths: string[],
) {
  const unstaged = new Set(snapshot.unstaged).intersection(new Set(paths));
  const files = new Map([...snapshot.files].filter(([path]) => unstaged.has(path)));
  return withScratchFolder(async (root) => {
    await writeCopies(repository, root, files);
    const overlap = { from: snapshot.head.commit, to, changed, paths, staged: snapshot.staged };
    return mergeWork(repository, { ...overlap, unstaged: { root, paths: [...files.keys()] } });
  });
}

function withModeOf(earlier: FileState | undefined, file: FileState): FileState {
  return earlier?.kind === 'file' && file.kind === 'checkout' ? { ...file, mode: earlier.mode } : file;
}

/** Lists the objects that Git must have before a snapshot can be restored. */
export function objectsOfSnapshot({ head, refs, staged, stashes, declared }: Snapshot): Objects {
  return {
    commits: distinctIds([
      head.commit,
      ...refs.values(),
      ...stashes.map(({ id }) => id).filter((id) => declared.stashes.includes(id)),
    ]),
    blobs: declared.staged.flatMap((path) => blobsIn(staged.get(path)?.stages ?? [])),
  };
}

/** Works out the state in which the set-aside work is back, on top of HEAD's present commit. */
export async function workToGiveBack(
  repository: Repository,
  snapshot: Snapshot,
  state: RepositoryState,
): Promise<{ target: PartialState; conflicts: string[] }> {
  const { work = [], untracked = [], kept, restaged } = snapshot.setAside ?? {};
  const target = emptyState();
  const changed = (await diffTrees(repository, snapshot.head.commit, state.head.commit)).map(
    ({ path }) => path,
  );
  const [collides, asItWas] = [collidesWith(changed), new Set(kept)];
  const overlaps = (path: string) => collides(path) && !asItWas.has(path);
  const nowCommitted = new Set(restaged).intersection(new Set(changed));
  const committed = await readTreeEntries(repository, state.head.commit, work);
  for (const path of [...untracked, ...work]) {
    const file = snapshot.files.get(path);
    if (file && !overlaps(path)) target.files.set(path, file);
  }
  for (const path of work.filter((candidate) => !overlaps(candidate))) {
    const staged = nowCommitted.has(path) ? undefined : snapshot.staged.get(path);
    target.index.set(path, staged?.stages ?? asStages(committed.get(path)));
    const isAddedNow =
      snapshot.flags.get(path) === 'intent-to-add' && committed.has(path) && asItWas.has(path);
    if (snapshot.flags.has(path) && !isAddedNow) target.flags.set(path, snapshot.flags.get(path) ?? null);
  }

  const withFolders = () => ({ ...target, folders: changedFolders(repository, snapshot, target.files) });
  const overlapping = work.filter(overlaps);
  if (overlapping.length === 0) return { target: withFolders(), conflicts: [] };
  const { results, conflicts } = await mergeFromSnapshot(
    repository,
    snapshot,
    state.head,
    changed,
    overlapping,
  );
  for (const [path, { stages, file, untouched }] of results) {
    const flag = snapshot.flags.get(path);
    target.index.set(path, stages);
    if (!isSubmodule(file))
      target.files.set(
        path,
        (untouched && snapshot.files.get(path)) || withModeOf(snapshot.files.get(path), checkoutOf(file)),
      );
    if (flag && flag !== 'intent-to-add' && stages.length === 1 && !conflicts.includes(path))
      target.flags.set(path, flag);
  }
  return { target: withFolders(), conflicts };
}

/** Restores the work that was set aside, on top of HEAD's present commit. */
export async function giveWorkBack(transaction: Transaction): Promise<void> {
  const { repository, snapshot, entry } = transaction;
  if (!entry.setAsideCount) return;
  saveTransaction(transaction, { state: 'giving-back' });
  await unpackMissing(repository, [entry.id], objectsOfSnapshot(snapshot));
  await restoreWork(transaction, msg`Kept while giving work back after: ${entry.summary}`, async (state) => ({
    ...(await workToGiveBack(repository, snapshot, state)),
    mayBeOwn: () => false,
  }));
}
