/* Git is at a stop when a merge, rebase, cherry-pick or revert has halted part-way and waits to be continued. */

import { existsSync, lstatSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findCommit } from '../git/commands/rev-parse';
import type { Repository } from '../git/repository';
import type { GitOperation } from '../schemas/git';
import type { PlanStop } from '../schemas/plan';
import { Disk } from './disk';
import { type Entry, readSnapshot } from './entries';
import { conflictedPaths, type RepositoryState } from './repository-state';

const stoppedAt: Partial<Record<GitOperation, string>> = {
  rebase: 'REBASE_HEAD',
  merge: 'MERGE_HEAD',
  'cherry-pick': 'CHERRY_PICK_HEAD',
  revert: 'REVERT_HEAD',
};

/** Reads one of the files in which Git records the progress of a rebase. */
function readRebaseFile({ gitDir }: Repository, name: string): string | null {
  const file = ['rebase-merge', 'rebase-apply'].map((folder) => join(gitDir, folder, name)).find(existsSync);
  return file ? readFileSync(file, 'utf8').trim() : null;
}

async function stoppedCommit(repository: Repository, operation: GitOperation): Promise<string | null> {
  const name = stoppedAt[operation];
  return name ? findCommit(repository, name) : null;
}

/** Returns a name for the present stop that differs from that of a later one, or `null` if Git has not stopped. */
export async function identifyStop(
  repository: Repository,
  operation: GitOperation | null,
): Promise<string | null> {
  return operation && operation !== 'bisect'
    ? `${operation} ${await stoppedCommit(repository, operation)}`
    : null;
}

/** Returns the commit that HEAD was at when the stopped operation began. */
export async function findOriginalHead(repository: Repository): Promise<string | null> {
  const series = join(repository.gitDir, 'sequencer/head');
  const noted =
    readRebaseFile(repository, 'orig-head') ?? (existsSync(series) && readFileSync(series, 'utf8').trim());
  return findCommit(repository, noted || 'HEAD');
}

/** Whether Git is stopped in the operation that this entry began, and not in one begun in a terminal since. */
export async function isStillStopped(
  repository: Repository,
  entry: Entry,
  operation: GitOperation | null,
): Promise<boolean> {
  if (operation === null || operation !== entry.pause?.in) return false;
  return (await findOriginalHead(repository)) === readSnapshot(repository, entry.id)?.head.commit;
}

/** Says why a paused entry is waiting, as its plan shows it. */
export async function describeStop(
  repository: Repository,
  entry: Entry,
  state: RepositoryState,
): Promise<PlanStop> {
  if (!state.operation || !(await isStillStopped(repository, entry, state.operation))) {
    return { reason: 'ended', commit: null, paths: [] };
  }
  const paths = conflictedPaths(state);
  const lastStep = readRebaseFile(repository, 'done')?.split('\n').at(-1) ?? '';
  const isEdit =
    paths.length === 0 && /^e(?:dit)? /.test(lastStep) && readRebaseFile(repository, 'amend') !== null;
  return {
    reason: isEdit ? 'edit' : 'conflict',
    commit: await stoppedCommit(repository, state.operation),
    paths,
  };
}

/** Lists the staged files that have not been touched since Git stopped. It writes `MERGE_MSG` after them. */
export function listWrittenByGit({ root, gitDir }: Repository, state: RepositoryState): string[] {
  if (!state.operation) return [];
  const stoppedAt = lstatSync(join(gitDir, 'MERGE_MSG'), { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const disk = new Disk(root);
  return [...state.staged.keys()].filter((path) => (disk.file(path)?.mtimeMs ?? 0) <= stoppedAt);
}
