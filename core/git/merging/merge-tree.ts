import type { Stages } from '../commands/index-state';
import { overrideWorkTree } from '../files/scratch';
import { splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { type GitOptions, gitFailure, readGit } from '../run';
import { requireSupportedGit } from '../version';

/** The result of a merge that was made in memory. */
export interface MergedTree {
  /** With conflict markers in it, where it is not clean. */
  tree: string;
  clean: boolean;
  conflicts: Map<string, Stages>;
}

interface MergeOptions {
  /** A folder whose `.gitattributes` files are read in place of the working tree's. */
  attributesIn?: string | undefined;
  /** Strategy options, which need Git 2.43. */
  options?: readonly string[];
  config?: Record<string, string>;
  signal?: AbortSignal | undefined;
}

/** Reads records up to the empty one that ends a merge's conflicts. */
export function takeConflicts(records: Iterator<string, undefined>): Map<string, Stages> {
  const conflicts = new Map<string, Stages>();
  for (let record = records.next().value; record; record = records.next().value) {
    const tab = record.indexOf('\t');
    const path = record.slice(tab + 1);
    conflicts.set(path, [...(conflicts.get(path) ?? []), record.slice(0, tab)]);
  }
  return conflicts;
}

/** Merges two commit ids in memory. It adds objects, and touches no ref, index or file. */
export async function mergeTree(
  repository: Repository,
  ours: string,
  theirs: string,
  { attributesIn = repository.root, options = [], config = {}, signal }: MergeOptions = {},
): Promise<MergedTree> {
  const { folder, env } = overrideWorkTree(repository, attributesIn);
  const args = [
    'merge-tree',
    '--write-tree',
    '-z',
    '--allow-unrelated-histories',
    ...options.map((option) => `-X${option}`),
    ours,
    theirs,
  ];
  const { code, stdout, stderr } = await readGit(folder, args, { env, config, signal, expect: [1] });
  const [tree, ...records] = splitRecords(stdout);
  if (!tree) throw gitFailure('merge-tree', stderr);
  return { tree, clean: code === 0, conflicts: takeConflicts(records.values()) };
}

/** Merges each pair of commit ids in one run of Git. It gives none if Git fails, or is older than 2.39. */
export async function mergeTrees(
  repository: Repository,
  pairs: readonly (readonly [string, string])[],
  { attributesIn = repository.root, options = [], ...rest }: MergeOptions & Pick<GitOptions, 'env'>,
): Promise<MergedTree[]> {
  if (!(await requireSupportedGit()).atLeast(2, 39)) return [];
  const input = pairs.map((pair) => `${pair.join(' ')}\n`).join('');
  const args = [
    'merge-tree',
    '--write-tree',
    '--no-messages',
    '--stdin',
    ...options.map((option) => `-X${option}`),
  ];
  const { folder, env } = overrideWorkTree(repository, attributesIn);
  const { code, stdout } = await readGit(folder, args, {
    ...rest,
    env: { ...rest.env, ...env },
    input,
    expect: [128],
  });
  const records = splitRecords(code === 0 ? stdout : Buffer.alloc(0)).values();
  const merges: MergedTree[] = [];
  for (const status of records) {
    merges.push({
      clean: status === '1',
      tree: records.next().value ?? '',
      conflicts: takeConflicts(records),
    });
  }
  return merges;
}
