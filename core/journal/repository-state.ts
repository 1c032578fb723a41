import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { listBranchesInUse } from '../git/commands/branches-in-use';
import { entryId, readTreeEntries } from '../git/commands/diff-tree';
import {
  type IndexState,
  isConflicted,
  readIndexAlone,
  readIndexState,
  resolvedEntry,
} from '../git/commands/index-state';
import { listStashes } from '../git/commands/stash';
import { findStoppedOperation } from '../git/commands/stopped-operation';
import { listConfig } from '../git/config/list';
import { type ConfigEntry, configValue, isOff } from '../git/formats/config-entry';
import type { Repository } from '../git/repository';
import { readText } from '../git/run';
import type { GitOperation } from '../schemas/git';
import { blobIdOf, Disk, withoutBlocking } from './disk';
import type { Head, Stash, UnfinishedMerge } from './stored-state';

/** How much is looked at: refs and the index alone, tracked files too, or untracked and ignored ones as well. */
export type ReadDepth = 'index' | 'tracked' | 'all';

/** How the repository stands, apart from the bytes of its files. */
export interface RepositoryState extends Pick<IndexState, 'staged' | 'flags' | 'untracked' | 'ignored'> {
  depth: ReadDepth;
  head: Head;
  /** Branches, tags and remote-tracking branches. An annotated tag gives its own id. */
  refs: Map<string, string>;
  /** Refs that name another, such as `refs/remotes/origin/HEAD`. */
  symbolic: Map<string, string>;
  /** The full name of the ref that each branch follows, whether or not that exists. */
  upstreams: Map<string, string>;
  /** Branches that another working tree has checked out or is rebasing, with its path. */
  inUse: Map<string, string>;
  config: ConfigEntry[];
  stashes: Stash[];
  operation: Exclude<GitOperation, 'bisect'> | null;
  merge: UnfinishedMerge | null;
  /** Tracked files that differ from the index, those that a flag hides from status included. */
  unstaged: string[];
}

async function readRefs(repository: Repository, signal?: AbortSignal) {
  const format =
    '--format=%(refname)%00%(objectname)%00%(symref)%00%(upstream)%00%(HEAD)%00%(worktreepath)%00';
  const args = ['for-each-ref', format, 'refs/heads', 'refs/tags', 'refs/remotes', 'refs/stash'];
  const refs = new Map<string, string>();
  const upstreams = new Map<string, string>();
  const symbolic = new Map<string, string>();
  const inUse = new Map(listBranchesInUse(repository));
  for (const line of (await readText(repository, args, { signal })).split('\0\n')) {
    const [name = '', id, target, upstream, current, worktree] = line.split('\0');
    if (target) symbolic.set(name, target);
    if (!id || target) continue;
    refs.set(name, id);
    if (upstream) upstreams.set(name, upstream);
    if (worktree && current !== '*') inUse.set(name, worktree);
  }
  const stashes = refs.delete('refs/stash') ? await listStashes(repository, signal) : [];
  return { refs, symbolic, upstreams, inUse, stashes };
}

function readMerge({ gitDir }: Repository): UnfinishedMerge {
  const read = (name: string) =>
    existsSync(join(gitDir, name)) ? readFileSync(join(gitDir, name), 'utf8') : '';
  return { heads: read('MERGE_HEAD').match(/^[0-9a-f]+$/gm) ?? [], message: read('MERGE_MSG') };
}

/** Status takes a flagged file's word that it is unchanged. A file outside a sparse checkout is not an edit. */
async function listHiddenEdits(repository: Repository, index: IndexState, signal?: AbortSignal) {
  const disk = new Disk(repository.root);
  const present: string[] = [];
  const edited: string[] = [];
  for await (const [path, flag] of withoutBlocking(index.flags, signal)) {
    if (flag === 'intent-to-add') continue;
    if (disk.file(path)) present.push(path);
    else if (path.includes('\uFFFD') || (flag === 'assume-unchanged' && !disk.stat(path))) edited.push(path);
  }
  const committed = await readTreeEntries(repository, index.head, present, signal);
  for await (const path of withoutBlocking(present, signal)) {
    const stages = index.staged.get(path)?.stages;
    const entry = stages ? resolvedEntry(stages) : committed.get(path);
    const stats = disk.file(path);
    const id = stats && (await blobIdOf(repository, join(repository.root, path), stats));
    if (!entry || id !== entryId(entry)) edited.push(path);
  }
  return edited;
}

async function readIndex(
  repository: Repository,
  depth: ReadDepth,
  config: Promise<ConfigEntry[]>,
  signal?: AbortSignal,
) {
  if (depth === 'index') return readIndexAlone(repository, signal);
  // Whoever hides untracked files may have a whole home folder of them.
  const others = depth === 'all' && !isOff(configValue(await config, 'status.showuntrackedfiles'));
  return readIndexState(repository, signal, { others });
}

export async function readRepositoryState(
  repository: Repository,
  signal?: AbortSignal,
  depth: ReadDepth = 'tracked',
): Promise<RepositoryState> {
  const listing = listConfig(repository, signal);
  const [index, refs, config, stopped] = await Promise.all([
    readIndex(repository, depth, listing, signal),
    readRefs(repository, signal),
    listing,
    findStoppedOperation(repository),
  ]);
  return {
    ...refs,
    depth,
    head: { ref: index.branch && `refs/heads/${index.branch}`, commit: index.head },
    config,
    untracked: index.untracked,
    ignored: index.ignored,
    operation: stopped === 'bisect' ? null : stopped,
    merge: stopped === 'merge' ? readMerge(repository) : null,
    staged: index.staged,
    flags: index.flags,
    unstaged:
      depth === 'index' ? [] : [...index.unstaged, ...(await listHiddenEdits(repository, index, signal))],
  };
}

/** Every tracked path with uncommitted work, staged or not. */
export function changedPaths({ staged, unstaged }: Pick<RepositoryState, 'staged' | 'unstaged'>): string[] {
  return [...new Set([...staged.keys(), ...unstaged])];
}

export function conflictedPaths({ staged }: RepositoryState): string[] {
  return [...staged].filter(([, { stages }]) => isConflicted(stages)).map(([path]) => path);
}

/** A repository as it was just read, for whatever works something out from that without changing it. */
export interface RepositoryContext {
  repository: Repository;
  state: RepositoryState;
  signal?: AbortSignal | undefined;
}
