import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { listProcesses } from '../git/process/processes';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';
import type { Transaction } from './transaction';

const longestWaitMs = 3000;
const briefLockMs = 1000;
const pollMs = 100;
/** Some file systems round a file's time down by up to this much. */
const timeGrainMs = 2000;

/** Git's own background helpers hold no lock. */
const backgroundHelper = /^git-(?:credential|fsmonitor|lfs|remote)/;

/** Whether a Git process may be working in this repository. Only Linux says which folder a process runs in. */
function isGitRunning({ root, commonDir }: Repository, entry: Transaction['entry']): boolean {
  const places = [root, commonDir, dirname(commonDir), entry.worktree];
  return listProcesses().some(
    ({ name, folder }) =>
      /^git(?:-|$)/.test(name) &&
      !backgroundHelper.test(name) &&
      (folder === undefined || places.some((place) => `${folder}/`.startsWith(`${place}/`))),
  );
}

function lockedRefusal(file: string): Refusal {
  return new Refusal(
    'busy',
    msg`${file} exists.`,
    msg`Another Git command is running here. Wait for it, or delete the lock file if none is.`,
  );
}

function modifiedAt(file: string): number | undefined {
  try {
    return lstatSync(file).mtimeMs;
  } catch (error) {
    // With reftable, `refs/heads` is a file.
    if (hasCode(error, 'ENOENT', 'ENOTDIR')) return undefined;
    throw error;
  }
}

/**
 * Removes the lock files that a killed Git left, which would block every write. Only a lock made since the
 * transaction began is removed, and never while a Git is running here, since that may be waiting for an editor.
 */
export async function clearDeadLocks({ repository, entry, snapshot }: Transaction): Promise<void> {
  const { gitDir, commonDir } = repository;
  const refs = [
    ...snapshot.refs.keys(),
    'refs/stash',
    'logs/refs/stash',
    'packed-refs',
    'config',
    'reftable/tables.list',
  ];
  const own = [
    'index',
    'HEAD',
    'ORIG_HEAD',
    'REBASE_HEAD',
    'CHERRY_PICK_HEAD',
    'REVERT_HEAD',
    'MERGE_MSG',
    'MERGE_RR',
    'AUTO_MERGE',
    'reftable/tables.list',
  ];
  const files = [...own.map((name) => join(gitDir, name)), ...refs.map((name) => join(commonDir, name))];
  for (const file of files.map((name) => `${name}.lock`)) {
    for (let waited = 0; ; waited += pollMs) {
      const made = modifiedAt(file);
      if (made === undefined) break;
      const mayBeOurs = made >= Date.parse(entry.createdAt) - timeGrainMs;
      // A program that uses a Git library is not called git, but it holds a lock only briefly.
      if (mayBeOurs && Math.max(waited, Date.now() - made) > briefLockMs && !isGitRunning(repository, entry))
        rmSync(file, { force: true });
      else if (waited > longestWaitMs) throw lockedRefusal(file);
      else await pause(pollMs);
    }
  }
}

/**
 * Waits briefly for `index.lock` to go, and refuses if it stays. A run that cannot write the index cannot roll
 * back.
 */
export async function waitForIndex({ gitDir }: Repository): Promise<void> {
  const file = join(gitDir, 'index.lock');
  for (let waited = 0; existsSync(file); waited += pollMs) {
    if (waited > longestWaitMs) throw lockedRefusal(file);
    await pause(pollMs);
  }
}
