import { readdir } from 'node:fs/promises';
import { join } from 'node:path';
import { hasCode } from '../../schemas/refusal';
import { readCachedConfig } from '../config/cached';
import { toInputLines } from '../formats/records';
import type { Repository } from '../repository';
import { readText, streamGit } from '../run';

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

async function hasPromisorRemote(repository: Repository): Promise<boolean> {
  const config = await readCachedConfig(repository);
  return config.some(({ key }) => /^(?:remote\..+\.promisor|extensions\.partialclone)$/s.test(key));
}

/** With `--missing`, Git fetches nothing. The filter keeps it from listing what these objects contain. */
async function filterMissing(repository: Repository, ids: Iterable<string>, signal?: AbortSignal) {
  const flags = [
    '--no-walk',
    '--no-object-names',
    '--ignore-missing',
    '--missing=allow-any',
    '--filter=tree:0',
  ];
  const input = toInputLines([...ids]);
  const present = await readText(repository, ['rev-list', '--objects', ...flags, '--stdin'], {
    input,
    signal,
  });
  return new Set(ids).difference(new Set(present.split('\n')));
}

/**
 * Fetches in one request those of these objects that a partial clone lacks, where `git cat-file` would make a request
 * for each. Returns those that the remote did not give.
 */
export async function fetchMissingObjects(
  repository: Repository,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  const mayFetch = ids.length > 0 && !repository.withoutGit && repository.untrusted.length === 0;
  if (!mayFetch || !(await hasPromisorRemote(repository))) return new Set();
  const missing = await filterMissing(repository, ids, signal);
  if (missing.size === 0) return missing;
  try {
    // Git fetches all that a pack needs before it writes the first byte. The pack itself is not wanted.
    const args = ['pack-objects', '--stdout', '--quiet', '--window=0', '--compression=0'];
    for await (const _ of streamGit(repository, args, { input: toInputLines([...missing]), signal })) break;
    return new Set();
  } catch (error) {
    if (!hasCode(error, 'git_failed')) throw error;
    return filterMissing(repository, missing, signal);
  }
}
