import { hidesUntracked } from '../../git/config/cached';
import { normalizePaths, requireWorkPath } from '../../git/files/work-paths';
import { splitRecords } from '../../git/formats/records';
import { readGit } from '../../git/run';
import { Disk } from '../../journal/disk';
import { changedPaths, isSkipWorktree, type RepositoryContext } from '../../journal/repository-state';
import { msg } from '../../schemas/message';
import { withinAny } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';

const everything = '.';
/** Git matches every file against every path, so beyond this a whole listing is faster. */
const mostPathsToAskFor = 100;

interface Uncommitted {
  tracked: string[];
  untracked: string[];
  /** Repositories inside this one that it does not track. */
  nested: string[];
}

function requireNotSkipped(path: string, isSkipped: boolean): void {
  if (!isSkipped) return;
  throw new Refusal(
    'invalid_state',
    msg`${path} is marked skip-worktree, so Git leaves it alone.`,
    msg`Run "git update-index --no-skip-worktree" on it first.`,
  );
}

/**
 * Finds the uncommitted work at or below these literal paths, apart from ignored and `skip-worktree` files. If `git
 * status` is set to hide untracked files, only those that are named exactly are found.
 */
export async function findUncommitted(
  { repository, state, signal }: RepositoryContext,
  given: readonly string[] = [everything],
): Promise<Uncommitted> {
  const paths = normalizePaths(given);
  for (const path of paths) if (path !== everything) requireWorkPath(path);
  const isAll = paths.includes(everything);
  const isWanted = isAll ? () => true : withinAny(paths);
  for (const path of paths) requireNotSkipped(path, isSkipWorktree(state, path));
  const disk = new Disk(repository.root);
  const sought = hidesUntracked(state.config)
    ? paths.filter((path) => path !== everything && disk.file(path))
    : paths;
  const tracked = changedPaths(state).filter((path) => isWanted(path) && !isSkipWorktree(state, path));
  if (sought.length === 0) return { tracked, untracked: [], nested: [] };

  const isEverywhere = sought.includes(everything);
  const { stdout } = await readGit(repository, ['ls-files', '--others', '--exclude-standard', '-z'], {
    paths: isEverywhere || sought.length > mostPathsToAskFor ? [] : sought,
    signal,
  });
  const isSought = isEverywhere ? () => true : withinAny(sought);
  const others = splitRecords(stdout);
  const known = new Set(tracked);
  return {
    tracked,
    untracked: others.filter((path) => !path.endsWith('/') && isSought(path) && !known.has(path)),
    nested: others
      .filter((path) => path.endsWith('/'))
      .map((path) => path.slice(0, -1))
      .filter(isSought),
  };
}

export function nothingUncommitted(paths: readonly string[]): Refusal {
  return new Refusal(
    'not_found',
    msg`There are no uncommitted changes in ${paths.slice(0, 5).join(', ')}.`,
    msg`Give paths as the status lists them. They are taken literally, never as patterns.`,
  );
}
