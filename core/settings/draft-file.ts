import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { prepareStoreFile } from '../git/files/store-folder';
import { whyReadOnly } from '../git/programs/restriction';
import type { Repository } from '../git/repository';
import { type StoredFormat, storedFile } from './stored-file';

/**
 * A draft is text that the user is still writing. Each worktree keeps it in `drafts/<worktree><suffix>.json`.
 * Every change is written at once, so it survives a kill. If nothing can be written, it is kept in memory.
 */
export function draftFile<T extends object>(suffix: string, format: StoredFormat<T>) {
  const unwritten = new Map<string, T>();
  const nameOf = ({ id }: Repository) => `${id}${suffix}.json`;

  function open(repository: Repository) {
    const path = prepareStoreFile(repository, ['drafts'], nameOf(repository));
    return storedFile(path, { ...format, fsync: false });
  }

  function read(repository: Repository): T {
    const isStored = existsSync(join(repository.storeDir, 'drafts', nameOf(repository)));
    return unwritten.get(repository.id) ?? (isStored ? open(repository).read() : format.initial);
  }

  function update(repository: Repository, change: (current: T) => T): void {
    const current = read(repository);
    const draft = change(current);
    if (isDeepStrictEqual(draft, current)) return;
    unwritten.set(repository.id, draft);
    if (whyReadOnly(repository) || !existsSync(repository.commonDir)) return;
    try {
      open(repository).update(() => draft);
      unwritten.delete(repository.id);
    } catch (error) {
      console.error('A draft could not be saved, and is kept in stored.', error);
    }
  }

  return { read, update };
}
