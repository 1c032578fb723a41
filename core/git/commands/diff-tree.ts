import { submoduleMode } from '../../schemas/git';
import { inBatches, splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { type GitOptions, readGit } from '../run';
import { readByIds } from './by-ids';

/** `<mode> <id>`, as a tree holds a file, a link or a submodule. */
export type TreeEntry = string;

/** A path that differs between two trees. `null` is a side that lacks it. */
export interface TreeChange {
  path: string;
  from: TreeEntry | null;
  to: TreeEntry | null;
}

const rawDiff = ['-r', '--raw', '-z', '--no-renames', '--no-abbrev', '--ignore-submodules=none'];
const rawRecord = /:(\d{6}) (\d{6}) ([0-9a-f]+) ([0-9a-f]+) \w$/;
/** Git matches every entry against every path, so beyond this a whole listing is faster. */
const mostPathsToAskFor = 1000;

export function treeEntry(mode = '000000', id = ''): TreeEntry | null {
  return mode === '000000' ? null : `${mode} ${id}`;
}

export function isSubmodule(entry: TreeEntry | null | undefined): boolean {
  return entry?.startsWith(submoduleMode) ?? false;
}

export function entryId(entry: TreeEntry): string {
  return entry.split(' ')[1] ?? '';
}

function parseRawDiff(output: Buffer): TreeChange[] {
  const records = splitRecords(output);
  const changes: TreeChange[] = [];
  for (let index = 0; index < records.length; index++) {
    const [, oldMode, newMode, oldId, newId] = rawRecord.exec(records[index] ?? '') ?? [];
    if (oldMode === undefined) continue;
    const path = records[++index] ?? '';
    changes.push({ path, from: treeEntry(oldMode, oldId), to: treeEntry(newMode, newId) });
  }
  return changes;
}

/** What differs between two commits or trees, with no rename detection. `null` is the empty tree. */
export async function diffTrees(
  repository: Repository,
  from: string | null,
  to: string | null,
  options: Pick<GitOptions, 'paths' | 'signal'> = {},
): Promise<TreeChange[]> {
  if (from === to) return [];
  const sides = [from ?? repository.emptyTree, to ?? repository.emptyTree];
  // Both directions are one question, so that an undo does not ask again what its write asked.
  const asked = sides.toSorted();
  const paths = options.paths?.toSorted() ?? [];
  const changes = parseRawDiff(
    await readByIds(repository, sides, ['diff-tree', ...rawDiff, ...asked], { ...options, paths }),
  );
  return asked[0] === sides[0]
    ? changes
    : changes.map(({ path, from, to }) => ({ path, from: to, to: from }));
}

/** What differs between a commit and the index. */
export async function diffIndex(repository: Repository, from: string | null, signal?: AbortSignal) {
  const args = ['diff-index', ...rawDiff, '--cached', from ?? repository.emptyTree];
  return parseRawDiff((await readGit(repository, args, { signal, paths: [] })).stdout);
}

/** The changes within each pair of tree ids, from one run of Git. */
export async function diffTreePairs(
  repository: Repository,
  pairs: readonly (readonly [string, string])[],
  signal?: AbortSignal,
): Promise<TreeChange[]> {
  const input = pairs.flatMap(([from, to]) => (from === to ? [] : `${from} ${to}\n`)).join('');
  if (!input) return [];
  const args = ['diff-tree', ...rawDiff, '--stdin'];
  return parseRawDiff(await readByIds(repository, pairs.flat(), args, { input, signal }));
}

/** What a commit or tree holds at each of these paths. Folders and missing paths are left out. */
export async function readTreeEntries(
  repository: Repository,
  tree: string | null,
  paths: readonly string[],
  signal?: AbortSignal,
): Promise<Map<string, TreeEntry>> {
  const wanted = new Set(paths);
  const entries = new Map<string, TreeEntry>();
  for (const batch of paths.length > mostPathsToAskFor ? [[]] : inBatches(paths)) {
    for (const { path, to } of await diffTrees(repository, null, tree, { paths: batch, signal })) {
      if (to && wanted.has(path)) entries.set(path, to);
    }
  }
  return entries;
}
