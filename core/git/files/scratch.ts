import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { GitFolder, Repository } from '../repository';

/** Gives `work` a private temporary folder, and removes it afterwards. */
export async function withScratchFolder<T>(work: (folder: string) => Promise<T>): Promise<T> {
  const folder = await mkdtemp(join(tmpdir(), 'gitmanager-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Gives `work` a view of the repository that has all of its objects, and keeps new ones in a temporary folder. */
export function withScratchObjects<T>(
  repository: Repository,
  work: (scratch: Repository) => Promise<T>,
): Promise<T> {
  return withScratchFolder(async (scratchObjects) => {
    await mkdir(join(scratchObjects, 'info'));
    await writeFile(join(scratchObjects, 'info/alternates'), `${join(repository.commonDir, 'objects')}\n`);
    return work({ ...repository, scratchObjects });
  });
}

/** Options that point Git at an index in that folder, so that the user's own is never locked or written. */
export function scratchIndex(folder: string) {
  return {
    env: { GIT_INDEX_FILE: join(folder, 'index') },
    config: { 'core.splitIndex': 'false', 'core.fsmonitor': 'false', 'core.sparseCheckout': 'false' },
  };
}

/** Where to run Git, and with what environment, so that it takes `root` for the working tree. */
export function overrideWorkTree(repository: Repository, root: string) {
  const folder: GitFolder = { ...repository, root };
  return { folder, env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: root } };
}
