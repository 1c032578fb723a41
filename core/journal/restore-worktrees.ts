import { chmodSync, existsSync, mkdirSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { rename, rm, rmdir } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { refreshIndex } from '../git/commands/update-index';
import { retryWhileLocked } from '../git/files/locked-file';
import { whyReadOnly } from '../git/programs/restriction';
import type { Repository } from '../git/repository';
import { writeGit } from '../git/run';
import { refLabel, shortId } from '../schemas/git';
import { type Message, msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import { firstFew } from '../schemas/text';
import { openRepository } from '../settings/trust';
import { changedMeanwhile } from './content';
import { unpackMissing } from './packs';
import type { RepositoryState } from './repository-state';
import { openToRemove, stampGitDir, versionOfWorktree } from './save-worktree';
import { newStoreId } from './store';
import { emptyState, type PartialState, type SavedWorktree } from './stored-state';
import { stampFiles, type Transaction } from './transaction';
import { listWorktreeFolder } from './worktree-folder';
import { findWorktreeGitDir, partialFolderOf, presenceOf, removalMarkOf } from './worktree-place';
import { prepareWriting, writeCopies } from './write-files';

const mostNamed = 3;
const withoutHooks = { withoutHooks: true };
const recursively = { recursive: true, force: true, maxRetries: 5 };

type SavedFolder = NonNullable<SavedWorktree['folder']>;

function namesOf(paths: readonly string[]): string {
  return firstFew(paths, mostNamed).join(', ');
}

/**
 * Removes a worktree that the transaction has saved, unless it has changed since. A folder with ignored files that
 * were too large to keep goes to the trash.
 */
export async function deleteWorktree(
  transaction: Transaction,
  path: string,
  moveToTrash?: (path: string) => Promise<void>,
): Promise<void> {
  const { repository, snapshot } = transaction;
  const [saved, gitDir] = [snapshot.worktrees?.get(path), findWorktreeGitDir(repository, path)];
  if (!saved || !gitDir) return;
  const listing = existsSync(path) ? await listWorktreeFolder(await openToRemove(path, gitDir)) : undefined;
  const stamps = [await stampGitDir(gitDir), await stampFiles(path, listing?.files ?? [])];
  if (versionOfWorktree(...stamps) !== saved.version) throw changedMeanwhile(path);

  const partial = partialFolderOf(path);
  await rm(partial, recursively);
  if (listing?.notKept.length) {
    const refuse = () => {
      throw new Refusal(
        'storage_failed',
        msg`${path} holds ignored files that are too large to keep (${namesOf(listing.notKept)}), and could not be moved to the trash.`,
        msg`Delete or move those files, then remove the worktree again.`,
      );
    };
    await (moveToTrash ?? refuse)(path).catch(refuse);
  } else if (listing) await retryWhileLocked(() => rename(path, partial));
  await writeGit(transaction, ['worktree', 'remove', '--', path], withoutHooks);
  await rm(partial, recursively);
}

/** Whether a worktree's branch will still be where it was, and free, once the target's refs are restored. */
function keepsBranch(state: RepositoryState, target: PartialState, path: string, { head }: SavedWorktree) {
  if (!head.ref || !head.commit) return true;
  const tip = target.refs.has(head.ref) ? target.refs.get(head.ref) : state.refs.get(head.ref);
  const isElsewhere =
    (target.head ?? state.head).ref === head.ref || (state.inUse.get(head.ref) ?? path) !== path;
  return tip === head.commit && !isElsewhere;
}

function requireFreePlace(repository: Repository, path: string): void {
  if (!existsSync(removalMarkOf(repository, path))) {
    throw new Refusal(
      'not_allowed',
      msg`The worktree ${path} was removed by another user, or before this repository was moved.`,
      msg`Take the files that you need out of the snapshot one by one.`,
    );
  }
  if (!existsSync(path) || (statSync(path).isDirectory() && readdirSync(path).length === 0)) return;
  throw new Refusal(
    'invalid_state',
    msg`The worktree cannot come back, because something else is at ${path} now.`,
    msg`Move that away, and try again.`,
  );
}

/** Builds a worktree's folder under another name, and returns the lock for running Git in it. */
async function writeFolder(transaction: Transaction, root: string, link: string, folder: SavedFolder) {
  mkdirSync(root, { mode: 0o700 });
  writeFileSync(join(root, '.git'), link);
  const repository = await openRepository(root);
  const restriction = whyReadOnly(repository);
  if (restriction) throw restriction;
  const inWorktree = { ...transaction, repository, stamps: new Map() };
  const { files, folders } = folder;
  for (const path of folders.keys()) mkdirSync(join(root, path), { recursive: true });
  await (await prepareWriting(inWorktree, { ...emptyState(), files, folders }))();
  chmodSync(root, folder.mode);
  return inWorktree;
}

async function remakeWorktree(
  transaction: Transaction,
  path: string,
  saved: SavedWorktree,
  isOnBranch: boolean,
) {
  const { repository } = transaction;
  requireFreePlace(repository, path);
  const { folder, head, commits } = saved;
  const hasAllCommits = await unpackMissing(repository, [], { commits, blobs: [] });
  const leftOver = findWorktreeGitDir(repository, path);
  if (leftOver) await rm(leftOver, recursively);
  const usual = join(repository.commonDir, 'worktrees', saved.name);
  const gitDir = existsSync(usual) ? usual + newStoreId() : usual;
  const partial = partialFolderOf(path);
  try {
    mkdirSync(gitDir, { recursive: true });
    await writeCopies(repository, gitDir, saved.gitFiles);
    if (!folder) return;
    await rm(partial, recursively);
    mkdirSync(dirname(path), { recursive: true });
    const link = gitDir === usual ? folder.link : `gitdir: ${gitDir}\n`;
    const lock = await writeFolder(transaction, partial, link, folder);
    const git = (...args: string[]) => writeGit(lock, args, withoutHooks);
    if (!hasAllCommits)
      await git('reflog', 'expire', '--stale-fix', '--expire=never', '--expire-unreachable=never', 'HEAD');
    if (!isOnBranch && head.commit)
      await git('update-ref', '--no-deref', '-m', 'gitmanager: restore', 'HEAD', head.commit);
    await refreshIndex(lock);
    if (existsSync(path)) await rmdir(path);
    await retryWhileLocked(() => rename(partial, path));
  } catch (error) {
    for (const made of [partial, gitDir]) await rm(made, recursively);
    throw error;
  }
}

/** Makes or removes the target's worktrees. One that is there already is left as it is. */
export async function restoreWorktrees(
  transaction: Transaction,
  target: PartialState,
  state: RepositoryState,
) {
  for (const [path, saved] of target.worktrees ?? []) {
    if (!saved) await deleteWorktree(transaction, path);
    else if (presenceOf(transaction.repository, path) !== 'present')
      await remakeWorktree(transaction, path, saved, keepsBranch(state, target, path, saved));
  }
}

/** Says what a person should know before the target's worktrees are made or removed. */
export function warnOfWorktrees(
  repository: Repository,
  state: RepositoryState,
  target: PartialState,
): Message[] {
  return [...(target.worktrees ?? [])].flatMap(([path, saved]) => {
    const isPresent = presenceOf(repository, path) === 'present';
    if (!saved)
      return isPresent ? msg`This removes the worktree ${path}. Its work is kept in the journal.` : [];
    if (isPresent) return [];
    requireFreePlace(repository, path);
    const { head, folder } = saved;
    const [branch, commit] = [refLabel(head.ref ?? ''), shortId(head.commit ?? '')];
    return [
      ...(!folder || keepsBranch(state, target, path, saved)
        ? []
        : [
            msg`${branch} has moved, or is checked out elsewhere. The worktree comes back detached, at ${commit}.`,
          ]),
      ...(folder?.notKept.length
        ? [msg`These ignored files went to the trash, and do not come back: ${namesOf(folder.notKept)}`]
        : []),
    ];
  });
}
