import { withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import { resolveCommit } from '../git/rev-parse';
import { writeGit } from '../git/run';
import { recordAction } from '../journal/record-action';
import { msg } from '../schemas/message';
import { requireFreeName, requireRef } from './names';

/** Creates a branch and leaves `HEAD` where it is. */
export async function createBranch(repository: Repository, name: string, rev: string): Promise<void> {
  await requireFreeName(repository, 'branch', name);
  const args = ['branch', '--no-track', '--', name, await resolveCommit(repository, rev)];
  await recordAction(repository, { summary: msg`Create branch ${name}` }, (lock) => writeGit(lock, args));
}

/** Creates a branch at `HEAD` and goes on to it, which touches no file. */
export async function branchOff(repository: Repository, name: string): Promise<void> {
  await requireFreeName(repository, 'branch', name);
  await recordAction(repository, { summary: msg`Create branch ${name}` }, (lock) =>
    writeGit(lock, ['switch', '--no-track', `--create=${name}`]),
  );
}

export async function renameBranch(repository: Repository, from: string, to: string): Promise<void> {
  await requireFreeName(repository, 'branch', to, from);
  await recordAction(repository, { summary: msg`Rename branch ${from} to ${to}` }, (lock) =>
    writeGit(lock, ['branch', '--move', '--', from, to]),
  );
}

/** Sets the remote branch that a branch pulls from and pushes to; `null` for none. */
export async function trackBranch(
  repository: Repository,
  branch: string,
  upstream: string | null,
): Promise<void> {
  const flag = upstream
    ? `--set-upstream-to=${(await requireRef(repository, 'remote', upstream)).fullName}`
    : '--unset-upstream';
  await withWriteLock(repository, (lock) => writeGit(lock, ['branch', flag, '--', branch]));
}
