import { resolve } from 'node:path';
import { listRefs } from '../git/commands/for-each-ref';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import { listWorktrees } from '../git/commands/worktree';
import { splitRecords } from '../git/formats/records';
import { whyReadOnly } from '../git/programs/restriction';
import type { Repository } from '../git/repository';
import { readGit, readText, writeGit } from '../git/run';
import { isInThisWorktree, isOpen, listActiveEntries } from '../journal/entries';
import { transact } from '../journal/transact';
import { requireFreeName } from '../plans/new-refs';
import { type Message, msg } from '../schemas/message';
import type { Worktree } from '../schemas/refs';
import { Refusal } from '../schemas/refusal';
import { openRepository } from '../settings/trust';

/** Checks a branch out in a new folder, creating the branch at `HEAD` if there is none. Returns the folder. */
export async function addWorktree(repository: Repository, folder: string, branch: string): Promise<string> {
  const path = resolve(repository.root, folder);
  const exists = (await listRefs(repository)).some(({ kind, name }) => kind === 'branch' && name === branch);
  if (!exists) await requireFreeName(repository, 'branch', branch);
  const args = exists ? ['--', path, branch] : ['-b', branch, '--', path];
  await transact(repository, { summary: msg`Add a worktree for ${branch}`, commands: ['worktree'] }, (lock) =>
    writeGit(lock, ['worktree', 'add', ...args]),
  );
  return path;
}

function wouldLoseWork(cause: Message, output?: string): Refusal {
  return new Refusal(
    'invalid_state',
    cause,
    msg`Open that worktree and commit, stash or discard the work first.`,
    output,
  );
}

/** Refuses if the worktree holds work that exists nowhere else. Returns whether it has ignored or flagged files. */
async function requireNothingToLose(
  repository: Repository,
  { path, head, branch, missing }: Worktree,
): Promise<boolean> {
  if (head && !branch) {
    const args = ['rev-list', '-1', head, '--not', '--branches', '--tags', '--remotes'];
    if (await readText(repository, args, { paths: [] })) {
      throw new Refusal(
        'invalid_state',
        msg`${path} has commits that are on no branch.`,
        msg`Open that worktree and create a branch first.`,
      );
    }
  }
  if (missing) return false;
  // It can have a configuration and submodules of its own, and Git looks at its status before removing it.
  const worktree = await openRepository(path);
  const restriction = whyReadOnly(worktree);
  if (restriction) throw restriction;
  const hasPlan = listActiveEntries(repository).some(
    (entry) => isOpen(entry) && isInThisWorktree(worktree, entry),
  );
  if (hasPlan || (await findStoppedOperation(worktree)))
    throw wouldLoseWork(msg`A Git operation is under way in ${path}.`);
  const list = async (...args: string[]) => splitRecords((await readGit(worktree, args)).stdout);
  const entries = await list(
    'status',
    '--porcelain',
    '-z',
    '--ignored=matching',
    '--untracked-files=normal',
    '--no-renames',
  );
  const changed = entries.filter((entry) => !entry.startsWith('!!'));
  if (changed.length > 0) throw wouldLoseWork(msg`${path} has uncommitted changes.`, changed.join('\n'));
  // Status hides an edit to an assume-unchanged or skip-worktree file.
  return entries.length > 0 || (await list('ls-files', '-v', '-z')).some((entry) => !entry.startsWith('H'));
}

/** Removes a clean worktree. One with files that Git cannot bring back goes to the system's trash. */
export async function removeWorktree(
  repository: Repository,
  path: string,
  moveToTrash: (path: string) => Promise<void>,
) {
  await transact(repository, { summary: msg`Remove the worktree ${path}` }, async (lock) => {
    const worktree = (await listWorktrees(repository)).find((candidate) => candidate.path === path);
    if (!worktree || worktree.isMain || worktree.isCurrent || worktree.locked) {
      throw new Refusal(
        'invalid_state',
        msg`${path} cannot be removed.`,
        msg`Only a linked worktree that is neither locked nor open in this window can.`,
      );
    }
    if (await requireNothingToLose(repository, worktree)) {
      await moveToTrash(path).catch(() => {
        throw new Refusal(
          'storage_failed',
          msg`${path} holds ignored files, and could not be moved to the trash.`,
          msg`Delete the folder yourself, then remove the worktree again.`,
        );
      });
    }
    await writeGit(lock, ['worktree', 'remove', '--', path]);
  });
}
