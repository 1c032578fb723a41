import { fileWithoutLines } from '../../changes/discard-lines';
import { readSelectedLines } from '../../changes/selected-lines';
import { explainStaysModified } from '../../changes/stays-modified';
import { entryId, isSubmodule, readTreeEntries } from '../../git/commands/diff-tree';
import { asStages, isConflicted, resolvedEntry } from '../../git/commands/index-state';
import { readStatus } from '../../git/commands/status';
import { requireWorkPath } from '../../git/files/work-paths';
import { Disk } from '../../journal/disk';
import { changedPaths, type RepositoryContext } from '../../journal/repository-state';
import { checkoutOf, replaceWorkingFile, restore, withObstaclesRemoved } from '../../journal/restore';
import { absent, emptyState } from '../../journal/stored-state';
import type { LineSelection } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { baseName } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';
import { findUncommitted, nothingUncommitted } from './uncommitted';

async function rehearseLines(context: RepositoryContext, lines: LineSelection): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const { path } = lines;
  requireWorkPath(path);
  const selected = await readSelectedLines(repository, 'unstaged', lines);
  const { file, patch, isWhole } = selected;
  if (isWhole && file.status !== 'modified') return rehearseFiles(context, [path], true);
  const { bytes, mode } = await fileWithoutLines(repository, selected, lines, signal);
  const count = lines.added.length + lines.removed.length;
  return {
    summary: count === 1 ? msg`Discard 1 line in ${path}` : msg`Discard ${count} lines in ${path}`,
    commands: [commandText(['restore', '--patch'], [path])],
    writes: [path],
    dependsOn: patch.version,
    run: (lock) => replaceWorkingFile(lock, state, { path, bytes, mode }),
  };
}

/** Finds the old names of any renamed files among these. Discarding only the new name would leave neither file. */
async function findOldNames(
  context: RepositoryContext,
  paths: readonly string[],
  keepStaged: boolean,
): Promise<string[]> {
  const { repository, state, signal } = context;
  const isNew = (path: string) =>
    state.staged.get(path)?.committed === null || state.flags.get(path) === 'intent-to-add';
  const added = new Set(paths.filter(isNew));
  if (added.size === 0 || paths.length === changedPaths(state).length) return [];
  const chosen = new Set(paths);
  return (await readStatus(repository, signal)).files.flatMap(({ path, oldPath, staged, unstaged }) => {
    const isRenamed = unstaged === 'renamed' || (staged === 'renamed' && !keepStaged);
    return isRenamed && oldPath && added.has(path) && !chosen.has(oldPath) ? [oldPath] : [];
  });
}

async function rehearseFiles(
  context: RepositoryContext,
  paths: readonly string[],
  keepStaged: boolean,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const found = await findUncommitted(context, paths);
  const unstaged = new Set(state.unstaged);
  const chosen = keepStaged ? found.tracked.filter((path) => unstaged.has(path)) : found.tracked;
  const oldNames = new Set(await findOldNames(context, chosen, keepStaged));
  const tracked = [...chosen, ...oldNames];
  const committed = await readTreeEntries(repository, state.head.commit, tracked, signal);
  const disk = new Disk(repository.root);

  const target = emptyState();
  const blobs = new Map<string, string>();
  for (const path of found.untracked) target.files.set(path, absent);
  for (const path of tracked) {
    const stages = state.staged.get(path)?.stages;
    const fromIndex = keepStaged && stages && !isConflicted(stages);
    const entry = fromIndex ? resolvedEntry(stages) : committed.get(path);
    if (!fromIndex) target.index.set(path, asStages(entry));
    if (state.flags.get(path) === 'intent-to-add') target.flags.set(path, null);
    // A new file at a renamed file's old path was not chosen, so it stays.
    if (oldNames.has(path) && disk.stat(path) && !target.files.has(path)) continue;
    if (entry?.startsWith('100')) blobs.set(path, entryId(entry));
    if (!disk.isRepository(path) || (entry && !isSubmodule(entry))) target.files.set(path, checkoutOf(entry));
  }
  const all = [...chosen, ...found.untracked];
  const repositories = [
    ...new Set([...found.nested, ...paths.filter((path) => path !== '.' && disk.isRepository(path))]),
  ];
  if (all.length + repositories.length === 0) throw nothingUncommitted(paths);

  const discardsRules = all.some((path) => baseName(path) === '.gitattributes');
  const source = state.head.commit ? 'HEAD' : repository.emptyTree;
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
    unstages: [...target.index.keys()].filter((path) => state.staged.has(path)),
    dependsOn: [...all, ...oldNames],
    warnings: [
      ...repositories.map(
        (path) => msg`${path} is a repository of its own, so its contents are left as they are.`,
      ),
      ...(await explainStaysModified(repository, blobs, { cached: discardsRules, signal })),
    ],
    run: async (lock) => restore(lock, await withObstaclesRemoved(repository, target), state),
  };
}

/** A discard writes the index and the files itself, because Git matches paths too slowly for thousands of them. */
function rehearseDiscard(
  context: RepositoryContext,
  { paths, keepStaged = false, lines }: OperationOf<'discard'>,
): Promise<Rehearsal> {
  if (!lines) return rehearseFiles(context, paths, keepStaged);
  if (paths.length === 1 && paths[0] === lines.path) return rehearseLines(context, lines);
  throw new Refusal(
    'invalid_argument',
    msg`Lines can be discarded in one file at a time.`,
    msg`Give only that file's path.`,
  );
}

export const discardOperation: OperationDeclaration<'discard'> = {
  rehearse: rehearseDiscard,
  traits: ({ paths }) => ({
    runsDuringPause: true,
    dependsOnUntrackedFiles: true,
    previewsWorkingFiles: true,
    discardedPaths: paths,
  }),
};
