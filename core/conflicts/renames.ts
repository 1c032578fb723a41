import { listChangedFiles } from '../git/commands/diff';
import { readCommit } from '../git/commands/log';
import { findMergeBase } from '../git/commands/merge-base';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import type { Repository } from '../git/repository';
import type { Rename } from '../schemas/conflict';
import { readSides } from './stop';

/** Finds the three commits that Git is merging. Returns `null` if one side is uncommitted work. */
async function mergedCommits(repository: Repository) {
  const operation = await findStoppedOperation(repository);
  const sides = await readSides(repository, operation);
  const [ours, incoming] = [sides.ours.commit?.id, sides.theirs.commit?.id];
  if (!ours || !incoming) return null;
  if (operation === 'merge')
    return { base: await findMergeBase(repository, ours, incoming), ours, theirs: incoming };
  const [parent = null] = (await readCommit(repository, incoming)).parents;
  if (operation !== 'revert') return { base: parent, ours, theirs: incoming };
  return parent ? { base: incoming, ours, theirs: parent } : null;
}

/** Finds how each side renamed the file that has this conflicted path as one of its names. */
export async function findRenames(repository: Repository, path: string): Promise<Rename[]> {
  const commits = await mergedCommits(repository);
  if (!commits) return [];
  const renames: Rename[] = [];
  for (const side of ['ours', 'theirs'] as const) {
    const files = await listChangedFiles(repository, {
      kind: 'commits',
      from: commits.base,
      to: commits[side],
    });
    for (const file of files)
      if (file.status === 'renamed') renames.push({ side, from: file.oldPath, to: file.path });
  }
  const original = renames.find(({ to }) => to === path)?.from ?? path;
  return renames.filter(({ from }) => from === original);
}
