import {
  type ChangedFile,
  type Comparison,
  refLabel,
  type StatusFile,
  submoduleMode,
} from '../../schemas/git';
import { isOff } from '../formats/config-entry';
import { untrackedFile } from '../read-results';
import type { BranchAndFiles, ListOptions } from '../reads';
import type { Repository } from '../repository';
import { compareHistories, createCommitReader } from './commits';
import { readConfig } from './config';
import { readIndex } from './index-file';
import { currentBranchRef, findUpstream, lookUpCommit } from './refs';
import { detectRenames } from './renames';
import { diffVersions, listVersions, type Version, type Versions } from './trees';
import { findUntracked } from './untracked';
import { listVersionsOnDisk } from './working-tree';

const ourStage = 2;

async function hasSubmoduleChanged(submodule: Repository, recorded: string): Promise<boolean> {
  const { head, files } = await readBranchAndFiles(submodule);
  return head !== recorded || files.length > 0;
}

/** The files on each side of a comparison. Of two commits, only those that differ. */
export async function readSides(repository: Repository, comparison: Comparison, options: ListOptions) {
  const { kind } = comparison;
  if (kind === 'commits') {
    const trees = [comparison.from ?? repository.emptyTree, comparison.to] as const;
    const [before, after] = await diffVersions(repository, trees, options);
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
    listVersions(repository, (await lookUpCommit(repository, 'HEAD')) ?? repository.emptyTree, options);
  return {
    before: kind === 'unstaged' ? staged([0, ourStage]) : await committed(),
    after:
      kind === 'staged'
        ? staged([0])
        : await listVersionsOnDisk(repository, entries, hasSubmoduleChanged, options.signal),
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
  const sides = await readSides(repository, comparison, options);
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
  const tracked = await detectRenames(repository, differences, options.signal);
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

export async function readBranchAndFiles(
  repository: Repository,
  signal?: AbortSignal,
): Promise<BranchAndFiles> {
  const [ref, head, config] = await Promise.all([
    currentBranchRef(repository),
    lookUpCommit(repository, 'HEAD'),
    readConfig(repository),
  ]);
  const branch = ref && refLabel(ref);
  const upstream = branch && findUpstream(config, branch);
  const theirs = upstream && (await lookUpCommit(repository, upstream));
  const { ahead = 0, behind = 0 } =
    head && theirs ? await compareHistories(await createCommitReader(repository, signal), head, theirs) : {};
  return {
    branch,
    head,
    upstream: upstream && refLabel(upstream),
    ahead,
    behind,
    files: await listStatusFiles(repository, signal),
  };
}
