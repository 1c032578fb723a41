import { mkdtemp, rm } from 'node:fs/promises';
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
