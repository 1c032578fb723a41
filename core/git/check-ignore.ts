import { splitRecords } from './records';
import type { Repository } from './repository';
import { readGit } from './run';

/** Those of the paths that a rule ignores and that are not tracked. They need not exist. */
export async function findIgnored(repository: Repository, paths: readonly string[], signal?: AbortSignal) {
  // It takes no `:(literal)`, and `./` keeps a leading colon from being read as a pattern's magic.
  const input = paths.map((path) => `./${path}\0`).join('');
  const { stdout } = await readGit(repository, ['check-ignore', '-z', '--stdin'], {
    input,
    signal,
    expect: [1],
  });
  return splitRecords(stdout).map((path) => path.slice(2));
}
