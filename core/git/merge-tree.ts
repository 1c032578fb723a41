import type { Stages } from './index-state';
import { splitRecords } from './records';
import type { Repository } from './repository';
import { gitFailure, readGit } from './run';
import { borrowedTree } from './scratch';

export interface MergedTree {
  /** With conflict markers in it, where it is not clean. */
  tree: string;
  clean: boolean;
  conflicts: Map<string, Stages>;
}

export interface MergeOptions {
  /** A folder whose `.gitattributes` files are read in place of the working tree's. */
  attributesIn?: string | undefined;
  signal?: AbortSignal | undefined;
}

/** Merges two commit ids in memory. It adds objects, and touches no ref, index or file. */
export async function mergeTree(
  repository: Repository,
  ours: string,
  theirs: string,
  { attributesIn = repository.root, signal }: MergeOptions = {},
): Promise<MergedTree> {
  const { folder, env } = borrowedTree(repository, attributesIn);
  const args = ['merge-tree', '--write-tree', '-z', '--allow-unrelated-histories', ours, theirs];
  const { code, stdout, stderr } = await readGit(folder, args, { env, signal, expect: [1] });
  const [tree, ...records] = splitRecords(stdout);
  if (!tree) throw gitFailure('merge-tree', stderr);
  const conflicts = new Map<string, Stages>();
  for (const record of records) {
    if (record === '') break;
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    conflicts.set(path, [...(conflicts.get(path) ?? []), record.slice(0, tab)]);
  }
  return { tree, clean: code === 0, conflicts };
}
