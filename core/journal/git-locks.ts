import { existsSync, lstatSync, rmSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { listProcesses } from '../git/process/processes';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { hasCode, Refusal } from '../schemas/refusal';
import type { Transaction } from './transaction';

const patienceMs = 3000;
const momentMs = 1000;
const pollMs = 100;
/** Some file systems round a file's time down by as much. */
const timeGrainMs = 2000;

/** Git's own background helpers hold no lock. */
const helper = /^git-(?:credential|fsmonitor|lfs|remote)/;

/** Whether some Git may be at work in this repository. Only Linux says in which folder a process runs. */
function isGitRunning({ root, commonDir }: Repository, entry: Transaction['entry']): boolean {
  const places = [root, commonDir, dirname(commonDir), entry.worktree];
  return listProcesses().some(
    ({ name, folder }) =>
      /^git(?:-|$)/.test(name) &&
      !helper.test(name) &&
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
 * Git that is killed leaves its lock files, and then refuses every write. One that was made since the transaction
 * began is removed, unless a Git is still running here: that may be waiting for an editor, for any length of time.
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
      // A program with a Git library of its own holds a lock for a moment, and shows in no list.
      if (mayBeOurs && Math.max(waited, Date.now() - made) > momentMs && !isGitRunning(repository, entry))
        rmSync(file, { force: true });
      else if (waited > patienceMs) throw lockedRefusal(file);
      else await pause(pollMs);
    }
  }
}

/** A run that could not write the index could not put it back either, so it does not begin. */
export async function waitForIndex({ gitDir }: Repository): Promise<void> {
  const file = join(gitDir, 'index.lock');
  for (let waited = 0; existsSync(file); waited += pollMs) {
    if (waited > patienceMs) throw lockedRefusal(file);
    await pause(pollMs);
  }
}
