/* Stashes part of the work, with the result of `git stash push --staged` or `git stash push --patch`. */
import { applyLines, revertLines } from '../changes/apply-lines';
import { fileWithoutLines } from '../changes/discard-lines';
import { readSelectedLines, readSide } from '../changes/selected-lines';
import { buildTrees } from '../git/commands/build-trees';
import { entryId, isSubmodule, readTreeEntries, type TreeEntry, treeEntry } from '../git/commands/diff-tree';
import { storeBlob } from '../git/commands/hash-object';
import { asStages, resolvedEntry } from '../git/commands/index-state';
import { requireWorkPath } from '../git/files/work-paths';
import { mergeFile } from '../git/merging/merge-file';
import type { Repository } from '../git/repository';
import { Disk } from '../journal/disk';
import { requireCommit, requireNoConflicts, requireNothingInProgress } from '../journal/preconditions';
import { type RepositoryContext, readRepositoryState } from '../journal/repository-state';
import { checkoutOf, restore, scopeOfRestoring, withObstaclesRemoved } from '../journal/restore';
import { absent, emptyState, type PartialState } from '../journal/stored-state';
import { transact } from '../journal/transact';
import { keepAsFile, requireSavedAsRead, stampFiles } from '../journal/transaction';
import { withJournal } from '../journal/with-journal';
import { addStash } from '../plans/stash-work';
import type { LineSelection } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import type { StashPart } from '../schemas/refs';
import { Refusal } from '../schemas/refusal';

type Entry = TreeEntry | null;
type Entries = Map<string, Entry>;

/** What goes into the stash, and what is left behind. */
interface Split {
  summary: Message;
  /** The stash's index and its working tree, as differences from HEAD. */
  staged: Entries;
  working: Entries;
  left: PartialState;
  /** A file that is left with bytes that no tree entry gives. */
  rewritten?: { path: string; bytes: Buffer; mode: number };
}

function entangled(path: string): Refusal {
  return new Refusal(
    'conflict',
    msg`The staged and unstaged changes to ${path} overlap, so one cannot be stashed without the other.`,
    msg`Stage or unstage the rest of them, or stash the whole file.`,
  );
}

function needsWholeFile(path: string): Refusal {
  return new Refusal(
    'invalid_argument',
    msg`${path} is new, renamed or deleted, so its lines cannot be stashed by themselves.`,
    msg`Stash the whole file, from its menu in Changes.`,
  );
}

async function storeEntry(repository: Repository, mode: string | null, bytes: Buffer): Promise<Entry> {
  return treeEntry(mode ?? '100644', await storeBlob(repository, bytes));
}

/** Applies to `ours` the change from `base` to `theirs`, or refuses if the two changes overlap. */
async function mergeEntries(
  repository: Repository,
  path: string,
  { base, ours, theirs }: Record<'base' | 'ours' | 'theirs', Entry>,
): Promise<Entry> {
  if (ours === base || ours === theirs) return theirs;
  if (!base?.startsWith('100') || !ours?.startsWith('100') || !theirs?.startsWith('100'))
    throw entangled(path);
  const read = (entry: TreeEntry) => readSide(repository, entryId(entry));
  const bytes = await mergeFile(repository, {
    base: await read(base),
    ours: await read(ours),
    theirs: await read(theirs),
  });
  if (!bytes) throw entangled(path);
  const modeOf = (entry: TreeEntry) => entry.slice(0, entry.indexOf(' '));
  return storeEntry(repository, modeOf(modeOf(ours) === modeOf(base) ? theirs : ours), bytes);
}

function stagedEntries({ state }: RepositoryContext): Entries {
  return new Map([...state.staged].map(([path, { stages }]) => [path, resolvedEntry(stages) ?? null]));
}

/** Returns the state in which the index has these entries, and the working files have only lost the same changes. */
async function stateWithIndex(context: RepositoryContext, remaining: Entries): Promise<PartialState> {
  const { repository, state } = context;
  const [disk, staged] = [new Disk(repository.root), stagedEntries(context)];
  const edited = state.unstaged.filter((path) => remaining.has(path) && !isSubmodule(staged.get(path)));
  const paths = edited.filter((path) => disk.file(path));
  const [tree = null] =
    paths.length > 0 ? await buildTrees(repository, null, [{ files: { root: repository.root, paths } }]) : [];
  const [onDisk, isEdited] = [await readTreeEntries(repository, tree, paths), new Set(edited)];

  const left = emptyState();
  for (const [path, entry] of remaining) {
    const base = staged.get(path) ?? null;
    left.index.set(path, asStages(entry));
    // After `git rm --cached` the file on disk is untracked work, and a submodule's files are never ours to write.
    if (base ? isSubmodule(base) && disk.isRepository(path) : disk.file(path)) continue;
    const ours = isEdited.has(path) ? (onDisk.get(path) ?? null) : base;
    const merged = await mergeEntries(repository, path, { base, ours, theirs: entry });
    if (merged !== ours) left.files.set(path, checkoutOf(merged));
  }
  return left;
}

