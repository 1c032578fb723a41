import { chmod, lstat, mkdir, realpath, rm, rmdir, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import pLimit from 'p-limit';
import { createSharedClone } from '../../git/commands/shared-clone';
import { listWorkingFiles } from '../../git/commands/working-files';
import { locateRepository } from '../../git/locate';
import type { Repository } from '../../git/repository';
import { msg } from '../../schemas/message';
import { hasCode, Refusal } from '../../schemas/refusal';
import { linkFolders } from './linked-folders';
import { cloneFile, copyLink, encloses, pathInCopy, type ScratchRoots } from './scratch-paths';

/** A file to write or delete in the scratch copy. */
export interface FileWrite {
  path: string;
  /** `null` deletes the file. */
  bytes: Uint8Array | null;
  /** If this is absent, the file keeps its mode. */
  executable?: boolean | undefined;
}

const filesAtOnce = 16;

/** Copies the working files, or `only` some. A file that the copy has already is left as it is. */
export async function copyWorkingFiles(
  repository: Repository,
  roots: ScratchRoots,
  signal?: AbortSignal,
  only?: readonly string[],
): Promise<void> {
  const folders = new Map<string, Promise<boolean>>();
  // Git's index can still list files under a folder that a symbolic link has replaced.
  async function makeFolder(folder: string): Promise<boolean> {
    if ((await realpath(folder).catch(() => null)) !== folder) return false;
    await mkdir(pathInCopy(roots, folder), { recursive: true });
    return true;
  }

  async function copy(name: string): Promise<void> {
    signal?.throwIfAborted();
    const path = join(repository.root, name);
    const made = folders.get(dirname(path)) ?? makeFolder(dirname(path));
    folders.set(dirname(path), made);
    if (!(await made)) return;
    const found = await lstat(path);
    if (found.isFile()) await cloneFile(path, pathInCopy(roots, path));
    else if (found.isSymbolicLink()) await copyLink(roots, path);
    else if (found.isDirectory() && (await makeFolder(path))) {
      const nested = await locateRepository(path);
      if (nested.root === path) await copyWorkingFiles(nested, roots, signal);
    }
  }

  const limit = pLimit(filesAtOnce);
  const names = only ?? (await listWorkingFiles(repository, { signal }));
  // Every copy finishes before an error is thrown, so that none writes into a folder that is being removed.
  for (const result of await Promise.allSettled(names.map((name) => limit(copy, name)))) {
    const isGone = result.status === 'rejected' && hasCode(result.reason, 'ENOENT', 'ENOTDIR', 'EEXIST');
    if (result.status === 'rejected' && !isGone) throw result.reason;
  }
}

async function resolveInCopy(copy: string, name: string): Promise<string> {
  const path = join(copy, name);
  let nearest = path;
  while (!(await lstat(nearest).catch(() => null))) nearest = dirname(nearest);
  if (encloses(copy, path) && (await realpath(nearest).catch(() => null)) === nearest) return path;
  throw new Refusal(
    'path_refused',
    msg`${name} is outside the repository, or behind a link.`,
    msg`Leave it out of the edit.`,
  );
}

async function deleteFile(copy: string, path: string): Promise<void> {
  await rm(path, { force: true });
  // Empty folders are removed too, because Python would still import them.
  for (let folder = dirname(path); folder !== copy; folder = dirname(folder))
    await rmdir(folder).catch(() => {});
}

async function writeChange(copy: string, { path: name, bytes, executable }: FileWrite): Promise<void> {
  const path = await resolveInCopy(copy, name);
  if (!bytes) return deleteFile(copy, path);
  const before = await lstat(path).catch(() => null);
  await mkdir(dirname(path), { recursive: true });
  await rm(path, { force: true });
  await writeFile(path, bytes);
  await chmod(path, (executable ?? Boolean((before?.mode ?? 0) & 0o100)) ? 0o755 : 0o644);
}

/**
 * Creates the scratch copy: it copies the working tree's files, applies the changes, and then links the
 * ignored folders.
 */
export async function makeScratchCopy(
  repository: Repository,
  roots: ScratchRoots,
  {
    changes,
    links,
    signal,
  }: { changes: readonly FileWrite[]; links: readonly string[]; signal?: AbortSignal | undefined },
): Promise<void> {
  await mkdir(roots.copy, { recursive: true });
  await createSharedClone(repository, roots.copy, signal);
  await copyWorkingFiles(repository, roots, signal);
  // Deletions go first, since a new file may take the place of a folder, or a name that differs only in case.
  for (const change of changes.toSorted((a, b) => Number(!!a.bytes) - Number(!!b.bytes))) {
    await writeChange(roots.copy, change);
  }
  await linkFolders(
    roots,
    links,
    changes.map(({ path }) => path),
  );
}
