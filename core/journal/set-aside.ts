import { diffTrees, isSubmodule, treeEntries } from '../git/diff-tree';
import { asStages } from '../git/index-state';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { withScratchFolder } from '../git/scratch';
import { collidesWith } from '../git/work-paths';
import type { Checkpoint } from './checkpoint';
import { mergeWork } from './merge-work';
import { checkoutOf, restore } from './restore';
import { absent, emptyState, type Head, type Snapshot, type State } from './state';
import { locateContent, writeRawFiles } from './write-files';

/** Takes uncommitted work off the working tree. The snapshot has it, byte for byte, which a stash would not. */
export async function setWorkAside(
  lock: WriteLock,
  { setAside, files }: Snapshot,
  now: Checkpoint,
): Promise<void> {
  if (!setAside) return;
  const target = emptyState();
  const committed = await treeEntries(lock.repository, now.head.commit, setAside.work);
  for (const path of setAside.untracked) target.files.set(path, absent);
  for (const path of setAside.work) {
    target.index.set(path, asStages(committed.get(path)));
    if (files.has(path)) target.files.set(path, checkoutOf(committed.get(path)));
    if (now.flags.has(path)) target.flags.set(path, null);
  }
  await restore(lock, target, now);
}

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
    await writeRawFiles(repository, root, files, await locateContent(repository, files));
    const overlap = { from: snapshot.head.commit, to, changed, paths, staged: snapshot.staged };
    return mergeWork(repository, { ...overlap, unstaged: { root, paths: [...files.keys()] } });
  });
}

/** What gives the set-aside work back on top of the commit that HEAD is at now. */
export async function workToGiveBack(
  repository: Repository,
  snapshot: Snapshot,
  now: Checkpoint,
): Promise<{ target: State; conflicts: string[] }> {
  const { work = [], untracked = [] } = snapshot.setAside ?? {};
  const target = emptyState();
  const changed = (await diffTrees(repository, snapshot.head.commit, now.head.commit)).map(
    ({ path }) => path,
  );
  const overlaps = collidesWith(changed);
  const committed = await treeEntries(repository, now.head.commit, work);
  for (const path of [...untracked, ...work]) {
    const file = snapshot.files.get(path);
    if (file && !overlaps(path)) target.files.set(path, file);
  }
  for (const path of work.filter((candidate) => !overlaps(candidate))) {
    target.index.set(path, snapshot.staged.get(path)?.stages ?? asStages(committed.get(path)));
    if (snapshot.flags.has(path)) target.flags.set(path, snapshot.flags.get(path) ?? null);
  }

  const overlapping = work.filter(overlaps);
  if (overlapping.length === 0) return { target, conflicts: [] };
  const { results, conflicts } = await mergeFromSnapshot(
    repository,
    snapshot,
    now.head,
    changed,
    overlapping,
  );
  for (const [path, { stages, file, untouched }] of results) {
    const flag = snapshot.flags.get(path);
    target.index.set(path, stages);
    if (!isSubmodule(file))
      target.files.set(path, (untouched && snapshot.files.get(path)) || checkoutOf(file));
    if (flag && flag !== 'intent-to-add' && stages.length === 1 && !conflicts.includes(path))
      target.flags.set(path, flag);
  }
  return { target, conflicts };
}
