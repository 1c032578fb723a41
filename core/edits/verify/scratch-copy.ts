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
import { cloneFile, copyLink, encloses, type Trees, twinOf } from './scratch-paths';

export interface FileChange {
  path: string;
  /** `null` deletes the file. */
  bytes: Uint8Array | null;
  /** Without it, a file keeps its mode. */
  executable?: boolean | undefined;
}

const filesAtOnce = 16;

async function copyWorkingFiles(repository: Repository, trees: Trees, signal?: AbortSignal): Promise<void> {
  const folders = new Map<string, Promise<boolean>>();
  // The index can still name files below a folder that a link has replaced.
  async function makeFolder(folder: string): Promise<boolean> {
    if ((await realpath(folder).catch(() => null)) !== folder) return false;
    await mkdir(twinOf(trees, folder), { recursive: true });
    return true;
  }

  async function copy(name: string): Promise<void> {
    signal?.throwIfAborted();
    const path = join(repository.root, name);
    const made = folders.get(dirname(path)) ?? makeFolder(dirname(path));
    folders.set(dirname(path), made);
    if (!(await made)) return;
    const found = await lstat(path);
    if (found.isFile()) await cloneFile(path, twinOf(trees, path));
    else if (found.isSymbolicLink()) await copyLink(trees, path);
    else if (found.isDirectory() && (await makeFolder(path))) {
      const nested = await locateRepository(path);
      if (nested.root === path) await copyWorkingFiles(nested, trees, signal);
    }
  }

  const limit = pLimit(filesAtOnce);
  const names = await listWorkingFiles(repository, { signal });
  // Every copy has ended before a failure is passed on, so that none writes into a folder being removed.
  for (const result of await Promise.allSettled(names.map((name) => limit(copy, name)))) {
    const isGone = result.status === 'rejected' && hasCode(result.reason, 'ENOENT', 'ENOTDIR', 'EEXIST');
    if (result.status === 'rejected' && !isGone) throw result.reason;
  }
}

async function placeOf(copy: string, name: string): Promise<string> {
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
  // Python would still import an emptied folder.
  for (let folder = dirname(path); folder !== copy; folder = dirname(folder))
    await rmdir(folder).catch(() => {});
}

async function writeChange(copy: string, { path: name, bytes, executable }: FileChange): Promise<void> {
  const path = await placeOf(copy, name);
  if (!bytes) return deleteFile(copy, path);
  const before = await lstat(path).catch(() => null);
  await mkdir(dirname(path), { recursive: true });
  await rm(path, { force: true });
  await writeFile(path, bytes);
  await chmod(path, (executable ?? Boolean((before?.mode ?? 0) & 0o100)) ? 0o755 : 0o644);
}

/** Fills `trees.copy` with the working tree's own bytes, then the changes, then the linked folders. */
export async function makeScratchCopy(
  repository: Repository,
  trees: Trees,
  {
    changes,
    links,
    signal,
  }: { changes: readonly FileChange[]; links: readonly string[]; signal?: AbortSignal | undefined },
): Promise<void> {
  await mkdir(trees.copy, { recursive: true });
  await createSharedClone(repository, trees.copy, signal);
  await copyWorkingFiles(repository, trees, signal);
  // Deletions go first, since a new file may take the place of a folder, or a name that differs only in case.
  for (const change of changes.toSorted((a, b) => Number(!!a.bytes) - Number(!!b.bytes))) {
    await writeChange(trees.copy, change);
  }
  await linkFolders(
    trees,
    links,
    changes.map(({ path }) => path),
  );
}
