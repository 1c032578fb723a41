import { splitRecords } from '../formats/records';
import type { Repository } from '../repository';
import { readGit } from '../run';

/** Those of the paths that a rule ignores and that are not tracked. They need not exist. `areUntracked` spares Git the index. */
export async function findIgnored(
  repository: Repository,
  paths: readonly string[],
  { signal, areUntracked = false }: { signal?: AbortSignal | undefined; areUntracked?: boolean } = {},
) {
  // It takes no `:(literal)`, and `./` keeps a leading colon from being read as a pattern's magic.
  const input = paths.map((path) => `./${path}\0`).join('');
  const { stdout } = await readGit(
    repository,
    ['check-ignore', ...(areUntracked ? ['--no-index'] : []), '-z', '--stdin'],
    {
      input,
      signal,
      expect: [1],
    },
  );
  return splitRecords(stdout).map((path) => path.slice(2));
}
