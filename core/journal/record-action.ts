import { type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import type { Message } from '../schemas/message';
import { readCheckpoint } from './checkpoint';
import { Disk } from './disk';
import { closeLeftovers, journalled } from './run';

interface Action {
  summary: Message;
  /** Every working file that the action may write or delete. Refs, index and stashes are always covered. */
  paths?: readonly string[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Runs a person's own harmless action under the lock, with a snapshot and a journal entry to undo it by. */
export function recordAction<T>(
  repository: Repository,
  { summary, paths = [], signal }: Action,
  work: (lock: WriteLock) => Promise<T>,
): Promise<T> {
  return withWriteLock(
    repository,
    async (lock) => {
      await closeLeftovers(lock);
      const now = await readCheckpoint(repository, signal);
      const disk = new Disk(repository.root);
      const files = await disk.withObstacles(
        paths.filter((path) => !disk.isRepository(path)),
        signal,
      );
      const scope = { refs: 'all', files, staged: [], stashes: [] } as const;
      return journalled(lock, { kind: 'action', summary }, now, scope, () => work(lock));
    },
    signal,
  );
}