async function splitStaged(context: RepositoryContext): Promise<Split> {
  const { staged, flags } = context.state;
  const stashed = new Map(
    [...stagedEntries(context)].filter(([path]) => flags.get(path) !== 'intent-to-add'),
  );
  if (stashed.size === 0)
    throw new Refusal('invalid_state', msg`There is nothing to stash.`, msg`Stage a change first.`);
  const committed = new Map(stashed.keys().map((path) => [path, staged.get(path)?.committed ?? null]));
  return {
    summary: msg`Stash the staged changes`,
    staged: stashed,
    working: stashed,
    left: await stateWithIndex(context, committed),
  };
}

function summaryOf({ path, added, removed }: LineSelection): Message {
  const count = added.length + removed.length;
  return count === 1 ? msg`Stash 1 line of ${path}` : msg`Stash ${count} lines of ${path}`;
}

async function splitStagedLines(context: RepositoryContext, lines: LineSelection): Promise<Split> {
  const { repository } = context;
  const { file, patch, isWhole } = await readSelectedLines(repository, 'staged', lines);
  const { path, status, oldId, oldMode, newId, newMode } = file;
  // Part of a new file could not be applied again while the rest of it is there.
  if (status !== 'modified' && !(isWhole && (status === 'added' || status === 'deleted')))
    throw needsWholeFile(path);
  const taken =
    newId &&
    (await storeEntry(
      repository,
      oldMode ?? newMode,
      applyLines(await readSide(repository, oldId), patch, lines),
    ));
  const kept =
    oldId &&
    (await storeEntry(
      repository,
      newMode ?? oldMode,
      revertLines(await readSide(repository, newId), patch, lines),
    ));
  const stashed = new Map([[path, taken]]);
  return {
    summary: summaryOf(lines),
    staged: stashed,
    working: stashed,
    left: await stateWithIndex(context, new Map([[path, kept]])),
  };
}

async function splitUnstagedLines(context: RepositoryContext, lines: LineSelection): Promise<Split> {
  const { repository, state } = context;
  const selected = await readSelectedLines(repository, 'unstaged', lines);
  const { path, status, oldId, oldMode } = selected.file;
  const isDeletion = status === 'deleted' && selected.isWhole;
  if (!oldId || !oldMode || (status !== 'modified' && !isDeletion)) throw needsWholeFile(path);
  const base = treeEntry(oldMode, oldId);
  const theirs = isDeletion
    ? null
    : await storeEntry(
        repository,
        oldMode,
        applyLines(await readSide(repository, oldId), selected.patch, lines),
      );
  const ours = state.staged.has(path) ? (state.staged.get(path)?.committed ?? null) : base;
  const working = new Map([[path, await mergeEntries(repository, path, { base, ours, theirs })]]);
  const split = { summary: summaryOf(lines), staged: stagedEntries(context), working, left: emptyState() };
  split.left.files.set(path, isDeletion ? checkoutOf(base) : absent);
  return isDeletion
    ? split
    : { ...split, rewritten: { path, ...(await fileWithoutLines(repository, selected, lines)) } };
}

/**
 * Stashes the staged changes, or some lines of one file, as a journal entry. Git's own commands add the stash and
 * then fail if its changes cannot be taken out of a file. This refuses before it changes anything.
 */
export function stashPart(
  repository: Repository,
  { staged, lines }: StashPart,
  message: string,
): Promise<void> {
  return withJournal(repository, async (lock) => {
    const state = await readRepositoryState(repository);
    const context = { repository, state };
    const head = requireCommit(state);
    requireNoConflicts(state);
    // Stashing a merge's staged changes would let it be committed without them.
    if (state.merge && staged) requireNothingInProgress(state);
    if (lines) requireWorkPath(lines.path);
    const stamps = await stampFiles(repository.root, lines ? [lines.path] : state.staged.keys());
    const split = await (!lines
      ? splitStaged(context)
      : staged
        ? splitStagedLines(context, lines)
        : splitUnstagedLines(context, lines));
    const { summary, left, rewritten } = split;
    const inTheWay = (await withObstaclesRemoved(repository, left)).files
      .keys()
      .find((path) => !left.files.has(path));
    if (inTheWay !== undefined) throw entangled(inTheWay);

    const [[index = ''], [working = '']] = await Promise.all([
      buildTrees(repository, head, [{ entries: split.staged }]),
      buildTrees(repository, head, [{ entries: split.working }]),
    ]);
    const intent = { summary, commands: ['update-ref'], state, ...scopeOfRestoring(left, state) };
    await transact(lock, intent, async (transaction) => {
      requireSavedAsRead(transaction, stamps);
      if (rewritten)
        left.files.set(rewritten.path, await keepAsFile(transaction, rewritten.bytes, rewritten.mode));
      await addStash(transaction, state, { staged: index, working, untracked: undefined }, message);
      await restore(transaction, left, state);
    });
  });
}
