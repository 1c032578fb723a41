import type { Repository } from '../git/repository';
import { readText } from '../git/run';

/**
 * Finds what a branch that is gone is called now. Git records the rename of a local branch, or of a remote, in the
 * reflog. The rename of a branch on a server only shows as one new branch whose reflog starts at the old tip.
 */
export async function findNewName(
  repository: Repository,
  name: string,
  tip: string | undefined,
): Promise<string | null> {
  const renames = ['heads', 'remotes'].map((kind) => `--grep-reflog=: renamed refs/${kind}/${name} to `);
  const args = [
    'log',
    '--walk-reflogs',
    '--fixed-strings',
    ...renames,
    '--format=%gD',
    '--branches',
    '--remotes',
  ];
  const [selector] = (await readText(repository, args, { paths: [], expect: [128] })).split('\n');
  if (selector) return selector.replace(/^refs\/\w+\/|@\{\d+\}$/g, '');
  if (!tip || !name.includes('/')) return null;
  const list = ['for-each-ref', `--points-at=${tip}`, '--format=%(refname:lstrip=2)', 'refs/remotes'];
  const remote = name.slice(0, name.indexOf('/') + 1);
  const [only, ...more] = (await readText(repository, list))
    .split('\n')
    .filter((ref) => ref.startsWith(remote));
  if (!only || more.length > 0) return null;
  // A fetch logs a new branch in these words, which tells it from a base that was fast-forwarded to the tip.
  const visits = await readText(
    repository,
    ['log', '--walk-reflogs', '--format=%H %gs', `refs/remotes/${only}`],
    {
      paths: [],
    },
  );
  return new RegExp(`^${tip} .*: storing head$`).test(visits) ? only : null;
}

/** The names that a branch had before, by its reflog. */
export async function listFormerNames(repository: Repository, name: string): Promise<string[]> {
  const args = [
    'log',
    '--walk-reflogs',
    '--ignore-missing',
    '--format=%gs',
    `refs/heads/${name}`,
    `refs/remotes/${name}`,
  ];
  const log = await readText(repository, args, { paths: [], expect: [128] });
  return Array.from(log.matchAll(/: renamed refs\/\w+\/(\S+) to /g), ([, former = '']) => former);
}
