import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { Stages } from './index-state';
import type { GitFolder, Repository } from './repository';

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
export function borrowedTree(repository: Repository, root: string) {
  const folder: GitFolder = { ...repository, root };
  return { folder, env: { GIT_DIR: repository.gitDir, GIT_WORK_TREE: root } };
}

/** Input for `update-index -z --index-info`. A path's old stages go first, since none replaces another. */
export function indexInfo({ emptyTree }: Repository, entries: ReadonlyMap<string, Stages>): string {
  const removals = [...entries.keys()].map((path) => `0 ${'0'.repeat(emptyTree.length)}\t${path}\0`);
  const additions = [...entries].flatMap(([path, stages]) => stages.map((stage) => `${stage}\t${path}\0`));
  return removals.join('') + additions.join('');
}
