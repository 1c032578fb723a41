import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { listRefsContaining } from '../git/commands/for-each-ref';
import { describeCommits } from '../git/commands/log';
import { findMergeBase, isAncestor } from '../git/commands/merge-base';
import { distinctIds } from '../git/commands/rev-list';
import type { WriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { refLabel } from '../schemas/git';
import type { RefMove, UndoPreview, UndoRequest } from '../schemas/journal';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { openRepository } from '../settings/trust';
import { listRefMoves } from './close';
import { damagedSnapshot, type Entry, isOpen, lostCommits, readChange, readEntry, undosOf } from './entries';
import { allowForMovedHead } from './moved-since';
import { findOwnChange } from './own-change';
import { findOwnMoves } from './own-moves';
import { unpackMissing } from './packs';
import { refreshJournal } from './refresh';
import { type RepositoryContext, readRepositoryState, remoteTrackingTips } from './repository-state';
import { objectsOf } from './restore';
import { warnOfWorktrees } from './restore-worktrees';
import { computeReversal } from './reversal';
import { objectsOfSnapshot } from './set-aside';
import { listWrittenByGit } from './stop';
import { storedFiles, versionOf } from './store';
import { type Change, emptyState } from './stored-state';
import { Timeline } from './timeline';
import { reopenTransaction } from './transaction';
import { chooseUndo, type UndoChoice } from './undo-choice';

const mostCommitsShown = 50;

/** A worktree that was brought back and removed again by Redo returns as it was the last time. */
function takeWorktreesFromRedo(repository: Repository, { id }: Entry, { before }: Change): void {
  const redos = undosOf(repository, id).flatMap((undo) => undosOf(repository, undo.id));
  for (const redo of redos.sort((one, other) => one.sequence - other.sequence)) {
    for (const [path, saved] of readChange(repository, redo.id)?.before.worktrees ?? [])
      if (saved && before.worktrees?.get(path)) before.worktrees.set(path, saved);
  }
}

/**
 * Returns an entry's change, after unpacking the objects that reversing it needs. An open entry's is computed now.
 */
async function changeOf({ repository, state }: RepositoryContext, entry: Entry): Promise<Change> {
  if (isOpen(entry)) {
    // Nothing is written here, so no lock is needed.
    const transaction = reopenTransaction({ repository } as WriteLock, entry);
    await unpackMissing(repository, [entry.id], objectsOfSnapshot(transaction.snapshot));
    const moves = await findOwnMoves(transaction, state);
    const isBelowOthersCommits = !moves.isHeadOwn && (entry.state !== 'paused' || moves.refs.size === 0);
    return isBelowOthersCommits
      ? { before: emptyState(), after: emptyState(), kept: new Map() }
      : findOwnChange(transaction, state, moves);
  }
  const change = readChange(repository, entry.id);
  if (!change) throw damagedSnapshot(entry);
  if (change.before.worktrees?.size) takeWorktreesFromRedo(repository, entry, change);
  const { commits, blobs } = objectsOf(change.before);
  const unchanged = [...change.before.files.values()].flatMap((file) =>
    'id' in file && !storedFiles(repository, 'kept')(file.id) ? file.id : [],
  );
  // Git never prunes what a ref points at.
  const tips = new Set([...state.refs.values(), state.head.commit]);
  const wanted = {
    commits: distinctIds([...commits, change.after.head?.commit]).filter((id) => !tips.has(id)),
    blobs: [...blobs, ...unchanged],
  };
  const hasObjects =
    (await unpackMissing(repository, [entry.id], wanted)) ||
    (await unpackMissing(repository, [], { ...wanted, blobs }));
  if (hasObjects) return change;
  throw lostCommits(entry);
}

/** Refuses a plain undo that would also take off a commit which someone else made while the entry ran. */
async function requireNoCommitOnTop(
  { repository, state }: RepositoryContext,
  { refMovedByOthers, summary }: Entry,
  { after }: Change,
) {
  if (!refMovedByOthers) return;
  const [own, tip] =
    refMovedByOthers === 'HEAD'
      ? [after.head?.commit, state.head.commit]
      : [after.refs.get(refMovedByOthers), state.refs.get(refMovedByOthers)];
  if (!own || !tip || own === tip || !(await isAncestor(repository, own, tip))) return;
  throw new Refusal(
    'conflict',
    msg`Another commit was made on top of this while it ran, and undoing would take that off too: ${summary}`,
    msg`Revert it instead, or go back to before it, which takes off both.`,
  );
}

/** Lists a branch's own remote branches that have a commit which this move takes off it. */
async function findPublishedCopies({ repository, state }: RepositoryContext, { name, from, to }: RefMove) {
  if (!name.startsWith('refs/heads/') || !from || !to) return [];
  const found: string[] = [];
  for (const [ref, tip] of state.refs) {
    const branch = /^refs\/remotes\/[^/]+\/(.+)/.exec(ref)?.[1];
    if (!branch || (`refs/heads/${branch}` !== name && ref !== state.upstreams.get(name))) continue;
    const shared = await findMergeBase(repository, from, tip);
    if (shared && !(await isAncestor(repository, shared, to))) found.push(ref);
  }
  return found;
}

async function warningsFor(
  context: RepositoryContext,
  { entries, skipped }: UndoChoice,
  moves: readonly RefMove[],
): Promise<Message[]> {
  const { repository, state } = context;
  const all = [...entries, ...skipped];
  const hasRemotes = remoteTrackingTips(state).length > 0;
  const newTips = distinctIds(entries.flatMap((entry) => (hasRemotes && entry.newTips) || []));
  const containing = await Promise.all(
    newTips.map((id) => listRefsContaining(repository, id, 'refs/remotes')),
  );
  const remotes = [...new Set(containing.flat())].filter((name) => !name.endsWith('/HEAD')).map(refLabel);
  const copies: string[] = [];
  for (const move of remotes.length > 0 ? [] : moves)
    copies.push(...(await findPublishedCopies(context, move)));
  return [
    ...(copies.length > 0
      ? [
          msg`This takes commits off your branch that ${copies.map(refLabel).join(', ')} has too. They stay there.`,
        ]
      : []),
    ...(all.some(({ pushMode }) => pushMode)
      ? [msg`What was pushed stays on the remote.`]
      : remotes.length > 0
        ? [
            msg`This has been pushed to ${remotes.join(', ')}. It stays there, so your branch will be behind. To take it back for everyone, revert it.`,
          ]
        : []),
    ...(all.some(isOpen)
      ? [msg`This aborts it. Files that you have changed since are kept in the journal.`]
      : []),
  ];
}

/** Finds the entries that these entries made in submodules, newest first. One that is gone is left out. */
export async function entriesInSubmodules({ root }: Repository, newestFirst: readonly Entry[]) {
  const found: { path: string; submodule: Repository; entry: Entry }[] = [];
  for (const { path, entry: id } of newestFirst.flatMap(({ submodules = [] }) => submodules.toReversed())) {
    if (!existsSync(join(root, path, '.git'))) continue;
    const submodule = await openRepository(join(root, path));
    const entry = readEntry(submodule, id);
    if (entry) found.push({ path, submodule, entry });
  }
  return found;
}

export async function isUndoableNow(repository: Repository, entry: Entry): Promise<boolean> {
  return (await Timeline.of(repository, await refreshJournal(repository))).isUndoable(entry);
}

/** Works out the state that an undo restores, and the preview that a person is shown. */
export async function prepareUndo(repository: Repository, choice: UndoChoice, signal?: AbortSignal) {
  const { kind, summary, subject = summary, entries } = choice;
  const state = await readRepositoryState(repository, signal);
  const context = { repository, state, signal };
  const changes: Change[] = [];
  const moved: Message[] = [];
  for (const entry of entries) {
    const change = await changeOf(context, entry);
    if (kind !== 'go-back') await requireNoCommitOnTop(context, entry, change);
    if (kind !== 'go-back' && !isOpen(entry))
      moved.push(...(await allowForMovedHead(context, entry, change)));
    changes.push(change);
  }
  const { target, current, newerCommits, notKept, ...reversal } = await computeReversal(context, changes);
  // The conflicts of the plan that is aborted are nobody's work until someone has touched them.
  const untouched = new Set(
    entries.some(({ state }) => state === 'paused') ? listWrittenByGit(repository, state) : [],
  );
  const overwrites = reversal.overwrites.filter((path) => !untouched.has(path));
  const [refs, ids] = [listRefMoves(state, target), entries.map(({ id }) => id)];
  const preview: UndoPreview = {
    ...{ summary, subject, entries: ids, refs, overwrites, notKept },
    files: [...new Set([...target.files.keys(), ...target.index.keys()])].sort(),
    newerCommits: await describeCommits(repository, newerCommits.slice(0, mostCommitsShown), signal),
    warnings: [
      ...moved,
      ...warnOfWorktrees(repository, state, target),
      ...(await warningsFor(context, choice, refs)),
    ],
    version: versionOf([
      ids,
      refs,
      overwrites.map((path) => [path, current.get(path), state.staged.get(path)]),
    ]),
  };
  for (const { path, submodule, entry } of await entriesInSubmodules(repository, entries)) {
    if (!(await isUndoableNow(submodule, entry))) continue;
    const inner = await previewUndo(submodule, { kind: 'undo', entry: entry.id }, signal);
    for (const list of ['files', 'overwrites'] as const)
      preview[list].push(...inner[list].map((name) => `${path}/${name}`));
    preview.newerCommits.push(...inner.newerCommits);
    preview.version = versionOf([preview.version, inner.version]);
  }
  return { state, target, preview };
}

/** Says what an undo would change, and what newer work it would overwrite. */
export async function previewUndo(
  repository: Repository,
  request: UndoRequest,
  signal?: AbortSignal,
): Promise<UndoPreview> {
  const timeline = await Timeline.of(repository, await refreshJournal(repository));
  return (await prepareUndo(repository, await chooseUndo(timeline, request), signal)).preview;
}
