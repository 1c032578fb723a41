import { posix, sep } from 'node:path';
import { splitRecords } from '../../git/records';
import { readGit } from '../../git/run';
import { requireWorkPath } from '../../git/work-paths';
import { changedPaths } from '../../journal/checkpoint';
import { msg } from '../../schemas/message';
import { withinAny } from '../../schemas/paths';
import { Refusal } from '../../schemas/refusal';
import type { Stage } from '../rehearsal';

const everything = '.';
/** Git matches every file against every path, so beyond this a whole listing is faster. */
const mostPathsToAskFor = 100;

interface Uncommitted {
  tracked: string[];
  untracked: string[];
  /** Repositories inside this one that it does not track. */
  nested: string[];
}

/** The uncommitted work at or below these literal paths. Ignored files are not among it. */
export async function findUncommitted(
  { repository, now, signal }: Stage,
  given: readonly string[] = [everything],
): Promise<Uncommitted> {
  const paths = given.map((path) => posix.normalize(path.replaceAll(sep, '/')).replace(/(?<=.)\/$/, ''));
  for (const path of paths) if (path !== everything) requireWorkPath(path);
  const isAll = paths.includes(everything);
  const isWanted = isAll ? () => true : withinAny(paths);
  const { stdout } = await readGit(repository, ['ls-files', '--others', '--exclude-standard', '-z'], {
    paths: isAll || paths.length > mostPathsToAskFor ? [] : paths,
    signal,
  });
  const others = splitRecords(stdout);
  const tracked = changedPaths(now).filter(isWanted);
  const known = new Set(tracked);
  return {
    tracked,
    untracked: others.filter((path) => !path.endsWith('/') && isWanted(path) && !known.has(path)),
    nested: others
      .filter((path) => path.endsWith('/'))
      .map((path) => path.slice(0, -1))
      .filter(isWanted),
  };
}

export function nothingUncommitted(paths: readonly string[]): Refusal {
  return new Refusal(
    'not_found',
    msg`There are no uncommitted changes in ${paths.slice(0, 5).join(', ')}.`,
    msg`Give paths as the status lists them. They are taken literally, never as patterns.`,
  );
}
