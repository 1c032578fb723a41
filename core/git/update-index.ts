import type { WriteLock } from './lock';
import { writeGit } from './run';

async function updateIndex(lock: WriteLock, flags: string[], paths: readonly string[], signal?: AbortSignal) {
  if (paths.length === 0) return;
  const input = paths.map((path) => `${path}\0`).join('');
  await writeGit(lock, ['update-index', ...flags, '-z', '--stdin'], { input, signal });
}

/** Stages exactly these files. `git add` would match every file against every path, which takes minutes for many. */
export function stageFromDisk(lock: WriteLock, paths: readonly string[], signal?: AbortSignal) {
  return updateIndex(lock, ['--add', '--remove', '--replace'], paths, signal);
}

export function removeFromIndex(lock: WriteLock, paths: readonly string[], signal?: AbortSignal) {
  return updateIndex(lock, ['--force-remove'], paths, signal);
}

/** Stages bytes as they are, through no filter and no conversion of line ends. */
export async function stageBytes(lock: WriteLock, path: string, mode: string, bytes: Buffer): Promise<void> {
  const { stdout } = await writeGit(lock, ['hash-object', '-w', '--no-filters', '--stdin'], { input: bytes });
  const input = `${mode} ${stdout.toString().trim()}\t${path}\0`;
  await writeGit(lock, ['update-index', '-z', '--index-info'], { input });
}
