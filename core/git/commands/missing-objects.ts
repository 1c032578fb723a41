import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import type { Repository } from '../repository';
import { readText } from '../run';

async function isPartialClone({ commonDir }: Repository): Promise<boolean> {
  const packs = await readdir(join(commonDir, 'objects', 'pack')).catch(() => []);
  return packs.some((name) => name.endsWith('.promisor'));
}

/** Lists the objects of a commit's tree, or else of the index, that a partial clone lacks. It fetches none. */
export async function listMissingObjects(
  repository: Repository,
  commit: string | undefined,
  signal?: AbortSignal,
): Promise<Set<string>> {
  if (repository.withoutGit || !(await isPartialClone(repository))) return new Set();
  // Git fails on an index entry that it lacks, and such an entry can only have come from a commit.
  const args = ['rev-list', '--objects', '--quiet', '--missing=print', `${commit ?? 'HEAD'}^{tree}`];
  return new Set((await readText(repository, args, { signal })).match(/(?<=^\?)\w+/gm));
}
