import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shortId } from '../../schemas/git';
import { type Message, msg } from '../../schemas/message';
import { Refusal } from '../../schemas/refusal';
import type { Repository } from '../repository';
import { readObjects } from './cat-file';

/** The commits at which a shallow clone ends. Git treats each as if it had no parents. */
export async function readShallowCommits({ commonDir }: Pick<Repository, 'commonDir'>): Promise<Set<string>> {
  return new Set((await readFile(join(commonDir, 'shallow'), 'utf8').catch(() => '')).match(/\w+/g));
}

/** Returns those of these commits whose parents a shallow clone lacks. Git may list a real root as shallow too. */
export async function findShallowBoundaries(
  repository: Repository,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<Set<string>> {
  const shallow = await readShallowCommits(repository);
  const objects = await readObjects(
    repository,
    ids.filter((id) => shallow.has(id)),
    signal,
  );
  const hasParent = (bytes: Buffer) => /^tree \w+\nparent /.test(bytes.toString('latin1', 0, 100));
  return new Set([...objects].flatMap(([id, bytes]) => (hasParent(bytes) ? id : [])));
}

/** Checks whether history is cut at a commit, so that what the commit changed cannot be known. */
export async function isShallowBoundary(
  repository: Repository,
  id: string,
  signal?: AbortSignal,
): Promise<boolean> {
  return (await findShallowBoundaries(repository, [id], signal)).has(id);
}

export function historyIsCut(id: string): Message {
  return msg`This clone is shallow, and its history is cut at ${shortId(id)}, so what that commit changed is not known.`;
}

/** Refuses if what any of these commits changed cannot be known. */
export async function requireParents(
  repository: Repository,
  ids: readonly string[],
  signal?: AbortSignal,
): Promise<void> {
  const [cut] = await findShallowBoundaries(repository, ids, signal);
  if (!cut) return;
  throw new Refusal(
    'invalid_state',
    historyIsCut(cut),
    msg`Fetch more history with "git fetch --deepen=1", or all of it with "git fetch --unshallow".`,
  );
}
