import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { discardLines } from '../../changes/apply-lines';
import { cannotSplit, readSelectedLines } from '../../changes/selected-lines';
import { isSubmodule, treeEntries } from '../../git/diff-tree';
import { asStages, isConflicted, resolvedEntry } from '../../git/index-state';
import { requireWorkPath } from '../../git/work-paths';
import { keepAsFile } from '../../journal/content';
import { Disk } from '../../journal/disk';
import { checkoutOf, restore, withObstaclesRemoved } from '../../journal/restore';
import { absent, emptyState } from '../../journal/state';
import type { LineSelection } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import type { OperationOf, Rehearsal, Stage } from '../rehearsal';
import { findUncommitted, nothingUncommitted } from './uncommitted';

async function rehearseLines(stage: Stage, lines: LineSelection): Promise<Rehearsal> {
  const { repository, now } = stage;
  const { path } = lines;
  requireWorkPath(path);
  const { file, patch, isWhole } = await readSelectedLines(repository, 'unstaged', lines);
  if (isWhole && file.status !== 'modified') return rehearseFiles(stage, [path], true);
  const stats = new Disk(repository.root).file(path);
  if (stats?.isSymbolicLink()) throw cannotSplit(path);
  const bytes = discardLines(
    stats ? await readFile(join(repository.root, path)) : Buffer.alloc(0),
    patch,
    lines,
  );
  const mode = stats ? stats.mode & 0o777 : file.oldMode === '100755' ? 0o755 : 0o644;
  const count = lines.added.length + lines.removed.length;
  return {
    summary: count === 1 ? msg`Discard 1 line in ${path}` : msg`Discard ${count} lines in ${path}`,
    commands: [commandText(['restore', '--patch'], [path])],
    writes: [path],
    dependsOn: patch.version,
    async run(lock) {
      const target = emptyState();
      target.files.set(path, await keepAsFile(repository, bytes, mode));
      await restore(lock, await withObstaclesRemoved(repository, target), now);
    },
  };
}

async function rehearseFiles(
  stage: Stage,
  paths: readonly string[],
  keepStaged: boolean,
): Promise<Rehearsal> {
  const { repository, now, signal } = stage;
  const found = await findUncommitted(stage, paths);
  const unstaged = new Set(now.unstaged);
  const tracked = keepStaged ? found.tracked.filter((path) => unstaged.has(path)) : found.tracked;
  const committed = await treeEntries(repository, now.head.commit, tracked, signal);
  const disk = new Disk(repository.root);

  const target = emptyState();
  for (const path of found.untracked) target.files.set(path, absent);
  for (const path of tracked) {
    const stages = now.staged.get(path)?.stages;
    const fromIndex = keepStaged && stages && !isConflicted(stages);
    const entry = fromIndex ? resolvedEntry(stages) : committed.get(path);
    if (!fromIndex) target.index.set(path, asStages(entry));
    if (now.flags.get(path) === 'intent-to-add') target.flags.set(path, null);
    if (!disk.isRepository(path) || (entry && !isSubmodule(entry))) target.files.set(path, checkoutOf(entry));
  }
  const all = [...tracked, ...found.untracked];
  const repositories = [
    ...new Set([...found.nested, ...paths.filter((path) => path !== '.' && disk.isRepository(path))]),
  ];
  if (all.length + repositories.length === 0) throw nothingUncommitted(paths);

  const source = now.head.commit ? 'HEAD' : repository.emptyTree;
  const restoreArgs = keepStaged ? ['restore'] : ['restore', `--source=${source}`, '--staged', '--worktree'];
  return {
    summary:
      all.length === 1
        ? msg`Discard changes to ${all[0] ?? ''}`
        : msg`Discard changes to ${all.length} files`,
    commands: [
      ...(tracked.length > 0 ? [commandText(restoreArgs, tracked)] : []),
      ...(found.untracked.length > 0 ? [commandText(['clean', '--force'], found.untracked)] : []),
    ],
    writes: [...target.files.keys()],
    unstages: [...target.index.keys()].filter((path) => now.staged.has(path)),
    dependsOn: all,
    warnings: repositories.map(
      (path) => msg`${path} is a repository of its own, so its contents are left as they are.`,
    ),
    run: async (lock) => restore(lock, await withObstaclesRemoved(repository, target), now),
  };
}

/** It writes the index and the files itself, since Git matches paths too slowly to discard thousands. */
export function rehearseDiscard(
  stage: Stage,
  { paths, keepStaged = false, lines }: OperationOf<'discard'>,
): Promise<Rehearsal> {
  if (!lines) return rehearseFiles(stage, paths, keepStaged);
  if (paths.length === 1 && paths[0] === lines.path) return rehearseLines(stage, lines);
  throw new Refusal(
    'invalid_argument',
    msg`Lines can be discarded in one file at a time.`,
    msg`Give only that file's path.`,
  );
}
