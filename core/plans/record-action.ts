import { type WriteLock, withWriteLock } from '../git/lock';
import type { Repository } from '../git/repository';
import type { Message } from '../schemas/message';

export interface Action {
  summary: Message;
  /** Every working file that the action may write or delete. Refs, index and stashes are always covered. */
  paths?: readonly string[] | undefined;
  signal?: AbortSignal | undefined;
}

/** Runs a person's own harmless action under the lock. */
export function recordAction<T>(
  repository: Repository,
  { signal }: Action,
  work: (lock: WriteLock) => Promise<T>,
): Promise<T> {
  return withWriteLock(repository, work, signal);
}
