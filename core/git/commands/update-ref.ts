import { nullId } from '../formats/object-id';
import type { WriteLock } from '../lock';
import { type GitOptions, writeGit } from '../run';

interface RefUpdate {
  name: string;
  /** The id that it must have now: `null` for absent, left out for any. */
  from?: string | null;
  to: string | null;
}

/** Moves all the refs or none. Names must be valid already. */
export async function updateRefs(
  lock: WriteLock,
  updates: readonly RefUpdate[],
  reason: string,
  options: GitOptions = {},
) {
  if (updates.length === 0) return;
  const absent = nullId(lock.repository);
  const input = updates
    .map(
      ({ name, from, to }) => `update ${name}\0${to ?? absent}\0${from === null ? absent : (from ?? '')}\0`,
    )
    .join('');
  await writeGit(lock, ['update-ref', '--no-deref', '-m', reason, '-z', '--stdin'], {
    ...options,
    input,
  });
}
