import { joinRecords } from '../formats/records';
import type { WriteLock } from '../lock';
import { writeGit } from '../run';

async function updateIndex(
  lock: WriteLock,
  flags: string[],
  records: readonly string[],
  signal?: AbortSignal,
) {
  if (records.length === 0) return;
  await writeGit(lock, ['update-index', '-z', ...flags], { input: joinRecords(records), signal });
}

/** Stages exactly these files. `git add` would match every file against every path, which is slow for many. */
export function stageFromDisk(lock: WriteLock, paths: readonly string[], signal?: AbortSignal) {
  return updateIndex(lock, ['--add', '--remove', '--replace', '--stdin'], paths, signal);
}

export function removeFromIndex(lock: WriteLock, paths: readonly string[], signal?: AbortSignal) {
  return updateIndex(lock, ['--force-remove', '--stdin'], paths, signal);
}

export function setIndexEntries(
  lock: WriteLock,
  entries: readonly { path: string; mode: string; id: string }[],
  signal?: AbortSignal,
) {
  const records = entries.map(({ path, mode, id }) => `${mode} ${id}\t${path}`);
  return updateIndex(lock, ['--index-info'], records, signal);
}

/** Stages bytes as they are, through no filter and no conversion of line ends. */
export async function stageBytes(lock: WriteLock, path: string, mode: string, bytes: Buffer): Promise<void> {
  const { stdout } = await writeGit(lock, ['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes });
  await setIndexEntries(lock, [{ path, mode, id: stdout.toString().trim() }]);
}

/** Renews what the index knows of the working files, so that one which was only touched does not count as edited. */
export async function refreshIndex(lock: WriteLock): Promise<void> {
  const args = ['update-index', '-q', '--unmerged', '--ignore-submodules', '--refresh'];
  await writeGit(lock, args, { expect: [1], withoutHooks: true });
}
