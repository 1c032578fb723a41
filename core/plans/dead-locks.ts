import { lstatSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Repository } from '../git/repository';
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
