import { lstatSync, mkdirSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Repository } from '../repository';

/**
 * The store is the folder `gitmanager` in the common Git directory. It can arrive in a stranger's archive, so a link
 * in it is never followed. Going down from the store, this finds the first folder that is missing or is not a real one.
 */
function firstUnusableFolder({ storeDir }: Repository, folders: readonly string[]) {
  let path = storeDir;
  for (const name of ['', ...folders]) {
    path = join(path, name);
    const stats = lstatSync(path, { throwIfNoEntry: false });
    if (!stats?.isDirectory()) return { path, exists: stats !== undefined };
  }
  return null;
}

/** The path of a folder in the store, or `null` if it is missing or lies behind a link. */
export function findStoreFolder(repository: Repository, ...folders: string[]): string | null {
  return firstUnusableFolder(repository, folders) ? null : join(repository.storeDir, ...folders);
}

/** Creates a folder in the store if it is missing, and returns its path. Refuses if a link or a file is in the way. */
export function ensureStoreFolder(repository: Repository, ...folders: string[]): string {
  const path = join(repository.storeDir, ...folders);
  const unusable = firstUnusableFolder(repository, folders);
  if (unusable?.exists) {
    throw new Refusal(
      'storage_failed',
      msg`${unusable.path} is not a plain folder.`,
      msg`Remove it, and try again.`,
    );
  }
  if (unusable) mkdirSync(path, { recursive: true, mode: 0o700 });
  return path;
}

/**
 * Returns the path of a file in the store, ready to be written. A link or a folder of that name is removed. So is one
 * whose name starts with it, since SQLite and write-file-atomic put their temporary files there.
 */
export function prepareStoreFile(repository: Repository, folders: readonly string[], name: string): string {
  const folder = ensureStoreFolder(repository, ...folders);
  for (const entry of readdirSync(folder, { withFileTypes: true })) {
    if (!entry.isFile() && entry.name.toUpperCase().startsWith(name.toUpperCase()))
      rmSync(join(folder, entry.name), { recursive: true, force: true });
  }
  return join(folder, name);
}
