import { linesOfHunks, revertLines } from '../../changes/apply-lines';
import { fileWithoutLines } from '../../changes/discard-lines';
import { readSide } from '../../changes/selected-lines';
import { buildTrees, type TreeEdit } from '../../git/commands/build-trees';
import { listChangedFiles, readPatch } from '../../git/commands/diff';
import { diffTrees, isSubmodule, type TreeEntry } from '../../git/commands/diff-tree';
import { storeBlob } from '../../git/commands/hash-object';
import { findCommit, resolveCommit } from '../../git/commands/rev-parse';
import { normalizePaths, requireWorkPath } from '../../git/files/work-paths';
import { splitRecords } from '../../git/formats/records';
import { ScratchCommits } from '../../git/merging/scratch-commits';
import { readGit } from '../../git/run';
import { Disk } from '../../journal/disk';
import { changedPaths, isSkipWorktree, type RepositoryContext } from '../../journal/repository-state';
import { checkoutOf, replaceWorkingFile, restore, withObstaclesRemoved } from '../../journal/restore';
import { emptyState } from '../../journal/stored-state';
import { hasLines } from '../../rewrite/commit-changes';
import { blockOf } from '../../rewrite/line-changes';
import { shortId } from '../../schemas/git';
import { msg } from '../../schemas/message';
import { withinAny } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import { commandText } from '../commands';
import { nameRevision } from '../names';
import type { OperationOf, Rehearsal } from '../rehearsal';
import type { OperationDeclaration } from './declaration';

type Entries = Map<string, TreeEntry | null>;

/** What is restored: two trees that differ only at the chosen paths. */
interface Sides {
  label: string;
  commit: string;
  onDisk: string;
  restored: string;
}

/** Lists what the commit has at these paths. A tracked file that it lacks is `null`, and a stash's untracked files count. */
async function readSource(
  { repository, state, signal }: RepositoryContext,
  commit: string,
  given: readonly string[],
) {
  const paths = given.includes('.') ? [] : given;
  const isStash = state.stashes.some(({ id }) => id === commit);
  const untracked = isStash ? await findCommit(repository, `${commit}^3`, signal) : null;
  const tracked = splitRecords((await readGit(repository, ['ls-files', '-z'], { paths, signal })).stdout);
  const entries: Entries = new Map(tracked.map((path) => [path, null]));
  const committed = await diffTrees(repository, null, commit, { paths, signal });
  const stashed = untracked ? await diffTrees(repository, null, untracked, { paths, signal }) : [];
  for (const { path, to } of [...committed, ...stashed]) entries.set(path, to);
  return { entries, untracked: stashed.map(({ path }) => path) };
}

/** Returns the edit of a tree that makes these paths as they are on disk. */
export function asOnDisk(disk: Disk, paths: Iterable<string>): TreeEdit {
  const { present = [], absent = [] } = Object.groupBy(paths, (path) =>
    disk.file(path) ? 'present' : 'absent',
  );
  return { entries: new Map(absent.map((path) => [path, null])), files: { root: disk.root, paths: present } };
}

async function readSides(
  context: RepositoryContext,
  rev: string,
  paths: readonly string[],
  name?: string,
): Promise<Sides> {
  const { repository, state, signal } = context;
  for (const path of paths) if (path !== '.') requireWorkPath(path);
  const commit = await resolveCommit(repository, rev, signal);
  const label = name ?? (await nameRevision(context, rev, commit));
  const { entries, untracked } = await readSource(context, commit, paths);
  const missing = paths.find((path) => path !== '.' && !entries.keys().some(withinAny([path])));
  if (missing !== undefined) {
    throw new Refusal(
      'not_found',
      msg`${label} has no file at ${missing}.`,
      msg`Give the path that it had there. For a deleted file, name the commit before the deletion.`,
    );
  }
  const disk = new Disk(repository.root);
  const differing = await diffTrees(repository, state.head.commit, commit, { signal });
  const mayDiffer = new Set([...differing.map(({ path }) => path), ...changedPaths(state), ...untracked]);
  for (const [path, entry] of entries) {
    if (!mayDiffer.has(path)) entries.delete(path);
    else requireWorkPath(path);
    if (isSubmodule(entry) || isSkipWorktree(state, path) || disk.isRepository(path)) entries.delete(path);
  }
  const [onDisk = '', restored = ''] = await buildTrees(
    repository,
    state.head.commit,
    [asOnDisk(disk, entries.keys()), { entries }],
    signal,
  );
  return { label, commit, onDisk, restored };
}

function nothingToRestore(label: string): Refusal {
  return new Refusal(
    'invalid_state',
    msg`That is already as it is in ${label}.`,
    msg`Choose another commit.`,
  );
}

