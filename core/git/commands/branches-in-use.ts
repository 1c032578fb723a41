import { existsSync, readdirSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { readStateFile } from '../files/state-file';
import type { Repository } from '../repository';

const filesNamingBranches = ['rebase-merge/head-name', 'rebase-apply/head-name', 'rebase-merge/update-refs'];

/** The folder of the working tree that a Git directory belongs to. It may be gone. */
export function folderOfWorktree({ commonDir }: Repository, gitDir: string): string {
  return dirname(gitDir === commonDir ? gitDir : resolve(gitDir, readStateFile(join(gitDir, 'gitdir'))));
}

/**
 * The branches that another working tree is rebasing or bisecting, each with that tree's folder. Its HEAD is
 * detached meanwhile, so no Git command lists them.
 */
export function listBranchesInUse(repository: Repository): [ref: string, folder: string][] {
  const linked = join(repository.commonDir, 'worktrees');
  const names = existsSync(linked) ? readdirSync(linked) : [];
  return [repository.commonDir, ...names.map((name) => join(linked, name))]
    .filter((gitDir) => gitDir !== repository.gitDir)
    .flatMap((gitDir) => {
      const bisected = readStateFile(join(gitDir, 'BISECT_START'));
      return [
        ...filesNamingBranches.flatMap((name) => readStateFile(join(gitDir, name)).split('\n')),
        bisected && `refs/heads/${bisected}`,
      ]
        .filter((line) => line.startsWith('refs/heads/'))
        .map((ref): [string, string] => [ref, folderOfWorktree(repository, gitDir)]);
    });
}
