import { existsSync, lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Repository } from '../git/repository';
import { msg } from '../schemas/message';
import { Refusal } from '../schemas/refusal';
import type { Run } from './run';

const patienceMs = 3000;
const pollMs = 100;
/** Some file systems round a file's time down by as much. */
const timeGrainMs = 2000;

/**
 * Git that is killed leaves its lock files, and then refuses every write. Git that outlived us lets go of
 * them by itself, so only one that was made during the run, and then left alone for a while, is removed.
 */
export async function clearDeadLocks(
  { gitDir, commonDir }: Repository,
  { entry, snapshot }: Run,
): Promise<void> {
  const refs = [...snapshot.refs.keys(), 'refs/stash', 'logs/refs/stash', 'packed-refs', 'config'];
  const own = [
    'index',
    'HEAD',
    'ORIG_HEAD',
    'REBASE_HEAD',
    'CHERRY_PICK_HEAD',
    'REVERT_HEAD',
    'MERGE_MSG',
    'MERGE_RR',
  ];
  const files = [...own.map((name) => join(gitDir, name)), ...refs.map((name) => join(commonDir, name))];
  for (const file of files.map((name) => `${name}.lock`)) {
    for (let waited = 0; ; waited += pollMs) {
      const made = lstatSync(file, { throwIfNoEntry: false })?.mtimeMs;
      if (made === undefined || made < Date.parse(entry.createdAt) - timeGrainMs) break;
      if (Math.max(waited, Date.now() - made) > patienceMs) rmSync(file, { force: true });
      else await pause(pollMs);
    }
  }
}

/** A run that could not write the index could not put it back either, so it does not begin. */
export async function waitForIndex({ gitDir }: Repository): Promise<void> {
  const file = join(gitDir, 'index.lock');
  for (let waited = 0; existsSync(file); waited += pollMs) {
    if (waited > patienceMs) {
      throw new Refusal(
        'busy',
        msg`${file} exists.`,
        msg`Another Git command is running here. Wait for it, or delete the lock file if none is.`,
      );
    }
    await pause(pollMs);
  }
}
