import { joinRecords, splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';

/**
 * Finds which of these paths are ignored and not tracked. They need not exist. With `areUntracked`, the caller
 * knows that none is tracked, and Git does not read the index.
 */
export async function findIgnored(
  repository: Repository,
  paths: readonly string[],
  { signal, areUntracked = false }: { signal?: AbortSignal | undefined; areUntracked?: boolean } = {},
) {
  // It takes no `:(literal)`, and `./` keeps a leading colon from being read as a pattern's magic.
  const input = joinRecords(paths.map((path) => `./${path}`));
  const args = ['check-ignore', ...(areUntracked ? ['--no-index'] : []), '-z', '--stdin'];
  const { stdout } = await readGit(repository, args, { input, signal, expect: [1] });
  return splitRecords(stdout).map((path) => path.slice(2));
}