export async function asCommits(
  { repository, signal }: RepositoryContext,
  before: string,
  after: string,
  message = '',
) {
  const scratchCommits = new ScratchCommits(repository);
  const from = scratchCommits.add({ tree: before, parents: [] });
  const to = scratchCommits.add({ tree: after, parents: [from], message });
  await scratchCommits.write(signal);
  return { from, to };
}

/** Brings back some lines of the source's file, in place of whatever stands for them on disk. */
async function rehearseLines(
  context: RepositoryContext,
  sides: Sides,
  path: string,
  start: number,
  end: number,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const { label, commit, onDisk, restored } = sides;
  const comparison = { kind: 'commits', from: restored, to: onDisk } as const;
  const [file] = await listChangedFiles(repository, comparison, { signal });
  if (!file) throw nothingToRestore(label);
  const patch = await readPatch(repository, comparison, file, { context: 0, signal });
  if (file.path !== path || file.status === 'added' || patch.binary || !hasLines(file)) {
    throw new Refusal(
      'invalid_argument',
      msg`The change to ${path} cannot be split into lines.`,
      msg`Restore the whole file.`,
    );
  }
  // Lines that were inserted count only if they lie between two of the chosen ones.
  const chosen = linesOfHunks(
    patch.hunks.filter((hunk) => blockOf(hunk).old.start <= end && blockOf(hunk).old.end > start),
  );
  const lines = {
    ...chosen,
    path,
    version: patch.version,
    removed: chosen.removed.filter((line) => line >= start && line <= end),
  };
  if (lines.removed.length + lines.added.length === 0) throw nothingToRestore(label);
  const { bytes, mode } = await fileWithoutLines(repository, { file, patch, isWhole: false }, lines, signal);
  const stored = await storeBlob(
    repository,
    revertLines(await readSide(repository, file.newId), patch, lines),
    signal,
  );
  const entries = new Map([[path, `${file.newMode ?? file.oldMode} ${stored}`]]);
  const [result = ''] = await buildTrees(repository, onDisk, [{ entries }], signal);
  return {
    summary: msg`Restore lines ${start}–${end} of ${path} from ${label}`,
    commands: [commandText(['restore', '--patch', `--source=${shortId(commit)}`], [path])],
    writes: [path],
    diff: await asCommits(context, onDisk, result),
    dependsOn: [onDisk, result],
    run: (lock) => replaceWorkingFile(lock, state, { path, bytes, mode }),
  };
}

/**
 * Like `git restore --source`, this writes the working files and leaves the index alone. `name` is what to call a source
 * that the user does not know as a commit.
 */
export async function rehearseRestore(
  context: RepositoryContext,
  operation: OperationOf<'restore'>,
  name?: string,
): Promise<Rehearsal> {
  const { repository, state, signal } = context;
  const { startLine, endLine } = operation;
  const paths = normalizePaths(operation.paths);
  const sides = await readSides(context, operation.rev, paths, name);
  if (startLine !== undefined || endLine !== undefined) {
    if (paths[0] && paths.length === 1 && startLine && endLine && startLine <= endLine)
      return rehearseLines(context, sides, paths[0], startLine, endLine);
    throw new Refusal(
      'invalid_argument',
      msg`Lines can be restored in one file at a time.`,
      msg`Give that file's path, with a startLine and an endLine that is not before it.`,
    );
  }
  const { label, commit, onDisk, restored } = sides;
  const changes = await diffTrees(repository, onDisk, restored, { signal });
  if (changes.length === 0) throw nothingToRestore(label);
  const target = emptyState();
  for (const { path, to } of changes) target.files.set(path, checkoutOf(to));
  const { written = [], deleted = [] } = Object.groupBy(changes, ({ to }) => (to ? 'written' : 'deleted'));
  return {
    summary:
      changes.length === 1
        ? msg`Restore ${changes[0]?.path ?? ''} from ${label}`
        : msg`Restore ${changes.length} files from ${label}`,
    outline: [
      { text: msg`Write these files as they are in ${label}`, items: written.map(({ path }) => path) },
      { text: msg`Delete these files, which ${label} lacks`, items: deleted.map(({ path }) => path) },
    ].filter(({ items }) => items.length > 0),
    commands: [commandText(['restore', `--source=${shortId(commit)}`], paths)],
    writes: [...target.files.keys()],
    diff: await asCommits(context, onDisk, restored),
    dependsOn: [onDisk, restored],
    run: async (lock) => restore(lock, await withObstaclesRemoved(repository, target), state),
  };
}

export const restoreOperation: OperationDeclaration<'restore'> = {
  rehearse: rehearseRestore,
  traits: () => ({ runsDuringPause: true, dependsOnUntrackedFiles: true, previewsWorkingFiles: true }),
};
