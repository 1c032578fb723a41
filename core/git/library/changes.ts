import {
  type ChangedFile,
  type Comparison,
  refLabel,
  type StatusFile,
  submoduleMode,
} from '../../schemas/git';
import { isOff } from '../formats/config-entry';
import { untrackedFile } from '../read-results';
import type { Changes, ListOptions } from '../reads';
import type { Repository } from '../repository';
import { commitReader, compareLines } from './commits';
import { readConfig } from './config';
import { readIndex } from './index-file';
import { currentBranchRef, lookUpCommit, upstreamOf } from './refs';
import { withRenames } from './renames';
import { differingVersions, type Version, type Versions, versionsIn } from './trees';
import { findUntracked } from './untracked';
import { versionsOnDisk } from './working-tree';

const ourStage = 2;

async function hasSubmoduleChanged(submodule: Repository, recorded: string): Promise<boolean> {
  const { head, files } = await readChanges(submodule);
  return head !== recorded || files.length > 0;
}

/** The files on each side of a comparison. Of two commits, only those that differ. */
export async function sidesOf(repository: Repository, comparison: Comparison, options: ListOptions) {
  const { kind } = comparison;
  if (kind === 'commits') {
    const trees = [comparison.from ?? repository.emptyTree, comparison.to] as const;
    const [before, after] = await differingVersions(repository, trees, options);
    return { before, after, conflicted: new Set<string>() };
  }
  const entries = await readIndex(repository, options.paths);
  const unmerged = entries.filter(({ flags }) => flags.stage > 0).map(({ path }) => path);
  const staged = (stages: number[]): Versions =>
    new Map(
      entries
        .filter(({ flags }) => stages.includes(flags.stage) && !flags.intentToAdd)
        .map((entry) => [entry.path, entry]),
    );
  const committed = async () =>
    versionsIn(repository, (await lookUpCommit(repository, 'HEAD')) ?? repository.emptyTree, options);
  return {
    before: kind === 'unstaged' ? staged([0, ourStage]) : await committed(),
    after:
      kind === 'staged'
        ? staged([0])
        : await versionsOnDisk(repository, entries, hasSubmoduleChanged, options.signal),
    conflicted: new Set(kind === 'uncommitted' ? [] : unmerged),
  };
}

function kindOfChange(before?: Version, after?: Version): ChangedFile['status'] | undefined {
  if (!before || !after) return before ? 'deleted' : 'added';
  if (before.mode.slice(0, 2) !== after.mode.slice(0, 2)) return 'typechange';
  return before.id === after.id && before.mode === after.mode ? undefined : 'modified';
}

/** The tracked files that differ, in path order, with no renames found. */
export async function listDifferences(repository: Repository, comparison: Comparison, options: ListOptions) {
  const sides = await sidesOf(repository, comparison, options);
  const files: ChangedFile[] = [];
  for (const path of new Set([...sides.before.keys(), ...sides.after.keys(), ...sides.conflicted])) {
    const [before, after] = [sides.before.get(path), sides.after.get(path)];
    const status = sides.conflicted.has(path) ? 'conflicted' : kindOfChange(before, after);
    if (!status) continue;
    const [oldMode = null, oldId = null, newMode = null, newId = null] = [
      before?.mode,
      before?.id,
      after?.mode,
      after?.id,
    ];
    files.push({ path, oldPath: path, status, oldMode, newMode, oldId, newId });
  }
  return files.sort((one, other) => (one.path < other.path ? -1 : 1));
}

export async function listChangedFiles(
  repository: Repository,
  comparison: Comparison,
  options: ListOptions = {},
) {
  const differences = await listDifferences(repository, comparison, options);
  const tracked = await withRenames(repository, differences, options.signal);
  if (comparison.kind === 'commits' || comparison.kind === 'staged') return tracked;
  if (isOff((await readConfig(repository)).get('status.showuntrackedfiles'))) return tracked;
  return [...tracked, ...(await findUntracked(repository, options)).untracked.map(untrackedFile)];
}

async function listStatusFiles(repository: Repository, signal?: AbortSignal): Promise<StatusFile[]> {
  const [tracked, untracked]: [Map<string, StatusFile>, StatusFile[]] = [new Map(), []];
  for (const kind of ['staged', 'unstaged'] as const) {
    for (const { path, oldPath, status, oldMode, newMode } of await listChangedFiles(
      repository,
      { kind },
      { signal },
    )) {
      if (status === 'untracked') untracked.push({ path, staged: null, unstaged: status });
      else if (status !== 'conflicted' || kind === 'unstaged') {
        tracked.set(path, {
          ...(tracked.get(path) ?? { path, staged: null, unstaged: null }),
          [kind]: status,
          ...(oldPath === path ? {} : { oldPath }),
          ...([oldMode, newMode].includes(submoduleMode) ? { submodule: true } : {}),
        });
      }
    }
  }
  return [...[...tracked.values()].sort((one, other) => (one.path < other.path ? -1 : 1)), ...untracked];
}

export async function readChanges(repository: Repository, signal?: AbortSignal): Promise<Changes> {
  const [ref, head, config] = await Promise.all([
    currentBranchRef(repository),
    lookUpCommit(repository, 'HEAD'),
    readConfig(repository),
  ]);
  const branch = ref && refLabel(ref);
  const upstream = branch && upstreamOf(config, branch);
  const theirs = upstream && (await lookUpCommit(repository, upstream));
  const { ahead = 0, behind = 0 } =
    head && theirs ? await compareLines(await commitReader(repository, signal), head, theirs) : {};
  return {
    branch,
    head,
    upstream: upstream && refLabel(upstream),
    ahead,
    behind,
    files: await listStatusFiles(repository, signal),
  };
}
